"""Decides when a window's work is written. This is the only part that runs on the loop."""

import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from queue import SimpleQueue
from typing import TYPE_CHECKING

from wlgol.app.app import App
from wlgol.app.context import describe
from wlgol.app.tab.tab import Tab
from wlgol.desktop.recovery.snapshot import TabSnapshot, Version, WriteResult
from wlgol.desktop.workers import EXPECTED, WorkerThread

if TYPE_CHECKING:
    from wlgol.desktop.recovery.writer import Writer

# The first change is written at once. While more follow, writes are this far apart.
PAUSE_SECONDS = 0.4
RETRY_SECONDS = 1.0
# The tabs that a window starts with are written this much later, to let its first frame go first.
START_SECONDS = 0.15
# Input this long after the last write checks that the journals are still there. No timer does.
CHECK_SECONDS = 5.0
# The folder is tidied after a window's first write, and after one that comes this much later.
TIDY_SECONDS = 600.0


class Recovery:
    """At most one write is under way, and changes made meanwhile wait for it."""

    def __init__(self, app: App, call_on_loop: Callable[[Callable[[], None]], None]) -> None:
        self.deadline: float | None = None  # set only while a change waits to be written
        self._app, self._call_on_loop = app, call_on_loop
        self._thread = WorkerThread("recovery")
        # Tidying has a thread of its own, since its first run after an upgrade reads every journal.
        self._tidying = WorkerThread("tidying")
        self._writer: Writer | None = None
        self._results: SimpleQueue[WriteResult] = SimpleQueue()
        self._tabs: set[Tab] = set()  # the open ones, and closed ones that have still to be written
        self._writing: set[Tab] | None = None  # while a write is under way, the tabs that it ends
        self._written: dict[object, object] = {}  # the window's version; empty if work is left
        self._not_before, self._check_at, self._tidy_at = 0.0, inf, -inf
        self._failure: str | None = None

    def notice(self, now: float) -> None:
        """Call after anything but a tick, and at the deadline."""
        self.deadline = None
        if self._track_tabs() and not self._app.tabs.current.history.undoable:
            self._not_before = now + START_SECONDS
        if self._writing is not None or not self._tabs:
            return
        if (version := self._version()) == self._written and now < self._check_at:
            return
        if now < self._not_before:
            self.deadline = self._not_before
        else:
            self._written = version
            self._not_before, self._check_at = now + PAUSE_SECONDS, now + CHECK_SECONDS
            self._thread.submit(partial(self._write_on_thread, self._begin(final=False)))

    def flush(self) -> str | None:
        """Write everything and wait for it. Returns what went wrong, if that failed."""
        if self._writing is not None:
            self._finish(self._results.get())
        self._track_tabs()
        if self._tabs:
            self._finish(self._begin(final=True)())
        return self._failure

    def close(self) -> str | None:
        try:
            return self.flush()
        finally:
            self._thread.close()
            self._tidying.close(timeout=1.0)  # it is safe to end at any point
            if self._writer is not None:
                self._writer.close()

    def _track_tabs(self) -> bool:
        """Take note of the open tabs, and say whether they are the window's first."""
        tabs, is_first = self._app.tabs.open, not self._tabs
        if is_first and len(tabs) == 1 and _is_untouched(tabs[0]):
            return False  # an empty window must not take the place of the last real one
        self._tabs.update(tabs)
        if self._writing:
            self._writing.difference_update(tabs)
        return is_first

    def _version(self) -> dict[object, object]:
        tabs = self._app.tabs
        layout = [(tab, _camera(tab), tab.player.clock.rate) for tab in tabs.open]
        work = ((t, Version.of(t.history, t.document, t.player.running)) for t in self._tabs)
        return {"shown": tabs.current, "layout": layout, **dict(work)}

    def _begin(self, final: bool) -> Callable[[], WriteResult]:
        tabs = self._app.tabs
        closed = self._tabs.difference(tabs.open)
        # A tab that has been closed may still be waiting for the result of an edit.
        self._writing = {tab for tab in closed if tab.timeline.jobs.current is None}
        snapshots = [_snapshot(tab, True, tab.player.running and not final) for tab in tabs.open]
        snapshots += [_snapshot(tab, False, False) for tab in closed if not _is_untouched(tab)]
        return partial(self._write, snapshots, tabs.open.index(tabs.current), final)

    def _write_on_thread(self, write: Callable[[], WriteResult]) -> None:
        self._results.put(write())
        self._call_on_loop(self._collect)

    def _write(self, tabs: list[TabSnapshot], shown: int, final: bool) -> WriteResult:
        try:
            from wlgol.desktop.recovery.writer import Writer  # it would slow start-up

            self._writer = self._writer or Writer()
            return self._writer.write(tabs, shown, final)
        except Exception as error:
            if not isinstance(error, EXPECTED):
                traceback.print_exception(error)
            return WriteResult([], [], [], [error])

    def _collect(self) -> None:
        if not self._results.empty():  # `flush` may have taken it
            self._finish(self._results.get())
        if self._written and self._app.context.now >= self._tidy_at:
            self._tidy_at = self._app.context.now + TIDY_SECONDS
            self._tidying.submit(_tidy)

    def _finish(self, result: WriteResult) -> None:
        for step, state, read_back in result.stored:
            if step.state is state:
                step.stored = read_back
        for tab in self._tabs:
            tab.history.dropped[:] = (step for step in tab.history.dropped if step.stored is None)
        if result.postponed or result.failures:
            self._written = {}
            self._not_before = self._app.context.now + (RETRY_SECONDS if result.failures else 0)
        elif self._writing:
            for tab in self._writing:
                self._tabs.remove(tab)
                self._written.pop(tab, None)
        self._writing = None
        self._report(result)

    def _report(self, result: WriteResult) -> None:
        context, before, self._failure = self._app.context, self._failure, None
        context.warn(tuple(result.messages))
        if result.failures:
            reason = describe(result.failures[0])
            self._failure = f"Your work is not being kept for recovery: {reason}"
            if self._failure != before or context.message is None:
                context.say(self._failure, "error")
        elif before is not None and not result.messages:
            context.say("Your work is being kept for recovery again")


def _snapshot(tab: Tab, is_open: bool, is_running: bool) -> TabSnapshot:
    history = tab.history
    return TabSnapshot(
        *(history, Version.of(history, tab.document, is_running), tab.document, tab.state),
        steps=(*history.undoable, history.current, *reversed(history.redoable)),
        position=len(history.undoable),
        dropped=tuple(history.dropped),
        view=tab.viewport.saved_view,
        speed=tab.player.clock.rate,
        is_edited=history.is_edited,
        is_open=is_open,
    )


def _tidy() -> None:
    from wlgol.desktop.recovery.recent import tidy

    with suppress(OSError):  # it will be tried again
        tidy()


def _is_untouched(tab: Tab) -> bool:
    return tab.is_blank and tab.history.storage is None


def _camera(tab: Tab) -> object:
    """The tab's camera, or None while ticks move it."""
    return None if tab.viewport.following and tab.player.running else tab.viewport.camera
