"""Work that may take long. The app only describes it; the desktop runs it and reports back."""

from collections import deque
from collections.abc import Callable
from typing import Any, Generic, Literal, NamedTuple, TypeVar

Result = TypeVar("Result")

# The desktop runs one job of each kind at a time, so "engine" jobs never share the Runner.
Kind = Literal["engine", "edit", "overlay", "lane", "ghost", "naming", "read", "write", "lookup"]
# Jobs of these kinds only compute, so they may be interrupted and begun again.
RESTARTABLE: frozenset[Kind] = frozenset(("engine", "edit", "overlay", "lane"))


class Job(Generic[Result]):
    """`work` may run on any thread, so it uses only immutable values.

    `done`, or else `failed` with the message that the user was shown, runs on the loop.
    """

    queue: "JobQueue"
    cancelled = False  # it stops at its next checkpoint, and nothing more is heard of it
    stopping = False  # it stops at its next checkpoint and fails, unless it finishes first
    is_tick = False  # part of a run, rather than something that was asked for
    does_io = False  # it may block, so it never runs on the loop, whatever its kind
    slow = False  # it has lasted long enough to tell the user about
    progress: float | None = None

    def __init__(
        self,
        kind: Kind,
        label: str,
        work: Callable[[], Result],
        done: Callable[[Result], None],
        failed: Callable[[str], None] | None = None,
    ) -> None:
        self.kind, self.label, self.work, self.done, self.failed = kind, label, work, done, failed


# Makes a job when its turn comes, from the state as it is by then. None means nothing to do.
Plan = Callable[[], Job[Any] | None]


class _Waiting(NamedTuple):
    plan: Plan
    series: object = None
    expendable: bool = False


class JobQueue:
    """Jobs whose results must apply in the order in which they were asked for."""

    def __init__(self, launch: Callable[[Job[Any]], None]) -> None:
        self.current: Job[Any] | None = None
        self._launch = launch
        self._plan: Plan | None = None  # of the current job
        self._waiting: deque[_Waiting] = deque()

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting)

    def submit(self, plan: Plan, series: object = None, expendable: bool = False) -> None:
        """Queue a plan. It takes the place of one of the same series that is still waiting."""
        if series is not None and self._waiting and self._waiting[-1].series is series:
            self._waiting.pop()
        self._waiting.append(_Waiting(plan, series, expendable))
        self._start_next()

    def drop_expendable(self) -> None:
        self._waiting = deque(entry for entry in self._waiting if not entry.expendable)

    def cancel(self) -> None:
        """Drop the current job. Those that wait go on, unless they are expendable."""
        if self.current is not None:
            self.current.cancelled = True
        self.drop_expendable()
        self._advance()

    def cancel_all(self) -> None:
        self._waiting.clear()
        self.cancel()

    def finish(self, result: object) -> None:
        job = self.current
        assert job is not None
        job.done(result)
        if self.current is job:  # `done` may have asked for a retry
            self._advance()

    def fail(self, reason: str) -> None:
        job = self.current
        assert job is not None
        if job.failed is not None:
            job.failed(reason)
        if self.current is job:  # `failed` may have cancelled it
            self._advance()

    def substitute(self, job: Job[Any]) -> None:
        """Run a job in place of one that has failed. `retry` still repeats the failed one."""
        self.current, job.queue = job, self
        self._launch(job)

    def retry(self) -> None:
        assert self._plan is not None
        self._waiting.appendleft(_Waiting(self._plan))
        self._advance()

    def _advance(self) -> None:
        self.current = self._plan = None
        self._start_next()

    def _start_next(self) -> None:
        while self.current is None and self._waiting:
            plan = self._waiting.popleft().plan
            if (job := plan()) is not None:
                self.current, self._plan, job.queue = job, plan, self
                self._launch(job)
