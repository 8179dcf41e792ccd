"""A Dask cluster as an executor. This is the only use of the network."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from wlgol.errors import WlgolError
from wlgol.watch import watching

_CONNECT_SECONDS = 5


@contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor, and how many threads its workers have."""
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import resolve_address
    except ImportError:
        raise WlgolError("--scheduler needs Dask: pip install 'wlgol[dask]'") from None

    try:
        resolve_address(address)  # a Client that fails at this prints a traceback when it is freed
    except (OSError, ValueError) as error:
        raise WlgolError(f"{address} is no address such as tcp://HOST:8786: {error}") from None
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
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (ImportError, KilledWorker) as error:
            raise WlgolError(f"the workers at {address} cannot run this wlgol: {error}") from None
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise WlgolError(f"lost the Dask scheduler at {address}") from None
