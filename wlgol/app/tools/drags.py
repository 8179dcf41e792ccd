"""What a press on the canvas does, and what the pointer then does while the button is held."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple, cast

from wlgol.app.context import Context
from wlgol.app.tab.selection import stretched
from wlgol.app.tab.viewport import Viewport
from wlgol.app.tabs import Tabs
from wlgol.app.tools.toolbox import Toolbox
from wlgol.events import Button, ButtonPressed, Cursor
from wlgol.trees.geometry import Box, Cell, hull
from wlgol.view.chrome.part import HitArea

WindowPoint = tuple[float, float]
EDGE_REACH = 3  # logical pixels on either side of the selection's edge that resize it


class Drag(NamedTuple):
    move: Callable[[WindowPoint], None]  # also called when the view has scrolled under the pointer
    cursor: Cursor = "crosshair"
    edits: bool = False  # ticks during the drag belong to its step of undo
    scrolls: bool = True  # the view scrolls when the pointer is at the edge of the canvas
    release: Callable[[], None] = lambda: None


Intent = Literal["pan", "select", "resize", "move", "stamp", "draw", "pick", "menu", "label"]


class Drags:
    def __init__(self, context: Context, tabs: Tabs, tools: Toolbox) -> None:
        self._context, self._tabs, self._tools = context, tabs, tools

    def intent(self, event: ButtonPressed, point: WindowPoint) -> Intent:
        """What a press there would do."""
        tools, is_left = self._tools, event.button is Button.LEFT
        if event.button is Button.MIDDLE:
            return "pan"
        if is_left and event.alt:
            return "pick"
        if is_left and event.shift:
            return "select"
        if is_left and tools.stamps.held is not None:
            return "stamp"
        if tools.drag_mode == "hand":
            return "pan"
        if is_left and self._edges_at(point):
            return "resize"
        if self._grabs_selection(self._tabs.current.viewport.cell_at(*point)):
            return "move" if is_left else "menu"
        if tools.stamps.held is None and tools.labels.at(point):
            return "label" if is_left else "menu"
        if is_left and tools.drag_mode == "select":
            return "select"
        return "draw" if self._tabs.current.viewport.can_aim else "pan"

    def cursor_at(self, point: WindowPoint) -> Cursor:
        intent = self.intent(ButtonPressed(Button.LEFT), point)
        if intent == "resize":
            return cast(Cursor, f"{self._edges_at(point)}-resize")
        return "move" if intent in ("move", "pan", "label") else "crosshair"

    def press(self, event: ButtonPressed, point: WindowPoint, is_double: bool) -> Drag | None:
        tools, tab = self._tools, self._tabs.current
        viewport, selection = tab.viewport, tab.state.selection
        cell, is_left = viewport.cell_at(*point), event.button is Button.LEFT
        match self.intent(event, point):
            case "pan":
                if event.button is not Button.MIDDLE and tools.drag_mode == "draw":
                    self._context.say("Zoom in to draw; from here, dragging pans")
                return _pan(viewport, point)
            case "select" if is_double:
                tools.selector.select_object(cell)
                return None
            case "select":
                tools.stamps.drop()
                return self._select(
                    viewport, point, selection.box if selection and event.shift else None
                )
            case "resize" if selection is not None:
                return self._resize(viewport, point, selection.box)
            case "pick":
                tools.pick_state(cell)
                return None
            case "move" if selection is not None:
                return _carry(viewport, point, partial(tools.selector.drag, selection.box))
            case "label" if label := tools.labels.at(point):
                return _carry(viewport, point, tools.labels.mover(label))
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

    def _edges_at(self, point: WindowPoint) -> str:
        """The edges of the selection that a point is on, such as "n" or "se"."""
        tab, reach = self._tabs.current, self._context.style.px(EDGE_REACH)
        if tab.state.selection is None:
            return ""
        left, top, right, bottom = tab.viewport.camera.pixels_of(tab.state.selection.box)
        x, y, edges = int(point[0]), int(point[1]) - tab.viewport.canvas[1], ""
        for at, low, high, names in (y, top, bottom, "ns"), (x, left, right, "we"):
            if not low - reach <= at < high + reach:
                return ""
            inside = min(reach, (high - low) // 4)  # a small selection must keep a middle to drag
            edges += names[0] if at < low + inside else names[1] if at >= high - inside else ""
        return edges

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

    def _select(self, viewport: Viewport, start: WindowPoint, old: Box | None) -> Drag:
        """A drag selects afresh. A click stretches the `old` box, or else drops the selection."""

        def pixel_box(point: WindowPoint) -> Box:
            side = 1 << viewport.camera.shift
            return *viewport.cell_at(*point), side, side

        anchor = box = pixel_box(start)
        select, is_click = self._tools.selector.select, True
        if old is None:
            select(None)

        def move(point: WindowPoint) -> None:
            nonlocal box, is_click
            if (spanned := hull([anchor, pixel_box(point)])) != box:
                box, is_click = spanned, False
                select(box)

        def release() -> None:
            if is_click and old is not None:
                select(stretched(old, anchor[:2]))

        return Drag(move, release=release)

    def _resize(self, viewport: Viewport, start: WindowPoint, box: Box) -> Drag:
        edges, (left, top, width, height) = self._edges_at(start), box
        half = viewport.camera.cell_px / 2  # so that an edge goes to the nearest grid line

        def move(point: WindowPoint) -> None:
            x, y = viewport.cell_at(point[0] + half, point[1] + half)
            xs = x if "w" in edges else left, x if "e" in edges else left + width
            ys = y if "n" in edges else top, y if "s" in edges else top + height
            size = max(1, abs(xs[1] - xs[0])), max(1, abs(ys[1] - ys[0]))
            self._tools.selector.select((min(xs), min(ys), *size))

        return Drag(move, cast(Cursor, f"{edges}-resize"))


def _carry(viewport: Viewport, start: WindowPoint, move_by: Callable[[int, int], None]) -> Drag:
    """`move_by` is given the whole distance from the start, in cells."""
    grabbed = cell = viewport.cell_at(*start)

    def move(point: WindowPoint) -> None:
        nonlocal cell
        if viewport.cell_at(*point) != cell:
            cell = viewport.cell_at(*point)
            move_by(cell[0] - grabbed[0], cell[1] - grabbed[1])

    return Drag(move, "grabbing", edits=True)


def _pan(viewport: Viewport, start: WindowPoint) -> Drag:
    last = start

    def move(point: WindowPoint) -> None:
        nonlocal last
        viewport.pan(last[0] - point[0], last[1] - point[1])
        last = point

    return Drag(move, "grabbing", scrolls=False)
