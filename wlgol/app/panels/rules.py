"""The prompt for a rule, with presets. A job looks up what is typed, since it may name a file."""

from functools import partial

from wlgol.app.jobs import Task
from wlgol.app.panels.field import Field
from wlgol.app.panels.panel import Workspace
from wlgol.app.panels.picker import Choice, Picker, matches
from wlgol.errors import WlgolError
from wlgol.life.rule import NAMED, Rule, rule_beside
from wlgol.life.rule_names import BUILT_IN_TABLES, built_in_table, named_rule
from wlgol.trees.geometry import Box
from wlgol.view.chrome.part import Style
from wlgol.view.chrome.picker import Row

_BEST_KNOWN = ("Life", "HighLife", "Day & Night", "Seeds", "Brian's Brain", "Star Wars")
# The best known of each family come first.
PRESETS = {
    **{name: NAMED[name] for name in _BEST_KNOWN},
    **{name: name for name in ("LifeHistory", "LifeSuper", "LifeInvestigator", *BUILT_IN_TABLES)},
    "Bosco's rule": "R5,C0,M1,S34..58,B34..45,NM",
    "Majority": "R4,C0,M1,S41..81,B41..81,NM",
    "Hexagonal Life": "B2o/S2m34H",
    **NAMED,
}
GRID_HINT = "Add :T64,48 for a torus, or :P64,48 for a bounded plane"


class RulePrompt(Picker):
    def __init__(self, app: Workspace) -> None:
        rule = app.tab.pattern.rule
        self._current, self._set_rule, self._jobs = rule, app.tab.set_rule, app.jobs
        self._grid = "".join(str(rule).partition(":")[1:])  # a rule chosen by name keeps it
        self._typed: Rule | WlgolError | None = None
        self._accepts = False  # Enter was pressed before the look-up had finished
        super().__init__("Rule", "A name, B36/S23 or 345/2/4", Field(str(rule), selected=True))

    def refresh(self) -> None:
        text = self.field.text.strip()
        is_changed = text not in ("", self._current)
        self.choices = [
            Choice(
                Row(name, rule * (rule != name)), partial(self._choose_preset, rule), closes=False
            )
            for name, rule in PRESETS.items()
            if matches(text * is_changed, name, rule)
        ]
        self._typed, self._accepts, self.highlighted = None, False, None
        self._jobs.cancel()
        if is_changed:
            is_name = named_rule(text) or built_in_table(text) or text in PRESETS
            self._look_up(text + self._grid if is_name else text)

    def hover(self, target: int) -> None:
        if not isinstance(self._typed, Rule):  # or a nudge of the mouse would undo the typing
            super().hover(target)

    def update(self, canvas: Box, style: Style) -> None:
        super().update(canvas, style)
        self.is_error = isinstance(self._typed, WlgolError) and self.highlighted is None
        if self.highlighted is not None:
            self.remark = f"Enter sets {self.choices[self.highlighted].row.title}{self._grid}"
        elif self._typed is None:
            self.remark = GRID_HINT
        else:
            self.remark = str(self._typed) if self.is_error else f"Enter sets {self._typed}"

    def accept_text(self) -> None:
        self._accepts = self._jobs.current is not None
        if isinstance(self._typed, Rule):
            self._set_rule(self._typed)
        self.closed = isinstance(self._typed, Rule) or self.field.text.strip() == self._current

    def _choose_preset(self, rule: str) -> None:
        self._jobs.cancel()
        self._accepts, self.highlighted = True, None
        self._look_up(rule + self._grid, is_preset=True)

    def _look_up(self, text: str, is_preset: bool = False) -> None:
        def work() -> Rule | WlgolError:
            try:
                return rule_beside(text, self._current)
            except WlgolError as error:
                return error

        def done(found: Rule | WlgolError) -> None:
            self._typed, search = found, self.field.text
            starts_name = any(matches(search, name) for name in PRESETS)
            if isinstance(found, WlgolError) and starts_name and not is_preset:
                self.highlighted = self.highlighted or 0
            if self._accepts and self.highlighted is not None:
                self.choices[self.highlighted].choose()
            elif self._accepts:
                self.accept_text()

        self._jobs.start(Task("Looking for the rule", work, done))
