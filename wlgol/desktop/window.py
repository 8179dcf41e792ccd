"""Opens a window on the real desktop, and runs a session in it."""

import sys
from collections.abc import Callable

from wlgol.app.app import App
from wlgol.desktop.loop import Loop
from wlgol.desktop.portal import Portal
from wlgol.desktop.presenter import Presenter
from wlgol.desktop.session import Desktop, Session
from wlgol.desktop.stats import Stats
from wlgol.events import CloseRequested, Configured, Event
from wlgol.view.chrome.window import DEFAULT_SIZE, MINIMUM_SIZE
from wlgol.wayland.connection import Connection
from wlgol.wayland.window import Window

# The loop waits this long at most for a worker that is running Python code to yield.
THREAD_SWITCH_SECONDS = 0.0005


def run_window(make_app: Callable[[Configured], App], run: bool, stats: bool) -> list[str]:
    """Returns when the window has closed, with a line for each failure to keep the work."""
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    with Connection() as connection, Loop(connection) as loop:
        window = Window(connection, loop, "wlgol", DEFAULT_SIZE, MINIMUM_SIZE)
        events: list[Event] = []
        while not (shapes := [event for event in events if isinstance(event, Configured)]):
            events += loop.wait()
            if any(isinstance(event, CloseRequested) for event in events):
                return []
        app = make_app(shapes[-1])
        desktop = Desktop(
            loop, window, Presenter(window, Stats() if stats else None), Portal(loop, window)
        )
        app.keep_time(desktop.clock())
        if run:
            app.perform("run")
        return Session(app, desktop).run()
