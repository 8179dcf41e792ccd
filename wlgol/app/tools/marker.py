"""History marks: turning them on and off, marking cells, and clearing marks."""

from wlgol.app.actions import Handlers
from wlgol.app.context import Context
from wlgol.app.tab.marks import base_rule, history_rule, with_rule
from wlgol.app.tab.state import State
from wlgol.app.tabs import Tabs
from wlgol.life.pattern import Pattern, painted, planes_of, replace
from wlgol.life.rule import Rule, dynamics_of
from wlgol.trees._tree import Tree

MARKED_ALIVE = 3


class Marker:
    def __init__(self, context: Context, tabs: Tabs) -> None:
        self._context, self._tabs = context, tabs

    def handlers(self) -> Handlers:
        return {"marks": self._toggle, "mark": self._mark, "clear-marks": self._clear}

    def _toggle(self) -> None:
        tab = self._tabs.current
        if (marked := self._history_rule()) is None:
            return
        if marked == tab.pattern.rule:
            rule, news = base_rule(marked), "Marks are off; undo brings them back"
        else:
            rule, news = marked, "Marks are on: cells leave a trail, and marked cells stand out"
        tab.edit(lambda pattern: with_rule(pattern, rule), lambda: self._context.say(news))

    def _mark(self) -> None:
        def marked(state: State) -> Pattern:
            rule = history_rule(state.pattern.rule)
            if rule is None or state.selection is None:
                return state.pattern
            pattern = with_rule(state.pattern, rule)
            return painted(pattern, planes_of(pattern)[0].crop(*state.selection.box), MARKED_ALIVE)

        if self._tabs.current.state.selection is None:
            self._context.say("Select the cells to mark")
        elif self._history_rule() is not None:
            self._tabs.current.timeline.edit(lambda state: state.with_pattern(marked(state)))

    def _clear(self) -> None:
        def cleared(state: State) -> Pattern:
            alive, *marks = planes_of(state.pattern)
            if not dynamics_of(state.pattern.rule).has_marks:
                return state.pattern
            kept = [plane - Tree.box(*state.selection.box) for plane in marks if state.selection]
            return replace(state.pattern, planes=[alive, *kept])

        if dynamics_of(self._tabs.current.pattern.rule).has_marks:
            self._tabs.current.timeline.edit(lambda state: state.with_pattern(cleared(state)))
        else:
            self._context.say("This rule has no marks")

    def _history_rule(self) -> Rule | None:
        """That of the current tab. If there is none, it tells the user."""
        rule = self._tabs.current.pattern.rule
        if (marked := history_rule(rule)) is None:
            self._context.say(f"{rule} has no History form: marks need a two-state B/S rule")
        return marked
