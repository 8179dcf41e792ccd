"""Opening, saving and the clipboard. All reading and writing happens inside jobs."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from wlgol.app.editor import Editor, cleared, lift
from wlgol.app.effects import ChooseFile, Copy
from wlgol.app.jobs import Job
from wlgol.app.player import Player
from wlgol.app.state import Document, State
from wlgol.app.viewport import Outlook, Viewport
from wlgol.app.workspace import Workspace
from wlgol.errors import WlgolError
from wlgol.formats.reading import Loaded, parse, read
from wlgol.formats.text import printable
from wlgol.life import planes as layers
from wlgol.life.pattern import Pattern, assemble, planes_of
from wlgol.life.rule import Rule, dynamics_of

UNTITLED = "Untitled"


class Opened(NamedTuple):
    state: State
    warnings: tuple[str, ...] = ()
    outlook: Outlook | None = None

    @staticmethod
    def of(loaded: Loaded, name: str) -> "Opened":
        path = loaded.path and loaded.path.absolute()
        name = printable(path.name if path else name)
        return Opened(State.opened(loaded.pattern, name, path, loaded.lossy), loaded.warnings)

    @staticmethod
    def blank(rule: Rule | str) -> "Opened":
        return Opened(State.opened(Pattern(rule), UNTITLED))


def open_source(source: str | Path) -> Opened:
    return Opened.of(read(source), str(source))


class Files:
    def __init__(
        self,
        workspace: Workspace,
        player: Player,
        editor: Editor,
        viewport: Viewport,
        confirm_replacing: Callable[[Path], None],
    ) -> None:
        self._workspace, self._player = workspace, player
        self._editor, self._viewport = editor, viewport
        self._confirm_replacing = confirm_replacing

    def new(self) -> None:
        rule = self._workspace.state.pattern.rule
        self._workspace.interrupt(lambda: self._show(Opened.blank(rule)))

    def open(self, load: Callable[[], Opened]) -> None:
        self._workspace.interrupt(lambda: Job("read", "Opening", load, self._show))

    def take_as_stamp(self, title: str, load: Callable[[], Opened]) -> None:
        def take(opened: Opened) -> None:
            self._hold(title, opened.state.pattern, opened.warnings, has_rule=True)

        self._workspace.interrupt(lambda: Job("read", "Opening", load, take))

    def choose(self, save: bool) -> None:
        state = self._workspace.state
        suggested = _suggested_path(state) if save else state.document.path
        self._workspace.effects.append(ChooseFile(save, suggested))

    def chosen(self, save: bool, path: Path, replace: bool = True) -> None:
        if save:
            self._after_edits(lambda state: self._plan_save_as(state, path, replace))
        else:
            self.open(lambda: open_source(path))

    def save(self) -> None:
        """Save over the document's file, unless that would lose something that the file holds."""
        self._after_edits(self._plan_save)

    def copy(self, cut: bool = False) -> None:
        workspace, gesture = self._workspace, self._workspace.gesture

        def plan() -> Job[tuple[str, State]] | None:
            from wlgol.formats.writing import dumps

            state = workspace.state
            if cut and state.selection is None:
                workspace.say("Select something to cut; Ctrl+A selects it all")
                return None

            def work() -> tuple[str, State]:
                excerpt = _excerpt(state)
                text = dumps(excerpt) if excerpt.population else ""
                return text, cleared(state) if cut else state

            def done(result: tuple[str, State]) -> None:
                if result[0]:
                    workspace.effects.append(Copy(result[0]))
                    workspace.history.commit(result[1], gesture)
                workspace.say("Copied as RLE" if result[0] else "There are no cells to copy")

            return Job("edit", "Copying", work, done)

        workspace.interrupt(plan)

    def paste(self, data: bytes) -> None:
        workspace = self._workspace
        rule = workspace.state.pattern.rule

        def done(loaded: Loaded) -> None:
            if workspace.state.pattern.population or not loaded.pattern.population:
                self._hold("The paste", loaded.pattern, loaded.warnings, loaded.has_rule)
            else:
                opened = Opened.of(loaded, "Pasted")
                opened.state.document.saved = None  # no file holds it
                self._show(opened)

        workspace.interrupt(
            lambda: Job("edit", "Pasting", lambda: parse(data, "clipboard", default=rule), done)
        )

    def _show(self, opened: Opened) -> None:
        self._player.pause()
        self._editor.stamp = None
        self._workspace.history.commit(opened.state, object())
        if opened.outlook is None:
            self._viewport.frame(opened.state.pattern)
        else:
            self._viewport.restore(opened.outlook)
        self._workspace.warn(opened.warnings)

    def _hold(
        self, title: str, pattern: Pattern, warnings: tuple[str, ...], has_rule: bool
    ) -> None:
        ours = self._workspace.state.pattern.rule
        if has_rule and dynamics_of(pattern.rule)[:2] != dynamics_of(ours)[:2]:
            warnings += (f"{title} is in {pattern.rule}, but the rule here is {ours}",)
        self._workspace.warn(warnings)
        self._editor.take(title, pattern)

    def _after_edits(self, plan: Callable[[State], Job[Callable[[], None]] | None]) -> None:
        """Queue a save of the state as it is once the edits before it are done."""
        workspace = self._workspace

        def queue() -> None:
            state = workspace.state
            workspace.saves.submit(lambda: plan(state))

        if workspace.jobs.current is not None and workspace.jobs.current.lane == "edit":
            workspace.jobs.submit(queue)
        else:
            queue()

    def _plan_save(self, state: State) -> Job[Callable[[], None]] | None:
        path = state.document.path
        if path is not None and (objection := _objection(state, path)) is None:
            return self._plan_save_as(state, path, replace=True)
        if path is not None:
            self._workspace.say(f"{path.name} {objection}, so choose a new name")
        self.choose(save=True)
        return None

    def _plan_save_as(self, state: State, path: Path, replace: bool) -> Job[Callable[[], None]]:
        def work() -> Callable[[], None]:
            from wlgol.formats.writing import write

            target = path if path.suffix or path.is_dir() else path.with_suffix(".rle")
            # Permission to replace one file does not extend to another.
            if not (replace and target == path) and target.is_file():
                return lambda: self._confirm_replacing(target)
            warnings = write(state.pattern, target)
            return lambda: self._saved(state, target.absolute(), warnings)

        return Job("write", "Saving", work, lambda outcome: outcome())

    def _saved(self, state: State, path: Path, warnings: tuple[str, ...]) -> None:
        document: Document = state.document
        document.name, document.path, document.lossy = printable(path.name), path, False
        document.saved, document.saved_generation = state.now.edit, state.pattern.generation
        self._workspace.say("; ".join((f"Saved {path.name}", *warnings)))


def _objection(state: State, path: Path) -> str | None:
    """Why the document's own file should not be overwritten, if there is a reason."""
    from wlgol.formats.writing import losses

    document = state.document
    if state.pattern.generation != document.saved_generation:
        return f"holds generation {document.saved_generation:,}"
    if document.lossy:
        return "holds more than wlgol kept of it"
    try:
        if losses(state.pattern, path, serious_only=True):
            return "is in a format that cannot hold all of this"
    except WlgolError:
        return "is in a format that cannot be written for this pattern"
    return None


def _suggested_path(state: State) -> Path:
    document, generation = state.document, state.pattern.generation
    path = document.path
    if path is not None and _objection(state, path) is None:
        return path
    if path is None:
        stem = re.sub(r"\W+", "-", document.name)[:60]
    else:
        stem = Path(path.name.removesuffix(".gz")).stem
    if generation != document.saved_generation:
        stem += f"-{generation}"[:40]
    elif path is not None:
        stem += "-edited"
    return (path.parent if path else Path()) / f"{stem}.rle"


def _excerpt(state: State) -> Pattern:
    """The selection or else everything, as it would be posted: no position, no generation."""
    pattern = state.pattern
    dynamics = dynamics_of(pattern.rule)
    planes = lift(state)[0].planes if state.selection else planes_of(pattern)
    if dynamics.grid is None and (box := layers.bounds(planes)) is not None:
        planes = layers.moved(planes, -box[0], -box[1])
    parity = pattern.generation % len(dynamics.tables)
    return assemble(planes, pattern.rule, parity, () if state.selection else pattern.comments)
