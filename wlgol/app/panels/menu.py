"""Every action by name, with its key: a menu that can be searched."""

from collections.abc import Callable, Sequence
from functools import partial

from wlgol.app.actions import GROUPS, STAMPS, Keys, key_of
from wlgol.app.panels.picker import Choice, Picker, matches
from wlgol.view.chrome.picker import Row


class Menu(Picker):
    def __init__(self, keys: Keys, stamp_titles: Sequence[str], perform: Callable[[str], None]):
        groups = {"Files": (), **GROUPS}  # first, since they have no buttons of their own
        titles = {action.name: action.title for group in groups.values() for action in group}
        del titles["menu"], titles["cancel"]
        for action, title in zip(STAMPS, stamp_titles, strict=True):
            titles[action.name] = f"Stamp: {title}"
        self._all = [
            Choice(Row(title, key_of(name, keys)), partial(perform, name))
            for name, title in titles.items()
        ]
        super().__init__("Menu", "Type to search")

    def refresh(self) -> None:
        self.choices = [each for each in self._all if matches(self.field.text, each.row.title)]
        self.highlighted = 0 if self.choices else None
        self.remark = "" if self.choices else "No action has that name"
