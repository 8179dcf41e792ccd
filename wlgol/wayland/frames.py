"""The four requests of every frame, sent straight to libwayland.

pywayland works out each request's arguments afresh, and makes a proxy with a reference cycle for
each frame callback. That costs more than painting the frame. Here the arguments live in one array,
and one handle receives every callback.
"""

from collections.abc import Callable, Iterable
from typing import Any

from pywayland.protocol.wayland import WlBufferProxy, WlCallback, WlSurface, WlSurfaceProxy

from wlgol.wayland.connection import Connection, OneEvent, ffi, lib

_send = lib.wl_proxy_marshal_array
_ATTACH, _DAMAGE_BUFFER, _FRAME, _COMMIT = (
    [request.name for request in WlSurface.requests].index(name)
    for name in ("attach", "damage_buffer", "frame", "commit")
)


class FrameRequests:
    def __init__(
        self, connection: Connection, surface: WlSurfaceProxy, done: Callable[[], None]
    ) -> None:
        self.waiting = False  # for a frame callback
        self._surface = surface._ptr
        self._done = done
        self._callback: Any = None
        self._arguments = ffi.new("union wl_argument[4]")
        self._slots = tuple(self._arguments)
        self._handle = ffi.new_handle(OneEvent(connection.guarded(self._finish)))

    def attach(self, buffer: WlBufferProxy, damage: Iterable[tuple[int, int, int, int]]) -> None:
        first, second, third, fourth = self._slots
        first.o, second.i, third.i = ffi.cast("struct wl_object *", buffer._ptr), 0, 0
        _send(self._surface, _ATTACH, self._arguments)
        for first.i, second.i, third.i, fourth.i in damage:
            _send(self._surface, _DAMAGE_BUFFER, self._arguments)

    def commit(self) -> None:
        """Commit, and ask for a frame callback. None may be outstanding."""
        self.waiting = True
        self._callback = lib.wl_proxy_marshal_array_constructor(
            self._surface, _FRAME, self._arguments, WlCallback._ptr
        )
        lib.wl_proxy_add_dispatcher(self._callback, lib.dispatcher_func, self._handle, ffi.NULL)
        _send(self._surface, _COMMIT, self._arguments)

    def stop_waiting(self) -> None:
        if self.waiting:
            self.waiting = False
            lib.wl_proxy_destroy(self._callback)

    def _finish(self) -> None:
        self.stop_waiting()
        self._done()
