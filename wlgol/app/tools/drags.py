"""What a press on the canvas does, and what the pointer then does while the button is held."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from wlgol.app.context import Context
from wlgol.app.tab.viewport import Viewport
from wlgol.app.tabs import Tabs
from wlgol.app.tools.toolbox import Toolbox
from wlgol.events import Button, ButtonPressed, Cursor
from wlgol.life.planes import hull
from wlgol.trees.geometry import Box, Cell
from wlgol.view.chrome.part import HitArea

WindowPoint = tuple[float, float]


class Drag(NamedTuple):
    move: Callable[[WindowPoint], None]  # also called when the view has scrolled under the pointer
    cursor: Cursor = "crosshair"
    edits: bool = False  # ticks during the drag belong to its step of undo
    scrolls: bool = True  # the view scrolls when the pointer is at the edge of the canvas


Intent = Literal["pan", "select", "move", "stamp", "draw"]


class Drags:
    def __init__(self, context: Context, tabs: Tabs, tools: Toolbox) -> None:
        self._context, self._tabs, self._tools = context, tabs, tools

    def intent(self, event: ButtonPressed, cell: Cell) -> Intent:
        """What a press there would do."""
        tools, is_left = self._tools, event.button is Button.LEFT
        if event.button is Button.MIDDLE:
            return "pan"
        if is_left and event.shift:
            return "select"
        if is_left and tools.stamps.held is not None:
            return "stamp"
        if tools.drag_mode == "hand":
            return "pan"
        if is_left and self._grabs_selection(cell):
            return "move"
        if is_left and tools.drag_mode == "select":
            return "select"
        return "draw" if self._tabs.current.viewport.can_aim else "pan"

    def cursor_at(self, cell: Cell) -> Cursor:
        intent = self.intent(ButtonPressed(Button.LEFT), cell)
        return "move" if intent in ("move", "pan") else "crosshair"

    def press(self, event: ButtonPressed, point: WindowPoint, is_double: bool) -> Drag | None:
        tools, tab = self._tools, self._tabs.current
        viewport, selection = tab.viewport, tab.state.selection
        cell, is_left = viewport.cell_at(*point), event.button is Button.LEFT
        match self.intent(event, cell):
            case "pan":
                if event.button is not Button.MIDDLE and tools.drag_mode == "draw":
                    self._context.say("Zoom in to draw; from here, dragging pans")
                return _pan(viewport, point)
            case "select" if is_double:
                tools.selector.select_object(cell)
                return None
            case "select":
                tools.stamps.drop()
                return self._select(viewport, point)
            case "move" if selection is not None:
                return self._move_selection(viewport, point, selection.box)
            case "stamp":
                tools.stamps.place(cell)
                return None
        value = tools.pencil.state if is_left and tab.pattern[cell] != tools.pencil.state else 0
        if is_left and selection is not None:  # the click drops the selection, and leaves no dot
            tools.selector.select(None)
        else:
            tools.pencil.draw_line(cell, cell, value)
        return self._stroke(viewport, cell, value)

    def _grabs_selection(self, cell: Cell) -> bool:
        selection, stamp = self._tabs.current.state.selection, self._tools.stamps.held
        return selection is not None and stamp is None and HitArea(selection.box).holds(*cell)

    def _stroke(self, viewport: Viewport, start: Cell, value: int) -> Drag:
        last, camera = start, viewport.camera

        def move(point: WindowPoint) -> None:
            nonlocal last, camera
            cell, now = viewport.cell_at(*point), viewport.camera
            # After a jump of the camera, a line from the last cell would cross unseen space.
            panned = max(abs(now.x - camera.x), abs(now.y - camera.y))
            is_joined = now.cell_size == camera.cell_size and panned < min(viewport.size) // 2
            if cell != last and is_joined and viewport.can_aim:
                self._tools.pencil.draw_line(last, cell, value)
            last, camera = cell, now

        return Drag(move, edits=True)

    def _select(self, viewport: Viewport, start: WindowPoint) -> Drag:
        def pixel_box(point: WindowPoint) -> Box:
            side = 1 << viewport.camera.shift
            return *viewport.cell_at(*point), side, side

        anchor = box = pixel_box(start)
        self._tools.selector.select(None)

        def move(point: WindowPoint) -> None:
            nonlocal box
            if (spanned := hull([anchor, pixel_box(point)])) != box:
                box = spanned
                self._tools.selector.select(box)

        return Drag(move)

    def _move_selection(self, viewport: Viewport, start: WindowPoint, box: Box) -> Drag:
        grabbed = cell = viewport.cell_at(*start)

        def move(point: WindowPoint) -> None:
            nonlocal cell
            if viewport.cell_at(*point) != cell:
                cell = viewport.cell_at(*point)
                left, top = box[0] + cell[0] - grabbed[0], box[1] + cell[1] - grabbed[1]
                self._tools.selector.move_to(left, top)

        return Drag(move, "grabbing", edits=True)


def _pan(viewport: Viewport, start: WindowPoint) -> Drag:
    last = start

    def move(point: WindowPoint) -> None:
        nonlocal last
        viewport.pan(last[0] - point[0], last[1] - point[1])
        last = point

    return Drag(move, "grabbing", scrolls=False)
