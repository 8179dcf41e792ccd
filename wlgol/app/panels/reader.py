"""The base of panels that are only read, and the help."""

from wlgol.app.actions import key_of, manual
from wlgol.app.panels.panel import Panel, Workspace
from wlgol.events import KeyPressed
from wlgol.trees.geometry import Box
from wlgol.view.chrome import sheet
from wlgol.view.chrome.part import Part, Style
from wlgol.view.chrome.sheet import Sheet, SheetEntry

PAGE = 10  # lines
ABOUT_LIFE = (
    "Cells on an endless grid live or die by their eight neighbours. A live cell with two or three "
    "live neighbours survives, and an empty one with exactly three comes alive. That is all, yet "
    "it gives spaceships, guns and whole computers."
)


class Reader(Panel):
    """It leaves most keys to the app, so that what it describes can be tried while it is open."""

    allowed_drags = ("pan", "select", "move")

    def __init__(self, content: Sheet) -> None:
        self.content = content
        self._first = self._hidden = 0

    def update(self, canvas: Box, style: Style) -> None:
        self._hidden = sheet.hidden_lines(self.content, canvas, style)

    def part(self, canvas: Box, style: Style) -> Part:
        return sheet.sheet(self.content, self._first, canvas, style)

    def scroll(self, lines: int) -> None:
        self._first = max(0, min(self._first + lines, self._hidden))

    def scroll_to(self, share: float) -> None:
        self.scroll(round(share * self._hidden) - self._first)

    def key(self, event: KeyPressed) -> bool:
        lines = {"up": -1, "down": 1, "pageup": -PAGE, "pagedown": PAGE}.get(event.chord, 0)
        self.scroll(lines)
        return bool(lines and self._hidden)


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
