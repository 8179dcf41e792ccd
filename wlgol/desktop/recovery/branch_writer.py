"""Writes one tab's history to its branch of a journal."""

import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from wlgol.app.tab.history import Step
from wlgol.app.tab.state import Moment, State
from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery import caches, records
from wlgol.desktop.recovery.branch import Branch, StoredStep
from wlgol.desktop.recovery.database import digest, writing
from wlgol.desktop.recovery.edits import EditRow, present_edits
from wlgol.desktop.recovery.folder import JOURNAL, decoding, new_id
from wlgol.desktop.recovery.records import BranchRecord, StepRecord
from wlgol.desktop.recovery.snapshot import HistorySnapshot, StepSnapshot, Stored, TabSnapshot
from wlgol.desktop.recovery.windows import is_running
from wlgol.life.pattern import Pattern

MOST_STORED_STEPS = 500  # of undo, and of redo. Edits beyond them are still in the log.


class Neighbours(NamedTuple):
    """The branches that other tabs have open."""

    window: str  # this one
    here: Collection[str]
    anywhere: Collection[str]


class BranchWriter:
    """Does one write. The branch is changed only once the transaction has been committed."""

    def __init__(self, branch: Branch, tab: TabSnapshot, neighbours: Neighbours) -> None:
        assert tab.contents is not None
        self._branch, self._tab, self._neighbours = branch, tab, neighbours
        self._contents: HistorySnapshot = tab.contents
        state = tab.contents.steps[tab.contents.position].state
        assert state is not None
        self._state: State = state
        self._present: set[str] = set()
        self._first: tuple[Pattern, EditRow] | None = None
        self._stored: Stored = []
        self._logged: dict[Step, str] = {}

    def write(self) -> Stored:
        branch = self._branch
        if branch.path is None:
            branch.path = self._choose_path()
        with writing(branch.path) as database:
            with decoding():
                on_disk = records.read_branch(database, branch.id)
            is_ours = on_disk is not None and self._may_continue(on_disk)
            if on_disk and not self._contents.changed and not (is_ours and self._contents.final):
                return []
            # Overwriting a branch that another tab is working on would lose that tab's place.
            branch_id = branch.id if is_ours or on_disk is None else new_id()
            record = self._write_branch(database, branch_id, is_ours)
        if not is_ours:
            branch.logged.clear()
        branch.id, branch.record = branch_id, record
        branch.logged.update(self._logged)
        # In a transaction of its own, so that an edit is kept even if a cache does not fit.
        with suppress(OSError):
            self._write_cache(branch.path, record.steps[record.position].edit)
        return self._stored

    def _choose_path(self) -> Path:
        """Named after the pattern as it was opened, so that opening it again stores nothing new."""
        first = next(step.state for step in self._contents.steps if step.state).start.pattern
        name, document = new_id(), self._contents.document
        if first:
            self._first = first, self._branch.edits.encode(first, None, set())
            name = digest(ascii((self._first[1].id, document.name, str(document.path))))
        return recovery_folder() / f"{name}{JOURNAL}"

    def _may_continue(self, on_disk: BranchRecord) -> bool:
        if on_disk != self._branch.record or self._branch.id in self._neighbours.here:
            return False
        return on_disk.window == self._neighbours.window or not is_running(on_disk.window)

    def _write_branch(self, database: Connection, branch_id: str, is_ours: bool) -> BranchRecord:
        contents = self._contents
        self._present = present_edits(database)
        if self._first is not None:
            self._branch.edits.insert(database, *self._first)
            self._present.add(self._first[1].id)
        steps = self._store_steps(database, contents.steps, None)
        edit = self._state.now.edit
        dropped = self._store_steps(database, contents.dropped, Moment(edit, edit))
        for snapshot, step in zip(contents.steps + contents.dropped, steps + dropped, strict=True):
            if step is not None and (snapshot.stored is None or not is_ours):
                earlier = self._branch.logged.get(snapshot.step) if is_ours else None
                if earlier is not None and earlier != step.edit:
                    records.remove_from_log(database, branch_id, earlier)
                if records.add_to_log(database, branch_id, step):
                    self._logged[snapshot.step] = step.edit
        undoable = [step for step in steps[: contents.position] if step][-MOST_STORED_STEPS:]
        others = [step for step in steps[contents.position :] if step][: MOST_STORED_STEPS + 1]
        record = self._describe(database, (*undoable, *others), len(undoable))
        if is_ours and not contents.changed and (old := self._branch.record):
            record = record._replace(window=old.window, modified=old.modified)
        if not is_ours or record != self._branch.record:
            records.write_branch(database, branch_id, record)
        if not is_ours:
            with decoding():
                self._delete_duplicates(database, branch_id, record)
        return record

    def _store_steps(
        self, database: Connection, snapshots: list[StepSnapshot], before: Moment | None
    ) -> list[StepRecord | None]:
        """None stands for a step that is neither in memory nor, any longer, in the journal."""
        steps: list[StepRecord | None] = []
        for snapshot in snapshots:
            if (state := snapshot.state) is None:
                assert isinstance(snapshot.stored, StoredStep)
                step = snapshot.stored.record
                steps.append(step if {step.start, step.edit} <= self._present else None)
            else:
                start = self._store(database, state.start.pattern, before)
                edit = self._store(database, state.now.edit, before or state.start)
                step = StepRecord(start, edit, state.pattern.generation)
                if (selection := state.selection) is not None:
                    step = step._replace(selection=selection.box, selects_all=selection.is_all)
                steps.append(step)
                if snapshot.stored is None:
                    self._stored.append((snapshot, StoredStep(self._branch, step)))
                before = state.now
        return steps

    def _store(self, database: Connection, pattern: Pattern, before: Moment | None) -> str:
        edits = self._branch.edits
        if (known := edits.id_of(pattern)) is not None and known in self._present:
            return known
        row = edits.encode(pattern, before, self._present)
        edits.insert(database, pattern, row)
        self._present.add(row.id)
        return row.id

    def _describe(
        self, database: Connection, steps: tuple[StepRecord, ...], position: int
    ) -> BranchRecord:
        document, state = self._contents.document, self._state
        saved = document.saved
        return BranchRecord(
            name=document.name,
            path=None if document.path is None else str(document.path),
            path_version=document.version,
            saved=None if saved is None else self._store(database, saved, state.start),
            saved_generation=document.saved_generation,
            lossy=document.lossy,
            unsaved=document.is_edited(state),
            population=state.pattern.population,
            camera=records.encode_view(self._tab.view),
            speed=str(self._tab.speed),
            window=self._neighbours.window,
            modified=time.time(),
            position=position,
            steps=steps,
        )

    def _delete_duplicates(self, database: Connection, new: str, record: BranchRecord) -> None:
        """Delete closed branches that have no edit which the new one lacks."""
        edits = records.read_log(database, new).keys()
        for other, theirs in records.read_branches(database).items():
            is_closed = other != new and other not in self._neighbours.anywhere
            is_same_file = (theirs.name, theirs.path) == (record.name, record.path)
            if is_closed and is_same_file and records.read_log(database, other).keys() <= edits:
                records.delete_branch(database, other)

    def _write_cache(self, path: Path, edit: str) -> None:
        now, branch_id = self._state.now, self._branch.id
        run = now.pattern.generation - now.edit.generation
        least = 1 if self._contents.final else caches.LEAST_CACHED_RUN
        if run >= least:
            with writing(path) as database:
                if run - caches.cached_run(database, branch_id, edit, run) >= least:
                    caches.write_cache(database, branch_id, edit, now, self._neighbours.anywhere)
