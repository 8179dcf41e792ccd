"""Progress and cancellation of long work.

Whatever can take long calls `checkpoint` every few milliseconds. That runs Python code, so Ctrl-C
is noticed there, and it calls the thread's watcher, which may show progress or raise to cancel.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Receives the share of the work that is done, from 0 to 1, or None for a bare sign of life.
Watcher = Callable[[float | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(BaseException):
    """Raised by a watcher to stop the work. Like Ctrl-C, it is not an error to be handled."""


def checkpoint(progress: float | None = None) -> None:
    watcher = _watcher.get()
    if watcher is not None:
        watcher(progress)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def subtask() -> Iterator[None]:
    """Keep the enclosed work cancellable, but hide its progress: the caller reports its own."""
    outer = _watcher.get()
    with watching(lambda _: outer(None) if outer else None):
        yield
