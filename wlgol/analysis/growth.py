"""Guns, puffers and rakes: patterns that gain the same cells in every period.

Such a pattern never comes back whole, but it is made of the same patches of cells after each period
(see _patches.pyx). A period counts when the patches match and the population rises in a straight
line, over the whole second half of the search. Only the end is judged, since a stream may yet hit
something.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from wlgol.analysis.trajectory import Trajectory, patches_of
from wlgol.life.pattern import Pattern

# A smaller pattern is always searched for patches: that is quick, and slow growth may be hidden by
# the fluctuations of its population.
_FEW_CELLS = 20_000

# How far the population may stray from a straight line: some cells, and one part in so many of the
# gain. Quadratic growth strays by one part in 12.
_FLUCTUATION = 2000
_STRAIGHTNESS = 25

_MAX_TRIES = 64  # of periods that the samples alone do not rule out
_OFFSETS = 5  # within a period, at which the growth is checked


class Growth(NamedTuple):
    sample: Pattern  # a late one
    period: int  # of the whole: the engine, what it makes, and any debris


def find_growth(trajectory: Trajectory) -> Growth | None:
    halfway = (trajectory.first.generation + trajectory.samples[-1].generation) // 2
    recent = trajectory.samples[trajectory.index_at(halfway - 1) + 1 :]
    if not _may_be_linear(recent, trajectory):
        return None
    tried, refuted = set[int](), set[int]()
    for earlier, later in _matching_pairs(recent, trajectory):
        period, gain = later.generation - earlier.generation, later.population - earlier.population
        periods = (earlier.generation - halfway) // period
        if gain <= 0 or periods < 1 or period in tried or period in refuted:
            continue
        if _is_off_line(recent, earlier, period, gain):
            refuted.add(period)
            continue
        if len(tried) == _MAX_TRIES:
            break
        tried.add(period)
        trajectory.advance.expect(later, regular=True)
        base = trajectory.at(earlier.generation - periods * period)
        in_line = earlier.population - base.population == periods * gain
        if not in_line or not patches_of(base) == patches_of(earlier) == patches_of(later):
            continue
        # A replicator can match at the powers of two, but not at the generations between.
        between = (base.generation + period * part // _OFFSETS for part in range(1, _OFFSETS))
        if all(_is_linear(trajectory, start, period, periods + 1) for start in between):
            return Growth(earlier, period)
    return None


def _is_off_line(samples: list[Pattern], known: Pattern, period: int, gain: int) -> bool:
    """Whether a sample that is a whole number of periods from the known one refutes the gain."""
    for sample in samples:
        periods, rest = divmod(known.generation - sample.generation, period)
        if not rest and known.population - sample.population != periods * gain:
            return True
    return False


def _is_linear(trajectory: Trajectory, start: int, period: int, periods: int) -> bool:
    """Whether the gain in the first period from a generation foretells that in many."""
    first, second, last = (trajectory.at(start + n * period).population for n in (0, 1, periods))
    return last - first == periods * (second - first) > 0


def start_of_growth(growth: Growth, trajectory: Trajectory) -> Pattern:
    """An early sample from which the population already rises in its final straight line."""
    period = growth.period

    def in_line(sample: Pattern) -> bool:
        periods = (growth.sample.generation - sample.generation) // period + 2
        return _is_linear(trajectory, sample.generation, period, periods)

    samples = trajectory.samples[: trajectory.index_at(growth.sample.generation)]
    if in_line(trajectory.first):
        return trajectory.first
    return trajectory.samples[bisect_left(samples, True, key=in_line)]


def _may_be_linear(samples: list[Pattern], trajectory: Trajectory) -> bool:
    """A cheap test that spares large soups and explosions the search for patches."""
    if samples[-1].population < _FEW_CELLS:
        return True
    early, late = samples[: len(samples) // 4 + 1], samples[-(len(samples) // 4 + 1) :]
    if sum(sample.population for sample in late) <= sum(sample.population for sample in early):
        return False
    first, last = samples[0], samples[-1]
    middle = trajectory.samples[trajectory.index_at((first.generation + last.generation) // 2)]
    gain = last.population - first.population
    share = Fraction(middle.generation - first.generation, last.generation - first.generation)
    bend = abs(middle.population - first.population - share * gain)
    return bend <= _FLUCTUATION + gain // _STRAIGHTNESS


def _matching_pairs(
    samples: list[Pattern], trajectory: Trajectory
) -> Iterator[tuple[Pattern, Pattern]]:
    """Samples with equal fingerprints, the nearest first. The later is in the final run."""
    run = defaultdict[int, list[Pattern]](list)
    for steps_back, sample in enumerate(reversed(samples)):
        alike = run[trajectory.fingerprint(sample)]
        yield from ((sample, later) for later in reversed(alike))
        if samples[-1].generation - sample.generation == steps_back:
            alike.append(sample)
