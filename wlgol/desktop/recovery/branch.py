"""A tab's link to its journal, and how a tab is opened from one."""

from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection
from weakref import WeakKeyDictionary

from wlgol.app.tab.history import History, Step
from wlgol.app.tab.state import Document, FileVersion, Moment, Selection, State
from wlgol.app.tab.tab import Opened
from wlgol.desktop.recovery import records
from wlgol.desktop.recovery.caches import run_to_step
from wlgol.desktop.recovery.database import reading
from wlgol.desktop.recovery.edits import Edits, header_of
from wlgol.desktop.recovery.folder import new_id
from wlgol.desktop.recovery.records import BranchRecord, StepRecord
from wlgol.errors import WlgolError
from wlgol.formats.text import printable


class DeletedError(WlgolError):
    def __init__(self) -> None:
        super().__init__("That work has been deleted from Recent")


@dataclass(eq=False)
class Branch:
    """Where a tab's history is stored. Once the tab is open, only the writer changes this."""

    path: Path | None = None  # None until the first write
    id: str = field(default_factory=new_id)
    record: BranchRecord | None = None  # as this tab last read or wrote it
    edits: Edits = field(default_factory=Edits)
    # The edit that each step added to the log. A stroke's later edits take the place of its first.
    logged: WeakKeyDictionary[Step, str] = field(default_factory=WeakKeyDictionary)
    reopened_from: tuple[str, ...] = ()  # windows whose lists of tabs the new window replaces


@dataclass(frozen=True)
class StoredStep:
    """Reads a step back when it is called."""

    branch: Branch
    record: StepRecord

    def __call__(self) -> State:
        path = self.branch.path
        if path is None or not path.exists():
            raise DeletedError
        with reading(path) as database:
            return _load_state(database, self)


def open_branch(path: Path, branch_id: str) -> Opened:
    """Only the current step is read. The others are read when undo or redo comes to them."""
    with reading(path) as database:
        record = _require(database, branch_id)
        return _open(database, Branch(path, branch_id, record), record)


def open_out_of_reach(path: Path, branch_id: str) -> Opened:
    """A new branch whose steps are the edits that undo no longer reaches in another."""
    with reading(path) as database:
        record = _require(database, branch_id)
        log = records.out_of_reach(record, records.read_log(database, branch_id))
        if not log:
            raise DeletedError
        steps = tuple(
            StepRecord(start, edit, header_of(database, edit).generation)
            for edit, start in log.items()
        )
        return _open(database, Branch(path), record._replace(steps=steps, position=len(steps) - 1))


def _require(database: Connection, branch_id: str) -> BranchRecord:
    if (record := records.read_branch(database, branch_id)) is None:
        raise DeletedError
    return record


def _open(database: Connection, branch: Branch, record: BranchRecord) -> Opened:
    document = Document(
        printable(record.name),
        None if record.saved is None else branch.edits.load(database, record.saved),
        record.saved_generation,
        None if record.path is None else Path(record.path),
        None if record.path_version is None else FileVersion(*record.path_version),
        record.lossy,
    )
    stored = [StoredStep(branch, step) for step in record.steps]
    state = _load_state(database, stored[record.position])
    history = History(state)
    history.branch, history.current.stored = branch, stored[record.position]
    history.undoable = [Step(None, step) for step in stored[: record.position]]
    history.redoable = [Step(None, step) for step in reversed(stored[record.position + 1 :])]
    view, speed = records.decode_view(record.camera), records.decode_speed(record.speed)
    return Opened(document, state, view=view, speed=speed, history=history)


def _load_state(database: Connection, stored: StoredStep) -> State:
    branch, step = stored.branch, stored.record
    start, edit = (branch.edits.load(database, name) for name in (step.start, step.edit))
    now = edit
    if step.generation != edit.generation:
        now = run_to_step(database, branch.id, step, edit)
    state = State.recovered(start, Moment(now, edit))
    selection = step.selection and Selection(step.selection, is_all=step.selects_all)
    return state._replace(selection=selection)
