"""One window's life: feeds the app events and the time, and carries out its effects."""

import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from wlgol.app.app import App
from wlgol.app.context import (
    ChooseFile,
    Copy,
    Effect,
    Fullscreen,
    Maximise,
    Request,
    Resize,
    RunScript,
    describe,
)
from wlgol.app.jobs import Job
from wlgol.desktop.loop import Loop
from wlgol.desktop.portal import Portal
from wlgol.desktop.presenter import Presenter
from wlgol.desktop.recovery.autosave import Recovery
from wlgol.desktop.stats import Stats
from wlgol.desktop.workers import EXPECTED, Workers
from wlgol.errors import WindowError
from wlgol.events import (
    ButtonPressed,
    CloseRequested,
    Configured,
    Event,
    KeyPressed,
    PointerMoved,
    Touched,
)
from wlgol.life.pattern import planes_of
from wlgol.view.chrome.window import DEFAULT_SIZE, MINIMUM_SIZE
from wlgol.wayland.connection import Connection
from wlgol.wayland.window import Window

if TYPE_CHECKING:
    from wlgol.desktop.listener import Call, Listener
    from wlgol.desktop.scripts import Scripts

THEME_WAIT_SECONDS = 0.15
# The loop waits this long at most for a worker that is running Python code to yield.
THREAD_SWITCH_SECONDS = 0.0005


class Desktop(NamedTuple):
    """All that a session reaches the outside through. Tests supply fakes."""

    loop: Loop
    window: Window
    presenter: Presenter
    portal: Portal
    clock: Callable[[], float] = monotonic
    make_workers: type[Workers] = Workers
    make_recovery: type[Recovery] = Recovery
    report_bug: Callable[[BaseException], None] = traceback.print_exception


class Session:
    def __init__(self, app: App, desktop: Desktop) -> None:
        self._app, self._desktop = app, desktop
        call_on_loop = desktop.loop.call_from_thread
        self.workers = desktop.make_workers(
            lambda call: call_on_loop(partial(self._call_now, call)),
            self._job_failed,
            self._job_changed,
            desktop.clock,
        )
        self.recovery = desktop.make_recovery(app, lambda call: call_on_loop(self._input(call)))
        self._quitting = False
        self._refused_work: object = None  # the edits and failed saves when a quit was last refused
        self._needs_layout = True  # after anything but a tick
        self._frame_due = True
        self._listener: Listener | None = None
        self._scripts: Scripts | None = None  # made for the first script or request
        self._last_used = desktop.clock()  # `wlgol.window()` chooses the window last used

    def run(self) -> list[str]:
        """Returns when the window has closed, with a line for each failure to keep the work."""
        try:
            events = self._learn_theme() if self._app.settings.theme == "system" else []
            # A timer that is due already runs once the first frame is on its way, with no sleep.
            self._desktop.loop.call_at(0.0, self._listen_if_possible)
            while self.turn(events):
                events = self._desktop.loop.wait(self.deadline)
        finally:
            failures = self.close()
        return failures

    def turn(self, events: list[Event]) -> bool:
        """Do all that is due, and say whether to go on."""
        app, desktop = self._app, self._desktop
        now, presenter = desktop.clock(), desktop.presenter
        app.tabs.current.player.clock.follow(presenter.refresh)
        self._frame_due |= app.keep_time(now)
        if app.pointer.scroll_at is not None and now >= app.pointer.scroll_at:
            app.pointer.scroll_drag()
            self._needs_layout = True
        if app.context.effects:
            self._carry_out_effects()
        for event in events:
            # A click must find the buttons and rows that the events before it have laid out.
            if self._needs_layout and not isinstance(event, PointerMoved | Configured):
                self.recovery.notice(now)
                self._lay_out()
            if isinstance(event, KeyPressed | ButtonPressed | Touched):
                self._last_used = now
            app.handle(event)
            self._needs_layout = True
            self._carry_out_effects()
        if self._quitting and self._may_quit():
            return False
        if self._needs_layout or now >= (self.recovery.deadline or inf):
            self.recovery.notice(now)
        if self._needs_layout:
            self._lay_out()
            desktop.window.set_title(app.title)
            desktop.window.set_cursor(app.pointer.cursor)
        if self._frame_due and presenter.ready:
            app.follow_ticks()
            if app.context.effects:  # the overlays follow the pattern and the camera
                self._carry_out_effects()
                self._lay_out()
                app.follow_ticks()
            self._frame_due = False
            scene, tab = app.scene(), app.tabs.current
            rate = tab.player.clock.rate if tab.player.running else 0.0
            presenter.show(scene, tab.pattern.generation, rate)
        return True

    @property
    def deadline(self) -> float | None:
        """When `turn` is next due if nothing happens."""
        tick = self._app.tabs.current.player.clock.deadline
        others = self.recovery.deadline, self._app.pointer.scroll_at
        if others == (None, None):
            return tick
        return min(time for time in (tick, *others) if time is not None)

    def close(self) -> list[str]:
        self._app.panels.close()  # closing a panel applies what was typed into it
        if self._scripts is not None:
            self._scripts.stop()
        if self._listener is not None:
            self._listener.close()
        self.workers.close()
        self.workers.finish_edits([tab.timeline.jobs for tab in self._app.tabs.open])
        failures = self._failures(self.recovery.close())
        pattern = self._app.tabs.current.pattern
        self._desktop.presenter.finish(pattern.generation, planes_of(pattern))
        return failures

    def _learn_theme(self) -> list[Event]:
        """Wait briefly for the desktop's theme, so that the first frame does not show another."""
        events: list[Event] = []
        desktop = self._desktop
        deadline, self._needs_layout = desktop.clock() + THEME_WAIT_SECONDS, False
        desktop.portal.watch_colour_scheme(self._input(self._app.follow_desktop_theme))
        while not self._needs_layout and desktop.clock() < deadline:
            events += desktop.loop.wait(deadline)
        self._needs_layout = True
        return events

    def _lay_out(self) -> None:
        """Lay the chrome out, and again after any quick job that doing so has started."""
        while self._needs_layout:
            self._needs_layout, self._frame_due = False, True
            self._app.lay_out()
            self._carry_out_effects()

    def _may_quit(self) -> bool:
        """Wait for edits and saves. If work could not be kept, refuse once and say why."""
        app = self._app
        for tab in (*app.tabs.open, *app.tabs.closed):
            tab.timeline.stop_long_work()
        self._carry_out_effects()
        if app.has_unfinished_work:
            return False
        work = [tab.state.now.edit for tab in app.tabs.open], dict(app.files.failures)
        if work == self._refused_work or self._desktop.loop.terminated:
            return True
        if not (failures := self._failures(self.recovery.flush())):
            return True
        app.context.say(f"{'. '.join(failures)}. Quit again to close anyway", "error")
        self._quitting, self._refused_work, self._needs_layout = False, work, True
        return False

    def _failures(self, of_recovery: str | None) -> list[str]:
        return [*self._app.files.failures.values(), *filter(None, [of_recovery])]

    def _carry_out_effects(self) -> None:
        effects = self._app.context.effects
        while effects:
            effect = effects.popleft()
            if isinstance(effect, Job):
                self.workers.run(effect)
            else:
                self._carry_out(effect)

    def _carry_out(self, effect: Effect) -> None:
        window = self._desktop.window
        match effect:
            case Request.QUIT:
                self._quitting = True
                self._app.panels.close()  # closing a panel applies what was typed into it
                self._app.tabs.current.player.pause()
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
            case ChooseFile():
                self._choose_file(effect)
            case RunScript(name):
                try:
                    self._get_scripts().start(name)
                except (WindowError, OSError) as error:
                    self._app.context.say(f"Could not run {name}: {describe(error)}", "error")
            case Request.STOP_SCRIPT:
                self._get_scripts().stop()

    def _listen(self) -> "Listener":
        from wlgol.desktop.listener import Listener

        if self._listener is None:
            hang_up = self._input(lambda call: call.on_hang_up())
            self._listener = Listener(self._desktop.loop, self._answer, hang_up)
        return self._listener

    def _listen_if_possible(self) -> None:
        """A window with no socket works all the same. Running a script then says what is wrong."""
        with suppress(WindowError, OSError):
            self._listen()

    def _get_scripts(self) -> "Scripts":
        from wlgol.desktop.scripts import Scripts

        if self._scripts is None:
            from_thread, path = self._desktop.loop.call_from_thread, self._listen().path
            self._scripts = Scripts(self._app, path, lambda call: from_thread(self._input(call)))
        return self._scripts

    def _answer(self, call: "Call") -> None:
        if call.request.verb == "last-used":
            call.reply(self._last_used)
        else:
            self._input(self._get_scripts().handle)(call)

    def _choose_file(self, request: ChooseFile) -> None:
        def chosen(path: Path | None) -> None:
            if path is not None:
                request.chosen(path, True)  # the dialog has asked before naming a file that exists

        suggested = request.suggested and request.suggested.absolute()
        unavailable = partial(self._app.ask_for_path, request._replace(suggested=suggested))
        self._desktop.portal.choose_file(
            request.save, request.title, suggested, self._input(chosen), self._input(unavailable)
        )

    def _input(self, callback: Callable[..., None]) -> Callable[..., None]:
        """Wrap a call into the app that is neither an event nor a job."""

        def call(*arguments: object) -> None:
            self._call_now(partial(callback, *arguments))
            self._needs_layout = True

        return call

    def _call_now(self, callback: Callable[[], None]) -> None:
        """Tell the app the time first, since the loop may have slept for long."""
        self._app.context.now = self._desktop.clock()
        callback()

    def _job_failed(self, job: Job, error: BaseException) -> None:
        if isinstance(error, Exception) and not isinstance(error, EXPECTED):
            self._desktop.report_bug(error)
            error = RuntimeError(f"{job.task.label} failed because of a bug in wlgol: {error!r}")
        self._app.job_failed(job, error)
        self._needs_layout = True

    def _job_changed(self, job: Job) -> None:
        self._frame_due = True
        self._needs_layout |= job.is_slow or not job.policy.quiet or job is self._app.slow_job


def run_window(make_app: Callable[[Configured], App], run: bool, stats: bool) -> list[str]:
    """Open a window on the real desktop, and run a session in it."""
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
