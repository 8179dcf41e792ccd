"""presentation-time: when a commit reached the screen."""

import time
from collections.abc import Callable
from typing import Any

from pywayland.protocol.presentation_time import WpPresentation
from pywayland.protocol.wayland import WlSurfaceProxy

from wlgol.wayland.connection import Connection

# Receives the time.monotonic() time of the refresh and the seconds to the next one, or 0.
Presented = Callable[[float, float], None]

_MAX_PENDING = 4  # headless sway 1.7 offers the protocol and never answers


class Presentation:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._clock = time.CLOCK_MONOTONIC
        self._pending: set[Any] = set()
        self._proxy = connection.bind_first(WpPresentation)  # not shared: clock_id comes once
        connection.listen(self._proxy, clock_id=self._set_clock)

    def ask(self, surface: WlSurfaceProxy, presented: Presented) -> bool:
        """Call back if the surface's next commit is shown. False if no answer is to be expected."""
        if len(self._pending) == _MAX_PENDING:
            return False
        feedback = self._proxy.feedback(surface)
        self._pending.add(feedback)

        def forget() -> None:
            self._pending.remove(feedback)
            feedback.destroy()

        def report(high: int, low: int, nanoseconds: int, refresh: int, *_: int) -> None:
            forget()
            age = time.clock_gettime(self._clock) - ((high << 32 | low) + nanoseconds / 1e9)
            presented(time.monotonic() - age, refresh / 1e9)

        self._connection.listen(feedback, presented=report, discarded=forget)
        return True

    def destroy(self) -> None:
        for proxy in (*self._pending, self._proxy):
            proxy.destroy()

    def _set_clock(self, clock: int) -> None:
        self._clock = clock
