"""Patterns that come back as the same cells, in the same place or another."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from math import isqrt
from typing import NamedTuple

from wlgol.analysis.trajectory import Advancer, Trajectory
from wlgol.life.pattern import Pattern
from wlgol.life.rule import dynamics_of


class Cycle(NamedTuple):
    start: Pattern  # a generation that comes back
    period: int
    displacement: tuple[int, int]

    def phases(self, advance: Advancer) -> Iterator[Pattern]:
        """Each generation of one period, and then the first of the next."""
        yield (phase := self.start)
        for _ in range(self.period - 1):
            yield (phase := advance(phase, 1))
        yield advance(phase, 1)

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
    grid = dynamics_of(earlier.rule).grid
    if _changes_parity(earlier, dx, dy) or (grid and ((dx and grid.width) or (dy and grid.height))):
        return None
    return (dx, dy) if earlier.translate(dx, dy) == later else None


def origin_of(pattern: Pattern) -> tuple[int, int]:
    """A point at the top left, such that copies which evolve alike lie alike around theirs."""
    left, top, _, _ = pattern.bbox or (0, 0, 0, 0)
    return left - _changes_parity(pattern, left, top), top


def _changes_parity(pattern: Pattern, dx: int, dy: int) -> bool:
    """On a lattice of triangles, whether a move would turn each one over."""
    return bool(dynamics_of(pattern.rule).lattice.flip_y.dy and (dx + dy) % 2)


def cycle_from(pattern: Pattern, max_period: int, advance: Advancer) -> Cycle | None:
    """The cycle of a pattern that is already in it."""
    phase = pattern
    for period in range(1, max_period + 1):
        if not (phase := advance(phase, 1)):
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
