"""A seat: a pointer and a keyboard that come and go, and a clipboard."""

from pywayland.protocol.wayland import WlSeat

from wlgol.wayland.clipboard import Clipboard
from wlgol.wayland.connection import release
from wlgol.wayland.cursor import Cursors
from wlgol.wayland.keyboard import Keyboard
from wlgol.wayland.pointer import Pointer
from wlgol.wayland.scheduler import Scheduler
from wlgol.wayland.seat_state import SeatState
from wlgol.wayland.surface import Surface


class Seat:
    def __init__(self, surface: Surface, loop: Scheduler, cursors: Cursors, name: int) -> None:
        connection = surface.connection
        self.state = SeatState(connection, name)
        self.pointer: Pointer | None = None
        self.clipboard = (
            Clipboard(self.state, loop) if connection.offers("wl_data_device_manager") else None
        )
        self._keyboard: Keyboard | None = None
        self._surface, self._loop, self._cursors = surface, loop, cursors
        connection.listen(self.state.proxy, capabilities=self._set_devices)

    def destroy(self) -> None:
        self._set_devices(0)
        if self.clipboard:
            self.clipboard.destroy()
        release(self.state.proxy, self.state.version >= 5)

    def _set_devices(self, capabilities: int) -> None:
        if capabilities & WlSeat.capability.pointer:
            self.pointer = self.pointer or Pointer(self.state, self._surface, self._cursors)
        elif self.pointer:
            self.pointer.destroy()
            self.pointer = None
        if capabilities & WlSeat.capability.keyboard:
            self._keyboard = self._keyboard or Keyboard(self.state, self._loop)
        elif self._keyboard:
            self._keyboard.destroy()
            self._keyboard = None
