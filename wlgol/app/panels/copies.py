"""Lists the copies of the selection, in any orientation and phase, and shows where they are."""

from functools import partial

from wlgol.analysis.objects import copies_of
from wlgol.app.jobs import Task
from wlgol.app.panels.panel import Workspace
from wlgol.app.panels.picker import Choice, Picker
from wlgol.app.tab.selection import selected_or_all
from wlgol.app.tab.state import State
from wlgol.errors import PatternError
from wlgol.events import KeyPressed
from wlgol.life.matching import surroundings
from wlgol.life.pattern import live_cells
from wlgol.life.rule import dynamics_of
from wlgol.life.wrapping import wrapped
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box
from wlgol.view.chrome import numbers
from wlgol.view.chrome.picker import Row

MOST_ROWS = 1000  # typing searches the rows on the loop; the canvas shows every copy


class CopyList(Picker):
    leaves_half = True
    hint = "Enter visits each, Shift+Enter selects"

    def __init__(self, app: Workspace) -> None:
        self._app, tab = app, app.tab
        self._visited: Row | None = None
        tab.player.pause()
        super().__init__("Copies", "Search by x or y")
        self.remark = "Looking…"
        self._put_camera_back = tab.make_room(self.covered_width(app))
        tab.read_into(app.jobs, self._plan)

    def finish(self) -> None:
        self._put_camera_back()

    def key(self, event: KeyPressed) -> bool:
        index = self.highlighted
        if (
            event.chord == "enter"
            and index is not None
            and self.choices[index].row is self._visited
        ):
            self.highlight_row((index + 1) % len(self.choices))
        return super().key(event)

    def _plan(self, state: State) -> Task[tuple[list[Box], Tree]] | None:
        if state.selection is None:
            self.show_error("Select something first, to find its copies")
            return None
        return Task("Finding", partial(_find, state), self._found, self.show_error)

    def _found(self, result: tuple[list[Box], Tree]) -> None:
        boxes, self.highlight = result
        self.options = []
        for box in boxes[:MOST_ROWS]:
            row = Row(numbers.position(*box[:2]), numbers.size(box))
            self.options.append(
                Choice(row, partial(self._visit, row, box), partial(self._select, row, box), False)
            )
        self.refresh()
        self.remark = f"{len(boxes):,} found, in any orientation and phase, with no cell touching"
        if len(boxes) > MOST_ROWS:
            self.remark += f". The first {MOST_ROWS:,} are listed."

    def _visit(self, row: Row, box: Box) -> None:
        self._visited = row
        self._app.tab.viewport.visit(box, self.covered_width(self._app))

    def _select(self, row: Row, box: Box) -> None:
        self._visit(row, box)
        self._app.tools.selector.select(box)


def _find(state: State) -> tuple[list[Box], Tree]:
    """The box of each copy, and the cells to tint."""
    if not live_cells(target := selected_or_all(state)):
        raise PatternError("The selection has no live cells")
    copies = copies_of(state.pattern, target)
    cells = Tree.from_cells(cell for copy in copies for cell in copy.cells())
    (tinted,) = wrapped((surroundings(cells, 1),), dynamics_of(state.pattern.rule))
    return [copy.bbox for copy in copies if copy.bbox], tinted
