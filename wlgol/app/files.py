"""Opening and saving. The disk is touched only inside jobs, through the desktop's `Storage`."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import call
from pathlib import Path

from wlgol.app.actions import Handlers
from wlgol.app.context import ChooseFile, Context
from wlgol.app.jobs import READ, WRITE, Task
from wlgol.app.storage import Storage
from wlgol.app.tab.state import Document, State
from wlgol.app.tab.tab import Opened, Tab
from wlgol.app.tabs import Tabs
from wlgol.errors import PatternError, RuleError
from wlgol.formats.text import printable

# Past this, RLE is too slow or too long to be the format to suggest.
MOST_CELLS_FOR_RLE = 20_000_000

# The work of most jobs here returns what is then to be done on the loop.
Sequel = Callable[[], None]


class Files:
    def __init__(
        self,
        context: Context,
        tabs: Tabs,
        storage: Storage,
        ask_for_member: Callable[[Path, Mapping[str, str]], None],
        confirm: Callable[[ChooseFile], None],
    ) -> None:
        """`confirm` asks the user before a file is replaced."""
        self.reads, self.writes = context.new_queue(READ), context.new_queue(WRITE)
        self.storage = storage
        self.failures: dict[Tab, str] = {}  # of each tab whose last save failed
        self._failed_paths: dict[Tab, Path] = {}  # offered again, to save typing them again
        self._context, self._tabs = context, tabs
        self._ask_for_member, self._confirm = ask_for_member, confirm

    def handlers(self) -> Handlers:
        return {"open": self._choose, "save": self._save, "save-as": self._choose_name}

    def open_path(self, path: Path) -> None:
        def asking() -> Sequel | None:
            members = self.storage.members(path)
            return partial(self._ask_for_member, path, members) if len(members) > 1 else None

        def work() -> Sequel:
            try:
                opened = self.storage.open(path)
            except (PatternError, RuleError):
                if ask := asking():
                    return ask
                raise
            # Reading a file of several RLE patterns gives the first, and leaves the others out.
            return (asking() if opened.document.lossy else None) or partial(self._tabs.add, opened)

        self.reads.start(Task("Opening", work, call))

    def preview(self, load: Callable[[], Opened]) -> None:
        self.read(load, self._tabs.preview)

    def keep_choice(self, name: str, value: Callable[[], object]) -> None:
        """Store a choice for later windows. `value` is called in the job."""
        keep = self.storage.keep_choice
        self.writes.start(Task("Saving", lambda: keep(name, value()), lambda _: None))

    def read(self, load: Callable[[], Opened], done: Callable[[Opened], None]) -> None:
        self.reads.start(Task("Opening", load, done))

    def export(self, suggested: Path, encode: Callable[[Path], bytes]) -> None:
        """Ask for a path, and write there what `encode` gives for it."""

        def write(path: Path) -> Sequel:
            self.storage.write_bytes(path, partial(encode, path))
            return partial(self._context.say, f"Exported {path.name}")

        def chosen(path: Path, replace: bool) -> None:
            work = partial(self._write_unless_taken, dialog, path, replace, suggested.suffix, write)
            self.writes.start(Task("Exporting", work, call))

        dialog = ChooseFile("Export a picture", True, suggested, chosen, "It ends in .png or .gif")
        self._context.request(dialog)

    def _choose(self) -> None:
        near = self._tabs.current.document.path
        hint = "RLE, plaintext, Life 1.0x, macrocell or MCell; gzipped, zipped or not"
        self._context.request(
            ChooseFile("Open a pattern", False, near, lambda path, _: self.open_path(path), hint)
        )

    def _save(self) -> None:
        """Write the document's own file, or ask for a new name rather than lose something."""
        tab = self._tabs.current
        if (path := tab.document.path) is None:
            self._choose_name()
            return

        def refuse(objection: str, suggested: Path) -> None:
            self._context.say(f"{path.name} {objection}, so choose a new name")
            self._context.request(self._dialog(tab, suggested))

        def save(document: Document, state: State) -> Sequel:
            if objection := self._objection(document, state, path):
                return partial(refuse, objection, _new_path(document, state))
            return self._write(tab, state, path)

        self._queue(tab, save, path)

    def _choose_name(self) -> None:
        tab = self._tabs.current
        failed_path = self._failed_paths.pop(tab, None)

        def suggest(document: Document, state: State) -> Sequel:
            path = document.path
            if path is None or self._objection(document, state, path):
                path = _new_path(document, state)
            return partial(self._context.request, self._dialog(tab, failed_path or path))

        self._queue(tab, suggest, None)

    def _dialog(self, tab: Tab, suggested: Path) -> ChooseFile:
        def chosen(path: Path, replace: bool) -> None:
            def save(_: Document, state: State) -> Sequel:
                write = partial(self._write, tab, state)
                return self._write_unless_taken(dialog, path, replace, ".rle", write)

            self._queue(tab, save, path)

        hint = "The ending picks the format: .rle, .cells, .lif or .mc, and then .gz"
        dialog = ChooseFile("Save the pattern", True, suggested, chosen, hint)
        return dialog

    def _queue(
        self, tab: Tab, save: Callable[[Document, State], Sequel], path: Path | None
    ) -> None:
        """`path` is where `save` will write, if it will."""

        def failed(reason: str) -> None:
            if path is not None:
                self.failures[tab] = f"{tab.document.name} was not saved: {reason}"
                self._failed_paths[tab] = path

        def plan(state: State) -> Task[Sequel]:
            # An earlier save may change the document, so it is read only when the job starts.
            return Task("Saving", partial(save, tab.document, state), call, failed)

        tab.read_into(self.writes, plan)

    def _objection(self, document: Document, state: State, path: Path) -> str | None:
        """Why the document's own file should not be overwritten, if there is a reason."""
        if self.storage.version(path) not in (None, document.version):
            return "has been changed by something else"
        if state.pattern.generation != document.saved_generation:
            return f"holds generation {document.saved_generation:,}"
        if document.lossy:
            return "holds more than wlgol kept of it"
        if not self.storage.can_hold(state.pattern, path):
            return "is in a format that wlgol cannot write all of this in"
        return None

    def _write_unless_taken(
        self,
        dialog: ChooseFile,
        path: Path,
        replace: bool,
        ending: str,
        write: Callable[[Path], Sequel],
    ) -> Sequel:
        path = self.storage.resolve(path)
        has_extension = path.suffix[1:].isalpha()  # which "gun v1.2" has not
        target = path if has_extension or self.storage.is_folder(path) else Path(f"{path}{ending}")
        # Permission to replace one file does not extend to another.
        if not (replace and target == path) and self.storage.version(target) is not None:
            return partial(self._confirm, dialog._replace(suggested=target))
        return write(target)

    def _write(self, tab: Tab, state: State, path: Path) -> Sequel:
        warnings = self.storage.write(state.pattern, path)
        name, version = printable(path.name), self.storage.version(path)

        def saved() -> None:
            tab.document = Document(name, state.now.edit, state.pattern.generation, path, version)
            self.failures.pop(tab, None)
            self._failed_paths.pop(tab, None)
            self._context.say("; ".join((f"Saved {name}", *warnings)))

        return saved


def _new_path(document: Document, state: State) -> Path:
    path, stem, generation = document.path, document.stem, state.pattern.generation
    if generation != document.saved_generation:
        stem += f"-{generation}" if generation < 10**15 else "-later"
    elif path is not None:
        stem += "-edited"
    extension = ".mc" if state.pattern.population > MOST_CELLS_FOR_RLE else ".rle"
    return (path.parent if path else Path()) / f"{stem}{extension}"
