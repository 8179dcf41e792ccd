"""Cells apart from any pattern: a stamp, a paste, or a selection that has been lifted."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from wlgol.life import planes as layers
from wlgol.life.dynamics import Box, Grid
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import Pattern, planes_of, replace
from wlgol.life.rule import dynamics_of
from wlgol.trees._tree import Tree

Mode = Literal["add", "toggle", "replace"]
MODES: tuple[Mode, ...] = ("add", "toggle", "replace")


class Clip(NamedTuple):
    """Bit planes in a box. It has no grid, so it loses nothing by crossing a grid's edge."""

    planes: tuple[Tree, ...]
    box: Box

    @staticmethod
    def cut_from(pattern: Pattern, box: Box) -> "Clip":
        planes = tuple(plane.crop(*box) for plane in planes_of(pattern))
        return Clip(planes, box)

    @property
    def cells(self) -> Tree:
        return layers.occupied(self.planes)

    def moved_to(self, left: int, top: int) -> "Clip":
        x, y, width, height = self.box
        return Clip(layers.moved(self.planes, left - x, top - y), (left, top, width, height))

    def centred_on(self, x: int, y: int) -> "Clip":
        return self.moved_to(x - self.box[2] // 2, y - self.box[3] // 2)

    def kept_inside(self, grid: Grid) -> "Clip":
        """Pushed back from any edge that its cells have crossed."""

        def push(low: int, length: int, grid_low: int, grid_length: int) -> int:
            if not grid_length:
                return 0
            return max(grid_low, min(low, grid_low + grid_length - length)) - low

        x, y, width, height = layers.bounds(self.planes) or self.box
        dx, dy = push(x, width, grid.left, grid.width), push(y, height, grid.top, grid.height)
        return self.moved_to(self.box[0] + dx, self.box[1] + dy)

    def flipped_x(self) -> "Clip":
        x, y, width, height = self.box
        return self._mapped(Tree.flip_x, (-x - width, y, width, height)).moved_to(x, y)

    def flipped_y(self) -> "Clip":
        x, y, width, height = self.box
        return self._mapped(Tree.flip_y, (x, -y - height, width, height)).moved_to(x, y)

    def rotated(self) -> "Clip":
        """A quarter turn clockwise about the centre."""
        x, y, width, height = self.box
        # Rounding towards zero undoes itself on the next turn, so four turns do not wander.
        offset = abs(width - height) // 2 * (1 if width > height else -1)
        box = -y - height, x, height, width
        turned = self._mapped(layers.ROTATIONS[1], box)
        return turned.moved_to(x + offset, y - offset)

    def advanced(self, pattern: Pattern) -> "Clip":
        """The next phase under the pattern's rule, alone on the plane, in the same box."""
        dynamics = dynamics_of(pattern.rule).on_grid(None)
        # Under a rule that alternates, only an even count leaves the cells fit to be put back.
        count = dynamics.phase_count
        planes = layers.with_states(self.planes, dynamics)
        return Clip(Runner().advance(dynamics, planes, pattern.generation, count)[0], self.box)

    def put_on(self, pattern: Pattern, mode: Mode = "add") -> Pattern:
        mine, theirs = (
            layers.with_states(self.planes, dynamics_of(pattern.rule)),
            planes_of(pattern),
        )
        if mode == "replace":
            theirs = layers.painted(theirs, Tree.box(*self.box), 0)
        combine = layers.symmetric_difference if mode == "toggle" else layers.union
        return replace(pattern, planes=combine(mine, theirs))

    def _mapped(self, change: Callable[[Tree], Tree], box: Box) -> "Clip":
        return Clip(layers.each(self.planes, change), box)


def span(first: Box, second: Box) -> Box:
    """The smallest box that holds both."""
    left, top = min(first[0], second[0]), min(first[1], second[1])
    right = max(first[0] + first[2], second[0] + second[2])
    bottom = max(first[1] + first[3], second[1] + second[3])
    return left, top, right - left, bottom - top
