"""Cells, boxes of cells, and bounded grids."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Cell = tuple[int, int]  # x, y
Box = tuple[int, int, int, int]  # left, top, width, height


def hull(boxes: Sequence[Box]) -> Box:
    """The smallest box that holds them all."""
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    right = max(x + width for x, _, width, _ in boxes)
    bottom = max(y + height for _, y, _, height in boxes)
    return left, top, right - left, bottom - top


def encloses(outer: Box, inner: Box) -> bool:
    return hull([outer, inner]) == outer


def middle(box: Box) -> Cell:
    return box[0] + box[2] // 2, box[1] + box[3] // 2


def widened(box: Box, margin: int) -> Box:
    left, top, width, height = box
    return left - margin, top - margin, width + 2 * margin, height + 2 * margin


class Grid(NamedTuple):
    """A bounded grid as Golly defines it. A width or height of 0 is unbounded."""

    kind: Literal["P", "T", "K", "C", "S"]  # plane, torus, Klein bottle, cross-surface, sphere
    width: int
    height: int
    horizontal_shift: int = 0  # "T30+5,20": along the top and bottom edges
    vertical_shift: int = 0  # "T30,20+5": along the left and right edges
    horizontal_twist: bool = False  # "K30*,20": the top and bottom edges join reversed
    vertical_twist: bool = False  # "K30,20*": the left and right edges join reversed

    @property
    def left(self) -> int:
        return -(self.width // 2)

    @property
    def top(self) -> int:
        return -(self.height // 2)

    @property
    def is_finite(self) -> bool:
        return bool(self.width and self.height)

    @property
    def is_plain(self) -> bool:
        """Whether it is finite, and its edges are dead or are joined with no twist or shift."""
        is_shifted = self.horizontal_shift or self.vertical_shift
        return self.is_finite and self.kind in "PT" and not is_shifted

    def holds(self, box: Box) -> bool:
        """Whether the whole box lies on the grid."""
        left, top, width, height = box
        across = not self.width or self.left <= left <= self.left + self.width - width
        down = not self.height or self.top <= top <= self.top + self.height - height
        return across and down
