"""Lists what the stamp can make near the pointer."""

from functools import partial

from wlgol.analysis.snapping import MAX_PART, outcomes_near
from wlgol.app.jobs import Task
from wlgol.app.panels.panel import Workspace
from wlgol.app.panels.picker import Choice, Picker
from wlgol.app.tab.state import State
from wlgol.app.tools.stamps import Aim, Stamp
from wlgol.errors import LimitError
from wlgol.formats.text import counted
from wlgol.life.pattern import Pattern, live_cells
from wlgol.trees.geometry import Box, Cell
from wlgol.view.chrome import picker
from wlgol.view.chrome.part import Style
from wlgol.view.chrome.picker import Row
from wlgol.view.chrome.sprites import Silhouette


class OutcomeList(Picker):
    with_pictures = leaves_half = True
    hint = "Enter places the stamp"

    def __init__(self, app: Workspace) -> None:
        self._stamps, self._parts = app.tools.stamps, dict[Row, Pattern]()
        super().__init__("What the stamp can make", "Search by name")
        stamp, cell = self._stamps.held, app.pointed_cell
        if stamp is None or cell is None:
            app.context.say("Take a stamp, and point at where it should go")
            self.closed = True
            return
        app.tab.player.pause()
        self.remark = "Trying every place, orientation and phase…"
        self._is_searching = True
        side = app.context.style.px(picker.SILHOUETTE_SIDE)

        def plan(state: State) -> Task[dict[Row, Pattern]]:
            work = partial(_rows, state.pattern, stamp, cell, side)
            return Task("Trying", work, self._found, self._failed)

        app.tab.read_into(app.jobs, plan)

    def refresh(self) -> None:
        super().refresh()
        self._kept_enter, text = False, self.field.text.strip().casefold()
        self.choices = sorted(self.choices, key=lambda each: each.row.title.casefold() != text)

    def accept_text(self) -> None:
        """An Enter that comes before the list waits for it."""
        self._kept_enter = self._is_searching and bool(self.field.text.strip())

    def update(self, canvas: Box, style: Style) -> None:
        super().update(canvas, style)
        row = None if self.highlighted is None else self.choices[self.highlighted].row
        self._stamps.suggested = row and Aim.of(self._parts[row])

    def finish(self) -> None:
        self._stamps.suggested = None

    def _found(self, parts: dict[Row, Pattern]) -> None:
        self._parts, self._is_searching, is_chosen = parts, False, self._kept_enter
        self.options = [
            Choice(row, partial(self._stamps.place_aimed, Aim.of(part)))
            for row, part in parts.items()
        ]
        count = f"{counted(len(parts), 'outcome')} within reach"
        self.remark = count if parts else "Near the pointer, the stamp meets nothing"
        self.refresh()
        if is_chosen and self.choices:
            self.click(0)

    def _failed(self, reason: str) -> None:
        self._is_searching = False
        self.show_error(reason)


def _rows(pattern: Pattern, stamp: Stamp, cell: Cell, side: int) -> dict[Row, Pattern]:
    part = stamp.changed_clip().held_at(*cell).cells
    if live_cells(part).population > MAX_PART:
        raise LimitError(f"Only a stamp of up to {MAX_PART:,} cells can be tried")
    return {
        Row(outcome.text(stamp.part_name), picture=Silhouette(outcome.cells, side, side)): placed
        for outcome, placed in outcomes_near(pattern, part)
    }
