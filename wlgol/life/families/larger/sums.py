"""From a rule as it is written to what kernels/sums.h computes: terms, and intervals of sums."""

from collections import Counter
from itertools import groupby

from wlgol.errors import RuleError
from wlgol.kernels.sum_plan import Interval, Intervals, Phase, SumPlan, Term
from wlgol.life.families.larger.intervals import (
    complement,
    contains,
    shifted_within,
    subtracted_from,
)
from wlgol.life.families.larger.notations import Counting
from wlgol.life.families.larger.shapes import Weights, WideNeighbourhood
from wlgol.life.orientation import TRIANGULAR

Taps = dict[tuple[int, int], int]  # the weight of the table's entry at each offset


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


def plan_sums(neighbourhood: WideNeighbourhood, phases: tuple[Phase, ...], states: int) -> SumPlan:
    lowest, highest = _bounds(neighbourhood)
    size = next(size for size in (1, 2, 4) if highest - lowest < 256**size)
    phases = tuple(Phase(*(_in_short_runs(half, size) for half in phase)) for phase in phases)
    # With two states, the live state's weight can go into the terms.
    state_weights = _state_weights(neighbourhood) if neighbourhood.state_weights else ()
    scale, state_weights = (state_weights[1], ()) if len(state_weights) == 2 else (1, state_weights)
    shapes = [neighbourhood.weights]
    if neighbourhood.lattice == TRIANGULAR:
        shapes.append(neighbourhood.weights[::-1])
    terms = tuple(_terms(_taps(weights, neighbourhood.slopes), scale) for weights in shapes)
    reach, slopes = neighbourhood.reach, neighbourhood.slopes
    return SumPlan(states, reach, size, slopes, terms, state_weights, phases)


def _state_weights(neighbourhood: WideNeighbourhood) -> tuple[int, ...]:
    """Counted from that of state 0, so that empty space adds nothing."""
    weights = neighbourhood.state_weights or (0, 1)
    return tuple(weight - weights[0] for weight in weights)


def _bounds(neighbourhood: WideNeighbourhood) -> Interval:
    """The lowest sum and the highest."""
    negative, positive = neighbourhood.totals
    least, most = min(_state_weights(neighbourhood)), max(_state_weights(neighbourhood))
    return positive * least + negative * most, positive * most + negative * least


def _in_short_runs(intervals: Intervals, entry_size: int) -> Intervals:
    """The kernel tests the sign of a difference, so a run must span under half of the values."""
    longest = 256**entry_size // 2
    return tuple(
        (start, min(start + longest - 1, last))
        for first, last in intervals
        for start in range(first, last + 1, longest)
    )


def _taps(weights: Weights, slopes: tuple[int, ...]) -> Taps:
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
    return taps


def _terms(taps: Taps, scale: int) -> list[Term]:
    """Pair the taps off, which is possible because their weights add up to 0."""
    negative = [(tap, -weight) for tap, weight in reversed(taps.items()) if weight < 0]
    terms = []
    for plus, left in taps.items():
        while left > 0:
            minus, available = negative.pop()
            weight = min(left, available)
            terms.append((*plus, *minus, weight * scale))
            left -= weight
            if available > weight:
                negative.append((minus, available - weight))
    return terms
