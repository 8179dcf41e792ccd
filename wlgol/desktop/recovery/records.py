"""The rows of a journal that point at edits: branches, and the log of each branch."""

import json
from fractions import Fraction
from sqlite3 import Connection
from typing import Any, NamedTuple

from wlgol.app.tab.viewport import SavedView
from wlgol.desktop.recovery.database import digest, verify
from wlgol.desktop.recovery.folder import UnreadableError
from wlgol.trees.geometry import Box


class StepRecord(NamedTuple):
    """One step of undo: an edit, run on to a generation."""

    start: str  # the edit that Reset returns to
    edit: str
    generation: int
    selection: Box | None = None
    selects_all: bool = False


class BranchRecord(NamedTuple):
    """One tab's document and history."""

    name: str
    path: str | None
    path_version: tuple[int, int] | None
    saved: str | None  # the edit that the file at `path` holds
    saved_generation: int
    lossy: bool
    unsaved: bool
    population: int  # of the current step
    camera: tuple[str, ...]
    speed: str
    window: str  # the one that wrote it
    modified: float
    position: int  # of the current step
    steps: tuple[StepRecord, ...]


Log = dict[str, str]  # every edit that a branch has had, oldest first, with its start


def read_branch(database: Connection, branch: str) -> BranchRecord | None:
    row = database.execute("SELECT digest, json FROM branches WHERE id = ?", (branch,)).fetchone()
    return row and _parse(*row)


def read_branches(database: Connection) -> dict[str, BranchRecord]:
    rows = database.execute("SELECT id, digest, json FROM branches").fetchall()
    if not rows:  # the last branch is deleted only with its file
        raise UnreadableError
    return {branch: _parse(expected, text) for branch, expected, text in rows}


def write_branch(database: Connection, branch: str, record: BranchRecord) -> None:
    text = json.dumps(record._asdict(), separators=(",", ":"))
    database.execute("REPLACE INTO branches VALUES (?, ?, ?)", (branch, digest(text), text))


def delete_branch(database: Connection, branch: str) -> None:
    database.execute("DELETE FROM branches WHERE id = ?", (branch,))
    database.execute("DELETE FROM log WHERE branch = ?", (branch,))
    database.execute("DELETE FROM caches WHERE branch = ?", (branch,))


def read_log(database: Connection, branch: str) -> Log:
    query = "SELECT edit, start FROM log WHERE branch = ? ORDER BY rowid"
    return dict(database.execute(query, (branch,)))


def add_to_log(database: Connection, branch: str, step: StepRecord) -> bool:
    """Returns whether the step's edit is new to the log."""
    statement = "INSERT OR IGNORE INTO log VALUES (?, ?, ?)"
    return database.execute(statement, (branch, step.edit, step.start)).rowcount > 0


def remove_from_log(database: Connection, branch: str, edit: str) -> None:
    database.execute("DELETE FROM log WHERE branch = ? AND edit = ?", (branch, edit))


def is_edited(record: BranchRecord, log: Log) -> bool:
    """Whether a branch holds work of the user's, rather than a pattern that was only looked at."""
    return record.unsaved or len(log) > 1


def is_blank(record: BranchRecord) -> bool:
    return not record.population and not record.steps[record.position].generation


def out_of_reach(record: BranchRecord, log: Log) -> Log:
    """The edits that undo and redo do not lead to, because they were undone or are too old."""
    reached = {step.edit for step in record.steps}
    return {edit: start for edit, start in log.items() if edit not in reached}


def encode_view(view: SavedView) -> tuple[str, ...]:
    return tuple(map(str, view))


def decode_view(camera: tuple[str, ...]) -> SavedView:
    view = SavedView(*map(Fraction, camera))
    if view.cell_size <= 0:
        raise ValueError("the cell size must be positive")
    return view


def decode_speed(text: str) -> float:
    """Speeds are stored as text because the highest is infinite, which JSON cannot hold."""
    if not (speed := float(text)) > 0:
        raise ValueError("the speed must be positive")
    return speed


def _parse(expected: str, text: str) -> BranchRecord:
    verify(expected, text)
    record = BranchRecord(**{key: _frozen(value) for key, value in json.loads(text).items()})
    return record._replace(steps=tuple(StepRecord(*step) for step in record.steps))


def _frozen(value: Any) -> Any:
    """Tuples for JSON's lists, so that a record equals the one that was written."""
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
