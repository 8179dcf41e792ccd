"""The app as the desktop sees it: events and the time go in, effects and jobs come out."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path

from wlgol import events
from wlgol.app import actions
from wlgol.app.clipboard import Clipboard
from wlgol.app.editor import Editor
from wlgol.app.effects import Effect, Request
from wlgol.app.files import Files, Opened
from wlgol.app.marks import Marks
from wlgol.app.panels.host import PanelHost, Shelves
from wlgol.app.player import Player
from wlgol.app.pointer import Pointer
from wlgol.app.population_log import PopulationLog
from wlgol.app.saving import Saving
from wlgol.app.settings import Settings
from wlgol.app.state import State
from wlgol.app.viewport import Viewport
from wlgol.app.workspace import Workspace
from wlgol.life.engines.runner import Runner
from wlgol.view.chrome.part import Style

ARROW_PAN = 40  # logical pixels
# Other actions would change a pattern that the user is not attending to.
WHILE_TYPING = ("cancel", "paste", "help", "menu", "go-to", "rule", "full-screen", "quit")


class App:
    viewport: Viewport
    player: Player
    editor: Editor
    files: Files
    saving: Saving
    clipboard: Clipboard
    pointer: Pointer
    panels: PanelHost

    def __init__(
        self,
        opened: Opened,
        window: events.Configured,
        settings: Settings,
        runner: Runner,
        shelves: Shelves = tuple,
        cell_size: Fraction | None = None,
    ) -> None:
        self.settings = settings
        self.stamps = settings.nine_stamps()
        self.theme = settings.theme_for(desktop_is_dark=True)
        self.workspace = workspace = Workspace(opened.state)
        self.viewport = Viewport(window)
        self.player = Player(workspace, runner, settings.speed)
        self.editor = Editor(workspace)
        self.panels = PanelHost(self, shelves)
        ask_to_replace = partial(self.panels.ask_for_path, True, exists=True)
        self.files = Files(workspace, self.player, self.editor, self.viewport)
        self.saving = Saving(workspace, ask_to_replace)
        self.clipboard = Clipboard(workspace, self.files)
        self.pointer = Pointer(self)
        self.marks = Marks(workspace.effects.append)
        self.log: PopulationLog | None = None  # while the graph is shown
        self._bindings = {key: name for name, keys in settings.keys.items() for key in keys}
        if opened.outlook is not None and cell_size is None:
            self.viewport.restore(opened.outlook)
        else:
            self.viewport.frame(opened.state.pattern, cell_size)
        workspace.warn(opened.warnings)

    @property
    def state(self) -> State:
        return self.workspace.history.state

    @property
    def style(self) -> Style:
        return Style(self.theme, self.viewport.window.scale)

    @property
    def title(self) -> str:
        return f"{'• ' * self.state.is_edited}{self.state.document.name} – wlgol"

    # What the desktop tells it

    def keep_time(self, now: float) -> None:
        self.workspace.now = now
        self.workspace.expire_message()
        self.player.keep_time()

    def handle(self, event: events.Event) -> None:
        panel = self.panels.current
        match event:
            case events.PointerMoved(x, y):
                self.pointer.move(x, y)
            case events.PointerLeft():
                self.pointer.leave()
            case events.ButtonPressed():
                self._attend()
                self.pointer.press(event)
            case events.ButtonReleased(button):
                self.pointer.release(button)
            case events.WheelTurned(notches):
                self.viewport.settle()
                self.pointer.wheel(notches)
            case events.Scrolled(dx, dy):
                self.viewport.settle()
                self.pointer.scroll(dx, dy)
            case events.Pinched(factor):
                self.viewport.settle()
                self.pointer.pinch(factor)
            case events.KeyPressed():
                self._press_key(event)
            case events.Configured():
                self.viewport.configure(event)
            case events.Pasted(data) if panel is not None and panel.takes_text:
                panel.insert(data.decode(errors="replace").strip())
            case events.Pasted(data):
                self.clipboard.paste(data)
            case events.FileDropped(path):
                self.files.open_path(Path(path))
            case events.TransferFailed(reason):
                self.workspace.say(reason, "error")
            case events.CloseRequested():
                self.request(Request.QUIT)
        if panel is not None and panel.closed and panel is self.panels.current:
            self.panels.close()

    def observe(self) -> None:
        """Let the camera and the graph catch up with the pattern."""
        state = self.workspace.history.state
        if self.viewport.following and not self.player.drawing:
            self.viewport.follow(state.pattern)
        if (log := self.log) is not None:
            generation = state.pattern.generation
            if log.document is not state.document or generation < log.first:
                self.log = log = PopulationLog(state.document, generation)
            log.record(generation, state.pattern.population)

    def follow_desktop_theme(self, dark: bool | None) -> None:
        """None means that the desktop does not say."""
        self.theme = self.settings.theme_for(desktop_is_dark=dark is not False)

    def file_chosen(self, save: bool, path: Path, replace: bool = True) -> None:
        if save:
            self.saving.save_as(path, replace)
        else:
            self.files.open_path(path)

    # What the table of actions calls, where no one part of the app does it all

    def perform(self, name: str) -> None:
        actions.ACTIONS[name].run(self)

    def request(self, effect: Effect) -> None:
        self.workspace.effects.append(effect)

    def undo(self) -> None:
        self._travel(self.workspace.history.undo, "Nothing to undo")

    def redo(self) -> None:
        self._travel(self.workspace.history.redo, "Nothing to redo")

    def cancel(self) -> None:
        workspace = self.workspace
        job = workspace.jobs.current
        if job is not None and (job.slow or not job.is_tick):
            self.player.pause()
            workspace.jobs.cancel()
            workspace.say("Cancelled")
        elif workspace.saves.current is not None and workspace.saves.current.slow:
            workspace.saves.cancel()
            workspace.say("Not saved")
        elif self.panels.current is not None:
            self.panels.close()
        elif self.editor.stamp is not None:
            self.editor.stamp = None
            workspace.stamp_changes.cancel()
        elif self.state.selection is not None:
            self.editor.select(None)
        else:
            self.player.pause()

    def take_stamp(self, key: int) -> None:
        self.editor.take(*self.stamps[key - 1], key)

    def arrow(self, dx: int, dy: int) -> None:
        if self.state.selection is not None and self.editor.stamp is None:
            shift = self.viewport.camera.shift
            self.editor.nudge(dx << shift, dy << shift)
        else:
            self.viewport.pan(dx * self.style.px(ARROW_PAN), dy * self.style.px(ARROW_PAN))

    def toggle_following(self) -> None:
        self.viewport.toggle_following()
        self.workspace.say(
            "Following the pattern" if self.viewport.following else "No longer following"
        )

    def toggle_graph(self) -> None:
        state = self.state
        self.log = None if self.log else PopulationLog(state.document, state.pattern.generation)

    def _attend(self) -> None:
        """The user has done something, so has seen the last message and the opening view."""
        self.workspace.message = None
        self.viewport.settle()

    def _press_key(self, event: events.KeyPressed) -> None:
        if not event.repeat:
            self._attend()
            self.workspace.gesture = object()
        panel, name = self.panels.current, self._bindings.get(event.chord)
        if panel is not None and panel.key(event):
            return
        if panel is not None and panel.takes_text:
            if event.chord == "escape":  # whatever the settings make of it elsewhere
                name = "cancel"
            if name not in WHILE_TYPING:
                return
        if name is not None and (actions.ACTIONS[name].repeats or not event.repeat):
            self.perform(name)

    def _travel(self, move: Callable[[], bool], complaint: str) -> None:
        def plan() -> None:
            document = self.state.document
            if not move():
                self.workspace.say(complaint)
            elif self.state.document is not document:
                self.viewport.frame(self.state.pattern)

        self.player.pause()
        self.workspace.interrupt(plan)
