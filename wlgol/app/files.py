"""Opening patterns, as documents or as stamps. All reading happens inside jobs."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from wlgol.app.editor import Editor
from wlgol.app.effects import ChooseFile
from wlgol.app.jobs import Job
from wlgol.app.player import Player
from wlgol.app.state import FileVersion, State
from wlgol.app.viewport import Outlook, Viewport
from wlgol.app.workspace import Workspace
from wlgol.formats.reading import Loaded, read
from wlgol.formats.text import printable
from wlgol.life.pattern import Pattern
from wlgol.life.rule import Rule, dynamics_of


class Opened(NamedTuple):
    state: State
    warnings: tuple[str, ...] = ()
    outlook: Outlook | None = None

    @staticmethod
    def of(loaded: Loaded, name: str) -> "Opened":
        path = loaded.path
        state = State.opened(loaded.pattern, printable(path.name if path else name))
        if path is not None:
            state.document.path, state.document.version = path.absolute(), FileVersion.of(path)
        state.document.lossy = loaded.lossy
        return Opened(state, loaded.warnings)

    @staticmethod
    def blank(rule: Rule | str) -> "Opened":
        return Opened(State.opened(Pattern(rule), "Untitled"))


def open_source(source: str | Path) -> Opened:
    return Opened.of(read(source), str(source))


class Files:
    def __init__(
        self, workspace: Workspace, player: Player, editor: Editor, viewport: Viewport
    ) -> None:
        self._workspace, self._player = workspace, player
        self._editor, self._viewport = editor, viewport

    def new(self) -> None:
        workspace = self._workspace
        workspace.interrupt(lambda: self.show(Opened.blank(workspace.state.pattern.rule)))

    def choose(self) -> None:
        self._workspace.effects.append(ChooseFile(False, self._workspace.state.document.path))

    def open_path(self, path: Path) -> None:
        self.open(lambda: open_source(path))

    def open(self, load: Callable[[], Opened]) -> None:
        self._workspace.interrupt(lambda: Job("read", "Opening", load, self.show))

    def take_as_stamp(self, title: str, load: Callable[[], Opened]) -> None:
        def take(opened: Opened) -> None:
            self.hold(title, opened.state.pattern, opened.warnings)

        self._workspace.interrupt(lambda: Job("read", "Opening", load, take))

    def show(self, opened: Opened) -> None:
        self._player.pause()
        self._editor.stamp = None
        self._workspace.history.commit(opened.state, object())
        if opened.outlook is None:
            self._viewport.frame(opened.state.pattern)
        else:
            self._viewport.restore(opened.outlook)
        self._workspace.warn(opened.warnings)

    def hold(self, title: str, pattern: Pattern, warnings: tuple[str, ...]) -> None:
        ours = self._workspace.state.pattern.rule
        mine, theirs = (dynamics_of(rule).on_grid(None) for rule in (ours, pattern.rule))
        if mine != theirs:
            warnings += (f"{title} is in {pattern.rule}, but the rule here is {ours}",)
        self._workspace.warn(warnings)
        self._editor.take(title, pattern)
