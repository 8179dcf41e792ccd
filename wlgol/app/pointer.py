"""The pointer: what lies under it, and what its buttons and its wheel do there."""

from math import log, trunc
from typing import TYPE_CHECKING

from wlgol.app import drags
from wlgol.app.effects import Request, Resize
from wlgol.events import Button, ButtonPressed, Cursor, Edge
from wlgol.view.chrome import border
from wlgol.view.chrome.part import Spot

if TYPE_CHECKING:
    from wlgol.app.app import App

DOUBLE_CLICK_SECONDS = 0.4
# The stops of the zoom are about this far apart while cells are larger than pixels.
ZOOM_STEP = 1.2
LINES_PER_NOTCH = 3
PIXELS_PER_LINE = 30

_RESIZE_CURSORS: dict[Edge, Cursor] = {
    "n": "n-resize", "s": "s-resize", "e": "e-resize", "w": "w-resize",
    "ne": "ne-resize", "nw": "nw-resize", "se": "se-resize", "sw": "sw-resize",
}  # fmt: skip


class Pointer:
    def __init__(self, app: "App") -> None:
        self.position: drags.Point | None = None
        self.spots: tuple[Spot, ...] = ()  # of the chrome as it was last composed
        self._app = app
        self._drag: drags.Drag | None = None
        self._drag_button = Button.LEFT
        self._drag_cursor: Cursor = "default"
        self._zoom_owed = self._lines_owed = 0.0
        self._title_bar_pressed_at = -DOUBLE_CLICK_SECONDS

    @property
    def spot(self) -> Spot | None:
        if self.position is None or self._drag is not None or self._edge is not None:
            return None
        return next((spot for spot in reversed(self.spots) if spot.holds(*self.position)), None)

    @property
    def cell(self) -> tuple[int, int] | None:
        """The cell under the pointer, unless chrome is in the way."""
        if self.position is None or self.spot is not None or self._edge is not None:
            return None
        viewport = self._app.viewport
        return (
            viewport.cell_at(*self.position)
            if Spot(viewport.canvas).holds(*self.position)
            else None
        )

    @property
    def cursor(self) -> Cursor:
        if self._drag is not None:
            return self._drag_cursor
        if (edge := self._edge) is not None:
            return _RESIZE_CURSORS[edge]
        if (cell := self.cell) is not None:
            return "move" if self._grabs_selection(cell) else "crosshair"
        spot = self.spot
        return "pointer" if spot is not None and spot.target is not None else "default"

    def move(self, x: float, y: float) -> None:
        self.position, panel = (x, y), self._app.panels.current
        if self._drag is not None:
            self._drag(self.position)
        elif panel is not None and (spot := self.spot) and isinstance(spot.target, int):
            panel.hover(spot.target)

    def leave(self) -> None:
        self.position = None
        self.release(self._drag_button)

    def press(self, event: ButtonPressed) -> None:
        if self.position is None or self._drag is not None:
            return
        app, is_left = self._app, event.button is Button.LEFT
        panel = app.panels.current
        app.workspace.gesture = object()
        if (edge := self._edge) is not None:
            if is_left:
                app.request(Resize(edge))
        elif (spot := self.spot) is not None:
            if is_left:
                self._click(spot.target)
        elif self.cell is None:
            self._press_title_bar(event.button)
        elif panel is not None and panel.takes_text and event.button is not Button.MIDDLE:
            app.panels.close()
        else:
            self._press_canvas(event, self.position)

    def release(self, button: Button) -> None:
        if button is self._drag_button:
            self._drag = None
            self._app.player.drawing = False

    def wheel(self, notches: float) -> None:
        if self._over_panel:
            self._scroll_panel(notches * LINES_PER_NOTCH)
        else:
            self._zoom_gradually(-notches)

    def scroll(self, dx: float, dy: float) -> None:
        if self._over_panel:
            self._scroll_panel(dy / self._app.style.px(PIXELS_PER_LINE))
        else:
            self._app.viewport.pan(dx, dy)

    def pinch(self, factor: float) -> None:
        if factor > 0:
            fine = self._app.viewport.camera.cell_px > 2
            self._zoom_gradually(log(factor, ZOOM_STEP if fine else 2))

    def zoom(self, steps: int) -> None:
        """About the pointer if it is on the canvas, or else about the centre."""
        viewport = self._app.viewport
        on_canvas = self.position is not None and self.cell is not None
        viewport.zoom(steps, *(self.position if on_canvas and self.position else viewport.centre))

    @property
    def _edge(self) -> Edge | None:
        app = self._app
        if self.position is None or self._drag is not None or not app.viewport.has_own_border:
            return None
        return border.edge_at(*self.position, *app.viewport.window[:2], app.style)

    @property
    def _over_panel(self) -> bool:
        return self._app.panels.current is not None and self.cell is None

    def _zoom_gradually(self, steps: float) -> None:
        # What was owed in the other direction must not make a reversal feel dead.
        owed = steps + (self._zoom_owed if steps * self._zoom_owed > 0 else 0)
        whole = trunc(round(owed, 6))
        self._zoom_owed = owed - whole
        if whole:
            self.zoom(whole)

    def _scroll_panel(self, lines: float) -> None:
        whole, self._lines_owed = divmod(self._lines_owed + lines, 1)
        if self._app.panels.current is not None:
            self._app.panels.current.scroll(int(whole))

    def _click(self, target: str | int | None) -> None:
        if isinstance(target, str):
            self._app.perform(target)
        elif target is not None and (panel := self._app.panels.current) is not None:
            panel.click(target)

    def _press_title_bar(self, button: Button) -> None:
        app = self._app
        if not app.viewport.has_own_title_bar:
            return
        if button is Button.RIGHT:
            app.request(Request.WINDOW_MENU)
        elif app.workspace.now - self._title_bar_pressed_at < DOUBLE_CLICK_SECONDS:
            app.perform("maximise")
        else:
            self._title_bar_pressed_at = app.workspace.now
            app.request(Request.MOVE)

    def _press_canvas(self, event: ButtonPressed, point: drags.Point) -> None:
        app = self._app
        editor, viewport, selection = app.editor, app.viewport, app.state.selection
        cell, is_left = viewport.cell_at(*point), event.button is Button.LEFT
        self._drag_button, self._drag_cursor = event.button, "crosshair"
        if event.button is Button.MIDDLE:
            self._begin_pan(point)
        elif is_left and event.shift:
            editor.stamp = None
            self._drag = drags.marquee(editor, viewport, point)
        elif is_left and editor.stamp is not None:
            editor.place_stamp(cell)
        elif is_left and selection is not None and self._grabs_selection(cell):
            self._drag = drags.carry(editor, viewport, point, selection.box)
            self._drag_cursor, app.player.drawing = "grabbing", True
        elif is_left and editor.tool == "select":
            self._drag = drags.marquee(editor, viewport, point)
        elif viewport.camera.shift:
            app.workspace.say("Zoom in to draw; from here, dragging pans")
            self._begin_pan(point)
        else:
            # A click beside a selection is meant to drop it, not to leave a dot.
            drops_selection = is_left and selection is not None
            if drops_selection:
                editor.select(None)
            ink = editor.ink if is_left and not app.state.pattern[cell] else 0
            self._drag = drags.stroke(editor, viewport, point, ink, at_once=not drops_selection)
            app.player.drawing = True

    def _begin_pan(self, point: drags.Point) -> None:
        self._drag, self._drag_cursor = drags.pan(self._app.viewport, point), "grabbing"

    def _grabs_selection(self, cell: tuple[int, int]) -> bool:
        selection = self._app.state.selection
        held = self._app.editor.stamp is not None
        return selection is not None and not held and Spot(selection.box).holds(*cell)
