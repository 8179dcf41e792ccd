"""apgsearch's codes for what never settles: `yl...`, `zz_...` and `PATHOLOGICAL`."""

from hashlib import md5
from itertools import accumulate, pairwise
from math import log

from wlgol.analysis.cycles import divisors
from wlgol.analysis.growth import Growth
from wlgol.analysis.trajectory import Trajectory

EXPLOSIVE = "zz_EXPLOSIVE"
LINEAR = "zz_LINEAR"
QUADRATIC = "zz_QUADRATIC"
REPLICATOR = "zz_REPLICATOR"
PATHOLOGICAL = "PATHOLOGICAL"

_MAX_PERIOD = 4800
_SLOPES = ((1.65, REPLICATOR), (2.1, LINEAR), (2.9, EXPLOSIVE))  # each code's upper bound
_COLLAPSE = 8  # times; linear growth spans 4 in the last three quarters of the search
_MIN_GROWTH = 5000  # cells; a methuselah may gain fewer and still settle
_MIN_COLLAPSE = 1000  # cells; a methuselah may lose fewer and then recover


def linear_code(growth: Growth) -> str:
    """`yl<p>_<q>_<m>_<hash>`, which depends only on how the population changes."""
    span = growth.period
    counts = growth.sample.populations(3 * span)

    def gains(lag: int) -> list[int]:
        return [later - earlier for earlier, later in zip(counts, counts[lag:], strict=False)]

    def repeats(series: list[int], period: int) -> bool:
        return series[period:] == series[:-period]

    period = next((each for each in divisors(span) if repeats(gains(each), each)), _MAX_PERIOD)
    if period >= _MAX_PERIOD:
        return LINEAR
    lag = next(each for each in divisors(period) if repeats(gains(period), each))
    sums = [sum(gain**power for gain in gains(lag)[:period]) for power in (1, 2, 3)]
    digest = md5(f"{sums[1]}#{sums[2]}".encode(), usedforsecurity=False).hexdigest()
    return f"yl{period}_{lag}_{sums[0]}_{digest}"


def irregular_code(trajectory: Trajectory) -> str:
    """The code of unsteady growth, judged by the log-log slope of the summed population."""
    if trajectory.chaotic:
        return EXPLOSIVE
    start, span = trajectory.first.generation, trajectory.span
    quarter = trajectory.index_at(start + span // 4) + 1
    populations = [sample.population for sample in trajectory.samples]
    early, late = max(populations[:quarter]), max(populations[quarter:])
    if late < max(2 * early, early + _MIN_GROWTH):
        # A replicator's peaks are brief, so the samples may have missed the highest.
        return REPLICATOR if late > early and _collapses(populations[quarter:]) else PATHOLOGICAL

    def summed_population(generations: int) -> int:
        samples = trajectory.samples[: trajectory.index_at(start + generations) + 1]
        return sum(
            (earlier.population + later.population) * (later.generation - earlier.generation)
            for earlier, later in pairwise(samples)
        )

    # A replicator rises and falls alike in each doubling of time, so span a whole number of them.
    slope = log(summed_population(span) / max(summed_population(span // 8), 1), 8)
    code = next((code for bound, code in _SLOPES if slope < bound), QUADRATIC)
    # A replicator's slope can look linear, but only a replicator's population collapses.
    return REPLICATOR if code == LINEAR and min(populations[quarter:]) * _COLLAPSE < late else code


def _collapses(populations: list[int]) -> bool:
    """Whether the population falls to a small part of a peak, and later passes that peak."""
    highest = max(populations)
    return any(
        max(_MIN_COLLAPSE, population * _COLLAPSE) < peak < highest
        for population, peak in zip(populations, accumulate(populations, max), strict=True)
    )
