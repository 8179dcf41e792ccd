"""Operations on patterns that the window, the commands and the readers share, but are not public.

Like the methods of `Pattern`, each raises `OffGridError` rather than lose a cell off a grid.
"""

from typing import Literal

from wlgol.errors import RuleError
from wlgol.life import planes as plane_ops
from wlgol.life.families.marks import MARKED_ALIVE
from wlgol.life.orientation import Orientation
from wlgol.life.pattern import (
    Pattern,
    fitted,
    live_cells,
    painted,
    planes_of,
    replace,
    with_labels_moved,
)
from wlgol.life.rule import Rule, dynamics_of
from wlgol.life.wrapping import wrapped
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box

Mode = Literal["add", "toggle", "replace"]
MODES: tuple[Mode, ...] = ("add", "toggle", "replace")


# Places


def on_plane(pattern: Pattern) -> Pattern:
    """The same cells without a bounded grid, where they can be moved and turned freely."""
    return pattern.with_rule(pattern.rule.on_grid(None)) if pattern.rule.grid else pattern


def oriented(pattern: Pattern, orientation: Orientation) -> Pattern:
    """Each cell taken to where one of its lattice's orientations maps it."""
    planes = plane_ops.oriented(planes_of(pattern), orientation, dynamics_of(pattern.rule))
    return fitted(with_labels_moved(pattern, 0, 0, orientation), planes)


def moved_onto(pattern: Pattern, rule: Rule) -> Pattern:
    """Like `with_rule`, but cells that lie off the new grid are first centred on it."""
    pattern = pattern.with_rule(rule.on_grid(None))
    grid, box = rule.grid, pattern.bbox
    if grid and box and not grid.holds(box):
        dx = grid.left + (grid.width - box[2] + 1) // 2 - box[0] if grid.width else 0
        dy = grid.top + (grid.height - box[3] + 1) // 2 - box[1] if grid.height else 0
        moves = [(dx + x, dy + y) for x, y in ((0, 0), (-1, 0), (0, -1), (1, 0), (0, 1))]
        moves = [move for move in moves if dynamics_of(rule).lattice.allows_move(*move)]
        inside = ((x, y) for x, y in moves if grid.holds((box[0] + x, box[1] + y, *box[2:])))
        pattern = pattern.translate(*next(inside, moves[0]))
    return pattern.with_rule(rule)


def laid_on(top: Pattern, bottom: Pattern, mode: Mode = "add", box: Box | None = None) -> Pattern:
    """`bottom` with the cells of `top`, under its own rule, generation and comments.

    The mode "replace" first clears `box`, which is by default that of `top`.
    """
    top = top.with_rule(bottom.rule)
    if mode == "replace" and (box := box or top.bbox):
        covered = wrapped((Tree.box(*box),), dynamics_of(bottom.rule))
        bottom = painted(bottom, plane_ops.occupied(covered), 0)
    return replace(bottom, planes=planes_of(top ^ bottom if mode == "toggle" else top | bottom))


# Marks


def unmarked(pattern: Pattern) -> Pattern:
    """The live cells and any walls. With no walls, they are under the base rule."""
    if not pattern.rule.has_marks:
        return pattern
    alive = pattern.with_rule(pattern.rule.base)
    walls = dynamics_of(pattern.rule).walls(planes_of(pattern))
    return alive | replace(pattern, planes=walls) if any(walls) else alive


def marked(pattern: Pattern, box: Box) -> Pattern:
    """The pattern under a rule with marks, and with a mark on each live cell within a box."""
    if (rule := pattern.rule.with_marks()) is None:
        raise RuleError(f"{pattern.rule} has no History form: marks need a two-state B/S rule")
    pattern = pattern.with_rule(rule)
    return painted(pattern, live_cells(pattern).crop(*box), MARKED_ALIVE)


def marks_cleared(pattern: Pattern, box: Box | None = None) -> Pattern:
    """The pattern without the trails, marks and walls within a box, or anywhere."""
    if not pattern.rule.has_marks:
        return pattern
    cells = pattern.crop(*box) if box else pattern
    return laid_on(cells.with_rule(pattern.rule.base), pattern - cells)
