"""Whether a pattern comes back as the same cells, in the same place or another.

`displacement` is the one test of repeating. `run_until_repeat` and `cycle_from` apply it to each
generation in turn, and `CycleFinder` to sparse samples of a long run.
"""

from bisect import bisect_left
from collections import defaultdict
from itertools import repeat
from math import inf, isqrt
from typing import NamedTuple

from wlgol.analysis.trajectory import Advancer, Trajectory
from wlgol.life.pattern import Pattern
from wlgol.life.rule import dynamics_of
from wlgol.trees.geometry import Box
from wlgol.watch import checkpoint

# `cycle_from` gives up on a pattern whose population passes _MAX_GROWTH times the first, plus
# _SMALL_POPULATION. Under a rule such as Seeds, following it for a long period would fill memory.
_MAX_GROWTH = 32
_SMALL_POPULATION = 4096


class Cycle(NamedTuple):
    start: Pattern  # a generation that comes back
    period: int
    displacement: tuple[int, int]

    def phases(self, advance: Advancer) -> list[Pattern]:
        """Each generation of one period."""
        return list(advance.series(self.start, repeat(1, self.period - 1)))

    def at(self, generation: int, advance: Advancer) -> Pattern:
        """The cells at any generation, earlier ones too, if it had always been cycling."""
        periods, rest = divmod(generation - self.start.generation, self.period)
        dx, dy = self.displacement
        return advance(self.start, rest).translate(periods * dx, periods * dy)


def displacement(earlier: Pattern, later: Pattern) -> tuple[int, int] | None:
    """How far a pattern has moved, if `later` has exactly its cells and the same future.

    A move along a bounded axis is no repeat, since the edges are then nearer or farther.
    """
    before, after = earlier.bbox, later.bbox
    if before is None or after is None:
        return (0, 0) if before == after else None
    if before[2:] != after[2:]:
        return None
    dx, dy = after[0] - before[0], after[1] - before[1]
    dynamics = dynamics_of(earlier.rule)
    if (grid := dynamics.grid) and ((dx and grid.width) or (dy and grid.height)):
        return None
    if not dynamics.lattice.allows_move(dx, dy):
        return None
    return (dx, dy) if earlier.translate(dx, dy) == later else None


class Phases(NamedTuple):
    patterns: list[Pattern]  # the first, and each step after it; never the repeat itself
    displacement: tuple[int, int] | None  # of the first when it came back; None if it did not


def run_until_repeat(
    pattern: Pattern,
    limit: int,
    advance: Advancer | None = None,
    *,
    step: int = 1,
    may_move: bool = True,
    box: Box | None = None,
    max_population: float = inf,
) -> Phases:
    """Steps a pattern until it comes back, and keeps `limit` phases at most. It reports progress.

    With a `box`, only the cells in it need come back, and an empty box waits for cells to arrive.
    The run is given up after a phase with more than `max_population` cells.
    """
    advance, phases = advance or Advancer(), [pattern]
    watched = box if box and pattern.crop(*box) else None
    first = pattern.crop(*watched) if watched else pattern
    while phases[-1].population <= max_population:
        checkpoint(len(phases) / limit)
        later = advance(phases[-1], step)
        moved = displacement(first, later.crop(*watched) if watched else later)
        if moved == (0, 0) or (moved and may_move and not box):
            return Phases(phases, moved)
        if len(phases) >= limit:
            break
        phases.append(later)
    return Phases(phases, None)


def cycle_from(pattern: Pattern, max_period: int, advance: Advancer) -> Cycle | None:
    """The cycle of a pattern that is already in it."""
    phase, most = pattern, _MAX_GROWTH * pattern.population + _SMALL_POPULATION
    for period in range(1, max_period + 1):
        if not 0 < (phase := advance(phase, 1)).population <= most:
            break
        if (moved := displacement(pattern, phase)) is not None:
            return Cycle(pattern, period, moved)
    return None


class CycleFinder:
    """Compares each sample of a trajectory with the earlier ones."""

    def __init__(self, trajectory: Trajectory) -> None:
        self._trajectory = trajectory
        self._alike = defaultdict[object, list[Pattern]](list)  # by population and size
        self.add(trajectory.first)

    def add(self, later: Pattern) -> Cycle | None:
        """The cycle, from its first generation, if this sample matches an earlier one."""
        candidates = self._alike[later.population, later.bbox and later.bbox[2:]]
        for earlier in candidates:
            if displacement(earlier, later) is not None:
                return self._shortest_cycle(earlier, later)
        candidates.append(later)
        return None

    def _shortest_cycle(self, earlier: Pattern, later: Pattern) -> Cycle:
        phase = earlier
        for period in divisors(later.generation - earlier.generation):
            phase = self._trajectory.advance(phase, earlier.generation + period - phase.generation)
            if (moved := displacement(earlier, phase)) is not None:
                return Cycle(self._first_to_repeat(earlier, period), period, moved)
        raise AssertionError("the last divisor is the distance between two that match")

    def _first_to_repeat(self, repeating: Pattern, period: int) -> Pattern:
        """Bisects: once a generation comes back, so does every later one."""
        trajectory = self._trajectory

        def repeats(generation: int) -> bool:
            pattern = trajectory.at(generation)
            return displacement(pattern, trajectory.advance(pattern, period)) is not None

        generations = range(trajectory.first.generation, repeating.generation)
        return trajectory.at(generations.start + bisect_left(generations, True, key=repeats))


def divisors(number: int) -> list[int]:
    small = [divisor for divisor in range(1, isqrt(number) + 1) if number % divisor == 0]
    return sorted({*small, *(number // divisor for divisor in small)})
