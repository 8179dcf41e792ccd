"""Time: running, stepping, going to a generation, rewinding and resetting."""

from collections.abc import Callable

from wlgol.app.clock import EXPONENTIAL, Clock
from wlgol.app.context import Context
from wlgol.app.jobs import Job
from wlgol.app.tab.evolution import evolved, rewound
from wlgol.app.tab.state import Moment, State
from wlgol.app.tab.timeline import Timeline
from wlgol.life.engines.runner import Runner

SPEEDS = (
    *(0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 240, 480),
    *(1e3, 3e3, 1e4, 1e5, 1e6, 1e7, 1e9, 1e12, EXPONENTIAL),
)

# A run that cannot keep up still shows where it has got to this often.
SLICE_SECONDS = 0.05
RATE_SECONDS = 1.0


class Player:
    def __init__(self, context: Context, timeline: Timeline, runner: Runner, rate: float) -> None:
        self.clock = Clock(rate)
        self.trails = False
        self.stride = 1  # what Tab repeats
        self.achieved: float | None = None  # generations a second, once measured
        self.drawing = False  # ticks during a stroke belong to its step of undo
        self._context, self._timeline, self._runner = context, timeline, runner
        self._run = object()
        self._ticks_due = 0
        self._start_measuring()

    @property
    def running(self) -> bool:
        return self.clock.deadline is not None

    def run(self) -> None:
        self._run = object()
        if (job := self._timeline.jobs.current) is not None and job.kind == "engine":
            self._timeline.jobs.cancel()
        self.clock.start(self._context.now)
        self._start_measuring()

    def pause(self) -> None:
        self.clock.stop()
        self._ticks_due, self.achieved = 0, None
        if (job := self._timeline.jobs.current) is not None and job.is_tick:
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
        self._ticks_due, self.achieved = 0, None
        self._start_measuring()

    def step(self) -> None:
        if self.running:
            self.pause()
        else:
            self.go(lambda generation: generation + 1)

    def step_back(self) -> None:
        self.go(lambda generation: generation - 1)

    def stride_again(self) -> None:
        self.go(lambda generation: generation + self.stride)

    def go(self, target: Callable[[int], int]) -> None:
        """Pause, and go where `target` says for the generation that is current by then."""
        self.pause()
        gesture = self._context.gesture
        self._timeline.jobs.submit(
            lambda: self._plan_jump(target, gesture), gesture, expendable=True
        )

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

    def keep_time(self) -> None:
        """Start on the ticks that have fallen due."""
        due = self.clock.take(self._context.now)
        if self.clock.rate != EXPONENTIAL:
            self._ticks_due += due
        elif due:  # the step waits for a pattern that is slow to double its generation
            self._ticks_due = min(due, 1 << self._timeline.state.pattern.generation.bit_length())
        if self._ticks_due and self._timeline.jobs.current is None:
            self._timeline.jobs.submit(self._plan_tick)

    def _plan_tick(self) -> Job[Moment]:
        context, timeline = self._context, self._timeline
        runner, trails = self._runner, self.trails
        before, count, began = timeline.state.now, self._ticks_due, context.now

        def done(after: Moment) -> None:
            ticks = after.pattern.generation - before.pattern.generation
            self._ticks_due = max(0, self._ticks_due - ticks)
            if ticks < count and ticks < self.clock.rate * (context.now - began):
                self._ticks_due, self._fell_behind = 0, True  # the backlog would only grow
            self._measure(ticks)
            if ticks:
                step = context.gesture if self.drawing else self._run
                timeline.history.commit(timeline.state.advanced(after), step)

        tick = Job(
            "engine",
            "Running",
            lambda: evolved(runner, before, count, trails, SLICE_SECONDS),
            done,
            lambda _: self.pause(),
        )
        tick.is_tick = True
        return tick

    def _plan_jump(self, target: Callable[[int], int], gesture: object) -> Job[State] | None:
        timeline, runner, trails = self._timeline, self._runner, self.trails
        state = timeline.state
        here = state.pattern.generation
        earliest = state.past[0].pattern.generation if state.past else here
        there = max(target(here), earliest)
        if target(here) < earliest:
            self._context.say(f"Nothing before generation {earliest:,} is known")
        if there == here:
            return None

        def work() -> State:
            if there > here:
                return state.advanced(evolved(runner, state.now, there - here, trails))
            return state.rewound(rewound(runner, state.past, there, trails))

        label = "Visiting every generation for the trails" if trails else "Computing"
        return Job("engine", label, work, lambda new: self._arrive(new, gesture))

    def _arrive(self, state: State, gesture: object) -> None:
        timeline = self._timeline
        if state.now.edit is not timeline.state.now.edit:
            self._context.say("This is from before an edit; undo brings the edit back")
        timeline.history.commit(state._replace(selection=timeline.state.settled_selection), gesture)

    def _start_measuring(self) -> None:
        self._measured_since, self._measured_ticks = self._context.now, 0
        self._fell_behind = False

    def _measure(self, ticks: int) -> None:
        self._measured_ticks += ticks
        seconds = self._context.now - self._measured_since
        if seconds >= RATE_SECONDS:
            rate = min(self._measured_ticks, 1 << 1000) / seconds
            # Ticks that straddle the ends of the measurement would make a steady rate flicker.
            steady = not self._fell_behind and rate > 0.9 * self.clock.rate
            self.achieved = self.clock.rate if steady else rate
            self._start_measuring()
