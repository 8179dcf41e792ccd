"""What a clip does when it runs alone on the plane: its phases, and a spaceship's lane."""

from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from wlgol.app.tab.clip import Clip
from wlgol.app.tab.marks import base_rule, converted
from wlgol.errors import WlgolError
from wlgol.life import planes as plane_ops
from wlgol.life.dynamics import Planes
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import Pattern
from wlgol.life.rule import Rule, dynamics_of
from wlgol.trees._tree import Tree

MAX_PERIOD, MAX_POPULATION = 256, 20_000  # of what is found to repeat
LANE_LENGTH = 4096  # cells, at least


class Phases(NamedTuple):
    """The cells of each phase. After the last, the first comes back, moved by (dx, dy)."""

    planes: tuple[Planes, ...]
    dx: int
    dy: int


def with_phase(clip: Clip, change: int, pattern: Pattern, wraps: bool) -> Clip:
    """Some phases on or back, under the pattern's rule.

    If it `wraps`, a spaceship returns to its first place after each period rather than fly on.
    """
    first, rule, phase = clip.first_phase or clip.planes, pattern.rule, clip.phase + change
    if not any(converted(first, clip.rule, rule)[1:]):
        rule = base_rule(rule)  # or an unmarked clip would gain a trail
    first = converted(first, clip.rule, rule)
    cycle = _phases_of(first, rule, pattern.generation % 2) if _is_small(first) else None
    if cycle is not None:
        laps, step = divmod(phase, len(cycle.planes))
        laps, phase = (0, step) if wraps else (laps, phase)
        planes = plane_ops.moved(cycle.planes[step], laps * cycle.dx, laps * cycle.dy)
    elif phase >= 0:
        planes = _advanced(Runner(), first, rule, pattern.generation, phase)
    else:
        raise WlgolError("No earlier phase is known, since no period was found")
    box = plane_ops.bounds(planes) or clip.box
    box = box if wraps else plane_ops.hull([box, clip.box])
    return Clip(planes, rule, box, clip.anchor, phase, first, cycle and len(cycle.planes))


def lane_of(clip: Clip, rule: Rule, parity: int) -> Tree | None:
    """Every cell that the clip will pass over, if it is a spaceship."""
    return _lane_of(clip, base_rule(rule), parity) if _is_small(clip.planes) else None


def _is_small(planes: Planes) -> bool:
    """Only these are searched for a period, so the caches below keep nothing heavy alive."""
    return sum(plane.population for plane in planes) <= MAX_POPULATION


@lru_cache(maxsize=1)
def _lane_of(clip: Clip, rule: Rule, parity: int) -> Tree | None:
    cycle = _phases_of(converted(clip.planes, clip.rule, rule), rule, parity)
    if cycle is None or not (cycle.dx or cycle.dy):
        return None
    lane, dx, dy = reduce(or_, map(plane_ops.occupied, cycle.planes)), cycle.dx, cycle.dy
    while max(abs(dx), abs(dy)) < LANE_LENGTH:
        lane, dx, dy = lane | lane.translate(dx, dy), 2 * dx, 2 * dy
    return lane


@lru_cache(maxsize=2)
def _phases_of(first: Planes, rule: Rule, parity: int) -> Phases | None:
    runner, phases = Runner(), [first]
    if (start := plane_ops.bounds(first)) is None:
        return None
    while len(phases) <= MAX_PERIOD and _is_small(phases[-1]):
        planes = _advanced(runner, phases[-1], rule, parity, 1)
        if (box := plane_ops.bounds(planes)) is None:
            break
        dx, dy = box[0] - start[0], box[1] - start[1]
        if box[2:] == start[2:] and plane_ops.moved(planes, -dx, -dy) == first:
            return Phases(tuple(phases), dx, dy)
        phases.append(planes)
    return None


def _advanced(runner: Runner, planes: Planes, rule: Rule, generation: int, steps: int) -> Planes:
    dynamics = dynamics_of(rule)
    plane = dynamics.on_grid(None) if dynamics.grid else dynamics
    # Under a rule that alternates, only an even count leaves the cells fit to be put back.
    return runner.advance(plane, planes, generation, steps * dynamics.phase_count)[0]
