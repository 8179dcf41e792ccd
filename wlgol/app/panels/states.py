"""The states of the rule, with their colours and names, to choose the one that is drawn."""

from functools import partial

from wlgol.app.panels.panel import Workspace
from wlgol.app.panels.picker import Choice, Picker, matches
from wlgol.life.rule import dynamics_of
from wlgol.view.chrome.picker import Row
from wlgol.view.palette import state_colours


class StatePicker(Picker):
    def __init__(self, app: Workspace) -> None:
        rule, theme, pencil = app.tab.pattern.rule, app.context.theme, app.tools.pencil
        dynamics = dynamics_of(rule)
        colours = state_colours(theme, rule.states, dynamics.colours)
        icons = dict(enumerate(dynamics.icons.for_side(16), 1)) if dynamics.icons else {}
        self._all = [
            Choice(
                Row(
                    dynamics.state_name(n) or f"State {n}",
                    str(n),
                    swatch=colours[n],
                    icon=icons.get(n),
                ),
                partial(pencil.choose, n),
            )
            for n in range(1, rule.states)
        ]
        super().__init__("State to draw", "A name or a number")
        self.highlighted = pencil.state - 1
        self.first = max(0, self.highlighted - 2)

    def refresh(self) -> None:
        text = self.field.text.strip()
        found = [choice for choice in self._all if matches(text, *choice.row[:2])]
        self.choices = sorted(found, key=lambda choice: choice.row.aside != text)
        self.highlighted = 0 if self.choices else None
        self.remark = "" if self.choices else "No state has that name"
