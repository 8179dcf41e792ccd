"""One window's life: feeds the app events and the time, and carries out its effects."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

from wlgol.app.app import App
from wlgol.app.composer import Composer
from wlgol.app.effects import ChooseFile, Copy, Effect, Fullscreen, Maximise, Request, Resize
from wlgol.app.jobs import Job
from wlgol.app.viewport import DEFAULT_SIZE, MINIMUM_SIZE
from wlgol.desktop.loop import Loop
from wlgol.desktop.portal import Portal
from wlgol.desktop.presenter import Presenter
from wlgol.desktop.recovery import Recovery
from wlgol.desktop.stats import Stats
from wlgol.desktop.workers import Workers
from wlgol.events import CloseRequested, Configured, Event, PointerMoved
from wlgol.life.pattern import planes_of
from wlgol.wayland.connection import Connection
from wlgol.wayland.window import Window

# The loop waits this long at most for a worker that is running Python code to yield.
THREAD_SWITCH_SECONDS = 0.0005
THEME_PATIENCE = 0.15  # seconds


def run_window(make_app: Callable[[Configured], App], run: bool, stats: bool) -> str | None:
    """Returns when the window has closed, with a warning if the work could not be kept."""
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    with Connection() as connection, Loop(connection) as loop:
        window = Window(connection, loop, "wlgol", DEFAULT_SIZE, MINIMUM_SIZE)
        events: list[Event] = []
        while not (shapes := [event for event in events if isinstance(event, Configured)]):
            events += loop.wait()
            if any(isinstance(event, CloseRequested) for event in events):
                return None
        app = make_app(shapes[-1])
        app.keep_time(monotonic())
        if run:
            app.player.run()
        presenter = Presenter(window, Stats() if stats else None)
        return Session(app, loop, window, presenter).run()


class Session:
    def __init__(self, app: App, loop: Loop, window: Window, presenter: Presenter) -> None:
        self._app, self._loop, self._window, self._presenter = app, loop, window, presenter
        self._composer = Composer(app)
        self._workers = Workers(self._call_on_loop, self._job_failed, self._job_changed)
        self._recovery = Recovery(app, lambda call: loop.call_from_thread(self._stirring(call)))
        self._portal = Portal(loop)
        self._quitting = False
        self._stirred = True  # by anything but a tick
        self._frame_due = True

    def run(self) -> str | None:
        try:
            events = self._learn_theme() if self._app.settings.theme == "system" else []
            while self._turn(events):
                events = self._loop.wait(self._deadline())
        finally:
            self._workers.close()
            failure = self._recovery.close()
            pattern = self._app.state.pattern
            self._presenter.finish(pattern.generation, planes_of(pattern))
        return failure

    def _learn_theme(self) -> list[Event]:
        """Give the desktop a moment to say, so that the first frame does not flash another."""
        events: list[Event] = []
        deadline, self._stirred = monotonic() + THEME_PATIENCE, False
        self._portal.watch_colour_scheme(self._stirring(self._app.follow_desktop_theme))
        while not self._stirred and monotonic() < deadline:
            events += self._loop.wait(deadline)
        self._stirred = True
        return events

    def _turn(self, events: list[Event]) -> bool:
        """Do all that is due, and say whether to go on."""
        app, now = self._app, monotonic()
        app.player.clock.follow(self._presenter.refresh)
        app.keep_time(now)
        self._carry_out_effects()
        for event in events:
            # A click must find the buttons and rows that the events before it have laid out.
            if self._stirred and not isinstance(event, PointerMoved | Configured):
                self._recovery.notice(now)
                self._catch_up()
            app.handle(event)
            self._stirred = True
            self._carry_out_effects()
        if self._stirred or self._recovery.deadline is not None:
            self._recovery.notice(now)
        if self._stirred:
            self._catch_up()
            self._window.set_title(app.title)
            self._window.set_cursor(app.pointer.cursor)
        if self._frame_due and self._presenter.ready:
            self._frame_due = False
            scene, player = self._composer.scene(), app.player
            if app.workspace.effects:  # a camera that follows has moved the preview
                self._catch_up()
                scene = self._composer.scene()
            rate = player.clock.rate if player.running else 0.0
            self._presenter.show(scene, app.state.pattern.generation, scene.planes, rate)
        return not self._quitting or self._has_unfinished_work()

    def _catch_up(self) -> None:
        """Lay the chrome out afresh, and start the jobs that doing so asks for."""
        self._composer.invalidate()
        self._composer.scene()
        self._carry_out_effects()
        self._stirred, self._frame_due = False, True

    def _deadline(self) -> float | None:
        tick, recovery = self._app.player.clock.deadline, self._recovery.deadline
        return tick if recovery is None else recovery if tick is None else min(tick, recovery)

    def _has_unfinished_work(self) -> bool:
        workspace = self._app.workspace
        workspace.stop_long_work()
        self._carry_out_effects()
        return workspace.jobs.current is not None or workspace.saves.current is not None

    def _carry_out_effects(self) -> None:
        effects = self._app.workspace.effects
        while effects:
            effect = effects.popleft()
            if isinstance(effect, Job):
                self._workers.run(effect)
            else:
                self._carry_out(effect)

    def _carry_out(self, effect: Effect) -> None:
        window = self._window
        match effect:
            case Request.QUIT:
                self._quitting = True
                self._app.player.pause()
            case Request.PASTE:
                window.paste()
            case Request.MOVE:
                window.begin_move()
            case Request.MINIMISE:
                window.minimise()
            case Request.WINDOW_MENU:
                window.show_menu()
            case Resize(edge):
                window.begin_resize(edge)
            case Maximise(on):
                window.set_maximised(on)
            case Fullscreen(on):
                window.set_fullscreen(on)
            case Copy(text):
                window.copy(text.encode(errors="replace"))
            case ChooseFile(save, suggested):
                self._choose_file(save, suggested and suggested.absolute())

    def _choose_file(self, save: bool, suggested: Path | None) -> None:
        def chosen(path: Path | None) -> None:
            if path is not None:
                self._app.file_chosen(save, path)

        unavailable = partial(self._app.panels.ask_for_path, save, suggested)
        title = "Save the pattern" if save else "Open a pattern"
        self._portal.choose_file(
            save, title, suggested, self._stirring(chosen), self._stirring(unavailable)
        )

    def _stirring(self, callback: Callable[..., None]) -> Callable[..., None]:
        """Wrap a way into the app that is neither an event nor a job."""

        def call(*arguments: object) -> None:
            self._app.workspace.now = monotonic()
            callback(*arguments)
            self._stirred = True

        return call

    def _call_on_loop(self, callback: Callable[[], None]) -> None:
        def call() -> None:
            self._app.workspace.now = monotonic()
            callback()

        self._loop.call_from_thread(call)

    def _job_failed(self, job: Job[Any], error: Exception) -> None:
        self._app.workspace.fail(job, error)
        self._stirred = True

    def _job_changed(self, job: Job[Any]) -> None:
        self._frame_due = True
        self._stirred |= job.slow or not job.is_tick
