"""Writes one window's work: the history of each tab that has changed, then the list of tabs."""

import fcntl
import os
import time
from contextlib import suppress
from typing import BinaryIO

from wlgol.desktop.recovery import windows
from wlgol.desktop.recovery.branch import Branch
from wlgol.desktop.recovery.branch_writer import BranchWriter, Neighbours
from wlgol.desktop.recovery.folder import UnreadableError, locked, new_id, set_aside
from wlgol.desktop.recovery.pruning import prune
from wlgol.desktop.recovery.records import encode_view
from wlgol.desktop.recovery.snapshot import Stored, TabSnapshot, WindowSnapshot, WriteResult
from wlgol.desktop.recovery.windows import TabRecord, WindowRecord
from wlgol.errors import WlgolError
from wlgol.store._store import allow_over_budget


class Writer:
    """One thread at a time may use it."""

    def __init__(self) -> None:
        self._id = new_id()
        self._lock: BinaryIO | None = None
        self._listed: tuple[int, tuple[TabRecord, ...]] | None = None

    def write(self, snapshot: WindowSnapshot) -> WriteResult:
        """Write all that can be written. One tab's failure does not stop the others."""
        outcome = WriteResult([], [], None)
        has_new_tab = any(_branch_of(tab).record is None for tab in snapshot.tabs)
        try:
            with locked(fcntl.LOCK_SH), allow_over_budget():
                self._mark_running()
                for tab in snapshot.tabs:
                    try:
                        stored = self._write_tab(tab, snapshot, outcome.messages)
                        outcome.written.append((tab, stored))
                    except (WlgolError, OSError, MemoryError) as error:
                        outcome = outcome._replace(failure=error.with_traceback(None))
                self._write_list(snapshot)
        except OSError as error:
            outcome = outcome._replace(failure=outcome.failure or error.with_traceback(None))
        if has_new_tab or snapshot.final:
            with suppress(OSError):  # it will be tried again with the next tab
                prune(outcome.messages)
        return outcome

    def close(self) -> None:
        if self._lock is not None:
            self._lock.close()

    def _mark_running(self) -> None:
        """On the first write, and again if the user has emptied the folder."""
        if self._lock is None or not os.fstat(self._lock.fileno()).st_nlink:
            self.close()
            self._lock = self._listed = None
            self._lock = windows.mark_running(self._id)

    def _write_tab(self, tab: TabSnapshot, window: WindowSnapshot, messages: list[str]) -> Stored:
        if tab.contents is None:
            return []
        here = {_branch_of(other).id for other in window.tabs if other is not tab}
        in_use = windows.in_use(windows.read_windows(messages))
        elsewhere = {each.branch for other in in_use if other.id != self._id for each in other.tabs}
        branch, neighbours = _branch_of(tab), Neighbours(self._id, here, here | elsewhere)
        try:
            return BranchWriter(branch, tab, neighbours).write()
        except UnreadableError as reason:
            assert branch.path is not None
            messages.append(set_aside(branch.path, reason))
            return BranchWriter(branch, tab, neighbours).write()  # with all that is in memory

    def _write_list(self, snapshot: WindowSnapshot) -> None:
        tabs: list[TabRecord] = []
        shown = 0
        for index, tab in enumerate(snapshot.tabs):
            branch = _branch_of(tab)
            if tab.is_open and branch.path and branch.record:
                shown = len(tabs) if index <= snapshot.shown else shown
                camera, unsaved = encode_view(tab.view), branch.record.unsaved
                tabs.append(TabRecord(branch.path.stem, branch.id, camera, str(tab.speed), unsaved))
        if not tabs:
            return
        listed = shown, tuple(tabs)
        window = WindowRecord(self._id, time.time(), *listed)
        if listed != self._listed:
            windows.write_window(window)
            self._listed = listed
        elif snapshot.final:  # only its date is new, which makes it the first to be reopened
            with suppress(OSError):
                windows.write_window(window)
        for branch in map(_branch_of, snapshot.tabs):
            windows.delete_windows(branch.reopened_from)
            branch.reopened_from = ()


def _branch_of(tab: TabSnapshot) -> Branch:
    if not isinstance(tab.history.branch, Branch):
        tab.history.branch = Branch()
    return tab.history.branch
