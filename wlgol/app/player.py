"""Time: running, stepping, going to a generation, rewinding and resetting."""

from collections.abc import Callable

from wlgol.app.clock import EXPONENTIAL, Clock
from wlgol.app.evolution import evolved, rewound
from wlgol.app.jobs import Job
from wlgol.app.state import Moment, State
from wlgol.app.workspace import Workspace
from wlgol.life.engines.runner import Runner

SPEEDS = (
    *(0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 240, 480),
    *(1e3, 3e3, 1e4, 1e5, 1e6, 1e7, 1e9, 1e12, EXPONENTIAL),
)

# A run that cannot keep up still shows where it has got to this often.
SLICE_SECONDS = 0.05
RATE_SECONDS = 1.0


class Player:
    def __init__(self, workspace: Workspace, runner: Runner, rate: float) -> None:
        self.clock = Clock(rate)
        self.trails = False
        self.stride = 1  # what Tab repeats
        self.achieved: float | None = None  # generations a second, once measured
        self.drawing = False  # ticks during a stroke belong to its step of undo
        self._workspace, self._runner = workspace, runner
        self._run = object()
        self._owed = 0
        self._start_measuring()

    @property
    def running(self) -> bool:
        return self.clock.deadline is not None

    def run(self) -> None:
        self._run = object()
        if (job := self._workspace.jobs.current) is not None and job.lane == "engine":
            self._workspace.jobs.cancel()
        self.clock.start(self._workspace.now)
        self._start_measuring()

    def pause(self) -> None:
        self.clock.stop()
        self._owed, self.achieved = 0, None
        if (job := self._workspace.jobs.current) is not None and job.is_tick:
            self._workspace.jobs.cancel()

    def toggle(self) -> None:
        if self.running:
            self.pause()
        else:
            self.run()

    def change_speed(self, direction: int) -> None:
        rate = self.clock.rate
        ladder = SPEEDS if direction > 0 else reversed(SPEEDS)
        rate = next((speed for speed in ladder if (speed - rate) * direction > 0), rate)
        self.clock.set_rate(rate, self._workspace.now)
        self._owed, self.achieved = 0, None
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
        gesture = self._workspace.gesture
        self._workspace.jobs.submit(
            lambda: self._plan_journey(target, gesture), gesture, expendable=True
        )

    def reset(self) -> None:
        self.pause()
        workspace, gesture = self._workspace, self._workspace.gesture
        workspace.interrupt(
            lambda: self._arrive(workspace.state.rewound((workspace.state.start,)), gesture)
        )

    def toggle_trails(self) -> None:
        self.trails = not self.trails
        state = self._workspace.state
        self._workspace.history.amend(state._replace(now=state.now._replace(trail=None)))
        self._workspace.say(
            "Trails mark every cell that lives from now on" if self.trails else "Trails off"
        )

    def keep_time(self) -> None:
        """Start on the ticks that have fallen due."""
        due = self.clock.take(self._workspace.now)
        if self.clock.rate != EXPONENTIAL:
            self._owed += due
        elif due:  # the step waits for a pattern that is slow to double its generation
            self._owed = min(due, 1 << self._workspace.state.pattern.generation.bit_length())
        if self._owed and self._workspace.jobs.current is None:
            self._workspace.jobs.submit(self._plan_tick)

    def _plan_tick(self) -> Job[Moment]:
        workspace, runner, trails = self._workspace, self._runner, self.trails
        before, count, began = workspace.state.now, self._owed, workspace.now

        def done(after: Moment) -> None:
            ticks = after.pattern.generation - before.pattern.generation
            self._owed = max(0, self._owed - ticks)
            if ticks < count and ticks < self.clock.rate * (workspace.now - began):
                self._owed, self._fell_behind = 0, True  # the backlog would only grow
            self._measure(ticks)
            if ticks:
                step = workspace.gesture if self.drawing else self._run
                workspace.history.commit(workspace.state.advanced(after), step)

        tick = Job(
            "engine",
            "Running",
            lambda: evolved(runner, before, count, trails, SLICE_SECONDS),
            done,
            self.pause,
        )
        tick.is_tick = True
        return tick

    def _plan_journey(self, target: Callable[[int], int], gesture: object) -> Job[State] | None:
        workspace, runner, trails = self._workspace, self._runner, self.trails
        state = workspace.state
        here = state.pattern.generation
        earliest = state.past[0].pattern.generation if state.past else here
        there = max(target(here), earliest)
        if target(here) < earliest:
            workspace.say(f"Nothing before generation {earliest:,} is known")
        if there == here:
            return None

        def work() -> State:
            if there > here:
                return state.advanced(evolved(runner, state.now, there - here, trails))
            return state.rewound(rewound(runner, state.past, there, trails))

        label = "Visiting every generation for the trails" if trails else "Computing"
        return Job("engine", label, work, lambda new: self._arrive(new, gesture))

    def _arrive(self, state: State, gesture: object) -> None:
        workspace = self._workspace
        if state.now.edit is not workspace.state.now.edit:
            workspace.say("This is from before an edit; undo brings the edit back")
        workspace.history.commit(
            state._replace(selection=workspace.state.settled_selection), gesture
        )

    def _start_measuring(self) -> None:
        self._measured_since, self._measured_ticks = self._workspace.now, 0
        self._fell_behind = False

    def _measure(self, ticks: int) -> None:
        self._measured_ticks += ticks
        seconds = self._workspace.now - self._measured_since
        if seconds >= RATE_SECONDS:
            rate = min(self._measured_ticks, 1 << 1000) / seconds
            # Ticks that straddle the ends of the measurement would make a steady rate flicker.
            steady = not self._fell_behind and rate > 0.9 * self.clock.rate
            self.achieved = self.clock.rate if steady else rate
            self._start_measuring()
