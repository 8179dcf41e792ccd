"""Saving, and the cases in which Ctrl+S asks for a new name rather than lose something."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from wlgol.app.effects import ChooseFile
from wlgol.app.jobs import Job
from wlgol.app.state import FileVersion, State
from wlgol.app.workspace import Workspace
from wlgol.errors import WlgolError
from wlgol.formats.text import printable

# Past this, RLE is too slow or too long to be the format to suggest.
MOST_CELLS_FOR_RLE = 20_000_000

# A save's work returns what is then to be done on the loop.
Outcome = Callable[[], None]


class Saving:
    def __init__(self, workspace: Workspace, confirm_replacing: Callable[[Path], None]) -> None:
        self._workspace, self._confirm_replacing = workspace, confirm_replacing
        self._refused: Path | None = None  # offered again, so that it need not be typed again

    def save(self) -> None:
        if self._workspace.state.document.path is None:
            self.choose_name()
        else:
            self._queue(self._save_in_place)

    def save_as(self, path: Path, replace: bool) -> None:
        self._refused = path
        self._queue(partial(self._save_as, path=path, replace=replace))

    def choose_name(self, new: bool = False) -> None:
        suggested = self._refused or _suggested_path(self._workspace.state, new)
        self._refused = None
        self._workspace.effects.append(ChooseFile(True, suggested))

    def _queue(self, save: Callable[[State], Outcome]) -> None:
        workspace = self._workspace

        def queue() -> None:
            work = partial(save, workspace.state)
            workspace.saves.submit(lambda: Job("write", "Saving", work, lambda then: then()))

        workspace.after_edits(queue)

    def _save_in_place(self, state: State) -> Outcome:
        path = state.document.path
        assert path is not None
        objection = _objection(state, path)
        if FileVersion.of(path) not in (None, state.document.version):
            objection = "has been changed by something else"
        if objection is None:
            return self._write(state, path)
        return partial(self._refuse, f"{path.name} {objection}, so choose a new name")

    def _save_as(self, state: State, path: Path, replace: bool) -> Outcome:
        has_extension = path.suffix[1:].isalpha()  # which "gun v1.2" has not
        target = path if has_extension or path.is_dir() else Path(f"{path}.rle")
        # Permission to replace one file does not extend to another.
        if not (replace and target == path) and target.is_file():
            return partial(self._confirm, target)
        return self._write(state, target.absolute())

    def _write(self, state: State, path: Path) -> Outcome:
        from wlgol.formats.writing import write

        warnings = write(state.pattern, path)
        return partial(self._saved, state, path, FileVersion.of(path), warnings)

    def _saved(
        self, state: State, path: Path, version: FileVersion | None, warnings: tuple[str, ...]
    ) -> None:
        document = state.document
        document.name, document.path, document.version = printable(path.name), path, version
        document.saved, document.saved_generation = state.now.edit, state.pattern.generation
        document.lossy, self._refused = False, None
        self._workspace.say("; ".join((f"Saved {path.name}", *warnings)))

    def _confirm(self, path: Path) -> None:
        self._refused = None
        self._confirm_replacing(path)

    def _refuse(self, message: str) -> None:
        self._workspace.say(message)
        self._refused = None
        self.choose_name(new=True)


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
        return "is in a format that wlgol does not write"
    return None


def _suggested_path(state: State, new: bool) -> Path:
    document, generation = state.document, state.pattern.generation
    path = document.path
    if path is None:
        stem = re.sub(r"\W+", "-", document.name)[:60]
    elif new or _objection(state, path):
        stem = Path(path.name.removesuffix(".gz")).stem
    else:
        return path
    if generation != document.saved_generation:
        stem += f"-{generation}" if generation < 10**15 else "-later"
    elif path is not None:
        stem += "-edited"
    extension = ".mc" if state.pattern.population > MOST_CELLS_FOR_RLE else ".rle"
    return (path.parent if path else Path()) / f"{stem}{extension}"
