"""What the board is told about a cluster whose cells it has not seen before.

Shapes are kept for as long as a search runs, so they hold their cells packed, and no trees.
"""

from array import array
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from math import gcd

from wlgol.analysis.apgcode import census_code
from wlgol.analysis.clusters import Track, track_of
from wlgol.analysis.cycles import Cycle, run_until_repeat
from wlgol.analysis.separation import separate
from wlgol.analysis.trajectory import Advancer
from wlgol.life.pattern import Pattern, assemble, occupied
from wlgol.life.rule import Rule, dynamics_of
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Cell
from wlgol.watch import subtask

CellState = tuple[int, int, int]  # x, y and the state

_LEAST_MAX_PERIOD = 32  # a period beyond the window tells the board how far to widen it
_MAX_CELLS = 200_000  # in all the phases of a shape
_MAX_REMEMBERED = 4096  # entries of each cache, which is then emptied
_LEAP = 4  # the board asks only about generations that are multiples of this


class Shape:
    """Cells that repeat, as they lie round an origin."""

    def __init__(self, shapes: "Shapes", cycle: Cycle, track: Track, first: "Shape | None") -> None:
        self.period, self.displacement, self.track = cycle.period, cycle.displacement, track
        self._shapes, self._cells = shapes, _packed(cell_states(cycle.start), (0, 0))
        self._first = first  # another phase of the same cluster, which keeps the codes

    @cached_property
    def codes(self) -> tuple[str, ...]:
        """The apgcode of each of its objects."""
        return self._first.codes if self._first else self._shapes.codes_of(self.cycle())

    def cycle(self, generation: int = 0) -> Cycle:
        """Its cycle, where `generation` counts from the board's first."""
        numbers = iter(array("i", self._cells))
        start = self._shapes.pattern_of(zip(numbers, numbers, numbers, strict=True), generation)
        return Cycle(start, self.period, self.displacement)

    def cells_at(self, time: int) -> list[CellState]:
        return cell_states(self._shapes.advance(self.cycle().start, time))


class Shapes:
    """The shapes of one rule, for a board that starts at an even or at an odd generation."""

    def __init__(self, rule: Rule, parity: int) -> None:
        self.advance = Advancer(threads=1)
        self._rule, self._parity = rule, parity
        # Both caches are by cells, counted from the first of them.
        self._long_periods: dict[bytes, tuple[Shape, Cell]] = {}  # and where that cell lies
        self._codes: dict[bytes, str] = {}

    def describe(
        self, cells: list[CellState], window: int, bounds: list[Cell] | None
    ) -> tuple[Shape, Cell] | None:
        """See `Settler`."""
        x, y, _ = cells[0]
        if not bounds and (known := self._long_periods.get(_packed(cells, (x, y)))):
            shape, (first_x, first_y) = known
            return shape, (x - first_x, y - first_y)
        start, limit = self.pattern_of(cells), max(window, _LEAST_MAX_PERIOD)
        with subtask():
            phases, moved = run_until_repeat(start, limit, self.advance)
        if moved is None:
            return None
        if sum(phase.population for phase in phases) > _MAX_CELLS:
            raise OverflowError("the cluster has too many cells to keep")
        cycle = Cycle(start, len(phases), moved)
        if bounds and not _stays_within(Tree.from_cells(bounds), phases, moved, window):
            return None
        shape = Shape(self, cycle, track_of(phases, moved), None)
        if cycle.period > 2 * _LEAP:
            self._remember_phases(shape, phases)
        return shape, (0, 0)

    def pattern_of(self, cells: Iterable[CellState], generation: int = 0) -> Pattern:
        cells, bits = list(cells), range(dynamics_of(self._rule).plane_count)
        planes = (Tree.from_cells((x, y) for x, y, s in cells if s >> bit & 1) for bit in bits)
        return assemble(planes, self._rule, self._parity + generation)

    def codes_of(self, cycle: Cycle) -> tuple[str, ...]:
        if len(self._codes) > _MAX_REMEMBERED:
            self._codes.clear()
        codes = []
        for part in separate(cycle, self.advance):
            cells = cell_states(part.start)
            if (key := _packed(cells, cells[0][:2])) not in self._codes:
                self._codes[key] = census_code(part, self.advance)
            codes.append(self._codes[key])
        return tuple(codes)

    def _remember_phases(self, first: Shape, phases: list[Pattern]) -> None:
        """A long period is costly to follow, and each soup shows another of its phases."""
        if len(self._long_periods) > _MAX_REMEMBERED:
            self._long_periods.clear()
        for time in range(0, first.period, gcd(first.period, _LEAP)):
            cycle = Cycle(phases[time], first.period, first.displacement)
            track = first.track.moved(time * first.track.vx, time * first.track.vy)
            cells = cell_states(phases[time])
            x, y, _ = cells[0]
            self._long_periods[_packed(cells, (x, y))] = Shape(self, cycle, track, first), (x, y)


def cell_states(pattern: Pattern) -> list[CellState]:
    """In reading order."""
    if pattern.rule.states == 2:
        return [(x, y, 1) for x, y in pattern.cells()]
    return [(x, y, pattern[x, y]) for x, y in pattern.cells()]


def _packed(cells: list[CellState], origin: Cell) -> bytes:
    left, top = origin
    return array("i", chain.from_iterable((x - left, y - top, s) for x, y, s in cells)).tobytes()


def _stays_within(bounds: Tree, phases: list[Pattern], moved: Cell, window: int) -> bool:
    dx, dy = moved
    for time in range(window if any(moved) else min(window, len(phases))):
        periods, phase = divmod(time, len(phases))
        if occupied(phases[phase]).translate(periods * dx, periods * dy) - bounds:
            return False
    return True
