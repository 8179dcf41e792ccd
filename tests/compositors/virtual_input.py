"""wlr-virtual-pointer and virtual-keyboard. The devices are plugged in until `unplug`."""

import tempfile
import time

from tests.compositors.input import BUTTONS, KEYS, Input
from tests.compositors.wire import Wire

_MOTION_ABSOLUTE, _BUTTON, _AXIS, _FRAME, _AXIS_SOURCE, _AXIS_STOP, _AXIS_DISCRETE = range(1, 8)
_KEYMAP, _KEY, _MODIFIERS = range(3)
_WHEEL, _FINGER = range(2)
_VERTICAL, _HORIZONTAL = range(2)
_STEPS_IN_PIXEL = 16

_HELD_MASKS = {"shift": 1, "ctrl": 4, "alt": 8, "super": 64, "altgr": 128}
_LOCK_MASKS = {"capslock": 2, "numlock": 16}
_KEYMAP_TEXT = """xkb_keymap {{
    xkb_keycodes {{ include "evdev+aliases(qwerty)" }};
    xkb_types {{ include "complete" }};
    xkb_compat {{ include "complete" }};
    xkb_symbols {{ include "pc+{layouts}+inet(evdev)" }};
}};\0"""


def keymap_text(*layouts):
    names = "+".join(f"{layout}:{index}" for index, layout in enumerate(layouts, 1))
    return _KEYMAP_TEXT.format(layouts=names).encode()


class VirtualInput(Input):
    """Each call returns once the compositor has dealt with it."""

    def __init__(self, socket_path, screen_size, pointer=True):
        self.screen_size = screen_size  # of all outputs together, in logical pixels
        self._wire = wire = Wire(socket_path)
        seat = wire.bind("wl_seat")
        if pointer:
            self._pointer = wire.create(wire.bind("zwlr_virtual_pointer_manager_v1"), 0, seat)
        self._keyboard = wire.create(wire.bind("zwp_virtual_keyboard_manager_v1"), 0, seat)
        self.set_layout("us")

    def unplug(self):
        self._wire.close()

    def move(self, x, y):
        lengths = (round(length * _STEPS_IN_PIXEL) for length in (x, y, *self.screen_size))
        self._wire.send(self._pointer, _MOTION_ABSOLUTE, _now(), *lengths)
        self._end_frame()

    def button(self, name, down):
        self._wire.send(self._pointer, _BUTTON, _now(), BUTTONS[name], down)
        self._end_frame()

    def wheel(self, notches):
        """Positive is towards the user."""
        self._wire.send(self._pointer, _AXIS_DISCRETE, _now(), _VERTICAL, 15.0 * notches, notches)
        self._wire.send(self._pointer, _AXIS_SOURCE, _WHEEL)
        self._end_frame()

    def scroll(self, dx, dy):
        """With two fingers on a touchpad."""
        for axis, distance in ((_HORIZONTAL, dx), (_VERTICAL, dy)):
            self._wire.send(self._pointer, _AXIS, _now(), axis, float(distance))
            self._wire.send(self._pointer, _AXIS_SOURCE, _FINGER)
        self._end_frame()

    def set_layout(self, *layouts, active=0):
        """XKB layouts, such as "fr", or "us", "ru" with `active=1`."""
        text = keymap_text(*layouts)
        with tempfile.TemporaryFile(buffering=0) as file:
            file.write(text)
            self._wire.send(self._keyboard, _KEYMAP, 1, len(text), fds=[file.fileno()])
        self._held, self._locked, self._layout = 0, 0, active
        self._send_modifiers()

    def key(self, name, down):
        self._wire.send(self._keyboard, _KEY, _now(), KEYS[name], down)
        mask = _HELD_MASKS.get(name, 0)
        self._held = self._held | mask if down else self._held & ~mask
        self._locked ^= _LOCK_MASKS.get(name, 0) if down else 0
        self._send_modifiers()

    def _send_modifiers(self):
        self._wire.send(self._keyboard, _MODIFIERS, self._held, 0, self._locked, self._layout)
        self._wire.roundtrip()

    def _end_frame(self):
        self._wire.send(self._pointer, _FRAME)
        self._wire.roundtrip()


def _now():
    return int(time.monotonic() * 1000)
