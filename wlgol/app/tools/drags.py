"""What a press on the canvas does, and what the pointer then does while the button is held."""

from collections.abc import Callable
from typing import NamedTuple

from wlgol.app.context import Context
from wlgol.app.tab.clip import span
from wlgol.app.tab.viewport import Cell, Viewport
from wlgol.app.tabs import Tabs
from wlgol.app.tools.toolbox import Toolbox
from wlgol.events import Button, ButtonPressed, Cursor
from wlgol.life.dynamics import Box
from wlgol.view.chrome.part import Spot

Point = tuple[float, float]  # in the window


class Drag(NamedTuple):
    move: Callable[[Point], None]
    cursor: Cursor = "crosshair"
    edits: bool = False  # ticks during it belong to its undo step


class Drags:
    def __init__(self, context: Context, tabs: Tabs, tools: Toolbox) -> None:
        self._context, self._tabs, self._tools = context, tabs, tools

    def cursor_at(self, cell: Cell) -> Cursor:
        return "move" if self._grabs_selection(cell) else "crosshair"

    def press(self, event: ButtonPressed, point: Point) -> Drag | None:
        tools, tab = self._tools, self._tabs.current
        viewport, selection = tab.viewport, tab.state.selection
        cell, is_left = viewport.cell_at(*point), event.button is Button.LEFT
        if event.button is Button.MIDDLE:
            return _pan(viewport, point)
        if is_left and event.shift:
            tools.stamps.drop()
            return self._select(viewport, point)
        if is_left and tools.stamps.held is not None:
            tools.stamps.place(cell)
            return None
        if is_left and selection is not None and self._grabs_selection(cell):
            return self._move_selection(viewport, point, selection.box)
        if is_left and tools.drag_mode == "select":
            return self._select(viewport, point)
        if viewport.camera.shift:
            self._context.say("Zoom in to draw; from here, dragging pans")
            return _pan(viewport, point)
        value = tools.pencil.state if is_left and not tab.pattern[cell] else 0
        if is_left and selection is not None:  # the click drops the selection, and leaves no dot
            tools.selector.select(None)
        else:
            tools.pencil.draw_line(cell, cell, value)
        return self._stroke(viewport, point, value)

    def _grabs_selection(self, cell: Cell) -> bool:
        selection, stamp = self._tabs.current.state.selection, self._tools.stamps.held
        return selection is not None and stamp is None and Spot(selection.box).holds(*cell)

    def _stroke(self, viewport: Viewport, start: Point, value: int) -> Drag:
        # A place on the screen, not a cell, so that a jump of the camera draws no line.
        last = start

        def move(point: Point) -> None:
            nonlocal last
            ends = viewport.cell_at(*last), viewport.cell_at(*point)
            last = point
            if ends[0] != ends[1] and viewport.camera.shift == 0:
                self._tools.pencil.draw_line(*ends, value)

        return Drag(move, edits=True)

    def _select(self, viewport: Viewport, start: Point) -> Drag:
        def pixel_box(point: Point) -> Box:
            side = 1 << viewport.camera.shift
            return *viewport.cell_at(*point), side, side

        anchor = box = pixel_box(start)
        self._tools.selector.select(None)

        def move(point: Point) -> None:
            nonlocal box
            if (spanned := span(anchor, pixel_box(point))) != box:
                box = spanned
                self._tools.selector.select(box)

        return Drag(move)

    def _move_selection(self, viewport: Viewport, start: Point, box: Box) -> Drag:
        grabbed = cell = viewport.cell_at(*start)

        def move(point: Point) -> None:
            nonlocal cell
            if viewport.cell_at(*point) != cell:
                cell = viewport.cell_at(*point)
                left, top = box[0] + cell[0] - grabbed[0], box[1] + cell[1] - grabbed[1]
                self._tools.selector.move_to(left, top)

        return Drag(move, "grabbing", edits=True)


def _pan(viewport: Viewport, start: Point) -> Drag:
    last = start

    def move(point: Point) -> None:
        nonlocal last
        viewport.pan(last[0] - point[0], last[1] - point[1])
        last = point

    return Drag(move, "grabbing")
