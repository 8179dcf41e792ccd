"""What the app asks of the desktop, apart from jobs."""

from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from wlgol.events import Edge


class Request(Enum):
    QUIT = auto()
    PASTE = auto()
    MOVE = auto()
    MINIMISE = auto()
    WINDOW_MENU = auto()


class Resize(NamedTuple):
    edge: Edge


class Maximise(NamedTuple):
    on: bool


class Fullscreen(NamedTuple):
    on: bool


class Copy(NamedTuple):
    text: str


class ChooseFile(NamedTuple):
    """Answered by `App.file_chosen`, or by `PanelHost.ask_for_path` where there is no dialog."""

    save: bool
    suggested: Path | None


Effect = Request | Resize | Maximise | Fullscreen | Copy | ChooseFile
