"""Patterns that grow steadily: by the same cells in every period, or quadratically.

A gun, a puffer or a rake never comes back whole, but it is made of the same patches of cells after
each period (see _patches.pyx). A period counts when the patches match and the population rises in a
straight line, over the whole second half of the search. Only the end is judged, since a stream may
yet hit something. If it is plainly about to, as in a sawtooth, no growth is claimed.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, pairwise
from math import lcm
from typing import NamedTuple

from wlgol.analysis._patches import places
from wlgol.analysis._tracks import encounters
from wlgol.analysis.trajectory import Trajectory, is_regular, matching_pairs, patches_of
from wlgol.life.pattern import Pattern, occupied
from wlgol.trees.geometry import Cell

# A smaller pattern is always searched for patches: that is quick, and slow growth may be hidden by
# the fluctuations of its population.
_FEW_CELLS = 20_000

# The population may stray from a straight line by _FLUCTUATION cells, plus the gain divided by
# _STRAIGHTNESS. Quadratic growth strays by a twelfth of the gain.
_FLUCTUATION = 2000
_STRAIGHTNESS = 25
_MAX_FALL = 8  # times; a population that falls further from a peak is a replicator's

_MAX_TRIES = 64  # of periods that the samples alone do not rule out
_OFFSETS = 5  # within a period, at which the growth is checked

_COMMON_SHIP_PERIOD = 4
_MAX_UNSTEADY = 0.1  # patches for each landmark; the head of a stream accounts for a few
_COURSE_WIDTH = 16  # cells; parts whose courses come this near are taken to collide
_MAX_COORDINATE = 2**1000  # courses are floats

# Quadratic growth is judged by the mean population in equal spans of the last three quarters of the
# search. Their second differences must agree: those of t^1.5 would differ by 36%, and of t·log t by
# 85%. And the rate of growth must have risen by more than any fluctuation would explain.
_SPANS, _POINTS_PER_SPAN = 6, 64
_MAX_DISAGREEMENT = 1.2
_MIN_ACCELERATION = 1.25

Displacement = tuple[int, int]
# The cells whose patches grow no more common, by how far they move in a period. They belong to
# engines, to the far ends of what engines make, and to stray objects.
Landmarks = dict[Displacement, list[Cell]]


class Growth(NamedTuple):
    """Linear growth."""

    sample: Pattern  # a late one
    period: int  # of the whole: the engine, what it makes, and any debris
    landmarks: Landmarks  # of the sample


class QuadraticGrowth:
    """Nothing more is known of such growth."""


def find_growth(trajectory: Trajectory) -> Growth | QuadraticGrowth | None:
    if _is_quadratic(trajectory):
        return QuadraticGrowth()
    for samples in _linear_samples(trajectory):
        base, earlier, later = _in_step_with_ships(*samples, trajectory)
        if (landmarks := _landmarks(base, earlier, later)) is None:
            break
        if landmarks:
            return Growth(earlier, later.generation - earlier.generation, landmarks)
    return None


def _is_quadratic(trajectory: Trajectory) -> bool:
    if trajectory.span < _POINTS_PER_SPAN:
        return False
    last, count = trajectory.last, _SPANS * _POINTS_PER_SPAN
    start = trajectory.first.generation + trajectory.span // 4
    times = (start + (last.generation - start) * point // count for point in range(count))
    points = [trajectory.population_near(time) for time in times]
    sums = [sum(points[at : at + _POINTS_PER_SPAN]) for at in range(0, count, _POINTS_PER_SPAN)]
    rates = [later - earlier for earlier, later in pairwise(sums)]
    bends = [later - earlier for earlier, later in pairwise(rates)]
    if min(rates[0], *bends) <= 0 or rates[-1] / rates[0] < _MIN_ACCELERATION:
        return False
    # Chaos spreads at a steady speed too, but it has no structure to be sure of.
    return max(bends) / min(bends) <= _MAX_DISAGREEMENT and is_regular(last)


def _in_step_with_ships(
    base: Pattern, earlier: Pattern, later: Pattern, trajectory: Trajectory
) -> tuple[Pattern, Pattern, Pattern]:
    """Three such samples for a longer period, after which a stream's head is in phase too."""
    period = lcm(later.generation - earlier.generation, _COMMON_SHIP_PERIOD)
    if (periods := (later.generation - base.generation) // period) >= 2:
        first, second = (trajectory.at(later.generation - n * period) for n in (periods, 1))
        if patches_of(first) == patches_of(second) == patches_of(later):
            return first, second, later
    return base, earlier, later


def _landmarks(base: Pattern, now: Pattern, later: Pattern) -> Landmarks | None:
    """Follows the first and the last cell of each patch, and gives None if the growth cannot last.

    The ship at the head of a stream need not be in the same phase after each period. So a count or
    a move is believed only if it holds over the many periods since `base` too. There are no
    landmarks if many fail that test: twin engines, half a period apart, have traded their patches.
    """
    periods = (now.generation - base.generation) // (later.generation - now.generation)
    before, after = places(occupied(base)), places(occupied(later))
    landmarks, courses = defaultdict[Displacement, list[Cell]](list), []
    unsteady = 0
    for patch, (count, *ends) in places(occupied(now)).items():
        (old_count, *old_ends), (new_count, *new_ends) = before[patch], after[patch]
        if 0 < periods * (count - new_count) == old_count - count:
            return None  # the patch is running out
        steady = [
            ((x, y), (new_x - x, new_y - y))
            for old, (y, x), (new_y, new_x) in zip(old_ends, ends, new_ends, strict=True)
            if old == (y - periods * (new_y - y), x - periods * (new_x - x))
        ]
        courses += steady
        if old_count == count == new_count:
            if len(steady) < 2:
                unsteady += 1
            elif steady[0][1] == steady[1][1]:
                landmarks[steady[0][1]] += {cell for cell, _ in steady}
    if unsteady > _MAX_UNSTEADY * sum(map(len, landmarks.values())):
        return {}
    return None if _will_collide(courses) else dict(landmarks)


def _will_collide(courses: list[tuple[Cell, Displacement]]) -> bool:
    """Whether any two cells that are apart now are going to meet."""
    side = _COURSE_WIDTH
    squares = {
        (x - x % side, y - y % side, move)
        for (x, y), move in courses
        if max(abs(x), abs(y)) < _MAX_COORDINATE
    }
    tracks = [(x, y, x + side, y + side, *move) for x, y, move in squares]
    return any(start > 0 for start, _ in encounters(tracks, 0, 0))


def _linear_samples(trajectory: Trajectory) -> Iterator[tuple[Pattern, Pattern, Pattern]]:
    """A generation near the middle, one many periods later, and one a period after that."""
    halfway = trajectory.first.generation + trajectory.span // 2
    recent = trajectory.since(halfway)
    if not _may_be_linear(recent, trajectory):
        return
    tried, refuted = set[int](), set[int]()
    for earlier, later in matching_pairs(recent, key=trajectory.fingerprint):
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
        base = trajectory.at(earlier.generation - periods * period)
        in_line = earlier.population - base.population == periods * gain
        if not in_line or not patches_of(base) == patches_of(earlier) == patches_of(later):
            continue
        # A replicator can match at the powers of two, but not at the generations between.
        between = (base.generation + period * part // _OFFSETS for part in range(1, _OFFSETS))
        if all(_is_linear(trajectory, start, period, periods + 1) for start in between):
            yield base, earlier, later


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
    populations = [sample.population for sample in samples]
    peaks = zip(accumulate(populations, max), populations, strict=True)
    if any(peak > _MAX_FALL * population + _FLUCTUATION for peak, population in peaks):
        return False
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
    # The population of a fleet of large ships swings with their phase, however regular they are.
    return bend <= _FLUCTUATION + gain // _STRAIGHTNESS or is_regular(last)
