"""Lists the objects that the selection or the pattern leaves, and shows where they are."""

import re
from collections.abc import Sequence
from functools import partial

from wlgol.analysis.census import CensusObject, census
from wlgol.app.jobs import NAMING, Derived, Task
from wlgol.app.panels.panel import Workspace
from wlgol.app.panels.picker import Choice, Picker
from wlgol.app.tab.selection import selected_or_all
from wlgol.app.tab.state import State
from wlgol.errors import RuleError
from wlgol.formats.text import counted
from wlgol.life.matching import surroundings
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box
from wlgol.view.chrome import numbers, picker
from wlgol.view.chrome.part import Style
from wlgol.view.chrome.picker import Row
from wlgol.view.chrome.sprites import Silhouette
from wlgol.watch import checkpoint

LONGEST_CODE = 60  # characters that a row shows
KINDS = {"s": "still life of {} cells", "p": "p{} oscillator", "q": "p{} spaceship"}


Objects = Sequence[CensusObject]  # that have one apgcode


class CensusList(Picker):
    with_pictures = leaves_half = True
    hint = "Enter visits each"

    def __init__(self, app: Workspace) -> None:
        self._app, tab = app, app.tab
        tab.player.pause()
        self._groups: dict[Row, Objects] = {}
        self._visited: tuple[Row | None, int] = None, 0  # and the number of the object in it
        self._places = Derived[Tree](app.context.new_queue(NAMING), _outlines)
        subject = "selection" if tab.state.selection else "pattern"
        super().__init__(f"Objects in the {subject}", "Search by name or apgcode")
        self._put_camera_back = tab.make_room(self.covered_width(app), may_zoom=True)
        self.remark = "Running it until it settles…"
        work = partial(_take_census, tab.state, app.context.style.px(picker.SILHOUETTE_SIDE))
        app.jobs.start(Task("Taking a census", work, self._taken, self.show_error))

    def update(self, canvas: Box, style: Style) -> None:
        super().update(canvas, style)
        index = self.highlighted
        self._places.update(None if index is None else (self._groups[self.choices[index].row],))
        self.highlight = self._places.value

    def finish(self) -> None:
        self._places.update(None)
        self._put_camera_back()

    def _taken(self, result: tuple[dict[Row, Objects], str]) -> None:
        (self._groups, self.remark), take = result, self._app.tools.stamps.take
        self.options = [
            Choice(row, partial(self._visit, row), partial(take, row.title, first.pattern), False)
            for row, (first, *_) in self._groups.items()
        ]
        self.refresh()

    def _visit(self, row: Row) -> None:
        objects, (last, number) = self._groups[row], self._visited
        number = (number + 1) % len(objects) if last is row else 0
        self._visited = row, number
        box = objects[number].pattern.bbox or (0, 0, 1, 1)
        self._app.tab.viewport.visit(box, self.covered_width(self._app))
        place = numbers.position(*box[:2])
        self._app.context.say(f"{row.title} {number + 1:,} of {len(objects):,}, at {place}")


def _take_census(state: State, side: int) -> tuple[dict[Row, Objects], str]:
    """The groups, and a remark about them."""
    try:
        found = census(selected_or_all(state))
    except RuleError as error:
        return {}, f"There is {error}"
    by_code: dict[str, list[CensusObject]] = {}
    for each in found.objects:
        by_code.setdefault(each.apgcode, []).append(each)
    groups: dict[Row, Objects] = {}
    for code, objects in by_code.items():
        checkpoint()
        title = objects[0].name or _kind_of(code)
        picture = Silhouette(objects[0].pattern, side, side)
        groups[Row(title, f"× {len(objects):,}", code[:LONGEST_CODE], picture)] = objects
    remark = counted(len(found.objects), "object")
    if found.settles_at is None:
        remark += " so far, shown where they will be. It does not settle."
    elif found.settles_at > state.pattern.generation:
        remark += f", shown where they settle at generation {numbers.count(found.settles_at)}"
    return groups, remark


def _kind_of(apgcode: str) -> str:
    """What the code says of an object that has no name."""
    if found := re.match(r"(?:x|ov_)([spq])(\d+)", apgcode):
        return KINDS[found[1]].format(found[2])
    if apgcode.startswith("yl"):
        return "gun, puffer or rake"
    return "endless growth" if apgcode.startswith("zz_") else "unsettled cells"


def _outlines(objects: Objects) -> Tree:
    """The cells next to the objects, which outline them without hiding their shape."""
    cells = Tree.from_cells(cell for each in objects for cell in each.pattern.cells())
    return surroundings(cells, 1) - cells
