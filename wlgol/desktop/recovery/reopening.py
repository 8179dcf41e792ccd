"""Chooses the tabs that a window starts with when it is given no pattern.

No rule is run before the first frame. A tab whose generation has to be computed again is *late*:
a job opens it, with progress and Esc, once the window is up.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from wlgol.app.app import App
from wlgol.app.context import describe
from wlgol.app.jobs import Task
from wlgol.app.tab.tab import Opened
from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery import windows
from wlgol.desktop.recovery.entries import decode_view
from wlgol.desktop.recovery.folder import DeletedError, UnreadableError, journal_path, set_aside
from wlgol.desktop.recovery.loading import Link, open_entry
from wlgol.desktop.recovery.patterns import NeedsRunningError
from wlgol.desktop.workers import EXPECTED


class Reopening:
    def __init__(self) -> None:
        self.tabs: list[Opened] = []
        self.shown = 0
        self.messages: list[str] = []  # about what could not be read
        self._late: list[tuple[Callable[[], Opened], int, bool]] = []  # load, index, is_shown
        self._ended: list[str] = []  # the windows whose lists the new window's will replace
        self._replaces: list[str] = []  # all links share it; it is filled once no tab is to come
        self._has_failed = False
        try:
            self._from_lists()
            if not (self.tabs or self._late or self._has_failed):
                self._from_newest_entry()
        except OSError as error:
            self._fail(error)

    def open_late_tabs(self, app: App, speed: float | None = None) -> None:
        """Call once the app has been made from `tabs`. `speed` overrides each tab's own."""
        step, jobs = app.tabs.current.history.current, app.files.reads

        def add(index: int, is_shown: bool, opened: Opened) -> None:
            is_undisturbed = app.tabs.current.history.current is step
            opened = opened._replace(speed=speed or opened.speed)
            app.tabs.add(opened, index, show=is_shown and is_undisturbed)

        for load, index, is_shown in self._late:
            jobs.start(Task("Reopening", load, partial(add, index, is_shown)))
        # Until then the old lists stay, so a late tab outlives a window that ends before it opens.
        jobs.submit(lambda: self._replaces.extend(self._ended))

    def _from_lists(self) -> None:
        lists = windows.to_reopen(windows.read_lists(self.messages))
        seen: set[str] = set()
        self._ended = [each.window for each in lists if not windows.is_running(each.window)]
        for listed in lists:
            for index, tab in enumerate(listed.tabs):
                if tab.branch not in seen:
                    is_shown = listed is lists[0] and index == listed.shown
                    self._try(journal_path(tab.journal), partial(self._load, tab), is_shown)
            seen.update(tab.branch for tab in listed.tabs)

    def _from_newest_entry(self) -> None:
        """For when no window lists a tab that can be opened, as after an upgrade from 1.0."""
        from wlgol.desktop.recovery.index import summaries  # its imports would slow start-up

        for newest in summaries(lambda _, reason: self.messages.append(reason))[:1]:
            self._try(recovery_folder() / newest.file, newest.load, is_shown=True)

    def _try(self, path: Path, load: Callable[[bool], Opened], is_shown: bool) -> None:
        """`load` takes whether it may run the rule."""
        try:
            self.tabs.append(load(False))
        except NeedsRunningError:
            self._late.append((partial(load, True), len(self.tabs) + len(self._late), is_shown))
        except DeletedError:
            pass
        except UnreadableError as reason:
            self.messages.append(set_aside(path, reason))
        except EXPECTED as error:
            self._fail(error)
        if is_shown:  # or else the tab before it is shown
            self.shown = max(0, len(self.tabs) - 1)

    def _load(self, tab: windows.ListedTab, may_run: bool) -> Opened:
        opened = open_entry(journal_path(tab.journal), tab.branch, may_run)
        assert opened.history is not None
        assert isinstance(opened.history.storage, Link)
        opened.history.storage.replaces = self._replaces
        view, speed = decode_view(tab.camera, tab.speed)
        return opened._replace(view=view, speed=speed)

    def _fail(self, error: Exception) -> None:
        self._has_failed = True
        reason = describe(error)
        self.messages.append(f"A pattern could not be reopened, and stays under Recent: {reason}")
