"""Every action by name, with its key: a menu in groups, which can be searched."""

from collections.abc import Sequence
from functools import partial

from wlgol.app.actions import GROUPS, STAMPS, STORES, key_of
from wlgol.app.panels.folders import FolderPicker
from wlgol.app.panels.panel import Workspace
from wlgol.app.panels.picker import Choice, matches
from wlgol.view.chrome.picker import Row

ON_TOP = ("open", "save", "library", "help")  # also listed before the groups


class Menu(FolderPicker):
    def __init__(self, app: Workspace) -> None:
        def choice(name: str, title: str) -> Choice:
            return Choice(Row(title, key_of(name, app.keys)), partial(app.perform, name))

        stamps = zip(STAMPS, app.tools.stamps.on_keys, strict=True)
        named = [action._replace(title=f"Stamp: {title}") for action, (title, _) in stamps]
        groups = {"Files": (), **GROUPS, "Stamp keys": (*named, *STORES)}
        self._groups = {
            group: [choice(*each[:2]) for each in actions if each.name not in ("menu", "cancel")]
            for group, actions in groups.items()
        }
        self._on_top = [choice(*each[:2]) for each in GROUPS["Files"] if each.name in ON_TOP]
        super().__init__("Menu", "Type to search")

    def contents(self) -> Sequence[Choice]:
        self.remark = ""
        if self.folder:
            return self._groups[self.folder[0]]
        return [*self._on_top, *map(self.subfolder, self._groups)]

    def search(self, text: str) -> Sequence[Choice]:
        every = (choice for choices in self._groups.values() for choice in choices)
        found = [choice for choice in every if matches(text, choice.row.title)]
        self.remark = "" if found else "No action has that name"
        return sorted(found, key=lambda each: not each.row.title.lower().startswith(text.lower()))
