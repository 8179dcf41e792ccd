"""Selecting, and editing what is selected."""

from collections.abc import Callable
from functools import partial

from wlgol.app.actions import Handlers
from wlgol.app.context import Context
from wlgol.app.tab.clip import Clip
from wlgol.app.tab.selection import cleared, cleared_outside, selected_or_all, transformed
from wlgol.app.tab.state import Selection, State
from wlgol.app.tabs import Tabs
from wlgol.formats.soup import soup
from wlgol.life.pattern import Pattern
from wlgol.life.rule import Rule, dynamics_of
from wlgol.trees.geometry import Box


class Selector:
    def __init__(self, context: Context, tabs: Tabs) -> None:
        self._context, self._tabs = context, tabs

    def handlers(self) -> Handlers:
        return {
            "clear": partial(self._edit_selected, cleared),
            "clear-outside": partial(self._edit_selected, cleared_outside),
            "shrink": self._shrink,
            "fill": self._fill_at_random,
        }

    def select(self, box: Box | None) -> None:
        self._select(lambda state: box and Selection(box))

    def select_all(self) -> None:
        self._select(lambda state: (box := state.pattern.bbox) and Selection(box, is_all=True))

    def transform(self, change: Callable[[Clip], Clip], supersedes: bool = False) -> None:
        self._tabs.current.timeline.edit(
            lambda state: transformed(state, change), supersedes=supersedes
        )

    def move_to(self, left: int, top: int) -> None:
        self.transform(lambda clip: clip.moved_to(left, top), supersedes=True)

    def nudge(self, dx: int, dy: int) -> None:
        self.transform(lambda clip: clip.moved(dx, dy), supersedes=True)

    def _select(self, choose: Callable[[State], Selection | None]) -> None:
        tab = self._tabs.current
        tab.timeline.after_edits(
            lambda: tab.history.amend(tab.state._replace(selection=choose(tab.state)))
        )

    def _edit_selected(self, change: Callable[[State], State]) -> None:
        if self._tabs.current.state.selection is None:
            self._context.say("Select something first; Ctrl+A selects it all")
        else:
            self._tabs.current.timeline.edit(change)

    def _shrink(self) -> None:
        def shrunk(state: State) -> State:
            if (selection := state.selection) is None:
                return state
            box = selected_or_all(state).bbox or selection.box
            lifted = selection.lifted and selection.lifted._replace(box=box)
            return state._replace(selection=selection._replace(box=box, lifted=lifted))

        self._edit_selected(shrunk)

    def _fill_at_random(self) -> None:
        view = self._tabs.current.viewport.cells_in_view

        def fill(state: State) -> Pattern:
            box = state.selection.box if state.selection else view
            left, top, width, height = box = _inside_grid(box, state.pattern.rule)
            if width <= 0 or height <= 0:
                return state.pattern
            cells = soup(width, height).translate(left + width // 2, top + height // 2)
            return Clip.of((cells,), state.pattern.rule, box).put_on(state.pattern, "replace")

        self._tabs.current.timeline.edit(lambda state: state.with_pattern(fill(state)))


def _inside_grid(box: Box, rule: Rule) -> Box:
    def clipped(low: int, length: int, grid_low: int, grid_length: int) -> tuple[int, int]:
        if not grid_length:
            return low, length
        return max(low, grid_low), min(low + length, grid_low + grid_length) - max(low, grid_low)

    if (grid := dynamics_of(rule).grid) is None:
        return box
    left, width = clipped(box[0], box[2], grid.left, grid.width)
    top, height = clipped(box[1], box[3], grid.top, grid.height)
    return left, top, width, height
