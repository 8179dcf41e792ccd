"""The app as the desktop sees it: events and the time go in; effects, jobs and scenes come out."""

from collections import deque
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from wlgol import events
from wlgol.app.actions import ACTIONS, ENDS_TYPING, SCRIPT, Action, Handlers
from wlgol.app.composer import Composer, Layout, scene_of
from wlgol.app.context import (
    ChooseFile,
    Context,
    Fullscreen,
    Maximise,
    Request,
    RunScript,
    describe,
)
from wlgol.app.eviction import evict_and_retry
from wlgol.app.files import Files, Option
from wlgol.app.jobs import EDIT, PANEL, Job, Status, Task
from wlgol.app.panels.host import PanelHost
from wlgol.app.panels.panel import Workspace
from wlgol.app.pointer import PointerInput
from wlgol.app.settings import Settings
from wlgol.app.storage import Storage
from wlgol.app.tab.tab import Opened
from wlgol.app.tabs import Tabs
from wlgol.app.tools.toolbox import Toolbox
from wlgol.app.touch import TouchInput
from wlgol.life.editing import on_plane
from wlgol.life.engines.runner import Runner
from wlgol.store._store import MemoryLimitError, OverBudgetError
from wlgol.view.scene import Scene
from wlgol.watch import Cancelled

MOST_CELLS_TO_KEEP = 100_000  # on a stamp key, since every later window reads them as it starts
_OF_THE_MOUSE = events.PointerMoved, events.PointerLeft, events.ButtonPressed, events.ButtonReleased


class App:
    layout: Layout  # made by `lay_out`, which must come before `scene` or any pointer event

    def __init__(
        self,
        window: events.Configured,
        first: Sequence[Opened],
        settings: Settings,
        runner: Runner,
        storage: Storage,
        current: int = 0,
    ) -> None:
        self.settings = settings
        self.slow_job: Job | None = None  # the one whose progress is shown
        self._desktop_is_dark = True
        self.context = context = Context(window, settings.theme_for(desktop_is_dark=True))
        self.tabs = tabs = Tabs(context, first, current, runner, settings.speed)
        confirm = partial(self.ask_for_path, exists=True)
        self.files = files = Files(context, tabs, storage, self._ask, confirm)
        self.tools = tools = Toolbox(context, tabs, files, settings.nine_stamps())
        jobs = context.new_queue(PANEL)
        workspace = Workspace(context, tabs, tools, files, settings.keys, self.perform, jobs)
        self.panels = panels = PanelHost(workspace)
        self.pointer = PointerInput(workspace, panels)
        self.touch = TouchInput(workspace, self.pointer)
        self.composer = Composer(workspace, panels, self.pointer)
        self.handlers: Handlers = {
            "cancel": self._cancel,
            "theme": self._switch_theme,
            "grid": context.toggle_grid_lines,
            "full-screen": lambda: context.request(Fullscreen(not context.window.fullscreen)),
            "maximise": lambda: context.request(Maximise(not context.window.maximised)),
            "minimise": partial(context.request, Request.MINIMISE),
            "close": partial(context.request, Request.QUIT),
            "quit": partial(context.request, Request.QUIT),
        }
        for part in (tabs, files, tools, panels, self.pointer):
            self.handlers |= part.handlers()
        self._bindings = {key: name for name, keys in settings.keys.items() for key in keys}
        self._typed_ahead: deque[events.KeyPressed] = deque()  # while a panel carries out Enter
        tabs.on_switch, tools.stamps.on_store = self._tab_switched, self._keep_stamp

    # What comes in

    def keep_time(self, now: float) -> bool:
        """Returns whether a tick has changed the pattern."""
        self.context.set_time(now)
        return self.tabs.current.player.keep_time(now)

    def handle(self, event: events.Event) -> None:
        panel = self.panels.current
        if isinstance(event, events.WheelTurned | events.Scrolled | events.Pinched):
            self.tabs.current.viewport.keep_view()
        match event:
            case events.Touched(fingers):
                is_first = not self.touch.fingers
                self.touch.update(fingers)
                if is_first:
                    self._begin_input()
            case events.TouchCancelled():
                self.touch.cancel()
            case _ if self.touch.fingers and isinstance(event, _OF_THE_MOUSE):
                pass  # the fingers have the pointer
            case events.PointerMoved(x, y):
                self.pointer.move(x, y)
            case events.PointerLeft():
                self.pointer.leave()
            case events.ButtonPressed():
                self._begin_input()
                self.pointer.press(event)
            case events.ButtonReleased(button):
                self.pointer.release(button)
            case events.WheelTurned(notches):
                self.pointer.wheel(notches)
            case events.Scrolled(dx, dy):
                self.pointer.scroll(dx, dy)
            case events.Pinched(factor):
                self.pointer.pinch(factor)
            case events.KeyPressed("escape"):
                self._typed_ahead.clear()
                self._press_key(event)
            case events.KeyPressed() if self._typed_ahead or (panel and panel.is_accepting):
                self._typed_ahead.append(event)
            case events.KeyPressed():
                self._press_key(event)
            case events.Configured():
                self.context.window = event
                self.tabs.fit_to_window()
            case events.Pasted(data) if panel is not None and panel.takes_text:
                panel.insert(data.decode(errors="replace").strip("\r\n"))
            case events.Pasted(data):
                self.tools.clipboard.paste(data)
            case events.FileDropped(path):
                self.files.open_path(Path(path))
            case events.TransferFailed(reason):
                self.context.say(reason, "error")
            case events.CloseRequested():
                self.context.request(Request.QUIT)
        self.panels.close_if_finished()

    def perform(self, action: str) -> None:
        if action.startswith(SCRIPT):
            self.context.request(RunScript(action.removeprefix(SCRIPT)))
        else:
            self.handlers[action]()

    def follow_desktop_theme(self, dark: bool | None) -> None:
        """None means that the desktop does not say."""
        self._desktop_is_dark = dark is not False
        self.context.theme = self.settings.theme_for(self._desktop_is_dark)

    def ask_for_path(self, request: ChooseFile, exists: bool = False) -> None:
        """Ask in the window: where the desktop has no dialog, or before replacing a file."""
        from wlgol.app.panels.paths import PathPrompt

        self.panels.show(partial(PathPrompt, request, exists))

    def job_failed(self, job: Job, error: BaseException) -> None:
        reason = describe(error)
        if isinstance(error, OverBudgetError):
            reason += ". --max-memory sets the limit"
        if isinstance(error, MemoryLimitError):
            evict_and_retry(job, self.tabs, partial(self._report_failure, job.task, reason))
        elif isinstance(error, Cancelled):  # Esc has stopped a save in time
            self.context.say("Not saved")
            job.cancel()
        else:
            self.context.say(reason, "error")
            job.fail(reason)

    # What goes out

    @property
    def title(self) -> str:
        tab = self.tabs.current
        return f"{'• ' if tab.is_edited else ''}{tab.document.name} – wlgol"

    @property
    def has_unfinished_work(self) -> bool:
        """Whether quitting must wait for an edit or a save."""
        tabs = *self.tabs.open, *self.tabs.closed
        return any(jobs.current for jobs in (self.files.writes, *(t.timeline.jobs for t in tabs)))

    def lay_out(self) -> None:
        """Bring all that is derived up to date. Call after anything but a tick."""
        self.panels.close_if_finished()
        while self._typed_ahead and not self._is_accepting():
            self._press_key(self._typed_ahead.popleft())
            self.panels.close_if_finished()
        tab, panel = self.tabs.current, self.panels.current
        tab.track_pattern()
        if panel is not None:
            panel.update(tab.viewport.canvas, self.context.style)
        self.tools.cursor.keep_in_view()
        self.tools.overlays.name_selection()
        self.slow_job = next((job for job in self._visible_jobs() if job.is_slow), None)
        self.layout = self.composer.layout(self.slow_job)
        self.pointer.follow_layout(self.layout.hit_areas, self.layout.hover)
        self.tools.overlays.update(self.layout.hover.cell, panel.highlight if panel else None)
        self.tools.offscreen.update()

    def follow_ticks(self) -> None:
        """Like `lay_out`, but quick, for when only ticks have happened since."""
        self.tabs.current.track_pattern()
        if self.context.now >= self.tools.offscreen.recheck_at:
            self.tools.offscreen.update()
        if self.composer.tick_inputs() != self.layout.tick_inputs:
            self.lay_out()

    def scene(self) -> Scene:
        return scene_of(self.layout, self.tabs.current, self.tools.overlays)

    def _ask(self, question: str, remark: str, options: Sequence[Option]) -> None:
        from wlgol.app.panels.paths import OptionPicker

        self.panels.show(partial(OptionPicker, question, remark, options))

    def _begin_input(self) -> None:
        """The user has done something, so has seen the last message and the opening view."""
        self.context.message = None
        self.tabs.current.viewport.keep_view()
        if self.panels.current is None:
            self.tools.labels.pointed_at = self.pointer.canvas_point

    def _press_key(self, event: events.KeyPressed) -> None:
        if not event.repeat:
            self._begin_input()
            self.context.gesture = object()
        panel = self.panels.current
        name = self._bindings.get(event.chord) or self._bindings.get(event.fallback)
        if panel is not None and panel.key(event):
            return
        is_typing = panel is not None and panel.takes_text
        if not is_typing and self.tools.cursor.key(event, self._bindings):
            return
        if is_typing and event.chord == "escape":  # whatever the settings bind it to
            name = "cancel"
        if name == "cancel" and self.context.script and panel is None:
            self.context.request(Request.STOP_SCRIPT)
            return
        action = ACTIONS.get(name or "") or Action(SCRIPT, "A script")
        if name is None or (event.repeat and not action.repeats):
            return
        if is_typing and name in ENDS_TYPING:
            self.panels.close()
        elif is_typing and not action.while_typing:
            return
        self.perform(name)

    def _is_accepting(self) -> bool:
        """Whether a panel's Enter, or the edit that it led to, has yet to take effect."""
        panel, job = self.panels.current, self.tabs.current.timeline.jobs.current
        return bool((panel and panel.is_accepting) or (job and job.policy is EDIT))

    def _visible_jobs(self) -> list[Job]:
        queues = self.tabs.current.timeline.jobs, *self.context.queues
        return [queue.current for queue in queues if queue.current is not None]

    def _report_failure(self, task: Task[Any], reason: str) -> None:
        self.context.say(reason, "error")
        if task.failed is not None:
            task.failed(reason)

    def _cancel(self) -> None:
        player = self.tabs.current.player
        if job := next((job for job in self._visible_jobs() if job.escape()), None):
            if job.status is Status.CANCELLED:
                player.pause()
                self.context.say("Cancelled")
        elif self.panels.current is not None:
            self.panels.close()
        elif not self.tools.cancel():
            player.pause()

    def _switch_theme(self) -> None:
        settings, desktop_is_dark = self.settings, self._desktop_is_dark
        name = "light" if settings.theme_name(desktop_is_dark) == "dark" else "dark"
        if settings.theme == "system":
            # Choosing the desktop's own theme goes back to following the desktop.
            chosen = None if (name == "dark") == desktop_is_dark else name
            self.settings = settings._replace(chosen_theme=chosen)
            self.files.keep_choice("theme", lambda: chosen)
        else:
            self.settings = settings._replace(theme=name)
            self.context.say("Until you quit, since settings.toml or --theme sets the theme")
        self.context.theme = self.settings.theme_for(desktop_is_dark)

    def _keep_stamp(self, key: int) -> None:
        from wlgol.formats.writing import as_posted

        title, pattern = self.tools.stamps.on_keys[key - 1]
        news = f"The selection is now stamp {key}"
        if key <= len(self.settings.stamps):
            news += " until you quit, since settings.toml sets that key"
        elif pattern.population > MOST_CELLS_TO_KEEP:
            news += " until you quit, since it is too large to keep"
        else:
            self.files.keep_choice(f"stamp-{key}", lambda: (title, as_posted(on_plane(pattern))))
        self.context.say(news)

    def _tab_switched(self) -> None:
        self.pointer.end_drag()
        self.panels.close()
