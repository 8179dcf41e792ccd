"""Chooses the tabs that a window starts with when it is given no pattern."""

from contextlib import suppress
from pathlib import Path

from wlgol.app.context import describe
from wlgol.app.tab.tab import Opened
from wlgol.desktop.recovery import windows
from wlgol.desktop.recovery.branch import Branch, DeletedError, open_branch
from wlgol.desktop.recovery.database import reading
from wlgol.desktop.recovery.folder import (
    JOURNAL,
    EmptyError,
    UnreadableError,
    recovery_files,
    set_aside,
)
from wlgol.desktop.recovery.records import decode_speed, decode_view, read_branches
from wlgol.desktop.recovery.windows import TabRecord
from wlgol.errors import WlgolError

_FAILURES = (WlgolError, OSError, MemoryError)


def reopen_tabs() -> tuple[tuple[Opened, ...], int, tuple[str, ...]]:
    """The tabs, the index of the one to show, and messages about what could not be read."""
    messages: list[str] = []
    try:
        tabs, shown = _from_windows(messages)
    except _FAILURES as error:
        return (), 0, (*messages, _complaint(error))
    return tuple(tabs), shown, tuple(messages)


def _from_windows(messages: list[str]) -> tuple[list[Opened], int]:
    """The tabs of the newest window, then those of any others that are worth reopening."""
    listed = windows.read_windows(messages)
    sources = listed[:1] + windows.worth_reopening(listed[1:])
    ended = tuple(window.id for window in sources if not windows.is_running(window.id))
    tabs: list[Opened] = []
    seen: set[str] = set()
    shown, failed = 0, False
    for window in sources:
        for index, tab in enumerate(window.tabs):
            if tab.branch in seen:
                continue
            try:
                if (opened := _open_tab(tab, ended, messages)) is None:
                    continue
            except _FAILURES as error:
                messages.append(_complaint(error))
                failed = True
                continue
            if window is sources[0] and index <= window.shown:
                shown = len(tabs)
            tabs.append(opened)
        seen.update(tab.branch for tab in window.tabs)
    return (tabs if tabs or failed else _newest_file(messages)), shown


def _open_tab(tab: TabRecord, ended: tuple[str, ...], messages: list[str]) -> Opened | None:
    if not tab.path.exists():
        return None
    try:
        opened = open_branch(tab.path, tab.branch)
    except DeletedError:
        return None
    except UnreadableError as reason:
        messages.append(set_aside(tab.path, reason))
        return None
    assert opened.history is not None
    assert isinstance(opened.history.branch, Branch)
    opened.history.branch.reopened_from = ended
    return opened._replace(view=decode_view(tab.camera), speed=decode_speed(tab.speed))


def _newest_file(messages: list[str]) -> list[Opened]:
    """For when no window lists a tab that can be opened, as after an upgrade from wlgol 1.0."""
    for path in recovery_files():
        try:
            with suppress(DeletedError, EmptyError):
                return [
                    _open_newest_branch(path) if path.suffix == JOURNAL else _open_format_1(path)
                ]
        except UnreadableError as reason:
            messages.append(set_aside(path, reason))
    return []


def _open_newest_branch(path: Path) -> Opened:
    with reading(path) as database:
        branches = read_branches(database)
        newest = max(branches, key=lambda branch: branches[branch].modified)
    return open_branch(path, newest)


def _open_format_1(path: Path) -> Opened:
    from wlgol.desktop.recovery import format1  # zipfile is slow to import

    return format1.read(path)


def _complaint(error: Exception) -> str:
    return f"A pattern could not be reopened, and stays under Recent: {describe(error)}"
