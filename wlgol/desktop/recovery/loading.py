"""Opens an entry as a tab, at exactly the generation that the entry names."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakKeyDictionary

from wlgol.app.tab.history import History, Step
from wlgol.app.tab.state import Document, FileVersion, Moment, Selection, State
from wlgol.app.tab.tab import Opened
from wlgol.desktop.recovery import entries
from wlgol.desktop.recovery.database import reading
from wlgol.desktop.recovery.entries import Entry, EntryStep, Log
from wlgol.desktop.recovery.folder import DeletedError, Stamp, new_id, stamp_of
from wlgol.desktop.recovery.patterns import Edits, NeedsRunningError, header_of, read_cache
from wlgol.desktop.recovery.snapshot import TabSnapshot, Version
from wlgol.formats.text import printable


@dataclass(eq=False)
class Link:
    """Ties a tab's history to its entry. Once the tab is open, only the writer changes this."""

    path: Path | None = None  # of the journal; None until the first write
    id: str = field(default_factory=new_id)
    entry: Entry | None = None  # as this tab last read or wrote it
    version: Version | None = None  # of the tab, at that time
    stamp: Stamp | None = None  # of the journal, when the writer last found the entry whole
    edits: Edits = field(default_factory=Edits)
    # The edit that each step added to the log. A stroke's later edits take the place of its first.
    logged: WeakKeyDictionary[Step, str] = field(default_factory=WeakKeyDictionary)
    replaces: list[str] = field(default_factory=list)  # ended windows that it was reopened from

    def lacks(self, tab: TabSnapshot) -> bool:
        """Whether the tab has changed since its entry was read or written."""
        if self.version is None or self.version.work != tab.version.work or tab.dropped:
            return True
        return tab.version.moment not in (None, self.version.moment)

    def lacks_view(self, tab: TabSnapshot) -> bool:
        stored = self.entry and entries.decode_view(self.entry.camera, self.entry.speed)
        return stored != (tab.view, tab.speed)

    def is_as_left(self) -> bool:
        """Whether nothing else has written, damaged or deleted the journal."""
        return bool(self.path and self.stamp and self.stamp == stamp_of(self.path))


@dataclass(frozen=True)
class StoredStep:
    """Reads a step back when it is called. That takes as long as running to its generation does."""

    path: Path
    entry: str
    edits: Edits
    step: EntryStep

    def __call__(self, may_run: bool = True) -> State:
        edits, step = self.edits, self.step
        with reading(self.path) as database:
            start = edits.load(database, step.start, may_run)
            now = edit = edits.load(database, step.edit, may_run)
            if run := step.generation - edit.generation:
                now = read_cache(database, self.entry, step.edit, edit, run)
        if remaining := step.generation - now.generation:
            if not may_run:
                raise NeedsRunningError
            now = now.advance(remaining)
        selection = step.selection and Selection(step.selection, is_all=step.selects_all)
        return State.recovered(start, Moment(now, edit))._replace(selection=selection)


def open_entry(
    path: Path, entry_id: str, may_run: bool = True, only: Callable[[Entry, Log], Log] | None = None
) -> Opened:
    """Only the current step is read. The others are read when undo or redo comes to them.

    If `only` picks some of the entry's edits, they become the steps of a new entry.
    """
    with reading(path) as database:
        if (entry := entries.read_entry(database, entry_id)) is None:
            raise DeletedError
        log, link = entries.read_log(database, entry_id), Link(path, entry_id, entry)
        if only is not None:
            if not (picked := only(entry, log)):
                raise DeletedError
            steps = [EntryStep(picked[e], e, header_of(database, e).generation) for e in picked]
            entry, link = entry._replace(steps=tuple(steps), position=len(steps) - 1), Link(path)
        saved = None if entry.saved is None else link.edits.load(database, entry.saved, may_run)
    stored = [StoredStep(path, link.id, link.edits, step) for step in entry.steps]
    history = History(stored[entry.position](may_run), entry.is_edited(log))
    history.storage, history.current.stored = link, stored[entry.position]
    history.undoable = [Step(None, step) for step in stored[: entry.position]]
    history.redoable = [Step(None, step) for step in reversed(stored[entry.position + 1 :])]
    document = Document(
        printable(entry.name),
        saved,
        entry.saved_generation,
        None if entry.path is None else Path(entry.path),
        None if entry.path_version is None else FileVersion(*entry.path_version),
        entry.lossy,
    )
    link.version = link.entry and Version.of(history, document)
    view, speed = entries.decode_view(entry.camera, entry.speed)
    return Opened(document, history.state, view=view, speed=speed, history=history)
