"""What the app needs from any panel, and what a panel is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

from wlgol.app.actions import Keys
from wlgol.app.context import Context
from wlgol.app.files import Files
from wlgol.app.jobs import JobQueue
from wlgol.app.storage import Bookmark
from wlgol.app.tab.tab import Tab
from wlgol.app.tabs import Tabs
from wlgol.app.tools.drags import Intent, WindowPoint
from wlgol.app.tools.toolbox import Toolbox
from wlgol.events import KeyPressed
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box, Cell
from wlgol.view.chrome import sheet
from wlgol.view.chrome.part import Part, Style
from wlgol.view.chrome.sheet import Sheet

PAGE = 10  # lines


@dataclass
class Workspace:
    """The parts of the app that a panel may work with."""

    context: Context
    tabs: Tabs
    tools: Toolbox
    files: Files
    keys: Keys
    perform: Callable[[str], None]  # an action, by its name
    jobs: JobQueue  # the open panel's; closing the panel cancels them
    bookmark: Bookmark = field(default_factory=Bookmark)
    # Where the user last pointed, with the mouse, a finger or the keyboard's cursor.
    pointed_at: WindowPoint = (0, 0)
    pointed_cell: Cell | None = None  # on the canvas

    @property
    def tab(self) -> Tab:
        return self.tabs.current


class Panel(ABC):
    closed = False  # a panel closes itself by setting this
    takes_text = False  # and so a paste goes to it
    allowed_drags: tuple[Intent, ...] = ("pan",)  # any other press on the canvas only closes it
    highlight: Tree | None = None  # cells to point out on the canvas

    @property
    def is_accepting(self) -> bool:
        """Whether Enter waits for a job. Keys that are typed meanwhile then wait too."""
        return False

    @abstractmethod
    def update(self, canvas: Box, style: Style) -> None:
        """Called before each layout, to fit the canvas and to start jobs."""

    @abstractmethod
    def part(self, canvas: Box, style: Style) -> Part:
        """What it looks like. This must change nothing."""

    @abstractmethod
    def scroll(self, lines: int) -> None: ...

    @abstractmethod
    def key(self, event: KeyPressed) -> bool:
        """Whether the panel took the key."""

    def scroll_to(self, share: float) -> None:  # noqa: B027
        """The scrollbar was dragged to this share of its height."""

    def finish(self) -> None:  # noqa: B027
        """The panel is being closed."""

    def insert(self, text: str) -> None:  # noqa: B027
        """Text was pasted."""

    def hover(self, target: int) -> None:  # noqa: B027
        """The pointer is on one of the panel's numbered hit areas."""

    def click(self, target: int) -> None:  # noqa: B027
        """One of the panel's numbered hit areas was pressed."""


class Reader(Panel):
    """A panel that is only read. It leaves most keys to the app, so that they can be tried."""

    allowed_drags = ("pan", "select", "move", "resize")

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
