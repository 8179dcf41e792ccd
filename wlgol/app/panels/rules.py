"""The prompt for a rule, with presets. A job looks up what is typed, since it may name a file."""

from collections.abc import Sequence
from functools import partial

from wlgol.app.jobs import Task
from wlgol.app.panels.panel import Workspace
from wlgol.app.panels.picker import Choice, Field, Picker, matches
from wlgol.errors import WlgolError
from wlgol.formats.text import printable
from wlgol.life.rule import NAMED, Rule, carrying, inline_text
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
        self._app, self._current = app, app.tab.pattern.rule
        self._typed: Rule | WlgolError | None = None
        self._accepts = False  # Enter was pressed before the look-up had finished
        self._presets = PRESETS
        super().__init__(
            "Rule", "A name, B36/S23 or 345/2/4", Field(str(self._current), selected=True)
        )
        app.files.reads.start(Task("Listing rules", app.files.storage.list_rules, self._add_own))

    @property
    def is_accepting(self) -> bool:
        return self._accepts and self._app.jobs.current is not None

    def refresh(self) -> None:
        text = self._list_choices()
        self._typed, self._accepts, self.highlighted = None, False, None
        self._app.jobs.cancel()
        if text:
            is_name = named_rule(text) or built_in_table(text) or text in self._presets
            self._look_up(text, keeps_grid=bool(is_name))

    def _list_choices(self) -> str:
        """Returns what has been typed in place of the current rule."""
        text = "" if self.field.text.strip() == self._current else self.field.text.strip()
        self.choices = [
            Choice(
                Row(printable(name), rule * (rule != name)),
                partial(self._choose_preset, rule),
                closes=False,
            )
            for name, rule in self._presets.items()
            if matches(text, name, rule)
        ]
        return text

    def _add_own(self, installed: Sequence[str]) -> None:
        """The user's own tables come after Life, with those that the open tabs carry."""
        carried = (rule.name for rule in self._app.tabs.rules if inline_text(rule))
        own = sorted({*installed, *carried}, key=str.casefold)
        self._presets = {"Life": PRESETS["Life"], **{name: name for name in own}, **PRESETS}
        self._list_choices()

    def hover(self, target: int) -> None:
        # A nudge of the mouse must not undo the typing.
        if not (isinstance(self._typed, Rule) or self.is_accepting):
            super().hover(target)

    def update(self, canvas: Box, style: Style) -> None:
        super().update(canvas, style)
        self.is_error = isinstance(self._typed, WlgolError) and self.highlighted is None
        if self.highlighted is not None:
            where = ", on the same grid" if self._current.grid else ""
            self.remark = f"Enter sets {self.choices[self.highlighted].row.title}{where}"
        elif self._typed is None:
            self.remark = GRID_HINT
        else:
            self.remark = str(self._typed) if self.is_error else f"Enter sets {self._typed}"

    def accept_text(self) -> None:
        self._accepts = self._app.jobs.current is not None
        if isinstance(self._typed, Rule):
            self._app.tab.set_rule(self._typed)
            self.closed = True
        elif self._typed is None and not self._accepts and self.field.text.strip() == self._current:
            self._accepts = True  # the rule's file may have been edited
            self._look_up(str(self._current), keeps_grid=False)

    def _choose_preset(self, rule: str) -> None:
        self._app.jobs.cancel()
        self._accepts, self.highlighted = True, None
        self._look_up(rule, keeps_grid=True, is_preset=True)

    def _look_up(self, text: str, keeps_grid: bool, is_preset: bool = False) -> None:
        storage, current, near = self._app.files.storage, self._current, self._app.tab.document.path

        @carrying(self._app.tabs.rules)
        def work() -> Rule | WlgolError:
            try:
                found = storage.find_rule(text, near)
                return found.on_grid(current.grid) if keeps_grid else found
            except WlgolError as error:
                return error

        def done(found: Rule | WlgolError) -> None:
            self._typed, search = found, self.field.text
            starts_name = search != current and any(matches(search, name) for name in self._presets)
            if isinstance(found, WlgolError) and starts_name and not is_preset:
                self.highlighted = self.highlighted or 0
            if self._accepts and self.highlighted is not None:
                self.choices[self.highlighted].choose()
            elif self._accepts:
                self.accept_text()

        self._app.jobs.start(Task("Looking for the rule", work, done))
