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
        self._distance = 0  # of the step that is being read back: negative for undo

    @property
    def state(self) -> State:
        return self.history.state

    def stop_long_work(self) -> None:
        """Cancel any run or jump, and an undo that has turned out slow. Edits are never dropped."""
        while (job := self.jobs.current) is not None:
            if not (job.policy.gives_way or (job.policy is READ_BACK and job.is_slow)):
                break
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

    def checkpoint(self) -> Callable[[bool], None]:
        """Returns a call that takes back the gesture now beginning, told whether that edits."""
        gesture, calls = self._context.gesture, list[Callable[[], None]]()
        self.after_edits(lambda: calls.append(self.history.checkpoint(gesture)))
        return lambda edits: (self.interrupt if edits else self.after_edits)(lambda: calls[0]())

    def move(self, forwards: bool) -> None:
        """Redo if `forwards`, or else undo.

        A step that is on disk may take any time to compute again. Another move meanwhile skips it,
        so that it cannot bar the way to the steps beyond.
        """
        history, job, wanted = self.history, self.jobs.current, 1 if forwards else -1
        if job is not None and job.policy is READ_BACK and not self.jobs.has_waiting:
            wanted += self._distance
            self.jobs.cancel()

        def plan() -> Task[State] | None:
            if wanted == -1 and (selection := history.lost_selection) is not None:
                history.lost_selection = None
                history.amend(self.state._replace(selection=selection))
                return None
            distance = max(-len(history.undoable), min(wanted, len(history.redoable)))
            if distance != wanted:
                self._context.say(f"Nothing to {'redo' if forwards else 'undo'}")
            if not distance:
                return None
            step, self._distance = history.step_at(distance), distance
            if step.state is not None:
                history.move(distance, step.state)
                return None
            assert step.stored is not None
            label = "Redoing" if distance > 0 else "Undoing"
            return Task(label, step.stored, partial(history.move, distance))

        self.interrupt(plan, policy=READ_BACK)
