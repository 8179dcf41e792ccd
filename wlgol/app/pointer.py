"""The pointer: what lies under it, and where its buttons and its wheel therefore go.

`hover` is the one answer to where the user is pointing, whether by mouse, finger or keyboard.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import dist, trunc
from typing import NamedTuple, cast

from wlgol.app.actions import Handlers
from wlgol.app.context import Request, Resize
from wlgol.app.panels.host import PanelHost
from wlgol.app.panels.panel import Workspace
from wlgol.app.tools.drags import Drag, Drags, WindowPoint
from wlgol.events import Button, ButtonPressed, Cursor, Edge
from wlgol.trees.geometry import Cell
from wlgol.view.chrome import window
from wlgol.view.chrome.part import SCROLLBAR, ClickTarget, HitArea, StateTarget, TabTarget

DOUBLE_CLICK_SECONDS, DOUBLE_CLICK_PIXELS = 0.4, 5
LINES_PER_NOTCH = 3
PIXELS_PER_LINE = 30
# A drag scrolls from this far inside the canvas's edge, by as much as the pointer is past that.
SCROLL_MARGIN, MAX_SCROLL_STEP = 10, 60  # logical pixels
SCROLL_SECONDS = 1 / 30


class Hover(NamedTuple):
    """What is pointed at. Only the keyboard's cursor can give a cell along with another field."""

    edge: Edge | None = None
    area: HitArea | None = None
    cell: Cell | None = None


class PointerInput:
    def __init__(self, app: Workspace, panels: PanelHost) -> None:
        self.position: WindowPoint | None = None
        self.hit_areas: Sequence[HitArea] = ()  # of the current layout
        self.scroll_at: float | None = None  # when a drag at the edge is next due to scroll
        self._context, self._tabs, self._panels = app.context, app.tabs, panels
        self._drags, self._perform = Drags(app.context, app.tabs, app.tools), app.perform
        self._workspace, self._key_cursor = app, app.tools.cursor
        self._drag: Drag | None = None
        self._drag_button = Button.LEFT
        self._take_back: Callable[[bool], None] | None = None  # for a drag on the canvas
        self._zoom_remainder = self._lines_remainder = 0.0
        self._growth = 1.0  # of a pinch, since it last changed the zoom
        self._last_press: tuple[ButtonPressed, WindowPoint, float] | None = None

    def handlers(self) -> Handlers:
        return {
            "zoom-in": partial(self._zoom_by_key, 1),
            "zoom-out": partial(self._zoom_by_key, -1),
            "cursor": lambda: self._key_cursor.toggle(self.under.cell),
        }

    def follow_layout(self, hit_areas: Sequence[HitArea], hover: Hover) -> None:
        app, self.hit_areas = self._workspace, hit_areas
        app.pointed_at = self._key_cursor.point or self.position or app.pointed_at
        app.pointed_cell = hover.cell or app.pointed_cell

    def hover_among(self, hit_areas: Sequence[HitArea]) -> Hover:
        under, cell = self._under(hit_areas), self._key_cursor.cell
        return under._replace(cell=cell) if cell else under

    def _under(self, hit_areas: Sequence[HitArea]) -> Hover:
        if (point := self.position) is None:
            return Hover()
        context, viewport = self._context, self._tabs.current.viewport
        if self._drag is None:
            size = context.window[:2]
            if context.has_own_border and (edge := window.edge_at(*point, *size, context.style)):
                return Hover(edge=edge)
            x, y = point
            for area in reversed(hit_areas):  # `holds`, in place: each move tries every area
                left, top, width, height = area.box
                if top <= y < top + height and left <= x < left + width:
                    return Hover(area=area)
        on_canvas = HitArea(viewport.canvas).holds(*point)
        return Hover(cell=viewport.cell_at(*point) if on_canvas else None)

    @property
    def hover(self) -> Hover:
        return self.hover_among(self.hit_areas)

    @property
    def canvas_point(self) -> WindowPoint | None:
        """Where the cell of `hover` is pointed at."""
        return self._key_cursor.point or (self.under.cell and self.position)

    @property
    def under(self) -> Hover:
        """What is under the pointer itself."""
        return self._under(self.hit_areas)

    @property
    def cursor(self) -> Cursor:
        if self._drag is not None:
            return self._drag.cursor
        edge, area, cell = self.under
        if edge is not None:
            return cast(Cursor, f"{edge}-resize")
        if cell is not None and self.position is not None:
            return self._drags.cursor_at(self.position)
        return "pointer" if area is not None and area.target is not None else "default"

    def move(self, x: float, y: float) -> None:
        self.position, panel = (x, y), self._panels.current
        if self._drag is not None:
            self._drag.move(self.position)
            if self._drag.scrolls and self.scroll_at is None and any(self._past_edge()):
                self.scroll_at = self._context.now + SCROLL_SECONDS
        elif panel is not None and (area := self.under.area) and isinstance(area.target, int):
            panel.hover(area.target)

    def scroll_drag(self) -> None:
        """Call at `scroll_at`."""
        self.scroll_at = None
        if self.position is not None and any(distance := self._past_edge()):
            self._tabs.current.viewport.pan(*distance)
            self.move(*self.position)

    def leave(self) -> None:
        self.position = None
        self.end_drag()

    def abandon(self) -> None:
        """Leave, and take back whatever the drag has done."""
        if self._drag and self._take_back:
            self._take_back(self._drag.edits)
            self._context.message = None
        self.leave()

    def press(self, event: ButtonPressed, reach: int = DOUBLE_CLICK_PIXELS) -> None:
        """`reach` is how far apart the presses of a double click may be."""
        if self.position is None or self._drag is not None:
            return
        self._context.gesture, self._workspace.pointed_at = object(), self.position
        edge, area, cell = self.under
        panel, is_double = self._panels.current, self._is_double_click(event, self.position, reach)
        if edge is not None:
            if event.button is Button.LEFT:
                self._context.request(Resize(edge))
        elif area is not None and area.target == SCROLLBAR and panel is not None:
            top, height = area.box[1::2]
            drag = Drag(
                lambda to: panel.scroll_to((to[1] - top) / height), "default", scrolls=False
            )
            self._drag, self._drag_button = drag, event.button
            drag.move(self.position)
        elif area is not None:
            self._click(area.target, event.button)
        elif cell is None:
            self._press_title_bar(event.button, is_double)
        else:
            self._press_canvas(event, self.position, is_double)

    def release(self, button: Button) -> None:
        if button is self._drag_button:
            if self._drag is not None:
                self._drag.release()
            self.end_drag()

    def end_drag(self) -> None:
        self._drag = self._take_back = self.scroll_at = None
        self._tabs.current.player.drawing = False

    def wheel(self, notches: float) -> None:
        if self._over_panel:
            self.scroll_panel(notches * LINES_PER_NOTCH)
        else:
            self._zoom_gradually(-notches)

    def scroll(self, dx: float, dy: float) -> None:
        if self._over_panel:
            self.scroll_panel(dy / self._context.style.px(PIXELS_PER_LINE))
        else:
            self._tabs.current.viewport.pan(dx, dy)

    def scroll_panel(self, lines: float) -> None:
        whole = round(total := self._lines_remainder + lines)
        self._lines_remainder = total - whole
        if self._panels.current is not None:
            self._panels.current.scroll(whole)

    def pinch(self, factor: float, point: WindowPoint | None = None) -> None:
        """Take each step of the zoom once the fingers have spread as much as it enlarges cells."""
        viewport = self._tabs.current.viewport
        self._growth *= factor
        step = 1 if self._growth > 1 else -1
        while True:
            camera = viewport.camera
            ratio = float(
                camera.zoomed(step, 0, 0, 2 * camera.cell_px).cell_size / camera.cell_size
            )
            if ratio == 1 or (self._growth - ratio) * step < 0:
                return
            self._growth /= ratio
            viewport.zoom(step, *(point or self._zoom_centre))

    @property
    def _over_panel(self) -> bool:
        return self._panels.current is not None and self.under.cell is None

    def _is_double_click(self, event: ButtonPressed, point: WindowPoint, reach: int) -> bool:
        last, now = self._last_press, self._context.now
        is_double = (
            last is not None
            and last[0] == event
            and dist(last[1], point) <= self._context.style.px(reach)
            and now - last[2] < DOUBLE_CLICK_SECONDS
        )
        self._last_press = None if is_double else (event, point, now)
        return is_double

    def _past_edge(self) -> list[float]:
        style, viewport = self._context.style, self._tabs.current.viewport
        margin, most = style.px(SCROLL_MARGIN), style.px(MAX_SCROLL_STEP)
        past = viewport.past_edge(self.position or viewport.centre, margin)
        return [max(-most, min(distance, most)) for distance in past]

    @property
    def _zoom_centre(self) -> WindowPoint:
        """The pointer if it is on the canvas, or else the canvas's centre."""
        return (self.under.cell and self.position) or self._tabs.current.viewport.centre

    def _zoom_by_key(self, steps: int) -> None:
        viewport, before = self._tabs.current.viewport, self._key_cursor.point
        viewport.zoom(steps, *(before or self._zoom_centre))
        # Zoomed out, a pixel holds many cells, and the cursor's would drift away from it.
        if before and (after := self._key_cursor.point):
            viewport.camera = viewport.camera.panned(after[0] - before[0], after[1] - before[1])

    def _zoom_gradually(self, steps: float) -> None:
        # A remainder in the other direction is dropped, so that a reversal takes effect at once.
        total = steps + (self._zoom_remainder if steps * self._zoom_remainder > 0 else 0)
        whole = trunc(round(total, 6))
        self._zoom_remainder = total - whole
        if whole:
            self._tabs.current.viewport.zoom(whole, *self._zoom_centre)

    def _click(self, target: ClickTarget, button: Button) -> None:
        tabs = self._tabs
        match target, button:
            case (TabTarget(index, True), Button.LEFT) | (TabTarget(index), Button.MIDDLE):
                tabs.close(tabs.open[index])
            case TabTarget(index), Button.LEFT:
                tabs.switch_to(tabs.open[index])
            case StateTarget(state), Button.LEFT:
                self._workspace.tools.draw_with(state)
            case str(action), Button.LEFT:
                self._perform(action)
            case int(number), Button.LEFT if self._panels.current is not None:
                self._panels.current.click(number)

    def _press_canvas(self, event: ButtonPressed, point: WindowPoint, is_double: bool) -> None:
        panel, intent = self._panels.current, self._drags.intent(event, point)
        if panel is not None and intent not in panel.allowed_drags:
            self._panels.close()
        elif intent == "menu":
            self._perform("more")
        elif intent == "label" and is_double:
            self._perform("label")
        else:
            if intent != "pan":
                self._key_cursor.cell = None
            self._take_back = self._tabs.current.timeline.checkpoint()
            self._drag, self._drag_button = self._drags.press(event, point, is_double), event.button
            self._tabs.current.player.drawing = self._drag is not None and self._drag.edits

    def _press_title_bar(self, button: Button, is_double: bool) -> None:
        context = self._context
        if not context.has_own_title_bar:
            return
        if button is Button.RIGHT:
            context.request(Request.WINDOW_MENU)
        elif is_double:
            self._perform("maximise")
        else:
            context.request(Request.MOVE)
