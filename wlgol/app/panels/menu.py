"""Every action by name, with its key: a menu that can be searched."""

from collections.abc import Sequence

from wlgol.app.panels.picker import Choice, Picker, matches


class Menu(Picker):
    def __init__(self, choices: Sequence[Choice]) -> None:
        self._all = choices
        super().__init__("Menu", "Type to search")

    def refresh(self) -> None:
        self.choices = [each for each in self._all if matches(self.field.text, each.row.title)]
        self.highlighted = 0 if self.choices else None
        self.remark = "" if self.choices else "No action has that name"
