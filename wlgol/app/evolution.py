"""Takes moments forwards, and finds earlier ones. These are the bodies of engine jobs."""

from math import inf
from time import monotonic

from wlgol.app.state import Moment
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import advance_with, occupied
from wlgol.watch import checkpoint, subtask

# A rewind keeps moments 1, 2, 4 and so on, up to this many generations before where it lands.
FURTHEST_STEPPING_STONE = 1 << 12


def evolved(
    runner: Runner, moment: Moment, count: int, trails: bool, within: float | None = None
) -> Moment:
    """The moment `count` generations later, or as far on as `within` seconds allow."""
    if not trails:
        return Moment(advance_with(runner, moment.pattern, count, within), moment.edit).counted()
    # A trail holds every cell that has been alive, so no generation can be jumped.
    pattern = moment.pattern
    trail = moment.trail or occupied(pattern)
    deadline = monotonic() + (inf if within is None else within)
    for done in range(count):
        checkpoint(done / count)
        with subtask():
            trail |= occupied(pattern)
            pattern = advance_with(runner, pattern, 1)
        if monotonic() > deadline:
            break
    return Moment(pattern, moment.edit, trail).counted()


def rewound(
    runner: Runner, past: tuple[Moment, ...], generation: int, trails: bool
) -> tuple[Moment, ...]:
    """The past up to and with `generation`, recomputed from the last moment that is no later.

    It leaves stepping stones on the way, so that going on backwards costs little for each step.
    """
    moments = [moment for moment in past if moment.pattern.generation <= generation]
    while gap := generation - moments[-1].pattern.generation:
        short_of_target = min(gap // 2, FURTHEST_STEPPING_STONE)
        moments.append(evolved(runner, moments[-1], gap - short_of_target, trails))
    return tuple(moments)
