"""Time: running, stepping, going to a generation, rewinding and resetting."""

from collections import deque
from collections.abc import Callable
from functools import partial
from math import inf
from time import monotonic
from typing import NamedTuple

from wlgol.app.clock import EXPONENTIAL, Clock
from wlgol.app.context import Context
from wlgol.app.jobs import JUMP, TICK, Task
from wlgol.app.tab.state import Moment, State
from wlgol.app.tab.timeline import Timeline
from wlgol.errors import PatternError
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import advance_with, occupied
from wlgol.view.chrome import numbers
from wlgol.watch import checkpoint, subtask

SPEEDS = (
    *(0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 240, 480),
    *(1e3, 3e3, 1e4, 1e5, 1e6, 1e7, 1e9, 1e12, EXPONENTIAL),
)

RATE_SECONDS = 1.0  # over which the achieved rate is measured
# After a sleep the caches are cold, and one tick costs as much as ten in a row. So a tick that is
# quick also computes up to this many later ones, which then only have to be shown.
MAX_LOOKAHEAD = 63
# A rewind keeps the moments 1, 2, 4… generations before its target, up to this distance.
MAX_REWIND_SPACING = 1 << 12
# A run that cannot keep up still shows where it has got to this often.
SLICE_SECONDS = 0.05
# Such a run stays this far behind at most. A backlog lets the engine take longer steps, and a large
# pattern may cost little more for 256 generations than for 16.
BACKLOG_SECONDS = 1.0
LOOKAHEAD_SECONDS = 0.002  # that a quick tick may spend on the ticks after it


class Limit(NamedTuple):
    """Where a pattern's script has a run stop, or go back to the start."""

    generation: int
    is_loop: bool


class Player:
    def __init__(self, context: Context, timeline: Timeline, runner: Runner, rate: float) -> None:
        self.clock = Clock(rate)
        self.trails = False
        self.step_size = 1  # generations; the clock's rate is in steps
        self.last_jump = 1  # the distance in generations that Tab goes again
        self.stop_after: int | None = None  # generations from the start, as a script asks
        self.loop_after: int | None = None
        self.ignores_limits = False
        self.achieved: float | None = None  # generations a second, once measured
        self.drawing = False  # ticks during a stroke belong to its step of undo
        self._context, self._timeline, self._runner = context, timeline, runner
        self._run = object()  # the undo step that all ticks of one run share
        self._ticks_due = 0
        self._last_tick: State | None = None
        self._ahead: deque[State] = deque()  # the ticks after `_last_tick`, computed already
        self._spacing_ahead = 1  # the generations from each of those to the next
        self._lookahead = 0
        self._start_measuring()

    @property
    def running(self) -> bool:
        return self.clock.deadline is not None

    @property
    def limit(self) -> Limit | None:
        """The next that a run will meet. No loop goes back past an edit, which it would lose."""
        if self.ignores_limits or not (self.stop_after or self.loop_after):
            return None
        state, limits = self._timeline.state, []
        start = state.start.pattern.generation
        elapsed = state.pattern.generation - start
        if self.stop_after and elapsed < self.stop_after:
            limits.append(Limit(start + self.stop_after, is_loop=False))
        if self.loop_after and elapsed <= self.loop_after and state.now.edit.generation == start:
            limits.append(Limit(start + self.loop_after, is_loop=True))
        return min(limits, default=None)

    def toggle_limits(self) -> None:
        if self.stop_after or self.loop_after:
            self.ignores_limits = not self.ignores_limits
            self._forget_ticks()
            news = "Ignoring" if self.ignores_limits else "Obeying"
            self._context.say(f"{news} the stop or loop in the pattern's script")
        else:
            self._context.say("This pattern has no script that stops or loops")

    def run(self) -> None:
        self._run = object()
        self._timeline.stop_long_work()
        self.clock.start(self._context.now)
        self._start_measuring()

    def pause(self) -> None:
        self.clock.stop()
        self._forget_ticks()
        if (job := self._timeline.jobs.current) is not None and job.policy is TICK:
            self._timeline.jobs.cancel()

    def toggle(self) -> None:
        if self.running:
            self.pause()
        else:
            self.run()

    def change_speed(self, direction: int) -> None:
        rate = self.clock.rate
        ladder = SPEEDS if direction > 0 else reversed(SPEEDS)
        rate = next((speed for speed in ladder if (speed - rate) * direction > 0), rate)
        self.clock.set_rate(rate, self._context.now)
        self._forget_ticks()
        self._start_measuring()

    def set_step_size(self, generations: int) -> None:
        self.step_size = generations
        self.pause()

    def step(self) -> None:
        if self.running:
            self.pause()
        else:
            self.go(lambda generation: generation + self.step_size)

    def step_back(self) -> None:
        self.go(lambda generation: generation - self.step_size)

    def jump_again(self) -> None:
        self.go(lambda generation: generation + self.last_jump)

    def go(self, target: Callable[[int], int]) -> None:
        """Pause, and go where `target` says for the generation that is current by then."""
        self.pause()
        gesture = self._context.gesture
        self._timeline.jobs.submit(lambda: self._plan_jump(target, gesture), gesture, JUMP)

    def reset(self) -> None:
        self.pause()
        timeline, gesture = self._timeline, self._context.gesture
        timeline.interrupt(
            lambda: self._arrive(timeline.state.rewound((timeline.state.start,)), gesture)
        )

    def toggle_trails(self) -> None:
        self.trails = not self.trails
        state = self._timeline.state
        self._timeline.history.amend(state._replace(now=state.now._replace(trail=None)))
        self._context.say(
            "Trails mark every cell that lives from now on" if self.trails else "Trails off"
        )

    def keep_time(self, now: float) -> bool:
        """Do the ticks that have fallen due, or start a job for them. Says whether any are done."""
        clock, timeline, ahead = self.clock, self._timeline, self._ahead
        due = clock.take(now)
        if clock.rate != EXPONENTIAL:
            self._ticks_due += due * self.step_size
        elif due:  # the step waits for a pattern that is slow to double its generation
            steps = timeline.state.pattern.generation // self.step_size
            self._ticks_due = min(due, 1 << steps.bit_length()) * self.step_size
        if not self._ticks_due or timeline.jobs.current is not None:
            return False
        state = start = timeline.history.state
        if start is self._last_tick:
            while ahead and self._ticks_due >= self._spacing_ahead:
                state = ahead.popleft()
                self._ticks_due -= self._spacing_ahead
                self._measured_ticks += self._spacing_ahead
            if state is not start:
                self._commit_tick(state)
        if self._ticks_due and (limit := self.limit) and limit.is_loop:
            self._loop_if_due(limit.generation)
        if self._ticks_due:
            timeline.jobs.submit(self._plan_tick, policy=TICK)
        return timeline.state is not start

    def _loop_if_due(self, end: int) -> None:
        """Go back if the next tick would reach the end. Whole rounds that are due are skipped."""
        state = self._timeline.state
        left, length = end - state.pattern.generation, end - state.start.pattern.generation
        if min(self._ticks_due, self.clock.batch * self.step_size) >= left:
            remainder = (self._ticks_due - left) % length
            self._measured_ticks += self._ticks_due - remainder
            self._ticks_due = remainder
            self._ahead.clear()
            self._commit_tick(state.rewound((state.start,)))

    def _plan_tick(self) -> Task[list[State]]:
        context, runner, trails, size = self._context, self._runner, self.trails, self.step_size
        batch = self.clock.batch * size
        before, count, began = self._timeline.state, self._ticks_due, context.now
        # Look further ahead each time that all was used, and not at all after an interruption.
        undisturbed = before is self._last_tick and not self._ahead
        self._lookahead = min(2 * self._lookahead + 1, MAX_LOOKAHEAD) if undisturbed else 0
        further = [batch] * (self._lookahead if self.clock.rate != EXPONENTIAL else 0)
        self._ahead.clear()
        if limit := self.limit:  # the last generation of a loop is shown as its first
            room = limit.generation - limit.is_loop - before.pattern.generation
            count = max(0, min(count, room))
            del further[max(0, room - count) // batch :]

        def done(states: list[State]) -> None:
            ticks = states[0].pattern.generation - before.pattern.generation
            self._ticks_due = max(0, self._ticks_due - ticks)
            if ticks < count and ticks < self.clock.rate * size * (context.now - began):
                self._limit_backlog()
            self._measured_ticks += ticks
            if self._timeline.state is not before:  # the selection or the trails have changed
                states = [self._timeline.state.advanced(states[0].now)]
            if ticks:
                self._commit_tick(states[0])
            self._ahead.extend(states[1:])
            self._spacing_ahead = batch

        work = partial(_ticked, runner, before, count, size, further, trails)
        return Task("Running", work, done, self._stop)

    def _limit_backlog(self) -> None:
        rate, batch = self.clock.rate, self.clock.batch
        most = 0 if rate == EXPONENTIAL else int(rate * BACKLOG_SECONDS) // batch * batch
        most *= self.step_size
        if self._ticks_due >= most:
            self._ticks_due, self._fell_behind = most, True

    def _stop(self, reason: str) -> None:
        self.pause()
        generation = numbers.count(self._timeline.state.pattern.generation)
        self._context.say(f"Paused at generation {generation}: {reason}", "error")

    def _commit_tick(self, state: State) -> None:
        has_reached_stop = self.limit == Limit(state.pattern.generation, is_loop=False)
        self._timeline.history.commit(state, self._context.gesture if self.drawing else self._run)
        self._last_tick = state
        if has_reached_stop:
            self.pause()
            self._context.say("The pattern's script stops here. Run again to go on")
        elif self._context.now - self._measured_since >= RATE_SECONDS:
            self._finish_measuring()

    def _plan_jump(self, target: Callable[[int], int], gesture: object) -> Task[State] | None:
        timeline, runner, trails = self._timeline, self._runner, self.trails
        state = timeline.state
        here = state.pattern.generation
        earliest = state.past[0].pattern.generation if state.past else here
        there = max(target(here), earliest)
        if target(here) < earliest == here and state.pattern:
            work_back = partial(_before_start, state, here - target(here))
            return Task("Rewinding", work_back, lambda new: timeline.history.commit(new, gesture))
        if target(here) < earliest:
            self._context.say(f"Nothing before generation {earliest:,} is known")
        if there == here:
            return None

        def work() -> State:
            if there > here:
                return state.advanced(_evolved(runner, state.now, there - here, trails))
            return state.rewound(_rewound(runner, state.past, there, trails))

        label = "Visiting every generation for the trails" if trails else "Computing"
        return Task(label, work, lambda new: self._arrive(new, gesture))

    def _arrive(self, state: State, gesture: object) -> None:
        timeline = self._timeline
        if state.now.edit is not timeline.state.now.edit:
            self._context.say("This is from before an edit; undo brings the edit back")
        timeline.history.commit(state._replace(selection=timeline.state.settled_selection), gesture)

    def _forget_ticks(self) -> None:
        self._ticks_due, self.achieved, self._last_tick = 0, None, None
        self._ahead.clear()

    def _start_measuring(self) -> None:
        self._measured_since, self._measured_ticks = self._context.now, 0
        self._fell_behind = False

    def _finish_measuring(self) -> None:
        rate = min(self._measured_ticks, 1 << 1000) / (self._context.now - self._measured_since)
        # Ticks that straddle the ends of the measurement would make a steady rate flicker.
        wanted = self.clock.rate * self.step_size
        self.achieved = wanted if not self._fell_behind and rate > 0.9 * wanted else rate
        self._start_measuring()


# The rest is the work of jobs, and so may run on another thread.


def _ticked(
    runner: Runner, state: State, count: int, size: int, further: list[int], trails: bool
) -> list[State]:
    """The state `count` generations on, then after as many `further` steps as are quick to do."""
    deadline = monotonic() + LOOKAHEAD_SECONDS
    now = _evolved(runner, state.now, count, trails, SLICE_SECONDS)
    done = now.pattern.generation - state.pattern.generation
    if rest := min(-done % size, count - done):
        now = _evolved(runner, now, rest, trails)  # time ran out within a step of that size
    states = [state.advanced(now)]
    for step in further:
        if (seconds := deadline - monotonic()) <= 0:
            break
        later = _evolved(runner, states[-1].now, step, trails, seconds)
        if later.pattern.generation != states[-1].pattern.generation + step:
            break
        states.append(states[-1].advanced(later))
    return states


def _evolved(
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


def _before_start(state: State, count: int) -> State:
    """Earlier than all that is recorded, which only a pattern of separate objects allows."""
    try:
        pattern = state.pattern.rewind(count)
    except PatternError as error:
        known = f"Nothing before generation {state.pattern.generation:,} is known"
        raise PatternError(f"{known}: {error}") from None
    now = Moment(pattern, pattern).counted()
    start = state.start if state.start.pattern.generation < pattern.generation else now
    return State(start, now, (), state.settled_selection)


def _rewound(
    runner: Runner, past: tuple[Moment, ...], generation: int, trails: bool
) -> tuple[Moment, ...]:
    """The past up to and with `generation`, recomputed from the last moment that is no later.

    It keeps some generations on the way, so that each further step back costs little.
    """
    moments = [moment for moment in past if moment.pattern.generation <= generation]
    while gap := generation - moments[-1].pattern.generation:
        short_of_target = min(gap // 2, MAX_REWIND_SPACING)
        moments.append(_evolved(runner, moments[-1], gap - short_of_target, trails))
    return tuple(moments)
