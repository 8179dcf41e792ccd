"""A desktop for the real Session to run on: no compositor, no threads, and a clock set by hand."""

from collections import deque
from types import SimpleNamespace

from wlgol.app.context import Copy, Fullscreen, Maximise, Request, Resize
from wlgol.desktop.workers import Workers


class FakeLoop:
    terminated = False

    def __init__(self):
        self.calls = deque()
        self.call_from_thread = self.calls.append


def fake_window(record):
    """Records each request as the effect that asks for it."""
    return SimpleNamespace(
        set_title=lambda title: None,
        set_cursor=lambda name: None,
        paste=lambda: record(Request.PASTE),
        begin_move=lambda: record(Request.MOVE),
        minimise=lambda: record(Request.MINIMISE),
        show_menu=lambda: record(Request.WINDOW_MENU),
        begin_resize=lambda edge: record(Resize(edge)),
        set_maximised=lambda on: record(Maximise(on)),
        set_fullscreen=lambda on: record(Fullscreen(on)),
        copy=lambda data: record(Copy(data.decode())),
    )


class FakePortal:
    """Keeps each dialog, for a test to answer through `done` or `unavailable`."""

    def __init__(self):
        self.dialogs = []

    def choose_file(self, save, title, suggested, done, unavailable):
        self.dialogs.append(
            SimpleNamespace(save=save, suggested=suggested, done=done, unavailable=unavailable)
        )


class FakePresenter:
    ready, refresh, scene = True, None, None

    def show(self, scene, *statistics):
        self.scene = scene

    def finish(self, *statistics):
        pass


class ThreadlessWorkers(Workers):
    held = None  # while this is a list, jobs wait in it

    def run(self, job):
        if self.held is None:
            super().run(job)
        else:
            self.held.append(job)

    def _submit(self, thread, task):
        task()


class NoRecovery:
    deadline = None

    def __init__(self, *arguments):
        pass

    def notice(self, now):
        pass

    def flush(self):
        pass

    close = flush
