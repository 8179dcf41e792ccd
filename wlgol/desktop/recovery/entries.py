"""Entries as rows of a journal. The schema calls them branches."""

import json
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain
from sqlite3 import Connection
from typing import Any, NamedTuple

from wlgol.app.tab.viewport import SavedView
from wlgol.desktop.recovery.database import digest, verify
from wlgol.desktop.recovery.folder import UnreadableError
from wlgol.trees.geometry import Box

# Every edit that an entry has had, oldest first, each with the edit that Reset returned to.
Log = dict[str, str]


class EntryStep(NamedTuple):
    """One step of undo: an edit, run on to a generation."""

    start: str  # the edit that Reset returns to
    edit: str
    generation: int
    selection: Box | None = None
    selects_all: bool = False


class Entry(NamedTuple):
    """One tab's document and history."""

    name: str
    path: str | None
    path_version: tuple[int, int] | None
    saved: str | None  # the edit that the file at `path` holds
    saved_generation: int
    lossy: bool
    unsaved: bool  # the current step has edits that no file holds
    population: int  # of the current step
    camera: tuple[str, ...]
    speed: str  # as text, because the highest is infinite, which JSON cannot hold
    window: str  # the one that wrote it
    modified: float
    position: int  # of the current step
    steps: tuple[EntryStep, ...]

    @property
    def current(self) -> EntryStep:
        return self.steps[self.position]

    def is_edited(self, log: Log) -> bool:
        """Whether it holds the user's work, rather than a pattern that was only looked at."""
        return self.unsaved or len(log) > 1

    def undone(self, log: Log) -> Log:
        """The edits that undo and redo do not reach, because they were drawn over or are old."""
        reached = {step.edit for step in self.steps}
        return {edit: start for edit, start in log.items() if edit not in reached}


def read_entry(database: Connection, entry: str) -> Entry | None:
    row = database.execute("SELECT digest, json FROM branches WHERE id = ?", (entry,)).fetchone()
    return row and _parse(*row)


def read_entries(database: Connection) -> dict[str, Entry]:
    rows = database.execute("SELECT id, digest, json FROM branches").fetchall()
    if not rows:  # the last entry is deleted only with its file
        raise UnreadableError
    return {entry: _parse(expected, text) for entry, expected, text in rows}


def write_entry(database: Connection, entry: str, contents: Entry) -> None:
    text = json.dumps(contents._asdict(), separators=(",", ":"))
    database.execute("REPLACE INTO branches VALUES (?, ?, ?)", (entry, digest(text), text))


def delete_entry(database: Connection, entry: str) -> None:
    for table, key in (("branches", "id"), ("log", "branch"), ("caches", "branch")):
        database.execute(f"DELETE FROM {table} WHERE {key} = ?", (entry,))


def read_log(database: Connection, entry: str) -> Log:
    query = "SELECT edit, start FROM log WHERE branch = ? ORDER BY rowid"
    return dict(database.execute(query, (entry,)))


def add_to_log(database: Connection, entry: str, step: EntryStep) -> bool:
    """Returns whether the step's edit is new to the log."""
    statement = "INSERT OR IGNORE INTO log VALUES (?, ?, ?)"
    return database.execute(statement, (entry, step.edit, step.start)).rowcount > 0


def remove_from_log(database: Connection, entry: str, edit: str) -> None:
    database.execute("DELETE FROM log WHERE branch = ? AND edit = ?", (entry, edit))


def edits_in_use(database: Connection) -> Iterator[str]:
    for entry in read_entries(database).values():
        yield from filter(None, [entry.saved])
        yield from (edit for step in entry.steps for edit in (step.start, step.edit))
    yield from chain(*database.execute("SELECT edit, start FROM log"))


def encode_view(view: SavedView, speed: float) -> tuple[tuple[str, ...], str]:
    return tuple(map(str, view)), str(speed)


def decode_view(camera: tuple[str, ...], speed: str) -> tuple[SavedView, float]:
    view = SavedView(*map(Fraction, camera))
    if not (view.cell_size > 0 and float(speed) > 0):
        raise ValueError("the cell size and the speed must be positive")
    return view, float(speed)


def _parse(expected: str, text: str) -> Entry:
    verify(expected, text)
    entry = Entry(**{key: _frozen(value) for key, value in json.loads(text).items()})
    return entry._replace(steps=tuple(EntryStep(*step) for step in entry.steps))


def _frozen(value: Any) -> Any:
    """Tuples for JSON's lists, so that an entry equals the one that was written."""
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
