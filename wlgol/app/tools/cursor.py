"""The keyboard's cursor: a cell that the arrows move, and that stands in for the pointer."""

from wlgol.app.actions import DIRECTIONS, FAR, Keys, key_of, spelled
from wlgol.app.context import Context
from wlgol.app.tabs import Tabs
from wlgol.app.tools.pencil import Pencil
from wlgol.app.tools.selector import Selector
from wlgol.app.tools.stamps import Stamps
from wlgol.events import KeyPressed
from wlgol.trees.geometry import Cell, encloses, hull
from wlgol.view.chrome import sprites
from wlgol.view.chrome.notes import Note
from wlgol.view.chrome.part import Part

# The view scrolls to keep the cursor this far inside, which is clear of a note over a button bar.
MARGIN = 96  # logical pixels


class KeyboardCursor:
    def __init__(
        self, context: Context, tabs: Tabs, pencil: Pencil, selector: Selector, stamps: Stamps
    ) -> None:
        self.cell: Cell | None = None  # None while the cursor is off
        self._context, self._tabs = context, tabs
        self._pencil, self._selector, self._stamps = pencil, selector, stamps

    @property
    def point(self) -> tuple[int, int] | None:
        """The middle of its cell, in the window."""
        if self.cell is None:
            return None
        viewport = self._tabs.current.viewport
        (x, y), half = viewport.camera.pixel_of(*self.cell), viewport.camera.cell_px // 2
        return x + half, y + half + viewport.canvas[1]

    def toggle(self, pointed: Cell | None) -> None:
        viewport = self._tabs.current.viewport
        self.cell = None if self.cell else pointed or viewport.cell_at(*viewport.centre)

    def keep_in_view(self) -> None:
        """When the view has gone elsewhere, the cursor goes to the middle of it."""
        viewport = self._tabs.current.viewport
        if self.cell and not encloses(viewport.cells_in_view, (*self.cell, 1, 1)):
            self.cell = viewport.cell_at(*viewport.centre)

    def key(self, event: KeyPressed, bindings: dict[str, str]) -> bool:
        """Whether the cursor took the key. The arrows are whichever keys the settings give them."""
        if self.cell is None:
            return False
        is_far = event.chord not in bindings
        action = bindings.get(event.chord.removeprefix("ctrl+") if is_far else event.chord, "")
        if event.chord == "enter":
            if not event.repeat:
                self._enter(self.cell)
        elif step := DIRECTIONS.get(action.removeprefix("far-")):
            length = (FAR if is_far else 1) << self._tabs.current.viewport.camera.shift
            self._move(self.cell, step[0] * length, step[1] * length, action not in DIRECTIONS)
        else:
            return False
        return True

    def part(self) -> Part:
        if (point := self.point) is None:
            return Part()
        side = self._tabs.current.viewport.camera.cell_px
        return sprites.cursor(point[0] - side // 2, point[1] - side // 2, side, self._context.style)

    def hint(self, keys: Keys) -> Note:
        if self._stamps.held is not None:
            turn, snap = key_of("rotate", keys), key_of("snap", keys)
            text, escape = f"Arrows aim, {turn} rotates, {snap} snaps, Enter places", "drops it"
        elif self._tabs.current.state.selection is not None:
            text, escape = "Arrows move the selection, Shift+arrows select", "deselects"
        else:
            text, escape = "Arrows move, Shift+arrows select, Enter draws", "leaves"
            if run := [key for key in keys["run"] if key != "enter"]:
                text += f", {spelled(run[0])} runs"
        return Note(text, f"{key_of('cancel', keys)} {escape}")

    def _enter(self, cell: Cell) -> None:
        if self._stamps.held is not None:
            self._stamps.place(cell)
        elif self._tabs.current.state.selection is not None:
            self._selector.select(None)
        else:
            self._pencil.toggle(cell)

    def _move(self, cell: Cell, dx: int, dy: int, selects: bool) -> None:
        self.cell = cell[0] + dx, cell[1] + dy
        if selects and self._stamps.held is None:
            self._selector.select(hull([(*self._anchor(cell), 1, 1), (*self.cell, 1, 1)]))
        elif self._tabs.current.state.selection is not None and self._stamps.held is None:
            self._selector.nudge(dx, dy)
        self._scroll_to_cursor()

    def _anchor(self, cell: Cell) -> Cell:
        """The selection's opposite corner, if the cell is on a corner. Otherwise it starts anew."""
        if (selection := self._tabs.current.state.selection) is not None:
            left, top, width, height = selection.box
            right, bottom = left + width - 1, top + height - 1
            if cell[0] in (left, right) and cell[1] in (top, bottom):
                return left + right - cell[0], top + bottom - cell[1]
        return cell

    def _scroll_to_cursor(self) -> None:
        viewport = self._tabs.current.viewport
        margin = min(self._context.style.px(MARGIN), min(viewport.size) // 3)
        if self.point and any(distance := viewport.past_edge(self.point, margin)):
            viewport.pan(*distance)
