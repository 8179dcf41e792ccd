"""Hands out ranges of soups to an executor, and gives the results back in order.

In order, what is done is always the soups from 0 up to some number. So that number is all that a
search needs in order to resume, and its samples do not depend on who finished first.
"""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager

from wlgol.analysis.soups import Batch
from wlgol.watch import checkpoint

_FIRST_SIZE = 4  # soups; in an explosive rule each may take a second
_MAX_GROWTH = 4  # of the size, from one batch to the next
_BATCH_SECONDS = 0.1
_WORKERS_PER_SECOND = 100  # more workers get longer batches, or the scheduler could not keep up
_QUEUED_PER_WORKER = 8  # enough that one slow batch leaves no worker idle
_POLL_SECONDS = 0.05


def map_batches(
    work: Callable[[range], Batch], numbers: range, executor: Executor | None, workers: int
) -> Generator[Batch, None, None]:
    """Batches are sized by how long the last one took. With no executor they are run inline."""
    seconds = max(_BATCH_SECONDS, workers / _WORKERS_PER_SECOND)
    queue = deque[Future[Batch]]()
    size = _FIRST_SIZE
    try:
        while numbers or queue:
            if executor is None:
                batch, numbers = work(numbers[:size]), numbers[size:]
            else:
                while numbers and len(queue) < _QUEUED_PER_WORKER * workers:
                    # The last batches shrink, so that the workers finish together.
                    share = min(size, _FIRST_SIZE + (numbers.stop - numbers.start) // (2 * workers))
                    queue.append(executor.submit(work, numbers[:share]))
                    numbers = numbers[share:]
                batch = _result_of(queue[0])
                queue.popleft()
            size = int(batch.soups * seconds / max(batch.seconds, seconds / _MAX_GROWTH)) or 1
            yield batch
    finally:
        for future in queue:
            future.cancel()


def _result_of(future: Future[Batch]) -> Batch:
    while not future.done():
        checkpoint()
        wait([future], _POLL_SECONDS)
    return future.result()


@contextmanager
def local_pool(workers: int) -> Iterator[Executor]:
    # Any other way of starting a process would run the caller's script again in each worker.
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(workers, context, initializer=_start_worker)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would wait for ever if the parent were killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
