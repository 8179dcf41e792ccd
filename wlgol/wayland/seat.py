"""A seat: a pointer and a keyboard that come and go, and a clipboard."""

import time

from pywayland.protocol.wayland import WlSeat

from wlgol.wayland.clipboard import Clipboard
from wlgol.wayland.connection import release, version_of
from wlgol.wayland.cursor import Cursors
from wlgol.wayland.keyboard import Keyboard
from wlgol.wayland.pointer import Pointer
from wlgol.wayland.scheduler import Scheduler
from wlgol.wayland.surface import Surface


class Seat:
    def __init__(self, surface: Surface, loop: Scheduler, cursors: Cursors, name: int) -> None:
        self.surface = surface
        self.loop = loop
        self.connection = surface.connection
        self.proxy = self.connection.bind(name, WlSeat, 8)
        self.version = version_of(self.proxy)  # its devices have the same
        self.serial = 0  # of the latest input: proof to the compositor that the user asked
        self.used_at = 0.0
        self.pointer: Pointer | None = None
        self.keyboard: Keyboard | None = None
        self.clipboard = (
            Clipboard(self) if self.connection.offers("wl_data_device_manager") else None
        )
        self._cursors = cursors
        self.connection.listen(self.proxy, capabilities=self._set_devices)

    def note_input(self, serial: int) -> None:
        self.serial, self.used_at = serial, time.monotonic()

    def destroy(self) -> None:
        self._set_devices(0)
        if self.clipboard:
            self.clipboard.destroy()
        release(self.proxy, self.version >= 5)

    def _set_devices(self, capabilities: int) -> None:
        if capabilities & WlSeat.capability.pointer:
            self.pointer = self.pointer or Pointer(self, self._cursors)
        elif self.pointer:
            self.pointer.destroy()
            self.pointer = None
        if capabilities & WlSeat.capability.keyboard:
            self.keyboard = self.keyboard or Keyboard(self)
        elif self.keyboard:
            self.keyboard.destroy()
            self.keyboard = None
