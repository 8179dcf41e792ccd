"""Keeps the work safe: when recovery files are written, and which one is reopened.

Each document in each window gets a file of its own, so nothing is ever written over other work.
Only while a document has no new edit does it share a file, with earlier sightings of the same.
"""

import os
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from wlgol.app.app import App
from wlgol.app.context import describe
from wlgol.app.tab.state import Document, State
from wlgol.app.tab.tab import Opened, Tab
from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.workers import EXPECTED, WorkerThread

if TYPE_CHECKING:
    from wlgol.desktop.recovery_file import Snapshot

SUFFIX = ".wlgol"
# The first edit is written at once. While more follow, writes are this far apart.
PAUSE_SECONDS = 0.4


def recovery_files() -> list[Path]:
    """Newest first."""
    files = [path for path in recovery_folder().glob(f"*{SUFFIX}") if path.is_file()]
    return sorted(files, key=lambda path: path.stat().st_mtime_ns, reverse=True)


def set_aside(path: Path, reason: Exception) -> str:
    """Rename a file that cannot be read, and return the message that says so."""
    aside = path.rename(path.with_name(f"{path.name}.unreadable"))
    return f"A recovery file {reason}; it is kept as {aside}"


def reopen_latest() -> tuple[Opened | None, tuple[str, ...]]:
    """The newest work that can be read, and messages about any that cannot."""
    messages: list[str] = []
    try:
        for path in recovery_files():
            from wlgol.desktop.recovery_file import UnreadableError, decode

            try:
                return decode(path), tuple(messages)
            except UnreadableError as reason:
                messages.append(set_aside(path, reason))
    except EXPECTED as error:
        messages.append(f"The last pattern could not be reopened: {describe(error)}")
    return None, tuple(messages)


class Recovery:
    def __init__(self, app: App, call_on_loop: Callable[[Callable[[], None]], None]) -> None:
        self.deadline: float | None = None  # set only while an edit waits to be written
        self._app, self._call_on_loop = app, call_on_loop
        self._paths: WeakKeyDictionary[Document, Path] = WeakKeyDictionary()
        self._thread = WorkerThread("recovery", traceback.print_exception)
        self._kept = WeakKeyDictionary({tab: _identity(tab.state) for tab in app.tabs.open})
        self._seen: list[Tab] = list(app.tabs.open)
        self._writing = 0
        self._not_before = 0.0
        self._failure: str | None = None

    def notice(self, now: float) -> None:
        """Call after anything but a tick, and at the deadline."""
        tabs = self._app.tabs.open
        for tab in self._seen:
            if tab not in tabs and _is_worth_keeping(tab):
                self._keep(tab)
        self._seen = list(tabs)
        self.deadline = None
        changed = [tab for tab in tabs if _identity(tab.state) != self._kept.get(tab)]
        if changed and not self._writing:
            if now < self._not_before:
                self.deadline = self._not_before
            else:
                self._not_before = now + PAUSE_SECONDS
                for tab in changed:
                    self._keep(tab)

    def flush(self) -> str | None:
        """Write every tab and wait for it. Returns what went wrong, if that failed."""
        self.notice(0)
        for tab in sorted(self._seen, key=lambda tab: tab is self._app.tabs.current):
            if _is_worth_keeping(tab) or len(self._seen) > 1:
                self._keep(tab)
        self._thread.close()
        self._thread = WorkerThread("recovery", traceback.print_exception)
        return self._failure

    close = flush

    def _keep(self, tab: Tab) -> None:
        from wlgol.desktop.recovery_file import Snapshot

        self._kept[tab] = _identity(tab.state)
        self._writing += 1
        snapshot = Snapshot.of(tab.state, tab.viewport.saved_view)
        self._thread.submit(partial(self._write, snapshot, self._path_for(tab.state)))

    def _path_for(self, state: State) -> Path | None:
        """None for a pattern that is as it was opened: its file is named after its contents."""
        document, edit = state.document, state.now.edit
        if document not in self._paths:
            if document.recovered is not None and document.recovered[1] is edit:
                return document.recovered[0]
            if document.recovered is None and edit is state.start.pattern is document.saved:
                return None
            name = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(4).hex()}{SUFFIX}"
            self._paths[document] = recovery_folder() / name
        return self._paths[document]

    def _write(self, snapshot: "Snapshot", path: Path | None) -> None:
        from wlgol.desktop.recovery_file import digest, encode
        from wlgol.formats.atomic import write_atomically

        try:
            path = path or recovery_folder() / f"seen-{digest(snapshot)}{SUFFIX}"
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(path, encode(snapshot))
            self._failure = None
        except Exception as error:
            self._failure = f"Your work is not being kept for recovery: {describe(error)}"
        self._call_on_loop(self._written)

    def _written(self) -> None:
        self._writing -= 1
        if self._failure is not None:
            self._app.context.say(self._failure, "error")


def _is_worth_keeping(tab: Tab) -> bool:
    return bool(tab.state.start.pattern or tab.state.is_edited or tab.history.undoable)


def _identity(state: State) -> object:
    """What an edit or a save changes, and running does not."""
    document, edit = state.document, state.now.edit
    return document, edit, edit.generation, state.start.pattern, document.path, state.is_edited
