"""Saving, and the cases in which Ctrl+S asks for a new name rather than lose something."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from wlgol.app.actions import Handlers
from wlgol.app.context import Context
from wlgol.app.effects import ChooseFile
from wlgol.app.jobs import WRITE, Task
from wlgol.app.storage import Storage
from wlgol.app.tab.state import Document, FileVersion, State
from wlgol.app.tab.tab import Tab
from wlgol.app.tabs import Tabs
from wlgol.errors import WlgolError
from wlgol.formats.text import printable

# Past this, RLE is too slow or too long to be the format to suggest.
MOST_CELLS_FOR_RLE = 20_000_000

# A save's work returns what is then to be done on the loop.
AfterSave = Callable[[], None]


class Saving:
    def __init__(
        self, context: Context, tabs: Tabs, storage: Storage, confirm: Callable[[ChooseFile], None]
    ) -> None:
        """`confirm` asks the user before a file is replaced."""
        self.jobs = context.new_queue(WRITE)
        self.failures: dict[Tab, str] = {}  # of each tab whose last save failed
        self._context, self._tabs, self._storage, self._confirm = context, tabs, storage, confirm
        self._failed_paths: dict[Tab, Path] = {}  # offered again, to save typing them again

    def handlers(self) -> Handlers:
        return {"save": self._save, "save-as": lambda: self._choose_name(self._tabs.current)}

    def export(self, suggested: Path, encode: Callable[[Path], bytes]) -> None:
        """Ask for a path, and write there what `encode` gives for it."""

        def write(path: Path) -> AfterSave:
            self._storage.write_bytes(path, encode(path))
            return partial(self._context.say, f"Exported {path.name}")

        def chosen(path: Path, replace: bool) -> None:
            work = partial(self._write_unless_taken, dialog, path, replace, suggested.suffix, write)
            self.jobs.start(Task("Exporting", work, lambda then: then()))

        dialog = ChooseFile("Export a picture", True, suggested, chosen, "It ends in .png or .gif")
        self._context.request(dialog)

    def _save_as(self, tab: Tab, path: Path, replace: bool) -> None:
        def save(_: Document, state: State) -> AfterSave:
            write = partial(self._write, tab, state)
            return self._write_unless_taken(self._dialog(tab, path), path, replace, ".rle", write)

        self._queue(tab, save, path)

    def _save(self) -> None:
        tab = self._tabs.current
        if (path := tab.document.path) is None:
            self._choose_name(tab)
        else:
            self._queue(tab, partial(self._save_in_place, tab, path), path)

    def _choose_name(self, tab: Tab) -> None:
        path = self._failed_paths.pop(tab, None) or _suggested_path(tab, False)
        self._context.request(self._dialog(tab, path))

    def _dialog(self, tab: Tab, suggested: Path) -> ChooseFile:
        hint = "The ending picks the format: .rle, .cells, .lif or .mc, and then .gz"
        return ChooseFile("Save the pattern", True, suggested, partial(self._save_as, tab), hint)

    def _queue(self, tab: Tab, save: Callable[[Document, State], AfterSave], path: Path) -> None:
        def failed(reason: str) -> None:
            self.failures[tab] = f"{tab.document.name} was not saved: {reason}"
            self._failed_paths[tab] = path

        def plan(state: State) -> Task[AfterSave]:
            # An earlier save may change the document, so it is read only when the job starts.
            return Task("Saving", partial(save, tab.document, state), lambda then: then(), failed)

        tab.timeline.after_edits(lambda: self.jobs.submit(partial(plan, tab.state)))

    def _save_in_place(self, tab: Tab, path: Path, document: Document, state: State) -> AfterSave:
        objection = _objection(document, state, path)
        if self._storage.version(path) not in (None, document.version):
            objection = "has been changed by something else"
        if objection is None:
            return self._write(tab, state, path)
        return partial(self._refuse, tab, f"{path.name} {objection}, so choose a new name")

    def _write_unless_taken(
        self,
        dialog: ChooseFile,
        path: Path,
        replace: bool,
        ending: str,
        write: Callable[[Path], AfterSave],
    ) -> AfterSave:
        path = self._storage.resolve(path)
        has_extension = path.suffix[1:].isalpha()  # which "gun v1.2" has not
        target = path if has_extension or self._storage.is_folder(path) else Path(f"{path}{ending}")
        # Permission to replace one file does not extend to another.
        if not (replace and target == path) and self._storage.version(target) is not None:
            return partial(self._confirm, dialog._replace(suggested=target))
        return write(target)

    def _write(self, tab: Tab, state: State, path: Path) -> AfterSave:
        warnings = self._storage.write(state.pattern, path)
        return partial(self._saved, tab, state, path, self._storage.version(path), warnings)

    def _saved(
        self,
        tab: Tab,
        state: State,
        path: Path,
        version: FileVersion | None,
        warnings: tuple[str, ...],
    ) -> None:
        name, generation = printable(path.name), state.pattern.generation
        tab.document = Document(name, state.now.edit, generation, path, version)
        self.failures.pop(tab, None)
        self._failed_paths.pop(tab, None)
        self._context.say("; ".join((f"Saved {path.name}", *warnings)))

    def _refuse(self, tab: Tab, message: str) -> None:
        self._context.say(message)
        self._context.request(self._dialog(tab, _suggested_path(tab, True)))


def _objection(document: Document, state: State, path: Path) -> str | None:
    """Why the document's own file should not be overwritten, if there is a reason."""
    from wlgol.formats.writing import refusal

    if state.pattern.generation != document.saved_generation:
        return f"holds generation {document.saved_generation:,}"
    if document.lossy:
        return "holds more than wlgol kept of it"
    try:
        if refusal(state.pattern, path):
            return "is in a format that cannot hold all of this"
    except WlgolError:
        return "is in a format that wlgol does not write"
    return None


def _suggested_path(tab: Tab, new: bool) -> Path:
    document, state, generation = tab.document, tab.state, tab.pattern.generation
    path, stem = document.path, document.stem
    if path is not None and not new and not _objection(document, state, path):
        return path
    if generation != document.saved_generation:
        stem += f"-{generation}" if generation < 10**15 else "-later"
    elif path is not None:
        stem += "-edited"
    extension = ".mc" if state.pattern.population > MOST_CELLS_FOR_RLE else ".rle"
    return (path.parent if path else Path()) / f"{stem}{extension}"
