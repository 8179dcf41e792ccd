"""A seat: a keyboard, a pointer and a touch screen that come and go, and a clipboard."""

import mmap
import os
import time
from collections.abc import Callable
from typing import Any, TypeVar

from pywayland.protocol.wayland import WlKeyboard, WlPointer, WlSeat

from wlgol import events
from wlgol.events import Button, KeyPressed
from wlgol.wayland.clipboard import Clipboard
from wlgol.wayland.connection import Scheduler, release, version_of
from wlgol.wayland.cursor import Cursors, PointerCursor
from wlgol.wayland.keymap import ALT, SHIFT, Keymap, Modifiers
from wlgol.wayland.surface import Surface

_BUTTONS = {0x110: Button.LEFT, 0x111: Button.RIGHT, 0x112: Button.MIDDLE}  # Linux's codes
_SMOOTH_SOURCES = (WlPointer.axis_source.finger, WlPointer.axis_source.continuous)
_DISTANCE_PER_NOTCH = 10  # the usual value, for compositors that do not count notches

Device = TypeVar("Device", "Keyboard", "Pointer", "Touch")


class Seat:
    def __init__(self, surface: Surface, loop: Scheduler, cursors: Cursors, name: int) -> None:
        self.connection = connection = surface.connection
        self.proxy = connection.bind(name, WlSeat, 8)
        self.version = version_of(self.proxy)  # the seat's devices have the same version
        self.serial = 0  # of the latest input; the compositor wants it as proof that the user asked
        self.used_at = 0.0
        # The serial and the logical position of the last button or finger to go down.
        self.press: tuple[int, float, float] = (0, 0.0, 0.0)
        self.was_touched = False  # since the pointer last said where it is
        self.shift = self.alt = False  # set by the keyboard, for Shift+click and Alt+click
        self.pointer: Pointer | None = None
        self.clipboard: Clipboard | None = None
        if connection.offers("wl_data_device_manager"):
            self.clipboard = Clipboard(connection, loop, self.proxy)
        self._keyboard: Keyboard | None = None
        self._touch: Touch | None = None
        self._surface, self._loop, self._cursors = surface, loop, cursors
        connection.listen(self.proxy, capabilities=self._set_devices)

    def note_input(self, serial: int) -> None:
        self.serial, self.used_at = serial, time.monotonic()

    def destroy(self) -> None:
        self._set_devices(0)
        if self.clipboard:
            self.clipboard.destroy()
        release(self.proxy, self.version >= 5)

    def _set_devices(self, capabilities: int) -> None:
        def kept(device: Device | None, bit: int, make: Callable[[], Device]) -> Device | None:
            if capabilities & bit:
                return device or make()
            if device is not None:
                device.destroy()
            return None

        has, surface = WlSeat.capability, self._surface
        self.pointer = kept(
            self.pointer, has.pointer, lambda: Pointer(self, surface, self._cursors)
        )
        self._keyboard = kept(self._keyboard, has.keyboard, lambda: Keyboard(self, self._loop))
        self._touch = kept(self._touch, has.touch, lambda: Touch(self, surface))


class Keyboard:
    """Key presses, and their repetition, which Wayland leaves to the client."""

    def __init__(self, seat: Seat, loop: Scheduler) -> None:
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
            self._seat.alt = bool(self._modifiers.active & ALT)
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


class Pointer:
    """Motion, buttons, wheels, touchpad scrolling and pinches."""

    def __init__(self, seat: Seat, surface: Surface, cursors: Cursors) -> None:
        self._position = (0.0, 0.0)  # logical pixels
        self._seat = seat
        self._surface = surface
        self._report = seat.connection.report_input
        self._enter_serial: int | None = None
        self._pinch: Any = None
        self._pinch_scale = 1.0
        self._reset_scroll()
        self._proxy = seat.proxy.get_pointer()
        self._cursor = PointerCursor(cursors, self._proxy)
        seat.connection.listen(
            self._proxy,
            enter=self._enter,
            leave=self._leave,
            motion=self._move,
            button=self._button,
            axis=self._scroll,
            axis_source=self._set_scroll_source,
            axis_discrete=lambda axis, notches: self._count_notches(axis, 120 * notches),
            axis_value120=self._count_notches,
            frame=self._finish_scroll,
        )
        if seat.connection.offers("zwp_pointer_gestures_v1"):
            from pywayland.protocol.pointer_gestures_unstable_v1 import ZwpPointerGesturesV1

            gestures = seat.connection.require(ZwpPointerGesturesV1)
            self._pinch = gestures.get_pinch_gesture(self._proxy)
            seat.connection.listen(self._pinch, begin=self._begin_pinch, update=self._update_pinch)

    def show_cursor(self) -> None:
        if self._enter_serial is not None:
            self._cursor.show(self._enter_serial)

    def destroy(self) -> None:
        self._leave()
        self._cursor.destroy()
        if self._pinch is not None:
            self._pinch.destroy()
        release(self._proxy, self._seat.version >= 3)

    def _enter(self, serial: int, _surface: object, x: float, y: float) -> None:
        self._enter_serial = serial
        self.show_cursor()
        self._move(0, x, y)

    def _leave(self, *_: object) -> None:
        if self._enter_serial is not None:
            self._enter_serial = None
            self._report(events.PointerLeft())

    def _move(self, _time: int, x: float, y: float) -> None:
        self._position, self._seat.was_touched = (x, y), False
        scale = self._surface.scale
        self._report(events.PointerMoved(x * scale, y * scale))

    def _button(self, serial: int, _time: int, code: int, state: int) -> None:
        self._seat.note_input(serial)
        if code not in _BUTTONS:
            return
        if state == WlPointer.button_state.pressed:
            self._seat.press = serial, *self._position
            if self._seat.was_touched:  # a finger has moved the app's pointer
                self._move(0, *self._position)
            self._report(events.ButtonPressed(_BUTTONS[code], self._seat.shift, self._seat.alt))
        else:
            self._report(events.ButtonReleased(_BUTTONS[code]))

    # One scroll arrives as several events, in any order, and a frame event ends it.

    def _reset_scroll(self) -> None:
        self._distances = [0.0, 0.0]  # by axis: vertical, then horizontal
        self._notches = 0.0
        self._smooth = False

    def _scroll(self, _time: int, axis: int, distance: float) -> None:
        self._distances[axis] += distance
        if self._seat.version < 5:  # which has no frame events
            self._finish_scroll()

    def _set_scroll_source(self, source: int) -> None:
        self._smooth = source in _SMOOTH_SOURCES

    def _count_notches(self, axis: int, in_120ths: int) -> None:
        if axis == WlPointer.axis.vertical_scroll:
            self._notches += in_120ths / 120

    def _finish_scroll(self) -> None:
        down, right = self._distances
        if not self._smooth and (down or self._notches):
            self._report(events.WheelTurned(self._notches or down / _DISTANCE_PER_NOTCH))
        elif down or right:
            scale = self._surface.scale
            self._report(events.Scrolled(right * scale, down * scale))
        self._reset_scroll()

    def _begin_pinch(self, *_: object) -> None:
        self._pinch_scale = 1.0

    def _update_pinch(
        self, _time: int, _dx: float, _dy: float, scale: float, _angle: float
    ) -> None:
        if scale > 0 and scale != self._pinch_scale:
            self._report(events.Pinched(scale / self._pinch_scale))
            self._pinch_scale = scale


class Touch:
    """Reports every finger at once, so that two that move together are seen to."""

    def __init__(self, seat: Seat, surface: Surface) -> None:
        self._seat, self._surface = seat, surface
        self._fingers: dict[int, tuple[float, float]] = {}  # logical pixels, by id
        self._has_moved = False  # since the last report
        self._proxy = seat.proxy.get_touch()
        seat.connection.listen(
            self._proxy,
            down=self._down,
            up=self._up,
            motion=self._move,
            frame=self._report_motion,
            cancel=self._cancel,
        )

    def destroy(self) -> None:
        self._cancel()
        release(self._proxy, self._seat.version >= 3)

    def _down(self, serial: int, _time: int, _on: object, finger: int, x: float, y: float) -> None:
        self._seat.note_input(serial)
        self._report_motion()
        self._seat.press, self._fingers[finger] = (serial, x, y), (x, y)
        self._report()

    def _up(self, serial: int, _time: int, finger: int) -> None:
        self._seat.note_input(serial)
        self._report_motion()
        if self._fingers.pop(finger, None) is not None:
            self._report()

    def _move(self, _time: int, finger: int, x: float, y: float) -> None:
        if finger in self._fingers:
            self._fingers[finger], self._has_moved = (x, y), True

    def _cancel(self) -> None:
        if self._fingers:
            self._fingers, self._has_moved = {}, False
            self._seat.connection.report_input(events.TouchCancelled())

    def _report_motion(self) -> None:
        if self._has_moved:
            self._report()

    def _report(self) -> None:
        scale, self._has_moved, self._seat.was_touched = self._surface.scale, False, True
        fingers = {finger: (x * scale, y * scale) for finger, (x, y) in self._fingers.items()}
        self._seat.connection.report_input(events.Touched(fingers))
