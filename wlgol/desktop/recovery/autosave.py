"""Decides when a window's work is written, and hands it to a thread that writes it."""

import traceback
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from wlgol.app.app import App
from wlgol.app.context import describe
from wlgol.app.tab.history import Step
from wlgol.app.tab.tab import Tab
from wlgol.desktop.recovery.snapshot import (
    HistorySnapshot,
    StepSnapshot,
    Stored,
    TabSnapshot,
    WindowSnapshot,
    WriteResult,
)
from wlgol.desktop.workers import EXPECTED, WorkerThread

if TYPE_CHECKING:
    from wlgol.desktop.recovery.writer import Writer

# The first change is written at once. While more follow, writes are this far apart.
PAUSE_SECONDS = 0.4
RETRY_SECONDS = 1.0
# The tabs that a window starts with are written this much later, to let its first frame go first.
START_SECONDS = 0.15


class _Mark(NamedTuple):
    """A tab at one instant, in enough detail to tell whether its journal needs another write."""

    step: Step
    edit: object
    details: object

    @staticmethod
    def of(tab: Tab) -> "_Mark":
        history, state, document = tab.history, tab.state, tab.document
        selection = state.selection and (state.selection.box, state.selection.is_all)
        saved = document.name, document.path, document.version, document.saved_generation
        return _Mark(history.current, state.now.edit, (history.edit_count, selection, saved))


class Recovery:
    """Runs on the loop. At most one write is under way, and changes made meanwhile wait for it."""

    def __init__(self, app: App, call_on_loop: Callable[[Callable[[], None]], None]) -> None:
        self.deadline: float | None = None  # set only while a change waits to be written
        self._app, self._call_on_loop = app, call_on_loop
        self._thread = WorkerThread("recovery", traceback.print_exception)
        self._writer: Writer | None = None
        self._outcomes: SimpleQueue[WriteResult] = SimpleQueue()
        # Each tab that is open or has still to be written, as it was when it was last written.
        self._marks: dict[Tab, _Mark] = {}
        self._unchecked: set[Tab] = set()  # tabs that no write has looked at yet
        self._layout: object = None  # the order, cameras and speeds that were last written
        self._writing: tuple[dict[Tab, _Mark], object] | None = None  # both, as being written
        self._not_before = 0.0
        self._failure: str | None = None

    def notice(self, now: float) -> None:
        """Call after anything but a tick, and at the deadline."""
        self.deadline = None
        is_first = not self._marks
        self._track_new_tabs()
        if is_first and self._marks and not self._app.tabs.current.history.undoable:
            self._not_before = now + START_SECONDS
        if self._writing is None and self._has_work():
            if now < self._not_before:
                self.deadline = self._not_before
            else:
                self._not_before = now + PAUSE_SECONDS
                self._submit(partial(self._write_on_thread, self._snapshot(final=False)))

    def flush(self) -> str | None:
        """Write everything and wait for it. Returns what went wrong, if that failed."""
        if self._writing is not None:
            self._finish(self._outcomes.get())
        self._track_new_tabs()
        if self._marks:
            self._finish(self._write(self._snapshot(final=True)))
        return self._failure

    def close(self) -> str | None:
        try:
            return self.flush()
        finally:
            self._thread.close()
            if self._writer is not None:
                self._writer.close()

    def _track_new_tabs(self) -> None:
        tabs = self._app.tabs.open
        if not self._marks and len(tabs) == 1 and _is_untouched(tabs[0]):
            return  # an empty window must not take the place of the last real one
        for tab in tabs:
            if tab not in self._marks:
                self._marks[tab] = _Mark.of(tab)
                self._unchecked.add(tab)

    def _has_work(self) -> bool:
        if not self._marks:
            return False
        if self._failure or self._unchecked or self._layout != self._current_layout():
            return True
        return any(map(self._has_changed, self._marks))

    def _has_changed(self, tab: Tab) -> bool:
        old, new = self._marks[tab], _Mark.of(tab)
        if old.edit is not new.edit or old.details != new.details or tab.history.dropped:
            return True
        # Ticks are not written: they come too often, and can be computed again.
        return (old.step is not new.step or new.step.stored is None) and not tab.player.running

    def _current_layout(self) -> object:
        tabs = self._app.tabs
        return tabs.current, [(tab, _camera(tab), tab.player.clock.rate) for tab in tabs.open]

    def _snapshot(self, final: bool) -> WindowSnapshot:
        tabs = self._app.tabs
        closed = [tab for tab in self._marks if tab not in tabs.open]
        snapshots = [self._snapshot_tab(tab, True, final) for tab in tabs.open]
        snapshots += [self._snapshot_tab(tab, False, True) for tab in closed]
        self._writing = {tab: _Mark.of(tab) for tab in self._marks}, self._current_layout()
        return WindowSnapshot(snapshots, tabs.open.index(tabs.current), final)

    def _snapshot_tab(self, tab: Tab, is_open: bool, final: bool) -> TabSnapshot:
        history, contents = tab.history, None
        changed = self._has_changed(tab)
        if (changed or final or tab in self._unchecked) and (is_open or not _is_untouched(tab)):
            steps = *history.undoable, history.current, *reversed(history.redoable)
            contents = HistorySnapshot(
                tab.document,
                [StepSnapshot(step, step.state, step.stored) for step in steps],
                len(history.undoable),
                [StepSnapshot(step, step.state, step.stored) for step in history.dropped],
                changed or any(step.stored is None for step in steps),
                final,
            )
        view, speed = tab.viewport.saved_view, tab.player.clock.rate
        return TabSnapshot(history, view, speed, is_open, contents)

    def _submit(self, task: Callable[[], None]) -> None:
        self._thread.submit(task)

    def _write_on_thread(self, snapshot: WindowSnapshot) -> None:
        self._outcomes.put(self._write(snapshot))
        self._call_on_loop(self._collect)

    def _write(self, snapshot: WindowSnapshot) -> WriteResult:
        try:
            if self._writer is None:
                from wlgol.desktop.recovery.writer import Writer  # SQLite would slow start-up

                self._writer = Writer()
            return self._writer.write(snapshot)
        except Exception as error:
            if not isinstance(error, EXPECTED):
                traceback.print_exception(error)
            return WriteResult([], [], error)

    def _collect(self) -> None:
        if not self._outcomes.empty():  # `flush` may have taken it
            self._finish(self._outcomes.get())

    def _finish(self, outcome: WriteResult) -> None:
        assert self._writing is not None
        (marks, self._layout), self._writing = self._writing, None
        tabs = {tab.history: tab for tab in marks}
        for snapshot, stored in outcome.written:
            tab = tabs[snapshot.history]
            if snapshot.contents is not None:
                self._marks[tab] = marks[tab]
                self._unchecked.discard(tab)
                _mark_stored(snapshot, stored)
            is_done = snapshot.contents is None or not self._has_changed(tab)
            # A tab that has been closed may still be waiting for the result of an edit.
            is_closed = tab not in self._app.tabs.open and tab.timeline.jobs.current is None
            if is_done and is_closed and not snapshot.is_open:
                del self._marks[tab]
                self._unchecked.discard(tab)
        self._report(outcome)

    def _report(self, outcome: WriteResult) -> None:
        context, before = self._app.context, self._failure
        self._failure = None
        context.warn(tuple(outcome.messages))
        if outcome.failure is not None:
            self._failure = f"Your work is not being kept for recovery: {describe(outcome.failure)}"
            self._not_before = context.now + RETRY_SECONDS
            if self._failure != before or context.message is None:
                context.say(self._failure, "error")
        elif before is not None and not outcome.messages:
            context.say("Your work is being kept for recovery again")


def _mark_stored(tab: TabSnapshot, stored: Stored) -> None:
    for (step, state, _), read_back in stored:
        if step.state is state:
            step.stored = read_back
    written = {snapshot.step for snapshot, _ in stored}
    dropped = tab.history.dropped
    dropped[:] = (step for step in dropped if step not in written or step.stored is None)


def _is_untouched(tab: Tab) -> bool:
    return tab.is_blank and tab.history.branch is None


def _camera(tab: Tab) -> object:
    """None while ticks move it."""
    return None if tab.viewport.following and tab.player.running else tab.viewport.camera
