"""Writes one window's work: its tabs, the most urgent first, and then the list of them."""

import os
import time
from contextlib import suppress
from functools import partial
from math import inf
from typing import BinaryIO

from wlgol.desktop.recovery import folder, windows
from wlgol.desktop.recovery.database import BusyError
from wlgol.desktop.recovery.entries import encode_view
from wlgol.desktop.recovery.loading import Link
from wlgol.desktop.recovery.snapshot import TabSnapshot, WriteResult
from wlgol.desktop.recovery.storing import EntryWriter
from wlgol.desktop.workers import EXPECTED
from wlgol.store._store import allow_over_budget

# One write spends this long on tabs that are neither shown nor edited, and postpones the rest of
# them, so that an edit never waits behind hundreds of new tabs.
SLICE_SECONDS = 0.1


class Writer:
    """One thread at a time may use it."""

    def __init__(self) -> None:
        self._id = folder.new_id()
        self._lock: BinaryIO | None = None
        self._listed: object = None  # the last list of tabs, with its file's stamp

    def write(self, tabs: list[TabSnapshot], shown: int, final: bool) -> WriteResult:
        """Write all that can be written. One tab's failure does not stop the others."""
        result = WriteResult([], [], [], [])
        try:
            if self._lock is None or not os.fstat(self._lock.fileno()).st_nlink:
                self._lock = windows.mark_running(self._id)  # again if the folder was emptied
            with allow_over_budget():
                self._write_tabs(tabs, tabs[shown], final, result)
            self._write_list(tabs, shown, final)
        except OSError as error:
            result.failures.append(error.with_traceback(None))
        return result

    def close(self) -> None:
        if self._lock is not None:
            self._lock.close()

    def _write_tabs(
        self, tabs: list[TabSnapshot], shown: TabSnapshot, final: bool, result: WriteResult
    ) -> None:
        def is_urgent(tab: TabSnapshot) -> bool:
            return tab is shown or (tab.is_edited and _link(tab).lacks(tab))

        links, deadline = list(map(_link, tabs)), inf
        for tab in sorted(tabs, key=lambda tab: (tab is not shown, not is_urgent(tab))):
            link = _link(tab)
            # The list of tabs has the latest camera and speed. An entry gets them as it closes.
            has_moved = (final or not tab.is_open) and link.lacks_view(tab)
            try:
                if not has_moved and not link.lacks(tab) and link.is_as_left():
                    continue
                if not (is_urgent(tab) or final):
                    deadline = min(deadline, time.monotonic() + SLICE_SECONDS)
                if time.monotonic() > deadline:
                    result.postponed.append(tab.history)
                else:
                    self._write_tab(tab, links, is_urgent(tab), has_moved, result)
            except EXPECTED as error:
                result.failures.append(error.with_traceback(None))

    def _write_tab(
        self, tab: TabSnapshot, links: list[Link], urgent: bool, moved: bool, result: WriteResult
    ) -> None:
        """If the tab's journal is damaged or held, all that is in memory goes to a new one."""
        link = _link(tab)
        is_shared = any(other.id == link.id and other is not link for other in links)
        writer = partial(EntryWriter, link, tab, self._id, is_shared)
        before = (link.stamp, link.path) if link.is_as_left() else None
        try:
            result.stored.extend(writer().write(urgent, moved))
            for other in links:  # the journal's other tabs need not check a write of ours
                if (other.stamp, other.path) == before:
                    other.stamp = link.stamp
        except folder.UnreadableError as reason:
            assert link.path is not None
            result.messages.append(folder.set_aside(link.path, reason))
            result.stored.extend(writer().write(urgent, moved))
        except BusyError:
            if link.lacks(tab):
                link.path, link.id = folder.journal_path(folder.new_id()), folder.new_id()
                result.stored.extend(writer().write(urgent, moved))
                name = tab.document.name
                result.messages.append(f"Another window holds {name}, so this is kept separately")
            link.stamp = folder.stamp_of(link.path) if link.path else None

    def _write_list(self, tabs: list[TabSnapshot], shown: int, final: bool) -> None:
        listed, place = list[windows.ListedTab](), 0
        for index, tab in enumerate(tabs):
            link = _link(tab)
            if tab.is_open and link.path and link.entry:
                place = len(listed) if index <= shown else place
                view, unsaved = encode_view(tab.view, tab.speed), tab.document.is_edited(tab.state)
                listed.append(windows.ListedTab(link.path.stem, link.id, *view, unsaved))
        if not listed:
            return
        path = windows.path_of(self._id)
        tab_list = windows.TabList(self._id, time.time(), place, tuple(listed))
        if self._listed != (place, listed, folder.stamp_of(path)):
            windows.write_list(tab_list)
        elif final:  # only its date is new, which makes it the first to be reopened
            with suppress(OSError):
                windows.write_list(tab_list)
        self._listed = place, listed, folder.stamp_of(path)
        for link in map(_link, tabs):
            while link.replaces:
                windows.delete_list(link.replaces.pop())


def _link(tab: TabSnapshot) -> Link:
    if not isinstance(tab.history.storage, Link):
        tab.history.storage = Link()
    return tab.history.storage
