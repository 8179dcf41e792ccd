"""Where a search runs: on this machine's processes, or on a Dask cluster.

The cluster is wlgol's only use of the network.
"""

import mmap
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import ParamSpec, TypeVar

from wlgol.errors import WlgolError
from wlgol.store.machine import processor_count
from wlgol.watch import Cancelled, watching

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_CONNECT_SECONDS = 5

_for_life_of_worker = ExitStack()


@contextmanager
def local_executor(workers: int | None, inputs: int | None = None) -> Iterator[Executor | None]:
    """A pool of `workers`, by default one for each processor. None means work inline."""
    workers = workers or processor_count()
    if inputs is not None:
        workers = min(workers, inputs)
    # A daemon may have no children. It is a worker of some pool or cluster, which fills the cores.
    if workers <= 1 or multiprocessing.current_process().daemon:
        yield None
        return
    with _LocalPool(workers) as pool:
        yield pool


class _LocalPool(Executor):
    """A process pool that starts afresh if a worker dies, and cancels work that is under way."""

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._stopping = mmap.mmap(-1, 1)  # a flag that the workers share, and read with no lock
        self._pool = self._new_pool()

    def submit(
        self,
        fn: Callable[_Arguments, _Result],
        /,
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> Future[_Result]:
        try:
            return self._pool.submit(fn, *args, **kwargs)
        except BrokenExecutor:
            self._pool.shutdown()
            self._pool = self._new_pool()
            return self._pool.submit(fn, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        self._stopping[0] = 1
        self._pool.shutdown(wait, cancel_futures=cancel_futures)

    def _new_pool(self) -> Executor:
        # Any other way of starting a process would run the caller's script again in each worker.
        context = multiprocessing.get_context("fork")
        return ProcessPoolExecutor(self._workers, context, _start_worker, (self._stopping,))


def _start_worker(stopping: mmap.mmap) -> None:
    def cancel_if_stopping(_: float | None) -> None:
        if stopping[0]:
            raise Cancelled

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    _for_life_of_worker.enter_context(watching(cancel_if_stopping))
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would wait for ever if the parent were killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, bool]]:
    """The executor of a cluster, and whether that has any workers yet."""
    try:
        from distributed import Client, KilledWorker, Security
        from distributed.comm import resolve_address
    except ImportError:
        raise WlgolError(
            "--scheduler needs Dask: in wlgol's source folder, run pip install '.[dask]'"
        ) from None

    # A Client that fails at either of these checks prints a traceback when it is freed.
    try:
        resolve_address(address)
    except (OSError, ValueError) as error:
        raise WlgolError(f"{address} is no address such as tls://HOST:8786: {error}") from None
    if address.startswith("tls:") and not Security().get_connection_args("client")["ssl_context"]:
        raise WlgolError(f"{address} needs a key, and Dask's settings on this machine name none")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise WlgolError(f"no Dask scheduler answers at {address}") from None

    def check_connection(_: float | None) -> None:
        """Work that is submitted after the scheduler has gone would never end."""
        if client.status != "running":
            raise CancelledError

    with client, watching(check_connection):
        try:
            yield client.get_executor(pure=False), bool(client.nthreads())
        except (ImportError, KilledWorker) as error:
            raise WlgolError(f"the workers at {address} cannot run this wlgol: {error}") from None
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise WlgolError(f"lost the Dask scheduler at {address}") from None
