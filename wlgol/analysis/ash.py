"""Ash: still lifes, oscillators and spaceships that will never meet again.

It is proved, not guessed. Each cluster repeats when run alone. Those of one velocity stay apart for
a whole common period, and so for ever. The tracks of the others never cross in the future.
"""

from bisect import bisect_left
from collections import defaultdict
from fractions import Fraction
from functools import cache, reduce
from math import ceil, floor, lcm
from operator import or_
from typing import NamedTuple

from wlgol.analysis._tracks import encounters
from wlgol.analysis.boxes import longer_side
from wlgol.analysis.clusters import Cluster, as_cluster, clusters_of, interaction_distance, track_of
from wlgol.analysis.cycles import Cycle, cycle_from
from wlgol.analysis.trajectory import Advancer, Trajectory, matching_pairs
from wlgol.life.pattern import Pattern
from wlgol.life.rule import dynamics_of

_MAX_RECURRENCE = 4096  # generations; proving a period takes a few times as many steps
_MAX_EXTENT = 2**1000  # cells; tracks are floats


class Ash(NamedTuple):
    start: Pattern  # the first generation from which every cell belongs to a cluster
    clusters: list[Cluster]  # at some later generation; each has a cycle


def find_ash(trajectory: Trajectory) -> Ash | None:
    """The ash that the trajectory has become by its last sample, if it has."""
    pattern = trajectory.last
    distance = _recurrence(trajectory)
    if distance is None or longer_side(pattern) > _MAX_EXTENT:
        return None
    # A replicator can match by chance, and is costly to cut into clusters.
    later = (trajectory.at(pattern.generation + times * distance) for times in range(1, 5))
    if any(each.population != pattern.population for each in later):
        return None
    # Copies of an object in different phases recur sooner than any one of them does. And a large
    # ship may take several periods to clear up behind itself.
    longer = 4 * lcm(distance, 12)
    for window in sorted({lcm(distance, 4), longer, max(longer, min(4 * longer, _MAX_RECURRENCE))}):
        if clusters := periodic_clusters(pattern, window, trajectory.advance):
            near = _encounters(clusters, trajectory)
            if any(end >= 0 for _, end in near):
                return None
            return Ash(_first_settled(clusters, near, trajectory), clusters)
    return None


def periodic_clusters(pattern: Pattern, window: int, advance: Advancer) -> list[Cluster] | None:
    """The clusters, if each repeats within the window and those of one velocity never meet."""
    find_cycle, clusters = cache(lambda shape: cycle_from(shape, window, advance)), []
    for part in sorted(clusters_of(pattern, window, advance), key=lambda part: -part.population):
        clusters.append(cluster := as_cluster(part, find_cycle))
        if cluster.cycle is None:
            return None
    # An oscillator covers all of its ground in its own period. Ships need a common period.
    for velocity, periods in _periods_by_velocity(clusters).items():
        if any(velocity) and lcm(*periods) > window:
            return None
    return clusters


def simplified(ash: Ash) -> Cycle | Ash:
    """The cycle of the whole if all of the ash has one velocity, and otherwise the ash itself."""
    if not ash.clusters:  # nothing is left
        return Cycle(ash.start, dynamics_of(ash.start.rule).phase_count, (0, 0))
    ((vx, vy), periods), *others = _periods_by_velocity(ash.clusters).items()
    period = lcm(*periods)
    return ash if others else Cycle(ash.start, period, (int(vx * period), int(vy * period)))


def _periods_by_velocity(clusters: list[Cluster]) -> dict[tuple[Fraction, Fraction], set[int]]:
    periods = defaultdict[tuple[Fraction, Fraction], set[int]](set)
    for _, period, (dx, dy) in {cluster.cycle for cluster in clusters if cluster.cycle}:
        periods[Fraction(dx, period), Fraction(dy, period)].add(period)
    return periods


def _recurrence(trajectory: Trajectory) -> int | None:
    """The distance between two recent samples with the same population and the same patches."""
    populations = {sample.generation: sample.population for sample in trajectory.samples}
    recent = trajectory.since(trajectory.last.generation - _MAX_RECURRENCE)
    for earlier, later in matching_pairs(recent, key=lambda sample: sample.population):
        # Patches are costly, so the generations just before come first, if they were sampled.
        first, second = (populations.get(each.generation - 1) for each in (earlier, later))
        if first and second and first != second:
            continue
        if trajectory.fingerprint(earlier) == trajectory.fingerprint(later):
            return later.generation - earlier.generation
    return None


def _encounters(clusters: list[Cluster], trajectory: Trajectory) -> set[tuple[float, float]]:
    """When clusters are near, in generations after the last sample, back as far as the first."""
    left, top = clusters[len(clusters) // 2].origin  # floats are exact near it
    track = cache(lambda cycle: track_of(cycle.phases(trajectory.advance), cycle.displacement))
    tracks = [track(cycle).moved(x - left, y - top) for _, (x, y), cycle in clusters]
    return encounters(tracks, interaction_distance(trajectory.last), -trajectory.span)


def _first_settled(
    clusters: list[Cluster], near: set[tuple[float, float]], trajectory: Trajectory
) -> Pattern:
    """Runs the clusters backwards until they no longer add up to the pattern."""
    now, advance = trajectory.last.generation, trajectory.advance
    by_motion = defaultdict[tuple[int, tuple[int, int]], list[Pattern]](list)
    for pattern, _, cycle in clusters:
        assert cycle
        by_motion[cycle.period, cycle.displacement].append(pattern)
    cycles = [Cycle(reduce(or_, parts), *motion) for motion, parts in by_motion.items()]

    def adds_up(generation: int) -> bool:
        parts = (cycle.at(generation, advance) for cycle in cycles)
        return trajectory.at(generation) == reduce(or_, parts)

    def first_from(start: int) -> int:
        return start + bisect_left(range(start, now), True, key=adds_up)

    # Bisection assumes that once the objects add up to the whole, they always will. That can fail
    # only in an encounter: a passing ship may strike a spark and leave everything as it was.
    first = first_from(trajectory.first.generation)
    doubtful = {
        now + time
        for start, end in near
        for time in range(max(floor(start), first - now), ceil(end) + 2)
    }
    for generation in sorted(doubtful, reverse=True):
        if not adds_up(generation):
            return trajectory.at(first_from(generation))
    return trajectory.at(first)
