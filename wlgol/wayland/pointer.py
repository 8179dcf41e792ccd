"""Motion, buttons, wheels, touchpad scrolling and pinches."""

from typing import Any

from pywayland.protocol.wayland import WlPointer

from wlgol import events
from wlgol.events import Button
from wlgol.wayland.connection import release
from wlgol.wayland.cursor import Cursors, PointerCursor
from wlgol.wayland.seat_state import SeatState
from wlgol.wayland.surface import Surface

_BUTTONS = {0x110: Button.LEFT, 0x111: Button.RIGHT, 0x112: Button.MIDDLE}  # Linux's codes
_SMOOTH_SOURCES = (WlPointer.axis_source.finger, WlPointer.axis_source.continuous)
_DISTANCE_PER_NOTCH = 10  # the usual value, for compositors that do not count notches


class Pointer:
    def __init__(self, seat: SeatState, surface: Surface, cursors: Cursors) -> None:
        self.position = (0.0, 0.0)  # logical pixels
        self.press_serial = 0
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
        self.position = (x, y)
        scale = self._surface.scale
        self._report(events.PointerMoved(x * scale, y * scale))

    def _button(self, serial: int, _time: int, code: int, state: int) -> None:
        self._seat.note_input(serial)
        if code not in _BUTTONS:
            return
        if state == WlPointer.button_state.pressed:
            self.press_serial = serial
            self._report(events.ButtonPressed(_BUTTONS[code], self._seat.shift))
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
