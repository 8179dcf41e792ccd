"""Cells apart from any pattern: a stamp, a paste, or a selection that has been lifted."""

from typing import Literal, NamedTuple

from wlgol.app.tab.marks import converted
from wlgol.life import planes as plane_ops
from wlgol.life.dynamics import Planes
from wlgol.life.orientation import Orientation
from wlgol.life.pattern import Pattern, planes_of, replace
from wlgol.life.rule import Rule, dynamics_of
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box, Grid

Mode = Literal["add", "toggle", "replace"]
MODES: tuple[Mode, ...] = ("add", "toggle", "replace")


class Clip(NamedTuple):
    """Bit planes in a box. It ignores its rule's grid, so it loses nothing by crossing an edge."""

    planes: Planes
    rule: Rule  # which gives the states their meaning
    box: Box
    anchor: tuple[int, int]  # the cell that a stamp is held by
    phase: int = 0  # how many steps it has been advanced alone
    first_phase: Planes = ()  # the cells at phase 0, once it has left that
    period: int | None = None  # in steps, once a change of phase has found it

    @staticmethod
    def of(planes: Planes, rule: Rule, box: Box) -> "Clip":
        return Clip(planes, rule, box, (box[0] + box[2] // 2, box[1] + box[3] // 2))

    @staticmethod
    def cut_from(pattern: Pattern, box: Box) -> "Clip":
        return Clip.of(tuple(plane.crop(*box) for plane in planes_of(pattern)), pattern.rule, box)

    def moved(self, dx: int, dy: int) -> "Clip":
        if dynamics_of(self.rule).lattice.is_chequered and (dx + dy) % 2:
            dx += -1 if dx < 0 else 1
        x, y, width, height = self.box
        return self._replace(
            planes=plane_ops.moved(self.planes, dx, dy),
            box=(x + dx, y + dy, width, height),
            anchor=(self.anchor[0] + dx, self.anchor[1] + dy),
            first_phase=plane_ops.moved(self.first_phase, dx, dy),
        )

    def moved_to(self, left: int, top: int) -> "Clip":
        return self.moved(left - self.box[0], top - self.box[1])

    def held_at(self, x: int, y: int) -> "Clip":
        return self.moved(x - self.anchor[0], y - self.anchor[1])

    def kept_inside(self, grid: Grid) -> "Clip":
        """Pushed back from any edge that its cells have crossed."""

        def push(low: int, length: int, grid_low: int, grid_length: int) -> int:
            if not grid_length:
                return 0
            return max(grid_low, min(low, grid_low + grid_length - length)) - low

        x, y, width, height = plane_ops.bounds(self.planes) or self.box
        dx, dy = push(x, width, grid.left, grid.width), push(y, height, grid.top, grid.height)
        return self.moved(dx, dy)

    def oriented(self, orientation: Orientation) -> "Clip":
        """Turned or flipped where it is. Repeating that brings it back to the same place."""
        x, y, width, height = self.box
        corners = orientation.map(x, y), orientation.map(x + width - 1, y + height - 1)

        def orient(planes: Planes) -> Planes:
            return plane_ops.oriented(planes, orientation, dynamics_of(self.rule))

        turned = self._replace(
            planes=orient(self.planes),
            box=plane_ops.hull([(*corner, 1, 1) for corner in corners]),
            anchor=orientation.map(*self.anchor),
            first_phase=orient(self.first_phase),
        )
        xx, xy, yx, yy, _ = orientation
        if (xx and xy) or (yx and yy):  # hexagons shear the box, so they turn about the anchor
            box = plane_ops.bounds(turned.planes) or turned.box
            return turned._replace(box=box).held_at(*self.anchor)
        # Rounding towards zero undoes itself on the next quarter turn.
        offset = 0 if xx else abs(width - height) // 2 * (1 if width > height else -1)
        return turned.moved_to(x + offset, y - offset)

    def put_on(self, pattern: Pattern, mode: Mode = "add") -> Pattern:
        mine, theirs = converted(self.planes, self.rule, pattern.rule), planes_of(pattern)
        if mode == "replace":
            theirs = plane_ops.painted(theirs, Tree.box(*self.box), 0)
        if dynamics_of(pattern.rule).has_marks:  # a live cell always wins over a mere mark
            mine = plane_ops.difference(mine, (theirs[0] - mine[0],))
            theirs = plane_ops.difference(theirs, (mine[0] - theirs[0],))
        combine = plane_ops.symmetric_difference if mode == "toggle" else plane_ops.union
        return replace(pattern, planes=combine(mine, theirs))
