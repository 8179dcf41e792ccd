"""What this package needs from the loop, which lives in a layer above it."""

from collections.abc import Callable
from typing import Protocol

Callback = Callable[[], None]


class Scheduler(Protocol):
    def watch(self, fd: int, callback: Callback, *, writing: bool = False) -> None:
        """Call back whenever the descriptor is ready or its other end has closed."""

    def unwatch(self, fd: int) -> None: ...

    def call_at(self, when: float, callback: Callback) -> None:
        """Call back once, at a time.monotonic() time. A callback has one timer: this moves it."""

    def cancel(self, callback: Callback) -> None: ...
