"""Applies changes to a tab's state in the order in which they were asked for."""

from collections.abc import Callable
from functools import partial

from wlgol.app.context import Context
from wlgol.app.jobs import EDIT, READ_BACK, JobQueue, Plan, Policy, Task
from wlgol.app.tab.history import History
from wlgol.app.tab.state import State


class Timeline:
    def __init__(self, context: Context, history: History) -> None:
        self.history = history
        self.jobs = JobQueue(EDIT, context.request)  # all that change the state
        self._context = context

    @property
    def state(self) -> State:
        return self.history.state

    def stop_long_work(self) -> None:
        """Cancel any run or jump. Edits are never dropped."""
        while (job := self.jobs.current) is not None and job.policy.gives_way:
            self.jobs.cancel()

    def interrupt(self, plan: Plan, series: object = None, policy: Policy = EDIT) -> None:
        """Queue a plan behind earlier edits, and in place of any run or jump."""
        self.stop_long_work()
        self.jobs.submit(plan, series, policy)

    def after_edits(self, call: Callable[[], None]) -> None:
        """Call as soon as the state has every edit made so far. This interrupts nothing."""
        job = self.jobs.current
        if job is not None and (not job.policy.gives_way or self.jobs.has_waiting):
            self.jobs.submit(call)
        else:
            call()

    def edit(
        self,
        change: Callable[[State], State],
        done: Callable[[], None] | None = None,
        failed: Callable[[str], None] | None = None,
        supersedes: bool = False,
    ) -> None:
        """Apply a pure change. If it `supersedes`, it skips waiting changes of the same gesture."""
        gesture = self._context.gesture

        def commit(state: State) -> None:
            self.history.commit(state, gesture)
            if done is not None:
                done()

        def plan() -> Task[State]:
            return Task("Editing", partial(change, self.state), commit, failed)

        self.interrupt(plan, gesture if supersedes else None)

    def move(self, forwards: bool) -> None:
        """Redo if `forwards`, or else undo."""
        history, verb = self.history, "redo" if forwards else "undo"

        def plan() -> Task[State] | None:
            if (step := history.next_step(forwards)) is None:
                self._context.say(f"Nothing to {verb}")
            elif step.state is not None:
                history.move(forwards, step.state)
            else:
                assert step.stored is not None
                return Task(f"{verb.capitalize()}ing", step.stored, partial(history.move, forwards))
            return None

        self.interrupt(plan, policy=READ_BACK)
