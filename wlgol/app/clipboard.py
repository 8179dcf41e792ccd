"""Copy, cut and paste."""

from wlgol.app.editor import cleared, lift
from wlgol.app.effects import Copy
from wlgol.app.files import Files, Opened
from wlgol.app.jobs import Job
from wlgol.app.state import Document, State
from wlgol.app.workspace import Workspace
from wlgol.formats.reading import Loaded, parse
from wlgol.life import planes as layers
from wlgol.life.pattern import assemble, planes_of
from wlgol.life.rule import dynamics_of


class Clipboard:
    def __init__(self, workspace: Workspace, files: Files) -> None:
        self._workspace, self._files = workspace, files
        self._last_cut: tuple[Document, int] | None = None  # from where, and the text's hash

    def copy(self) -> None:
        workspace = self._workspace

        def queue() -> None:
            state = workspace.state
            job = Job(
                "edit", "Copying", lambda: _text(state), lambda text: self._offer(state, text)
            )
            workspace.saves.submit(lambda: job)

        workspace.after_edits(queue)

    def cut(self) -> None:
        workspace, gesture = self._workspace, self._workspace.gesture

        def plan() -> Job[tuple[str, State]] | None:
            state = workspace.state
            if state.selection is None:
                workspace.say("Select something to cut; Ctrl+A selects it all")
                return None

            def done(result: tuple[str, State]) -> None:
                text, without = result
                self._offer(state, text)
                self._last_cut = state.document, hash(text.encode())
                workspace.history.commit(without, gesture)

            return Job("edit", "Cutting", lambda: (_text(state), cleared(state)), done)

        workspace.interrupt(plan)

    def paste(self, data: bytes) -> None:
        workspace = self._workspace
        rule = workspace.state.pattern.rule

        def done(loaded: Loaded) -> None:
            state = workspace.state
            # Cutting everything and pasting it back is a move, not the start of another document.
            is_move = self._last_cut == (state.document, hash(data))
            if state.pattern or is_move or not loaded.pattern:
                self._files.hold("The paste", loaded.pattern, loaded.warnings)
            else:
                opened = Opened.of(loaded, "Pasted")
                opened.state.document.saved = None  # no file holds it
                self._files.show(opened)

        workspace.interrupt(
            lambda: Job("edit", "Pasting", lambda: parse(data, "clipboard", default=rule), done)
        )

    def _offer(self, state: State, text: str) -> None:
        workspace = self._workspace
        if text:
            workspace.effects.append(Copy(text))
            workspace.say(f"Copied {'the selection' if state.selection else 'everything'} as RLE")
        elif state.selection:
            workspace.say("Nothing copied: the selection is empty. Esc drops it", "error")
        else:
            workspace.say("There are no cells to copy")


def _text(state: State) -> str:
    """The selection or else everything, as it would be posted: no position, no generation."""
    from wlgol.formats.writing import dumps

    pattern = state.pattern
    dynamics = dynamics_of(pattern.rule)
    planes = lift(state)[0].planes if state.selection else planes_of(pattern)
    if (box := layers.bounds(planes)) is None:
        return ""
    if dynamics.grid is None:
        planes = layers.moved(planes, -box[0], -box[1])
    parity = pattern.generation % dynamics.phase_count
    return dumps(
        assemble(planes, pattern.rule, parity, () if state.selection else pattern.comments)
    )
