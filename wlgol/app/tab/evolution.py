"""The work of engine jobs: computing later generations, and recomputing earlier ones."""

from math import inf
from time import monotonic

from wlgol.app.tab.state import Moment, State
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import advance_with, occupied
from wlgol.watch import checkpoint, subtask

# A rewind keeps moments 1, 2, 4 and so on, up to this many generations before where it lands.
MAX_REWIND_SPACING = 1 << 12
# A run that cannot keep up still shows where it has got to this often.
SLICE_SECONDS = 0.05
LOOKAHEAD_SECONDS = 0.002


def ticked(
    runner: Runner, state: State, count: int, further: list[int], trails: bool
) -> list[State]:
    """The state `count` generations on, then after as many `further` steps as are quick to do."""
    deadline = monotonic() + LOOKAHEAD_SECONDS
    states = [state.advanced(evolved(runner, state.now, count, trails, SLICE_SECONDS))]
    for step in further:
        if (seconds := deadline - monotonic()) <= 0:
            break
        later = evolved(runner, states[-1].now, step, trails, seconds)
        if later.pattern.generation != states[-1].pattern.generation + step:
            break
        states.append(states[-1].advanced(later))
    return states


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

    It keeps some generations on the way, so that each further step back costs little.
    """
    moments = [moment for moment in past if moment.pattern.generation <= generation]
    while gap := generation - moments[-1].pattern.generation:
        short_of_target = min(gap // 2, MAX_REWIND_SPACING)
        moments.append(evolved(runner, moments[-1], gap - short_of_target, trails))
    return tuple(moments)
