"""Patterns that come back as the same cells, in the same place or another."""

from collections import defaultdict
from collections.abc import Iterable
from math import isqrt
from typing import NamedTuple

from wlgol.analysis.history import Advance
from wlgol.life.pattern import Pattern
from wlgol.life.rule import dynamics_of


class Cycle(NamedTuple):
    start: Pattern  # the first generation that comes back
    period: int
    displacement: tuple[int, int]


def displacement(earlier: Pattern, later: Pattern) -> tuple[int, int] | None:
    """How far a pattern has moved, if `later` has exactly its cells.

    A bounded axis has edges, so a move along it is no repeat: the future differs.
    """
    before, after = earlier.bbox, later.bbox
    if before is None or after is None:
        return (0, 0) if before == after else None
    dx, dy = after[0] - before[0], after[1] - before[1]
    grid = dynamics_of(earlier.rule).grid
    if before[2:] != after[2:] or (grid and ((dx and grid.width) or (dy and grid.height))):
        return None
    return (dx, dy) if earlier.translate(dx, dy) == later else None


def find_cycle(samples: Iterable[Pattern], first: Pattern, advance: Advance) -> Cycle | None:
    """Reads samples of the future of `first` until two of them match."""
    alike = defaultdict[object, list[Pattern]](list)
    for later in samples:
        candidates = alike[later.population, later.bbox and later.bbox[2:]]
        for earlier in candidates:
            if displacement(earlier, later) is not None:
                return _shortest_cycle(first, earlier, later, advance)
        candidates.append(later)
    return None


def _shortest_cycle(first: Pattern, earlier: Pattern, later: Pattern, advance: Advance) -> Cycle:
    phase = earlier
    for period in _divisors(later.generation - earlier.generation):
        phase = advance(phase, earlier.generation + period - phase.generation)
        if (moved := displacement(earlier, phase)) is not None:
            return Cycle(_first_to_repeat(first, earlier, period, advance), period, moved)
    raise AssertionError("the last divisor is the distance between two that match")


def _divisors(number: int) -> list[int]:
    small = [divisor for divisor in range(1, isqrt(number) + 1) if number % divisor == 0]
    return sorted({*small, *(number // divisor for divisor in small)})


def _first_to_repeat(first: Pattern, repeating: Pattern, period: int, advance: Advance) -> Pattern:
    """Bisects: once a generation comes back, so does every later one."""

    def repeats(pattern: Pattern) -> bool:
        return displacement(pattern, advance(pattern, period)) is not None

    if first is repeating or repeats(first):
        return first
    changing = first
    while (gap := repeating.generation - changing.generation) > 1:
        middle = advance(changing, gap // 2)
        changing, repeating = (changing, middle) if repeats(middle) else (middle, repeating)
    return repeating
