"""Opening and saving. The disk is touched only inside jobs, through the desktop's `Storage`."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import call
from pathlib import Path

from wlgol.app.actions import Handlers
from wlgol.app.context import ChooseFile, Context
from wlgol.app.jobs import READ, WRITE, Task
from wlgol.app.storage import Offer, Storage
from wlgol.app.tab.state import Document, State
from wlgol.app.tab.tab import Opened, Tab
from wlgol.app.tabs import Tabs
from wlgol.formats.reading import Loaded
from wlgol.formats.text import printable
from wlgol.formats.unwrapping import OnlyRulesError
from wlgol.life.rule import LIFE, Rule, carrying
from wlgol.life.rule_places import TABLE_SUFFIXES, RuleFile

# Past this, RLE is too slow or too long to be the format to suggest.
MOST_CELLS_FOR_RLE = 20_000_000

# The work of most jobs here returns what is then to be done on the loop.
Sequel = Callable[[], None]
Option = tuple[str, str, Sequel]  # an answer to a question, a remark on it, and what it does


class Files:
    def __init__(
        self,
        context: Context,
        tabs: Tabs,
        storage: Storage,
        ask: Callable[[str, str, Sequence[Option]], None],
        confirm: Callable[[ChooseFile], None],
    ) -> None:
        """`ask` takes a question and a remark on it. `confirm` asks before a file is replaced."""
        self.reads, self.writes = context.new_queue(READ), context.new_queue(WRITE)
        self.storage = storage
        self.failures: dict[Tab, str] = {}  # of each tab whose last save failed
        self._failed_paths: dict[Tab, Path] = {}  # offered again, to save typing them again
        self._context, self._tabs = context, tabs
        self._ask, self._confirm = ask, confirm

    def handlers(self) -> Handlers:
        return {"open": self._choose, "save": self._save, "save-as": self._choose_name}

    def open_path(self, path: Path) -> None:
        def use(loaded: Loaded, name: str) -> Sequel:
            return partial(self._tabs.add, self.storage.opened(loaded, name))

        if path.suffix in TABLE_SUFFIXES:
            self._start("Installing", self._install, [path])
        else:
            self.reads.submit(lambda: self.taking("Opening", path, LIFE, use))

    def taking(
        self, label: str, source: Path | bytes, default: Rule, use: Callable[[Loaded, str], Sequel]
    ) -> Task[Sequel]:
        """Read a file or a paste. The user picks one of several patterns, and rules are installed.

        `use` gets the pattern and its name, in the job.
        """
        with_tabs_rules = carrying(self._tabs.rules)

        def take(offer: Offer) -> Sequel:
            try:
                return use(with_tabs_rules(offer.read)(), offer.name)
            except OnlyRulesError as error:
                return self._install(error.files)

        def work() -> Sequel:
            offers = with_tabs_rules(self.storage.offers)(source, default)
            if len(offers) == 1:
                return take(offers[0])
            whole = source.name if isinstance(source, Path) else "The paste"
            options = [(o.title, o.detail, partial(self._start, label, take, o)) for o in offers]
            remark = f"{whole} holds {len(offers):,} patterns"
            return partial(self._ask, "Which pattern?", remark, options)

        return Task(label, work, call)

    def preview(self, load: Callable[[], Opened]) -> None:
        self.read(load, self._tabs.preview)

    def keep_choice(self, name: str, value: Callable[[], object]) -> None:
        """Store a choice for later windows. `value` is called in the job."""
        keep = self.storage.keep_choice
        self.writes.start(Task("Saving", lambda: keep(name, value()), lambda _: None))

    def read(self, load: Callable[[], Opened], done: Callable[[Opened], None]) -> None:
        self.reads.start(Task("Opening", carrying(self._tabs.rules)(load), done))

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

    def _start(self, label: str, work: Callable[..., Sequel], *arguments: object) -> None:
        self.reads.start(Task(label, partial(work, *arguments), call))

    def _install(self, files: Sequence[RuleFile | Path], news: tuple[str, ...] = ()) -> Sequel:
        """Install the rules in turn, stopping to ask before one replaces a different rule."""
        if not files:
            return partial(self._context.say, ". ".join(news))
        name, write, replaces = self.storage.new_rule(files[0])

        def go_on(outcome: str) -> Sequel:
            return self._install(files[1:], (*news, outcome))

        def install() -> Sequel:
            if write is None:
                return go_on(f"The rule {name} is installed already")
            write()
            return go_on(f"Installed the rule {name}")

        if not replaces:
            return install()
        start = partial(self._start, "Installing")
        options = [
            ("Keep the old one", "", partial(start, go_on, f"Kept the old rule {name}")),
            ("Replace it", "for every pattern that names it", partial(start, install)),
        ]
        remark = f"The new rule differs from {replaces}"
        return partial(self._ask, f"Replace the rule {name}?", remark, options)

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
                self.failures[tab] = f"{tab.document.name} was not saved. {reason}"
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
            losses = (each.removeprefix(f"{printable(str(path))}: ") for each in warnings)
            self._context.say(", but ".join((f"Saved {name}", *losses)))

        return saved


def _new_path(document: Document, state: State) -> Path:
    path, stem, generation = document.path, document.stem, state.pattern.generation
    if generation != document.saved_generation:
        stem += f"-{generation}" if generation < 10**15 else "-later"
    elif path is not None:
        stem += "-edited"
    extension = ".mc" if state.pattern.population > MOST_CELLS_FOR_RLE else ".rle"
    return (path.parent if path else Path()) / f"{stem}{extension}"
