"""What the app asks of the desktop, apart from jobs."""

from collections.abc import Callable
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
    title: str
    save: bool
    suggested: Path | None
    chosen: Callable[[Path, bool], None]  # the path, and whether the user agreed to replace it
    hint: str = ""  # about formats


Effect = Request | Resize | Maximise | Fullscreen | Copy | ChooseFile
