"""Runs the app's jobs: on the loop while they are quick, and on threads when they are not."""

import threading
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from time import monotonic
from typing import Any

from wlgol.app.jobs import RESTARTABLE, Job
from wlgol.errors import WlgolError
from wlgol.watch import Cancelled, watching

# A job on the loop that passes this is stopped, and begun again on a thread.
INLINE_SECONDS = 0.006
# A job gets a note of its progress once it has lasted this long, and then this often.
SLOW_SECONDS = 0.25
REPORT_SECONDS = 0.1

# What a job may raise because of its input or the machine. Anything else is a bug.
EXPECTED = (WlgolError, OSError, MemoryError)


class Lane:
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
            task()
            del task  # or it would keep its patterns from collection while the thread sleeps


class Workers:
    def __init__(
        self,
        call_on_loop: Callable[[Callable[[], None]], None],
        fail: Callable[[Job[Any], Exception], None],
        changed: Callable[[Job[Any]], None],
    ) -> None:
        """`changed` is called when a job has ended or has made progress."""
        self._call_on_loop, self._fail, self._changed = call_on_loop, fail, changed
        self._lanes: dict[str, Lane] = {}
        self._on_threads: list[Job[Any]] = []
        # Lanes whose jobs may be begun again, whose last job was quick, and that are free.
        self._quick = set(RESTARTABLE)
        self._inline_deadline = 0.0

    def run(self, job: Job[Any]) -> None:
        if job.cancelled:
            return
        if job.lane not in self._quick or not self._ran_inline(job):
            self._quick.discard(job.lane)
            self._on_threads.append(job)
            if job.lane not in self._lanes:
                self._lanes[job.lane] = Lane(job.lane)
            self._lanes[job.lane].submit(partial(self._run_on_thread, job))

    def close(self) -> None:
        for job in self._on_threads:
            job.cancelled = True
        for lane in self._lanes.values():
            lane.close(timeout=1.0)

    def _ran_inline(self, job: Job[Any]) -> bool:
        self._inline_deadline = monotonic() + INLINE_SECONDS
        result, error = _attempt(job, self._watch_inline)
        if isinstance(error, Cancelled):
            return False
        if monotonic() > self._inline_deadline:
            self._quick.discard(job.lane)
        self._deliver(job, result, error)
        return True

    def _watch_inline(self, _progress: float | None) -> None:
        if monotonic() > self._inline_deadline:
            raise Cancelled

    def _run_on_thread(self, job: Job[Any]) -> None:
        began = monotonic()
        next_report = began + SLOW_SECONDS

        def watch(progress: float | None) -> None:
            nonlocal next_report
            if job.cancelled:
                raise Cancelled
            if progress is not None:
                job.progress = progress
            if monotonic() >= next_report:
                next_report, job.slow = monotonic() + REPORT_SECONDS, True
                self._call_on_loop(partial(self._changed, job))

        result, error = (None, Cancelled()) if job.cancelled else _attempt(job, watch)
        was_quick = error is None and monotonic() - began < INLINE_SECONDS / 2
        self._call_on_loop(partial(self._return_from_thread, job, result, error, was_quick))

    def _return_from_thread(
        self, job: Job[Any], result: object, error: BaseException | None, was_quick: bool
    ) -> None:
        self._on_threads.remove(job)
        is_free = all(other.lane != job.lane for other in self._on_threads)
        if was_quick and is_free and job.lane in RESTARTABLE:
            self._quick.add(job.lane)
        if not job.cancelled:
            self._deliver(job, result, error)

    def _deliver(self, job: Job[Any], result: object, error: BaseException | None) -> None:
        if error is None:
            job.queue.finish(result)
        elif isinstance(error, EXPECTED):
            self._fail(job, error)
        else:
            raise error
        self._changed(job)


def _attempt(
    job: Job[Any], watcher: Callable[[float | None], None]
) -> tuple[object, BaseException | None]:
    try:
        with watching(watcher):
            return job.work(), None
    except EXPECTED as error:
        error.__context__ = None
        return None, error.with_traceback(None)  # its frames hold the patterns that did not fit
    except (Cancelled, Exception) as error:
        return None, error
