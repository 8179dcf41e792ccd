"""The two panels that list the actions: the help and the menu."""

from collections.abc import Sequence
from functools import partial

from wlgol.app.actions import GROUPS, SCRIPT, STAMPS, STORES, key_of, manual
from wlgol.app.jobs import Task
from wlgol.app.panels.panel import Reader, Workspace
from wlgol.app.panels.picker import Choice, FolderPicker, matches
from wlgol.view.chrome.picker import Row
from wlgol.view.chrome.sheet import Sheet, SheetEntry

ON_TOP = ("open", "save", "help")  # the menu also lists these before its groups
ABOUT_LIFE = (
    "Cells on an endless grid live or die by their eight neighbours. A live cell with two or three "
    "live neighbours survives, and an empty one with exactly three comes alive. That is all, yet "
    "it gives spaceships, guns and whole computers."
)


class Help(Reader):
    def __init__(self, app: Workspace) -> None:
        gun, library, run = (key_of(name, app.keys) for name in ("stamp-5", "library", "run"))
        entries = [
            SheetEntry("Conway's Game of Life"),
            SheetEntry(meaning=ABOUT_LIFE),
            SheetEntry("Try this first"),
            SheetEntry(f"Drag, {run}", "Scribble, and watch it evolve"),
            SheetEntry(f"{gun}, click", "Place a stamp, such as the glider gun"),
            SheetEntry(library, "Open a classic from the library"),
        ]
        for group, rows in manual(app.keys).items():
            entries += [SheetEntry(group), *(SheetEntry(*row) for row in rows)]
        super().__init__(Sheet("Help", tuple(entries), 336, term_width=116, centred=True))


class Menu(FolderPicker):
    """Every action by name, with its key, in groups that can be searched."""

    def __init__(self, app: Workspace) -> None:
        def choice(name: str, title: str) -> Choice:
            return Choice(Row(title, key_of(name, app.keys)), partial(app.perform, name))

        def listed(scripts: Sequence[tuple[str, str]]) -> None:
            self._groups["Scripts"] = [choice(SCRIPT + name, title) for name, title in scripts]
            highlighted = self.highlighted
            self.refresh()
            self.highlight_row(highlighted or 0)

        stamps = zip(STAMPS, app.tools.stamps.on_keys, strict=True)
        named = [action._replace(title=f"Stamp: {title}") for action, (title, _) in stamps]
        groups = {"Files": (), **GROUPS, "Stamp keys": (*named, *STORES), "Scripts": ()}
        self._groups = {
            group: [choice(*each[:2]) for each in actions if each.name not in ("menu", "cancel")]
            for group, actions in groups.items()
        }
        self._on_top = [choice(*each[:2]) for each in GROUPS["Files"] if each.name in ON_TOP]
        super().__init__("Menu", "Type to search")
        app.jobs.start(Task("Listing the scripts", app.files.storage.list_scripts, listed))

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
