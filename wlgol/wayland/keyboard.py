"""Key presses, and their repetition, which Wayland leaves to the client."""

import mmap
import os
import time

from pywayland.protocol.wayland import WlKeyboard

from wlgol.events import KeyPressed
from wlgol.wayland.connection import release
from wlgol.wayland.keymap import SHIFT, Keymap, Modifiers
from wlgol.wayland.scheduler import Scheduler
from wlgol.wayland.seat_state import SeatState


class Keyboard:
    def __init__(self, seat: SeatState, loop: Scheduler) -> None:
        self._loop = loop
        self._seat = seat
        self._keymap: Keymap | None = None
        self._modifiers = Modifiers()
        self._repeat_rate, self._repeat_delay = 25, 0.6  # until repeat_info arrives
        self._held: tuple[int, KeyPressed] | None = None
        self._proxy = seat.proxy.get_keyboard()
        seat.connection.listen(
            self._proxy,
            keymap=self._set_keymap,
            enter=self._enter,
            leave=self._leave,
            key=self._key,
            modifiers=self._set_modifiers,
            repeat_info=self._set_repeat,
        )

    def destroy(self) -> None:
        self._leave()
        release(self._proxy, self._seat.version >= 3)

    def _set_keymap(self, keymap_format: int, fd: int, size: int) -> None:
        self._stop_repeating()
        self._keymap = None
        try:
            if keymap_format == WlKeyboard.keymap_format.xkb_v1 and size:
                with mmap.mmap(fd, size, mmap.MAP_PRIVATE, mmap.PROT_READ) as text:
                    self._keymap = Keymap(text[:])
        finally:
            os.close(fd)

    def _enter(self, serial: int, *_: object) -> None:
        self._seat.note_input(serial)

    def _leave(self, *_: object) -> None:
        self._stop_repeating()
        self._set_modifiers(0, *Modifiers())

    def _set_modifiers(self, _serial: int, *masks: int) -> None:
        if masks != self._modifiers:
            self._modifiers = Modifiers(*masks)
            self._seat.shift = bool(self._modifiers.active & SHIFT)
            self._stop_repeating()  # letting go of Ctrl first must not turn Ctrl+X into X

    def _set_repeat(self, rate: int, delay_ms: int) -> None:
        self._repeat_rate, self._repeat_delay = rate, delay_ms / 1000
        self._stop_repeating()

    def _key(self, serial: int, _time: int, key: int, state: int) -> None:
        self._seat.note_input(serial)
        if state == WlKeyboard.key_state.released:
            if self._held and self._held[0] == key:
                self._stop_repeating()
        elif self._keymap and (event := self._keymap.translate(key, self._modifiers)):
            self._seat.connection.report_input(event)
            self._stop_repeating()
            if self._repeat_rate > 0 and self._keymap.repeats(key):
                self._held = (key, event._replace(repeat=True))
                self._loop.call_at(time.monotonic() + self._repeat_delay, self._repeat)

    def _repeat(self) -> None:
        if self._held:
            self._seat.connection.report_input(self._held[1])
            # Counting from now, and not from when it was due, leaves no backlog after a stall.
            self._loop.call_at(time.monotonic() + 1 / self._repeat_rate, self._repeat)

    def _stop_repeating(self) -> None:
        self._held = None
        self._loop.cancel(self._repeat)
