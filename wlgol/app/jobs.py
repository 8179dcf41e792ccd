"""Work that may take long. The app only describes it; the desktop runs it and reports back.

A part of the app gives a *plan* to its `JobQueue`. When the plan's turn comes, it makes a `Task`
from the state as it is by then, so results apply in the order in which they were asked for. The
queue wraps the task in a `Job`, which leaves the app as an effect. The job's `Policy` says where
it runs and what Esc does to it.

A job is in one `Status` at a time, and only the loop changes that, by this table. A worker thread
only reads `must_stop`, at each checkpoint.

                 on SLOW    on STOPPING   on FINISHED   on FAILED   on CANCELLED
    RUNNING      SLOW       .             FINISHED      FAILED      CANCELLED
    SLOW         .          STOPPING      FINISHED      FAILED      CANCELLED
    STOPPING     .          .             FINISHED      FAILED      CANCELLED

A dot means no change. The last three are final, so a result that comes after a cancel is ignored.
"""

from collections import deque
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

Result = TypeVar("Result")


class Status(Enum):
    RUNNING = auto()
    SLOW = auto()  # it has lasted long enough to show its progress
    STOPPING = auto()  # it fails at its next checkpoint, unless it finishes first
    FINISHED = auto()
    FAILED = auto()
    CANCELLED = auto()  # it stops at its next checkpoint, and its result is not used


_ENDS = frozenset((Status.FINISHED, Status.FAILED, Status.CANCELLED))
_NEXT = {
    Status.RUNNING: _ENDS | {Status.SLOW},
    Status.SLOW: _ENDS | {Status.STOPPING},
    Status.STOPPING: _ENDS,
}


class Escape(Enum):
    """What Esc does to a job. Unless it is `HIDDEN`, a slow job shows its progress."""

    CANCELS = auto()
    CANCELS_IF_SLOW = auto()
    STOPS_IF_SLOW = auto()  # for work that may be past undoing, and so must say how it ended
    PASSES = auto()  # Esc closes the panel or drops the stamp, which then cancels its own jobs
    HIDDEN = auto()


class Policy(NamedTuple):
    thread: str  # jobs that name the same thread run one at a time
    escape: Escape = Escape.HIDDEN
    restarts: bool = False  # it only computes, so it starts on the loop, and again if it is slow
    gives_way: bool = False  # an edit cancels it, and a cancel drops it while it waits
    quiet: bool = False  # its result needs a new scene, but no new layout


# A tab's queue has all of these four. Only the "engine" thread touches the window's Runner.
EDIT = Policy("edit", Escape.CANCELS, restarts=True)
READ_BACK = Policy("undo", Escape.CANCELS)  # a step of undo that is on disk
JUMP = Policy("engine", Escape.CANCELS, restarts=True, gives_way=True)
TICK = Policy("engine", Escape.CANCELS_IF_SLOW, restarts=True, gives_way=True, quiet=True)

READ = Policy("read", Escape.CANCELS)
WRITE = Policy("write", Escape.STOPS_IF_SLOW)
CLIPBOARD = Policy("clipboard", Escape.CANCELS)
PANEL = Policy("panel", Escape.PASSES)
STAMP = Policy("edit", Escape.PASSES, restarts=True)

# For what is only shown. Each that can be slow has a thread, so as not to hold up the others.
OVERLAY = Policy("overlay", restarts=True)
OFFSCREEN_HINT = Policy("overlay", restarts=True, quiet=True)
SNAP = Policy("snap")
LANE = Policy("lane")
GHOST = Policy("ghost")
NAMING = Policy("naming")


class Task(NamedTuple, Generic[Result]):
    """`work` may run on any thread, so it uses only immutable values. The others run on the loop.

    `failed` gets the reason that the user was shown, after an error or Esc. If the task's owner
    cancels it, neither `done` nor `failed` is called.
    """

    label: str
    work: Callable[[], Result]
    done: Callable[[Result], None]
    failed: Callable[[str], None] | None = None


Plan = Callable[[], Task[Any] | None]  # None means that there is nothing to run


class Job:
    def __init__(self, task: Task[Any], policy: Policy, queue: "JobQueue") -> None:
        self.task, self.policy, self.queue = task, policy, queue
        self.status = Status.RUNNING
        self.progress: float | None = None

    @property
    def is_slow(self) -> bool:
        return self.status in (Status.SLOW, Status.STOPPING)

    @property
    def must_stop(self) -> bool:
        return self.status in (Status.STOPPING, Status.CANCELLED)

    def report(self, progress: float | None) -> None:
        """The desktop calls this now and then, once the job has lasted long."""
        self.progress = progress
        self._become(Status.SLOW)

    def finish(self, result: object) -> None:
        if self._become(Status.FINISHED):
            self.task.done(result)
            self.queue.leave(self)

    def fail(self, reason: str, status: Status = Status.FAILED) -> None:
        if self._become(status):
            if self.task.failed is not None:
                self.task.failed(reason)
            self.queue.leave(self)

    def cancel(self) -> None:
        self._become(Status.CANCELLED)
        self.queue.leave(self)

    def escape(self) -> bool:
        """Do what Esc does, and say whether that was anything."""
        escape = self.policy.escape
        if escape is Escape.STOPS_IF_SLOW and self.is_slow:
            self._become(Status.STOPPING)
        elif escape is Escape.CANCELS or (escape is Escape.CANCELS_IF_SLOW and self.is_slow):
            self.queue.drop_jumps()
            self.fail("Cancelled", Status.CANCELLED)
        return self.must_stop

    def _become(self, status: Status) -> bool:
        if is_allowed := status in _NEXT.get(self.status, ()):
            self.status = status
        return is_allowed


class _Waiting(NamedTuple):
    plan: Plan
    policy: Policy
    series: object = None


class JobQueue:
    """Runs one job at a time, in order."""

    def __init__(self, policy: Policy, launch: Callable[[Job], None]) -> None:
        self.current: Job | None = None
        self._policy, self._launch = policy, launch
        self._started: _Waiting | None = None  # what the current job was made from
        self._waiting: deque[_Waiting] = deque()

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting)

    def start(self, task: Task[Any]) -> None:
        """Queue a task that does not depend on the results of those before it."""
        self.submit(lambda: task)

    def submit(self, plan: Plan, series: object = None, policy: Policy | None = None) -> None:
        """Queue a plan. It takes the place of the last that waits, if that is of its series."""
        if series is not None and self._waiting and self._waiting[-1].series is series:
            self._waiting.pop()
        self._waiting.append(_Waiting(plan, policy or self._policy, series))
        self._start_next()

    def drop_jumps(self) -> None:
        """Forget the waiting plans whose policy gives way."""
        self._waiting = deque(each for each in self._waiting if not each.policy.gives_way)

    def cancel(self) -> None:
        """Cancel the current job. The plans that wait go on, unless they give way."""
        self.drop_jumps()
        if self.current is not None:
            self.current.cancel()

    def cancel_all(self) -> None:
        self._waiting.clear()
        self.cancel()

    def substitute(self, task: Task[Any]) -> None:
        """Run a task in place of the current job, whose work has raised."""
        assert self._started is not None
        self.current = Job(task, self._started.policy, self)
        self._launch(self.current)

    def retry(self) -> None:
        """From a substitute's `done`: the plan that it stood in for comes next."""
        assert self._started is not None
        self._waiting.appendleft(self._started)

    def leave(self, job: Job) -> None:
        """A job has ended. Its own callback may already have cancelled it and started the next."""
        if self.current is job:
            self.current = self._started = None
            self._start_next()

    def _start_next(self) -> None:
        while self.current is None and self._waiting:
            waiting = self._waiting.popleft()
            if (task := waiting.plan()) is not None:
                self._started = waiting
                self.substitute(task)


class Derived(Generic[Result]):
    """A value that a job computes from some inputs, and again whenever those change.

    When computing it is slow, it lags behind its inputs instead of blocking the loop.
    """

    def __init__(self, jobs: JobQueue, compute: Callable[..., Result | None]) -> None:
        self.value: Result | None = None
        self._jobs, self._compute = jobs, compute
        self._inputs: tuple[object, ...] | None = None

    def update(self, inputs: tuple[object, ...] | None) -> None:
        """With no inputs there is no value, and no job."""
        if inputs == self._inputs:
            return
        self._inputs, job = inputs, self._jobs.current
        if inputs is None or (job is not None and job.is_slow):
            self.value = None
            self._jobs.cancel_all()
        if inputs is not None:
            work = partial(self._compute, *inputs)
            task = Task("Previewing", work, self._set, lambda _: self._set(None))
            self._jobs.submit(lambda: task, series=self)

    def _set(self, value: Result | None) -> None:
        self.value = value
