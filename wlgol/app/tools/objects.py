"""Selecting the object under the pointer, and finding out what is selected."""

from functools import partial
from typing import NamedTuple

from wlgol.app.context import Context
from wlgol.app.jobs import Policy
from wlgol.app.tab.clip import Clip
from wlgol.app.tab.motion import lane_of
from wlgol.app.tab.selection import selected_or_all
from wlgol.app.tab.state import Selection, State
from wlgol.app.tabs import Tabs
from wlgol.app.tools.derived import Derived
from wlgol.life import planes as plane_ops
from wlgol.life.pattern import occupied, painted, planes_of
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Cell

# A selection is named only if it is this small, and repeats this soon.
MAX_SIDE, MAX_GENERATIONS = 200, 256


class SelectedObject(NamedTuple):
    name: str
    lane: Tree | None = None  # if it is a spaceship


class Objects:
    def __init__(self, context: Context, tabs: Tabs) -> None:
        self.selected: Derived[SelectedObject] = Derived(
            context, Policy("naming"), _selected_object
        )
        self._tabs = tabs

    def update(self) -> None:
        tab = self._tabs.current
        selection = tab.state.selection
        is_small = selection is not None and max(selection.box[2:]) <= MAX_SIDE
        self.selected.update((tab.state,) if is_small and not tab.player.running else None)

    def select_at(self, cell: Cell) -> None:
        self._tabs.current.timeline.edit(partial(_with_object_selected, cell))


def _with_object_selected(cell: Cell, state: State) -> State:
    """It is lifted at once, so that other cells inside its box are left out."""
    from wlgol.analysis.objects import object_at

    pattern, picked = state.pattern, object_at(state.pattern, *cell)
    if picked is None or (box := picked.pattern.bbox) is None:
        return state
    cells = occupied(picked.pattern)
    clip = Clip.of(plane_ops.intersection(planes_of(pattern), (cells,)), pattern.rule, box)
    return state._replace(selection=Selection(box, clip, painted(pattern, cells, 0)))


def _selected_object(state: State) -> SelectedObject | None:
    from wlgol.analysis import identify

    pattern = selected_or_all(state)
    if (box := pattern.bbox) is None:
        return None
    found = identify(pattern, MAX_GENERATIONS)
    if found.period is None or found.settles_at != pattern.generation:
        return SelectedObject(found.growth) if found.growth else None
    name = found.name or (found.kind if found.period == 1 else f"p{found.period} {found.kind}")
    clip = Clip.of(planes_of(pattern), pattern.rule, box)
    return SelectedObject(name, lane_of(clip, pattern.rule, pattern.generation % 2))
