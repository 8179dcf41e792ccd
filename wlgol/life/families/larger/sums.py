"""From a rule as it is written to what kernels/sums.h computes: taps, and intervals of sums."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from wlgol.errors import RuleError
from wlgol.life.families.larger.intervals import (
    Interval,
    Intervals,
    complement,
    contains,
    shifted_within,
    subtracted_from,
)
from wlgol.life.families.larger.notations import Counting
from wlgol.life.families.larger.shapes import Neighbourhood, Weights
from wlgol.life.orientation import TRIANGULAR

Tap = tuple[int, int, int]  # x, y, weight

_NARROW_VALUES = 1 << 16


class Phase(NamedTuple):
    """The sums at which a cell lives. Empty space has the sum 0, and is never born."""

    births: Intervals
    survivals: Intervals


class SumPlan(NamedTuple):
    states: int
    reach: int
    wide: bool  # the sums need more than 16 bits
    slopes: tuple[int, ...]
    taps: tuple[list[Tap], ...]  # on triangles, for even cells and then for odd ones
    state_weights: tuple[int, ...]  # above that of state 0; empty if only state 1 counts
    phases: tuple[Phase, ...]


def phases_of(rule: Counting) -> tuple[Phase, ...]:
    """A rule with B0 is rewritten for the cells that differ from the background."""
    neighbourhood, bounds = rule.neighbourhood, _bounds(rule.neighbourhood)
    total = sum(neighbourhood.totals)
    empty_count = total * neighbourhood.state_weights[0] if neighbourhood.state_weights else 0
    excess = neighbourhood.centre_excess(rule.counts_itself)
    births = shifted_within(rule.births, -empty_count, bounds)
    survivals = shifted_within(rule.survivals, excess - empty_count, bounds)
    if not contains(births, 0):
        return (Phase(births, survivals),)
    if rule.states > 2:
        raise RuleError("B0 is not supported with more than two states")

    def inverted_output(phase: Phase) -> Phase:
        return Phase(complement(phase.births, bounds), complement(phase.survivals, bounds))

    full = total * _state_weights(neighbourhood)[1]
    inverted_input = Phase(subtracted_from(full, survivals), subtracted_from(full, births))
    if contains(survivals, full):  # the background stays on
        return (inverted_output(inverted_input),)
    return inverted_output(Phase(births, survivals)), inverted_input  # it blinks


def plan_sums(neighbourhood: Neighbourhood, phases: tuple[Phase, ...], states: int) -> SumPlan:
    lowest, highest = _bounds(neighbourhood)
    wide = highest - lowest >= _NARROW_VALUES
    if not wide:
        phases = tuple(Phase(*map(_in_short_runs, phase)) for phase in phases)
    # With two states, the live state's weight can go into the taps.
    state_weights = _state_weights(neighbourhood) if neighbourhood.state_weights else ()
    scale, state_weights = (state_weights[1], ()) if len(state_weights) == 2 else (1, state_weights)
    shapes = [neighbourhood.weights]
    if neighbourhood.lattice == TRIANGULAR:
        shapes.append(neighbourhood.weights[::-1])
    taps = tuple(_taps(weights, neighbourhood.slopes, scale) for weights in shapes)
    reach, slopes = neighbourhood.reach, neighbourhood.slopes
    return SumPlan(states, reach, wide, slopes, taps, state_weights, phases)


def _state_weights(neighbourhood: Neighbourhood) -> tuple[int, ...]:
    """Counted from that of state 0, so that empty space adds nothing."""
    weights = neighbourhood.state_weights or (0, 1)
    return tuple(weight - weights[0] for weight in weights)


def _bounds(neighbourhood: Neighbourhood) -> Interval:
    """The lowest sum and the highest."""
    negative, positive = neighbourhood.totals
    least, most = min(_state_weights(neighbourhood)), max(_state_weights(neighbourhood))
    return positive * least + negative * most, positive * most + negative * least


def _in_short_runs(intervals: Intervals) -> Intervals:
    """The kernel tests the sign of a difference, so a run must span under half of the values."""
    longest = _NARROW_VALUES // 2
    return tuple(
        (start, min(start + longest - 1, last))
        for first, last in intervals
        for start in range(first, last + 1, longest)
    )


def _taps(weights: Weights, slopes: tuple[int, ...], scale: int) -> list[Tap]:
    """The weights, differenced along each direction in which the kernel accumulates the cells."""
    taps: Counter[tuple[int, int]] = Counter()
    for y, row in enumerate(weights, -(len(weights) // 2)):
        x = -(len(row) // 2) - 1
        for weight, run in groupby(row):
            taps[x, y] -= weight
            x += len(list(run))
            taps[x, y] += weight
    for slope in slopes:
        for (x, y), weight in [tap for tap in taps.items() if tap[1]]:
            taps[x - slope, y - 1] -= weight
    return [(x, y, weight * scale) for (x, y), weight in taps.items() if weight]
