"""Fingers on a touch screen: one works the pointer, and more than one move the view.

A finger cannot hover, and may turn out to be the first of two. So it presses nothing when it lands.

    phase       begins when                        the finger then        and lifting it
    resting     the first finger lands             points                 clicks
    dragging    it slides from anywhere else       drags                  releases
    aiming      it slides with a stamp in hand     carries the stamp      places the stamp
    scrolling   it slides from a button or panel   scrolls the panel      does nothing
    viewing     a second finger lands              pans, and two zoom     does nothing

Viewing takes back what a drag has done, and lasts until every finger has lifted.
"""

from collections.abc import Collection, Mapping
from math import dist
from typing import Literal

from wlgol.app.panels.panel import Workspace
from wlgol.app.pointer import PointerInput
from wlgol.app.tools.drags import WindowPoint
from wlgol.events import Button, ButtonPressed
from wlgol.view.chrome import sheet
from wlgol.view.chrome.part import SCROLLBAR

SLOP = 8  # logical pixels that a finger may wander in a tap
DOUBLE_TAP_REACH = 24  # about half the width of a fingertip

Phase = Literal["resting", "dragging", "aiming", "scrolling", "viewing"]


class TouchInput:
    def __init__(self, app: Workspace, pointer: PointerInput) -> None:
        self.fingers: Mapping[int, WindowPoint] = {}
        self._app, self._pointer = app, pointer
        self._phase: Phase = "resting"
        self._start: WindowPoint = (0, 0)  # where the first finger landed
        self._line_height = 1  # of the panel that is being scrolled

    def update(self, fingers: Mapping[int, WindowPoint]) -> None:
        before, self.fingers = self.fingers, fingers
        if fingers and not before:
            self._land(next(iter(fingers.values())))
        if len(fingers) > 1 and self._phase != "viewing":
            self._pointer.abandon()
            self._phase = "viewing"
        if before and not fingers:
            self._lift()
        elif fingers and fingers.keys() == before.keys():
            if self._phase == "viewing":
                self._move_view(before.values(), fingers.values())
            else:
                self._slide(*before.values(), *fingers.values())

    def cancel(self) -> None:
        if self.fingers:
            self.fingers = {}
            self._pointer.abandon()

    def _land(self, point: WindowPoint) -> None:
        self._pointer.leave()
        # `move` would highlight a row, and so put that row's Delete button under the finger.
        self._phase, self._start, self._pointer.position = "resting", point, point
        if self._pointer.under.cell is not None:
            self._app.tools.cursor.cell = None

    def _slide(self, old: WindowPoint, new: WindowPoint) -> None:
        if self._phase == "resting":
            if dist(new, self._start) <= self._app.context.style.px(SLOP):
                return
            self._phase, old = self._begin_slide(), self._start
        if self._phase == "scrolling":
            self._pointer.scroll_panel((old[1] - new[1]) / self._line_height)
        else:
            self._pointer.move(*new)

    def _begin_slide(self) -> Phase:
        pointer = self._pointer
        _, area, cell = pointer.under
        if area is not None and area.target != SCROLLBAR:
            is_row = isinstance(area.target, int) and area.target >= 0
            self._line_height = area.box[3] if is_row else self._app.context.style.px(sheet.LINE)
            pointer.move(*self._start)
            pointer.leave()
            return "scrolling"
        if cell is not None and self._app.tools.stamps.held is not None:
            return "aiming"
        pointer.press(ButtonPressed(Button.LEFT))
        return "dragging"

    def _lift(self) -> None:
        pointer = self._pointer
        if self._phase == "resting" or (self._phase == "aiming" and pointer.under.cell):
            pointer.press(ButtonPressed(Button.LEFT), DOUBLE_TAP_REACH)
        pointer.release(Button.LEFT)
        pointer.leave()

    def _move_view(self, before: Collection[WindowPoint], after: Collection[WindowPoint]) -> None:
        (old, old_spread), (new, new_spread) = _middle(before), _middle(after)
        self._app.tab.viewport.pan(old[0] - new[0], old[1] - new[1])
        if old_spread and new_spread:
            self._pointer.pinch(new_spread / old_spread, new)


def _middle(points: Collection[WindowPoint]) -> tuple[WindowPoint, float]:
    """The middle of some fingers, and how far they are spread around it."""
    x, y = (sum(axis) / len(points) for axis in zip(*points, strict=True))
    return (x, y), sum(dist(point, (x, y)) for point in points)
