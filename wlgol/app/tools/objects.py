"""Selecting the object under the pointer, and naming what is selected."""

from functools import partial

from wlgol.app.context import Context
from wlgol.app.tab.clip import Clip
from wlgol.app.tab.selection import selected_or_all
from wlgol.app.tab.state import Selection, State
from wlgol.app.tab.viewport import Cell
from wlgol.app.tabs import Tabs
from wlgol.app.tools.derived import Derived
from wlgol.life import planes as layers
from wlgol.life.pattern import occupied, painted, planes_of

# A selection is named only if it is this small, and repeats this soon.
MAX_SIDE, MAX_GENERATIONS = 200, 256


class Objects:
    def __init__(self, context: Context, tabs: Tabs) -> None:
        self.name: Derived[str] = Derived(context, "naming", _name_of_selection)
        self._tabs = tabs

    def update(self) -> None:
        tab = self._tabs.current
        selection = tab.state.selection
        is_small = selection is not None and max(selection.box[2:]) <= MAX_SIDE
        self.name.update((tab.state,) if is_small and not tab.player.running else None)

    def select_at(self, cell: Cell) -> None:
        self._tabs.current.timeline.edit(partial(_with_object_selected, cell))


def _with_object_selected(cell: Cell, state: State) -> State:
    """It is lifted at once, so that other cells inside its box are left out."""
    from wlgol.analysis.picking import object_at

    pattern, picked = state.pattern, object_at(state.pattern, *cell)
    if picked is None or (box := picked.pattern.bbox) is None:
        return state
    cells = occupied(picked.pattern)
    clip = Clip.of(layers.intersection(planes_of(pattern), (cells,)), pattern.rule, box)
    return state._replace(selection=Selection(box, clip, painted(pattern, cells, 0)))


def _name_of_selection(state: State) -> str | None:
    from wlgol.analysis import identify

    if not (pattern := selected_or_all(state)):
        return None
    found = identify(pattern, MAX_GENERATIONS)
    if found.period is None or found.settles_at != pattern.generation:
        return found.growth
    return found.name or (found.kind if found.period == 1 else f"p{found.period} {found.kind}")
