"""The panels that list actions: the help, the menu and the context menu."""

from collections.abc import Sequence
from functools import partial

from wlgol.app.actions import ACTIONS, GROUPS, SCRIPT, STAMPS, STORES, key_of, manual
from wlgol.app.jobs import Task
from wlgol.app.panels.panel import Reader, Workspace
from wlgol.app.panels.picker import Choice, FolderPicker, Picker, matches
from wlgol.events import KeyPressed
from wlgol.trees.geometry import Box
from wlgol.view.chrome import picker
from wlgol.view.chrome.part import Part, Style
from wlgol.view.chrome.picker import Row
from wlgol.view.chrome.sheet import Sheet, SheetEntry

ON_TOP = ("open", "save", "help")  # the menu also lists these before its groups
FOR_STAMP = (
    *("outcomes", "rotate-back", "move", "previous-phase"),
    *("ghost-further", "ghost-nearer", "ghost-at"),
)
FOR_SELECTION = (
    *("cut", "clear-outside", "shrink", "fill", "mark", "rotate-back", "move", "previous-phase"),
    *("find", "info", "census", "label"),
)
FOR_NEITHER = ("paste", "paste-in-place", "select-all", "info", "census", "label")
FOR_LABEL = ("label", "delete-label", "labels")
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
            SheetEntry(f"{gun}, click", "Place a stamp: the glider gun"),
            SheetEntry(library, "Open a classic from the library"),
        ]
        for group, rows in manual(app.keys, most_keys=1).items():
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


class ContextMenu(Picker):
    """The rarer actions on the stamp or the selection, beside the pointer."""

    takes_text = False

    def __init__(self, app: Workspace) -> None:
        names: tuple[str, ...] = FOR_SELECTION if app.tab.state.selection else FOR_NEITHER
        if app.tools.labels.at(app.tools.labels.pointed_at):
            names = (*FOR_LABEL, *names[:-1]) if app.tab.state.selection else FOR_LABEL
        self._point = app.pointed_at
        self.options = [
            Choice(Row(ACTIONS[name].title, key_of(name, app.keys)), partial(app.perform, name))
            for name in (FOR_STAMP if app.tools.stamps.held else names)
        ]
        super().__init__("", "")
        self.highlighted = None

    def update(self, canvas: Box, style: Style) -> None:
        self.capacity = picker.menu_capacity(canvas, style)
        self.scroll(0)

    def part(self, canvas: Box, style: Style) -> Part:
        return picker.menu(self.listing(style), self._point, canvas, style)

    def key(self, event: KeyPressed) -> bool:
        if event.chord in ("up", "down", "enter"):
            return super().key(event)
        self.closed = True  # and the key does what it usually does
        return event.chord == "escape"
