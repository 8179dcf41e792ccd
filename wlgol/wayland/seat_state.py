"""What the pointer, keyboard and clipboard of one seat share."""

import time

from pywayland.protocol.wayland import WlSeat

from wlgol.wayland.connection import Connection, version_of


class SeatState:
    def __init__(self, connection: Connection, name: int) -> None:
        self.connection = connection
        self.proxy = connection.bind(name, WlSeat, 8)
        self.version = version_of(self.proxy)  # the seat's devices have the same version
        self.serial = 0  # of the latest input; the compositor wants it as proof that the user asked
        self.used_at = 0.0
        self.shift = False  # set by the keyboard, for the pointer's Shift+click

    def note_input(self, serial: int) -> None:
        self.serial, self.used_at = serial, time.monotonic()
