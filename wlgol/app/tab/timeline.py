"""Applies changes to a tab's state in the order in which they were asked for."""

from collections.abc import Callable

from wlgol.app.context import Context
from wlgol.app.jobs import Job, Plan
from wlgol.app.tab.history import History
from wlgol.app.tab.state import State


class Timeline:
    def __init__(self, context: Context, history: History) -> None:
        self.history = history
        self.jobs = context.new_queue()  # all that change the state: edits, ticks and jumps
        self._context = context

    @property
    def state(self) -> State:
        return self.history.state

    def stop_long_work(self) -> None:
        """Cancel any run or jump. Edits are never dropped."""
        while (job := self.jobs.current) is not None and job.kind != "edit":
            self.jobs.cancel()

    def interrupt(self, plan: Plan, series: object = None) -> None:
        """Queue a plan behind earlier edits, and in place of any run or jump."""
        self.stop_long_work()
        self.jobs.submit(plan, series)

    def after_edits(self, call: Callable[[], None]) -> None:
        """Call as soon as the state has every edit made so far. This interrupts nothing."""
        job = self.jobs.current
        if job is not None and (job.kind == "edit" or self.jobs.has_waiting):
            self.jobs.submit(call)
        else:
            call()

    def edit(self, change: Callable[[State], State], supersedes: bool = False) -> None:
        """Apply a pure change. If it `supersedes`, it skips waiting changes of the same gesture."""
        gesture = self._context.gesture

        def plan() -> Job[State]:
            state, commit = self.state, self.history.commit
            return Job("edit", "Editing", lambda: change(state), lambda new: commit(new, gesture))

        self.interrupt(plan, gesture if supersedes else None)
