"""apgsearch's symmetries: how each one copies a square of random cells about the origin.

A name is a group and, after it, where the centre lies: 1 on a cell, 2 on an edge, 4 on a corner.
"""

from typing import NamedTuple, Protocol, Self, TypeVar


class Cells(Protocol):
    """A set of cells with the geometry of a `Tree`."""

    def __or__(self, other: Self, /) -> Self: ...
    def __and__(self, other: Self, /) -> Self: ...
    def flip_x(self) -> Self: ...
    def flip_y(self) -> Self: ...
    def transpose(self) -> Self: ...
    def translate(self, dx: int, dy: int) -> Self: ...


C = TypeVar("C", bound=Cells)


class Symmetry(NamedTuple):
    group: str
    # How far the mirrors lie from the corner at the origin: 0, or 1 for the middle of that cell.
    shift_x: int = 0
    shift_y: int = 0


SYMMETRIES = {
    "C1": Symmetry("C1"),
    "C2_1": Symmetry("C2", 1, 1),
    "C2_2": Symmetry("C2", 0, 1),
    "C2_4": Symmetry("C2"),
    "C4_1": Symmetry("C4", 1, 1),
    "C4_4": Symmetry("C4"),
    "D2_+1": Symmetry("D2_+", 0, 1),
    "D2_+2": Symmetry("D2_+"),
    "D2_x": Symmetry("D2_x"),
    "D4_+1": Symmetry("D4_+", 1, 1),
    "D4_+2": Symmetry("D4_+", 0, 1),
    "D4_+4": Symmetry("D4_+"),
    "D4_x1": Symmetry("D4_x", 1, 1),
    "D4_x4": Symmetry("D4_x"),
    "D8_1": Symmetry("D8", 1, 1),
    "D8_4": Symmetry("D8"),
}
DIAGONAL_GROUPS = ("D2_x", "D4_x", "D8")
SQUARE_GROUPS = ("C4", *DIAGONAL_GROUPS)


def symmetrised(cells: C, symmetry: Symmetry, upper: C) -> C:
    """The cells and their images. Diagonal groups need `upper`, a mask of the cells with x ≥ y."""

    def mirror_x(part: C) -> C:
        return part.flip_x().translate(symmetry.shift_x, 0)

    def mirror_y(part: C) -> C:
        return part.flip_y().translate(0, symmetry.shift_y)

    def unfolded(part: C) -> C:
        half = part & upper
        return half | half.transpose()

    group = symmetry.group
    if group == "C4":
        cells |= mirror_x(cells.transpose())
    elif group == "D4_x":
        cells = unfolded(cells) | mirror_x(unfolded(cells.transpose()))
    elif group in DIAGONAL_GROUPS:
        cells = unfolded(cells)
    if group in ("C2", "C4", "D4_x"):
        return cells | mirror_x(mirror_y(cells))
    if group in ("D4_+", "D8"):
        cells |= mirror_x(cells)
    return cells if group in ("C1", "D2_x") else cells | mirror_y(cells)
