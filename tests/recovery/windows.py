"""Windows that keep their work in the real recovery folder, on the fake desktop."""

from operator import call

from tests.app.driver import Driver
from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery import recent
from wlgol.desktop.recovery.autosave import START_SECONDS, Recovery
from wlgol.desktop.recovery.folder import stamps
from wlgol.desktop.recovery.reopening import Reopening
from wlgol.life.pattern import planes_of


class ThreadlessRecovery(Recovery):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._thread.submit = self._tidying.submit = call


class Window(Driver):
    def __init__(self, *patterns, recovery=ThreadlessRecovery, **options):
        super().__init__(*patterns, recovery=recovery, **options)
        self.recovery = self.session.recovery
        self.wait(START_SECONDS)

    @staticmethod
    def reopening(held_jobs=None, **options):
        """As `wlgol` with no pattern."""
        reopening = Reopening()
        assert reopening.messages == []
        window = Window(*reopening.tabs, current=reopening.shown, **options)
        window.held_jobs = held_jobs
        reopening.open_late_tabs(window.app)
        window.turn()
        return window

    def quit(self):
        assert self.session.close() == []

    def kill(self):
        """The end of the process releases its lock, and does nothing more."""
        if self.recovery._writer:
            self.recovery._writer.close()

    def undo_all(self):
        """The pattern of each step, from the current one back to the first."""
        patterns = [self.pattern]
        while self.tab.history.undoable:
            self.press("ctrl+z")
            assert self.message is None
            patterns.append(self.pattern)
        return patterns


def whole(pattern):
    """All of a pattern, since `==` ignores its generation and comments."""
    return planes_of(pattern), pattern.rule, pattern.generation, pattern.comments


def titles():
    return [entry.title for entry in recent.list_recent()]


def recovery_files():
    """Journals and files of format 1, newest first."""
    found = stamps()
    return [recovery_folder() / name for name in sorted(found, key=found.get, reverse=True)]


def recent_patterns():
    return [entry.load().state.pattern for entry in recent.list_recent()]


def folder_size():
    return sum(path.stat().st_size for path in recovery_folder().iterdir())
