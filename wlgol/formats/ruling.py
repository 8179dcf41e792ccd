"""Settles which rule a file runs under, and fits its cells to that rule's states and grid."""

from wlgol.errors import PatternError, RuleError
from wlgol.formats.source import Source
from wlgol.life import planes as layers
from wlgol.life.dynamics import Box, Grid
from wlgol.life.pattern import Pattern, assemble, occupied
from wlgol.life.planes import Planes
from wlgol.life.rule import LIFE, Rule, dynamics_of
from wlgol.life.rule_names import without_marks
from wlgol.trees._tree import Tree

_WALL = 6  # the one state of a History or Super rule that is more than a mark


def base_rule(rule: Rule | str) -> Rule:
    """The rule itself or, for a History or Super rule, the one that its live cells follow."""
    return Rule(without_marks(rule) or rule if isinstance(rule, str) else rule)


class Ruling:
    """The file's own rule, or else the user's, which lets through whatever the file holds."""

    def __init__(self, source: Source, override: Rule | str | None, default: Rule = LIFE) -> None:
        self._source = source
        self._strict = override is None
        self._marked = any(without_marks(str(rule)) for rule in (source.rule, override))
        source.mark = source.rule_mark
        self.rule = base_rule((source.rule or default) if override is None else override)

    def check_state(self, state: int) -> None:
        if not self._strict:
            return
        if self._marked:
            if state == _WALL:
                raise RuleError("state 6 is a wall that changes the evolution; it is not supported")
        elif state >= self.rule.states:
            last = self.rule.states - 1
            raise PatternError(f"a cell is in state {state}, but {self.rule} has only 0 to {last}")

    def pattern_of(self, planes: Planes) -> Pattern:
        source, dynamics = self._source, dynamics_of(self.rule)
        if self._marked and len(planes) > 1:
            source.warn(f"dropped its marks, and kept its live cells under {self.rule}", lossy=True)
            planes = planes[:1]  # the odd states are the live ones
        elif len(planes) > 1 and not self._strict:
            before, planes = layers.occupied(planes), layers.with_states(planes, dynamics)
            self._report(before, layers.occupied(planes), f"in states that {self.rule} lacks")

        if dynamics.grid is None:
            return assemble(planes, self.rule, source.generation, source.comments)
        if source.corner is None and (box := layers.bounds(planes)):
            planes = layers.moved(planes, *_offset_on(dynamics.grid, box, source.size))
        pattern = assemble(planes, self.rule, source.generation, source.comments)
        self._report(layers.occupied(planes), occupied(pattern), f"off the grid of {self.rule}")
        return pattern

    def _report(self, before: Tree, after: Tree, where: str) -> None:
        if lost := before.population - after.population:
            cells = "1 cell" if lost == 1 else f"{lost:,} cells"
            self._source.warn(f"dropped {cells} {where}", lossy=True)


def _offset_on(grid: Grid, box: Box, hint: tuple[int, int] | None) -> tuple[int, int]:
    """Where a pattern with no position starts: centred if it fits, and else at the top left.

    Golly goes by the size in the header. So do we, unless that would clip a pattern that fits.
    """
    left, top, width, height = box
    if hint is not None:
        x, y = _start(grid, *hint)
        if _holds(grid, left + x, top + y, width, height):
            return x, y
    x, y = _start(grid, width, height)
    if _holds(grid, x, y, width, height):
        return x - left, y - top
    return x, y


def _start(grid: Grid, width: int, height: int) -> tuple[int, int]:
    x, y = -(width // 2), -(height // 2)
    fits = width > 0 and height > 0 and _holds(grid, x, y, width, height)
    return (x, y) if fits else (grid.left, grid.top)


def _holds(grid: Grid, x: int, y: int, width: int, height: int) -> bool:
    across = not grid.width or grid.left <= x <= grid.left + grid.width - width
    down = not grid.height or grid.top <= y <= grid.top + grid.height - height
    return across and down
