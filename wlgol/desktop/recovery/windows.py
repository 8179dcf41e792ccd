"""Each window's list of tabs, in a small JSON file. A running window holds a lock beside it."""

import fcntl
import json
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery.entries import decode_view
from wlgol.desktop.recovery.folder import VERSION, UnreadableError, decoding, set_aside
from wlgol.formats.atomic import write_atomically

MOST_WINDOWS = 8  # the tabs of this many ended windows are reopened at most


class ListedTab(NamedTuple):
    journal: str  # the file's name, without its suffix
    branch: str  # the id of its entry
    camera: tuple[str, ...]
    speed: str
    unsaved: bool


class TabList(NamedTuple):
    window: str
    modified: float
    shown: int
    tabs: tuple[ListedTab, ...]


def path_of(window: str, suffix: str = ".json") -> Path:
    return recovery_folder() / f"window-{window}{suffix}"


def read_lists(messages: list[str]) -> list[TabList]:
    """Newest first. A file that cannot be read is set aside, and `messages` says so."""
    lists = []
    for path in recovery_folder().glob("window-*.json"):
        try:
            with suppress(FileNotFoundError):  # another window has just reopened its tabs
                lists.append(_parse(path))
        except UnreadableError as reason:
            messages.append(set_aside(path, reason))
    return sorted(lists, key=lambda listed: listed.modified, reverse=True)


def write_list(listed: TabList) -> None:
    window, modified, shown, tabs = listed
    contents = {"modified": modified, "shown": shown, "tabs": [tab._asdict() for tab in tabs]}
    write_atomically(path_of(window), json.dumps({"version": VERSION, **contents}).encode())


def delete_list(window: str) -> None:
    for suffix in (".json", ".lock"):
        path_of(window, suffix).unlink(missing_ok=True)


def delete_unwanted() -> None:
    """Delete the files of windows that have ended, and whose tabs will not be reopened."""
    files = (path for path in recovery_folder().glob("window-*") if path.suffix != ".unreadable")
    found = {path.stem.removeprefix("window-") for path in files}
    # An ended window's list cannot change, so this is right however long it is suspended.
    ended = {window for window in found if not is_running(window)}
    for window in ended - {listed.window for listed in to_reopen(read_lists([]))}:
        delete_list(window)


def open_entries(or_to_reopen: bool) -> set[str]:
    """The entries that are open now and, with `or_to_reopen`, that the next window will open."""
    lists = read_lists([])
    wanted = to_reopen(lists) if or_to_reopen else []
    wanted += (listed for listed in lists if is_running(listed.window))
    return {tab.branch for listed in wanted for tab in listed.tabs}


def mark_running(window: str) -> BinaryIO:
    """The window counts as running until this file is closed, or its process ends."""
    recovery_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    # It is locked under another name, so that no other window can find it unlocked, or hold it.
    draft = recovery_folder() / f".{window}"
    lock = draft.open("wb")
    fcntl.flock(lock, fcntl.LOCK_EX)
    draft.replace(path_of(window, ".lock"))
    return lock


def is_running(window: str) -> bool:
    try:
        with suppress(FileNotFoundError), path_of(window, ".lock").open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False


def to_reopen(lists: list[TabList]) -> list[TabList]:
    """The newest list, and those of windows that ended with several tabs or with unsaved work."""
    wanted = (each for each in lists[1:] if len(each.tabs) > 1 or each.tabs[0].unsaved)
    return lists[:1] + [each for each in wanted if not is_running(each.window)][:MOST_WINDOWS]


def _parse(path: Path) -> TabList:
    data = path.read_bytes()
    with decoding():
        contents = json.loads(data)
        if contents["version"] != VERSION:
            raise UnreadableError(newer=contents["version"] > VERSION)
        tabs = tuple(ListedTab(**tab) for tab in contents["tabs"])
        for tab in tabs:
            decode_view(tab.camera, tab.speed)
            if not (tab.journal.isalnum() and tab.branch.isalnum()):
                raise UnreadableError
        shown = range(len(tabs))[contents["shown"]]
        return TabList(path.stem.removeprefix("window-"), float(contents["modified"]), shown, tabs)
