"""A Dask cluster as an executor. This is the only use of the network."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from wlgol.errors import WlgolError

_CONNECT_SECONDS = 5
_MIN_WORKERS = 8  # to keep busy; more may join a cluster than it has at first


@contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor, and about how many batches it runs at once."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise WlgolError("--scheduler needs Dask: pip install 'wlgol[dask]'") from None

    # Dask logs tracebacks for the failures that are each reported here in a line.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WlgolError(
            f"no Dask scheduler answers at {address}: {error.__cause__ or error}"
        ) from None
    with client:
        try:
            workers = max(sum(client.nthreads().values()), _MIN_WORKERS)
            yield client.get_executor(pure=False), workers
        except (ImportError, KilledWorker) as error:
            raise WlgolError(f"the workers at {address} cannot run this wlgol: {error}") from None
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise WlgolError(f"lost the Dask scheduler at {address}") from None
