"""Each window's list of tabs, in a small JSON file. A running window holds a lock beside it."""

import fcntl
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery.folder import JOURNAL, VERSION, UnreadableError, decoding, set_aside
from wlgol.desktop.recovery.records import decode_speed, decode_view
from wlgol.formats.atomic import write_atomically

MOST_WINDOWS = 8  # that have ended, and whose tabs will be reopened


class TabRecord(NamedTuple):
    journal: str  # the file's name, without its suffix
    branch: str
    camera: tuple[str, ...]
    speed: str
    unsaved: bool

    @property
    def path(self) -> Path:
        return recovery_folder() / f"{self.journal}{JOURNAL}"


class WindowRecord(NamedTuple):
    id: str
    modified: float
    shown: int
    tabs: tuple[TabRecord, ...]


def read_windows(messages: list[str]) -> list[WindowRecord]:
    """Newest first. A file that cannot be read is set aside, and `messages` says so."""
    windows = []
    for path in recovery_folder().glob("window-*.json"):
        try:
            windows.append(_parse(path))
        except UnreadableError as reason:
            messages.append(set_aside(path, reason))
        except FileNotFoundError:  # another window has just reopened its tabs
            pass
    return sorted(windows, key=lambda window: window.modified, reverse=True)


def write_window(window: WindowRecord) -> None:
    contents = {
        "version": VERSION,
        "modified": window.modified,
        "shown": window.shown,
        "tabs": [tab._asdict() for tab in window.tabs],
    }
    write_atomically(_path(window.id, ".json"), json.dumps(contents, indent=1).encode())


def delete_windows(windows: Iterable[str]) -> None:
    for window in windows:
        for suffix in (".json", ".lock"):
            _path(window, suffix).unlink(missing_ok=True)


def mark_running(window: str) -> BinaryIO:
    """The window counts as running until this file is closed, or its process ends."""
    lock = _path(window, ".lock").open("a+b")
    fcntl.flock(lock, fcntl.LOCK_EX)
    return lock


def is_running(window: str) -> bool:
    try:
        with suppress(FileNotFoundError), _path(window, ".lock").open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False


def worth_reopening(windows: Iterable[WindowRecord]) -> list[WindowRecord]:
    """Those that have ended with several tabs, or with unsaved work."""
    wanted = (each for each in windows if len(each.tabs) > 1 or each.tabs[0].unsaved)
    return [window for window in wanted if not is_running(window.id)][:MOST_WINDOWS]


def in_use(windows: list[WindowRecord]) -> list[WindowRecord]:
    """Those whose tabs are open now, or will be in the next window."""
    return [window for window in windows if is_running(window.id)] + worth_reopening(windows)


def _path(window: str, suffix: str) -> Path:
    return recovery_folder() / f"window-{window}{suffix}"


def _parse(path: Path) -> WindowRecord:
    data = path.read_bytes()
    with decoding():
        contents = json.loads(data)
        if contents["version"] != VERSION:
            raise UnreadableError(newer=contents["version"] > VERSION)
        tabs = tuple(TabRecord(**tab) for tab in contents["tabs"])
        for tab in tabs:
            decode_view(tab.camera)
            decode_speed(tab.speed)
            if not (tab.journal.isalnum() and tab.branch.isalnum()):
                raise UnreadableError
        shown = range(len(tabs))[contents["shown"]]
        name = path.stem.removeprefix("window-")
        return WindowRecord(name, float(contents["modified"]), shown, tabs)
