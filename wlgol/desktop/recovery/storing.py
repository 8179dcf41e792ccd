"""Writes one tab to its entry in a journal."""

import time
from contextlib import suppress
from sqlite3 import Connection

from wlgol.app.tab.history import Step
from wlgol.desktop.recovery import entries, patterns
from wlgol.desktop.recovery.database import digest, writing
from wlgol.desktop.recovery.entries import Entry, EntryStep
from wlgol.desktop.recovery.folder import decoding, journal_path, new_id, stamp_of
from wlgol.desktop.recovery.loading import Link, StoredStep
from wlgol.desktop.recovery.snapshot import Stored, TabSnapshot
from wlgol.desktop.recovery.windows import is_running
from wlgol.life.pattern import Pattern

MOST_STORED_STEPS = 500  # of undo, and of redo. Edits beyond them are still in the log.


class EntryWriter:
    """Does one write. The link is changed only once the transaction has been committed."""

    def __init__(self, link: Link, tab: TabSnapshot, window: str, is_shared: bool) -> None:
        """`is_shared` says that another tab of this window has the same entry open."""
        self._link, self._tab, self._window, self._is_shared = link, tab, window, is_shared
        self._present: set[str] = set()  # the edits that the journal has
        self._stored: list[Stored] = []
        self._logged: dict[Step, str] = {}

    def write(self, is_urgent: bool, has_moved: bool) -> list[Stored]:
        """If the entry is there and up to date, this only checks the rows for damage."""
        link, tab, first = self._link, self._tab, None
        if link.path is None:
            # Named after its first pattern, so that opening that again stores no second copy.
            start = (tab.steps[0].state or tab.state).start.pattern
            first = start, link.edits.encode(start)
            name = digest(ascii((first[1].id, tab.document.name, str(tab.document.path))))
            link.path = journal_path(name if start else new_id())
        if not link.path.exists():
            link.entry = None  # so that the tab is not listed in a journal that may fail to be made
        is_as_left, entry = link.is_as_left(), None
        with writing(link.path, is_urgent or tab.document.is_edited(tab.state)) as database:
            self._present = patterns.present_edits(database)
            with decoding():
                on_disk = entries.read_entry(database, link.id)
                if not is_as_left:
                    patterns.verify_edits(database, self._present & link.edits.in_memory())
            if first is not None:
                self._present.add(link.edits.insert(database, *first))
            is_ours = on_disk is not None and self._may_continue(on_disk)
            if on_disk is None or link.lacks(tab) or (is_ours and has_moved):
                # Overwriting an entry that another tab is working on would lose that tab's place.
                entry_id = link.id if is_ours or on_disk is None else new_id()
                entry = self._write_entry(database, entry_id, is_ours)
        if entry is not None:
            if not is_ours:
                link.logged.clear()
            link.id, link.entry, link.version = entry_id, entry, tab.version
            link.logged.update(self._logged)
        now, entry = tab.state.now, entry or (on_disk if is_ours else None)
        if entry and now.edit.generation < now.pattern.generation == entry.current.generation:
            # In a transaction of its own, so that the edit is kept even if this does not fit.
            with suppress(OSError), writing(link.path) as database:
                patterns.write_cache(database, link.id, entry.current.edit, now)
        link.stamp = stamp_of(link.path)
        return self._stored

    def _may_continue(self, on_disk: Entry) -> bool:
        is_free = on_disk.window == self._window or not is_running(on_disk.window)
        return on_disk == self._link.entry and is_free and not self._is_shared

    def _write_entry(self, database: Connection, entry_id: str, is_ours: bool) -> Entry:
        tab, link = self._tab, self._link
        steps = self._store_steps(database, entry_id, tab.steps, None)
        dropped = self._store_steps(database, entry_id, tab.dropped, tab.state.now.edit)
        replaced = []
        for step, row in zip(tab.steps + tab.dropped, steps + dropped, strict=True):
            if row is not None and (step.stored is None or not is_ours):
                earlier = link.logged.get(step) if is_ours else None
                if earlier is not None and earlier != row.edit:
                    entries.remove_from_log(database, entry_id, earlier)
                    replaced.append(earlier)
                if entries.add_to_log(database, entry_id, row):
                    self._logged[step] = row.edit
        undoable = [row for row in steps[: tab.position] if row][-MOST_STORED_STEPS:]
        others = [row for row in steps[tab.position :] if row][: MOST_STORED_STEPS + 1]
        entry = self._describe(database, (*undoable, *others), len(undoable))
        entries.write_entry(database, entry_id, entry)
        for edit in replaced:
            patterns.delete_if_unused(database, edit)
        return entry

    def _store_steps(
        self, database: Connection, entry_id: str, steps: tuple[Step, ...], base: Pattern | None
    ) -> list[EntryStep | None]:
        """None stands for a step that is neither in memory nor, any longer, in the journal."""
        tab, link = self._tab, self._link
        assert link.path is not None
        rows: list[EntryStep | None] = []
        for step in steps:
            stored = step.stored  # first, since the loop may free a stored step's state at any time
            state = tab.state if step is tab.steps[tab.position] else step.state
            if state is None:
                assert isinstance(stored, StoredStep)
                row = stored.step
                rows.append(row if {row.start, row.edit} <= self._present else None)
                continue
            start = self._store(database, state.start.pattern, base)
            edit = self._store(database, state.now.edit, base or state.start.pattern)
            row = EntryStep(start, edit, state.pattern.generation)
            if (selection := state.selection) is not None:
                row = row._replace(selection=selection.box, selects_all=selection.is_all)
            rows.append(row)
            if (read_back := StoredStep(link.path, entry_id, link.edits, row)) != stored:
                self._stored.append((step, state, read_back))
            base = state.now.edit
        return rows

    def _store(self, database: Connection, pattern: Pattern, base: Pattern | None) -> str:
        edits = self._link.edits
        if (known := edits.id_of(pattern)) is not None and known in self._present:
            return known
        edit = edits.insert(database, pattern, edits.encode(pattern, base))
        self._present.add(edit)
        return edit

    def _describe(self, database: Connection, steps: tuple[EntryStep, ...], position: int) -> Entry:
        tab, link = self._tab, self._link
        document, state, saved = tab.document, tab.state, tab.document.saved
        camera, speed = entries.encode_view(tab.view, tab.speed)
        return Entry(
            name=document.name,
            path=None if document.path is None else str(document.path),
            path_version=document.version,
            saved=None if saved is None else self._store(database, saved, state.start.pattern),
            saved_generation=document.saved_generation,
            lossy=document.lossy,
            # No file holds a soup or a paste, but it is not the user's work until it is edited.
            unsaved=document.is_edited(state) and tab.is_edited,
            population=state.pattern.population,
            camera=camera,
            speed=speed,
            window=self._window,
            modified=time.time() if link.lacks(tab) or not link.entry else link.entry.modified,
            position=position,
            steps=steps,
        )
