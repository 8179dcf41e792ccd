"""Runs the app's jobs: on the loop while they are quick, and on threads when they are not."""

import threading
import time
import traceback
from collections.abc import Callable, Iterable
from functools import partial
from queue import SimpleQueue

from wlgol.app.jobs import EDIT, Job, JobQueue, Status
from wlgol.errors import WlgolError
from wlgol.watch import Cancelled, watching

# A job that lasts longer than this on the loop is stopped, and begun again on a thread.
INLINE_SECONDS = 0.006
# A job gets a note of its progress once it has lasted this long, and then this often.
SLOW_SECONDS = 0.25
REPORT_SECONDS = 0.1
# A window that closes waits this long for each thread, and again for unfinished edits.
CLOSING_SECONDS = 1.0

# What a job may raise because of its input or the machine. Anything else is a bug.
EXPECTED = (WlgolError, OSError, MemoryError)


class WorkerThread:
    """A thread that runs tasks in order. It starts on first use, and sleeps between tasks."""

    def __init__(self, name: str) -> None:
        self._tasks: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        # A daemon, because a read from a pipe or a lost network mount may never return.
        self._thread = threading.Thread(target=self._serve, name=name, daemon=True)

    def submit(self, task: Callable[[], None]) -> None:
        if self._thread.ident is None:
            self._thread.start()
        self._tasks.put(task)

    def close(self, timeout: float | None = None) -> None:
        """Wait for the tasks that have been submitted."""
        if self._thread.ident is not None:
            self._tasks.put(None)
            self._thread.join(timeout)

    def _serve(self) -> None:
        while task := self._tasks.get():
            try:
                task()
            except Exception:  # a bug, which must not stop the later tasks
                traceback.print_exc()
            del task  # or it would keep its patterns from collection while the thread sleeps


class Workers:
    def __init__(
        self,
        call_on_loop: Callable[[Callable[[], None]], None],
        fail: Callable[[Job, BaseException], None],
        changed: Callable[[Job], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`changed` is called when a job has ended or has made progress."""
        self._call_on_loop, self._fail, self._changed = call_on_loop, fail, changed
        self._clock = clock
        self._threads: dict[str, WorkerThread] = {}
        self._on_threads: list[Job] = []
        # The threads that have a job, or whose last job was slow. Their jobs do not try the loop.
        self._busy: set[str] = set()
        self._inline_deadline = 0.0
        self._is_closing = False

    def run(self, job: Job) -> None:
        if job.status is Status.CANCELLED:
            return
        thread = job.policy.thread
        if not job.policy.restarts or thread in self._busy or not self._ran_inline(job):
            self._busy.add(thread)
            self._on_threads.append(job)
            self._submit(thread, partial(self._run_on_thread, job))

    def close(self) -> None:
        self._is_closing = True
        for thread in self._threads.values():
            thread.close(CLOSING_SECONDS)

    def finish_edits(self, queues: Iterable[JobQueue]) -> None:
        """After `close`, do the edits that are left, so that recovery has them if time allows."""
        self._inline_deadline = self._clock() + CLOSING_SECONDS
        for queue in queues:
            while (job := queue.current) is not None:
                result, error = (
                    _attempt(job, self._watch_inline) if job.policy is EDIT else (None, Cancelled())
                )
                if error is None:
                    job.finish(result)
                else:
                    job.cancel()

    def _submit(self, thread: str, task: Callable[[], None]) -> None:
        if thread not in self._threads:
            self._threads[thread] = WorkerThread(thread)
        self._threads[thread].submit(task)

    def _ran_inline(self, job: Job) -> bool:
        self._inline_deadline = self._clock() + INLINE_SECONDS
        result, error = _attempt(job, self._watch_inline)
        if isinstance(error, Cancelled):
            return False
        if self._clock() > self._inline_deadline:
            self._busy.add(job.policy.thread)
        self._deliver(job, result, error)
        return True

    def _watch_inline(self, _progress: float | None) -> None:
        if self._clock() > self._inline_deadline:
            raise Cancelled

    def _run_on_thread(self, job: Job) -> None:
        began = self._clock()
        next_report, latest = began + SLOW_SECONDS, None

        def watch(progress: float | None) -> None:
            nonlocal next_report, latest
            if job.must_stop or self._is_closing:
                raise Cancelled
            latest = latest if progress is None else progress
            if self._clock() >= next_report:
                next_report = self._clock() + REPORT_SECONDS
                self._call_on_loop(partial(self._report, job, latest))

        is_unwanted = job.status is Status.CANCELLED or self._is_closing
        result, error = (None, Cancelled()) if is_unwanted else _attempt(job, watch)
        was_quick = error is None and self._clock() - began < INLINE_SECONDS / 2
        self._call_on_loop(partial(self._return_from_thread, job, result, error, was_quick))

    def _return_from_thread(
        self, job: Job, result: object, error: BaseException | None, was_quick: bool
    ) -> None:
        self._on_threads.remove(job)
        thread = job.policy.thread
        if was_quick and all(other.policy.thread != thread for other in self._on_threads):
            self._busy.discard(thread)
        if job.status is not Status.CANCELLED:
            self._deliver(job, result, error)

    def _report(self, job: Job, progress: float | None) -> None:
        job.report(progress)
        self._changed(job)

    def _deliver(self, job: Job, result: object, error: BaseException | None) -> None:
        if error is None:
            job.finish(result)
        else:
            self._fail(job, error)
        self._changed(job)


def _attempt(
    job: Job, watcher: Callable[[float | None], None]
) -> tuple[object, BaseException | None]:
    try:
        with watching(watcher):
            return job.task.work(), None
    except EXPECTED as error:
        error.__context__ = None
        return None, error.with_traceback(None)  # its frames hold the patterns that did not fit
    except (Cancelled, Exception) as error:
        return None, error
