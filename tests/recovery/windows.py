"""Windows that keep their work in the real recovery folder, on the fake desktop."""

import resource
from contextlib import contextmanager

from tests.app.driver import Driver
from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery import recent
from wlgol.desktop.recovery.autosave import START_SECONDS, Recovery
from wlgol.desktop.recovery.reopening import reopen_tabs
from wlgol.life.pattern import planes_of


class ThreadlessRecovery(Recovery):
    def _submit(self, task):
        task()


class Window(Driver):
    def __init__(self, *patterns, recovery=ThreadlessRecovery, **options):
        super().__init__(*patterns, recovery=recovery, **options)
        self.recovery = self.session.recovery
        self.wait(START_SECONDS)

    @staticmethod
    def reopening():
        """As `wlgol` with no pattern."""
        tabs, shown, messages = reopen_tabs()
        assert messages == ()
        return Window(*tabs, current=shown)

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


def recent_patterns():
    return [entry.load().state.pattern for entry in recent.entries()]


def folder_size():
    return sum(path.stat().st_size for path in recovery_folder().iterdir())


@contextmanager
def full_disk(room=0):
    """No file can be written past `room` bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
