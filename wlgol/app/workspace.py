"""What all parts of the app share: the history, the queues of jobs, and the way out."""

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from wlgol.app.effects import Effect
from wlgol.app.history import History
from wlgol.app.jobs import Job, JobQueue, Plan
from wlgol.app.state import State
from wlgol.formats.text import printable
from wlgol.store import _store
from wlgol.view.chrome.notes import Tone

MESSAGE_SECONDS = 4.0


class Message(NamedTuple):
    text: str
    tone: Tone
    time: float


class Workspace:
    def __init__(self, state: State) -> None:
        self.history = History(state)
        self.effects: deque[Effect | Job[Any]] = deque()
        self.jobs = JobQueue(self.effects.append)  # those that change the state
        self.saves = JobQueue(self.effects.append)  # and copies
        self.lookups = JobQueue(self.effects.append)  # for the open panel
        self.stamp_changes = JobQueue(self.effects.append)  # these need not wait for a run
        self.message: Message | None = None
        self.now = 0.0
        # Stands for the latest press of a key or button, until the next: one step of undo.
        self.gesture = object()

    @property
    def state(self) -> State:
        return self.history.state

    def say(self, text: str, tone: Tone = "plain") -> None:
        self.message = Message(printable(text), tone, self.now)

    def warn(self, warnings: tuple[str, ...]) -> None:
        if warnings:
            self.say("; ".join(warnings), "warning")

    def expire_message(self) -> None:
        """No timer is set for this, so that an idle window never wakes."""
        message = self.message
        if message and message.tone == "plain" and self.now - message.time > MESSAGE_SECONDS:
            self.message = None

    def stop_long_work(self) -> None:
        """Cancel any run, jump or read. Edits are never dropped."""
        while (job := self.jobs.current) is not None and job.lane != "edit":
            self.jobs.cancel()

    def interrupt(self, plan: Plan, series: object = None) -> None:
        """Queue a plan behind earlier edits, and in place of any run, jump or read."""
        self.stop_long_work()
        self.jobs.submit(plan, series)

    def after_edits(self, call: Callable[[], None]) -> None:
        """Call as soon as the state has every edit made so far. This interrupts nothing."""
        job = self.jobs.current
        if job is not None and (job.lane == "edit" or self.jobs.has_waiting):
            self.jobs.submit(call)
        else:
            call()

    def edit(self, change: Callable[[State], State], supersedes: bool = False) -> None:
        """Apply a pure change. If it `supersedes`, it skips waiting changes of the same gesture."""
        gesture = self.gesture

        def plan() -> Job[State]:
            state = self.state
            return Job(
                "edit",
                "Editing",
                lambda: change(state),
                lambda new: self.history.commit(new, gesture),
            )

        self.interrupt(plan, gesture if supersedes else None)

    def fail(self, job: Job[Any], error: Exception) -> None:
        if isinstance(error, _store.Exhausted) and self.history.is_heavy():
            self.history.shed()
            job.queue.retry()
            return
        self.say(describe(error), "error")
        if job.failed is not None:
            job.failed()
        if job.queue.current is job:
            job.queue.skip()


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "Out of memory" if isinstance(error, MemoryError) else str(error)
