"""Selecting, and the edits that apply to what is selected, marks among them."""

from collections.abc import Callable
from functools import partial

from wlgol.app.actions import Handlers
from wlgol.app.context import Context
from wlgol.app.tab import selection
from wlgol.app.tab.clip import Clip
from wlgol.app.tab.state import Selection, State
from wlgol.app.tabs import Tabs
from wlgol.formats.soup import soup
from wlgol.life import editing
from wlgol.life.pattern import Pattern, assemble
from wlgol.life.planes import clipped
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box, Cell
from wlgol.view.chrome import numbers


class Selector:
    def __init__(self, context: Context, tabs: Tabs) -> None:
        self._context, self._tabs = context, tabs

    def handlers(self) -> Handlers:
        return {
            "clear-outside": partial(self._edit_selected, selection.cleared_outside),
            "shrink": partial(self._edit_selected, selection.shrunk),
            "fill": self._fill_at_random,
            "marks": self._toggle_marks,
            "mark": partial(self._edit_selected, _marked),
            "clear-marks": self._clear_marks,
        }

    def select(self, box: Box | None) -> None:
        self._select(lambda pattern: box and Selection(box))

    def select_all(self) -> None:
        self._select(lambda pattern: pattern.bbox and Selection(pattern.bbox, is_all=True))

    def clear(self) -> None:
        self._edit_selected(selection.cleared)

    def select_object(self, cell: Cell) -> None:
        self._tabs.current.timeline.edit(partial(selection.with_object_selected, cell))

    def transform(self, change: Callable[[Clip], Clip]) -> None:
        self._tabs.current.timeline.edit(partial(selection.transformed, change=change))

    def drag(self, start: Box, dx: int, dy: int) -> None:
        """Move it from where it was at the start of a drag, and say how far it really went."""
        tab = self._tabs.current

        def moved(state: State) -> State:
            return selection.transformed(state, lambda c: c.moved_to(start[0] + dx, start[1] + dy))

        def done() -> None:
            if tab.state.selection is not None:
                left, top, _, _ = tab.state.selection.box
                self._context.say(f"Moved by {numbers.position(left - start[0], top - start[1])}")

        tab.timeline.edit(moved, done, supersedes=True)

    def nudge(self, dx: int, dy: int) -> None:
        rule = self._tabs.current.pattern.rule
        self.transform(lambda clip: selection.come_round(clip.moved(dx, dy), rule))

    def _select(self, choose: Callable[[Pattern], Selection | None]) -> None:
        tab, gesture = self._tabs.current, self._context.gesture
        tab.timeline.after_edits(lambda: tab.history.select(choose(tab.pattern), gesture))

    def _edit_selected(self, change: Callable[[State], State]) -> None:
        if self._tabs.current.state.selection is None:
            self._context.say("Select something first; Ctrl+A selects it all")
        else:
            self._tabs.current.timeline.edit(change)

    def _fill_at_random(self) -> None:
        tab = self._tabs.current
        tab.timeline.edit(partial(_filled, tab.viewport.cells_in_view))

    def _toggle_marks(self) -> None:
        tab = self._tabs.current
        old = tab.pattern.rule
        if old.has_marks:
            rule, news = old.base, "Marks are off; undo brings them back"
        elif history := old.with_marks():
            rule, news = history, "Marks are on: cells leave a trail, and marked cells stand out"
        else:
            self._context.say(f"{old} has no History form: marks need a two-state B/S rule")
            return
        tab.edit(lambda pattern: pattern.with_rule(rule), partial(self._context.say, news))

    def _clear_marks(self) -> None:
        if self._tabs.current.pattern.rule.has_marks:
            self._tabs.current.timeline.edit(_marks_cleared)
        else:
            self._context.say("This rule has no marks")


def _filled(view: Box, state: State) -> State:
    area, rule = Tree.box(*(state.selection.box if state.selection else view)), state.pattern.rule
    if (box := clipped((area,), rule.grid)[0].bbox) is None:
        return state
    left, top, width, height = box
    cells = assemble([soup(width, height).translate(left + width // 2, top + height // 2)], rule)
    return state.with_pattern(editing.laid_on(cells, state.pattern, "replace", box))


def _marked(state: State) -> State:
    box = state.selection and state.selection.box
    return state.with_pattern(editing.marked(state.pattern, box)) if box else state


def _marks_cleared(state: State) -> State:
    box = state.selection and state.selection.box
    return state.with_pattern(editing.marks_cleared(state.pattern, box))
