"""The stored work that the library lists under Recent. All of this does I/O, so call it in jobs."""

import fcntl
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple, NoReturn

from wlgol.app.context import describe
from wlgol.app.tab.tab import Opened
from wlgol.desktop.recovery import database as journal
from wlgol.desktop.recovery import folder, format1, records, windows
from wlgol.desktop.recovery.branch import open_branch, open_out_of_reach
from wlgol.desktop.recovery.edits import delete_all_but
from wlgol.errors import WlgolError
from wlgol.formats.text import printable
from wlgol.view.chrome import numbers
from wlgol.watch import checkpoint


class RecentEntry(NamedTuple):
    title: str
    detail: str  # the date, the size and what it holds; or why it cannot be read
    modified: float
    size: int  # of its file, which the entries of one document share
    edited: bool
    load: Callable[[], Opened]
    delete: Callable[[], None]
    readable: bool = True
    undone: bool = False  # it holds edits that undo no longer reaches


def entries() -> list[RecentEntry]:
    """Newest first, with undone edits last. A file that cannot be read is set aside."""
    found: list[RecentEntry] = []
    for path in folder.recovery_files():
        checkpoint()
        try:
            found += [*(_in_journal if path.suffix == folder.JOURNAL else _in_format_1)(path)]
        except folder.EmptyError:
            continue
        except folder.UnreadableError as reason:
            found.append(_unreadable(path, folder.set_aside(path, reason)))
        except OSError as error:
            if path.exists():
                found.append(_unreadable(path, describe(error)))
    return sorted(found, key=lambda entry: (entry.undone, -entry.modified))


def _in_journal(path: Path) -> Iterator[RecentEntry]:
    with journal.reading(path) as database:
        branches = records.read_branches(database)
        logs = {branch: records.read_log(database, branch) for branch in branches}
    size = path.stat().st_size
    for branch, record in branches.items():
        edited = records.is_edited(record, logs[branch])
        if not edited and records.is_blank(record):
            continue
        name, generation = printable(record.name), record.steps[record.position].generation
        entry = RecentEntry(
            name + ", edited" * edited,
            _detail(record.modified, size, _contents(generation, record.population)),
            record.modified,
            size,
            edited,
            partial(open_branch, path, branch),
            partial(_delete, path, branch, records.delete_branch),
        )
        yield entry
        if count := len(records.out_of_reach(record, logs[branch])):
            contents = f"{count:,} edit{'s' * (count > 1)} that undo no longer reaches"
            yield entry._replace(
                title=f"{name}, undone edits",
                detail=_detail(record.modified, size, contents),
                load=partial(open_out_of_reach, path, branch),
                delete=partial(_delete, path, branch, _forget_out_of_reach),
                undone=True,
            )


def _in_format_1(path: Path) -> Iterator[RecentEntry]:
    status, summary = path.stat(), format1.summarise(path)
    if summary.population or summary.generation or summary.edited:
        contents = _contents(summary.generation, summary.population)
        yield RecentEntry(
            summary.name + ", edited" * summary.edited,
            _detail(status.st_mtime, status.st_size, contents),
            status.st_mtime,
            status.st_size,
            summary.edited,
            partial(format1.read, path),
            partial(path.unlink, missing_ok=True),
        )


def _unreadable(path: Path, reason: str) -> RecentEntry:
    def refuse() -> NoReturn:
        raise WlgolError(reason)

    return RecentEntry(printable(path.name), printable(reason), 0, 0, False, refuse, refuse, False)


def _contents(generation: int, population: int) -> str:
    return f"generation {numbers.count(generation)}, {numbers.count(population)} cells"


def _detail(modified: float, size: int, contents: str) -> str:
    then = time.localtime(modified)
    layout = "%d %b %H:%M" if then.tm_year == time.localtime().tm_year else "%d %b %Y"
    amount = f"{size / 1e6:,.1f} MB" if size >= 999_500 else f"{max(1, round(size / 1e3))} kB"
    return f"{time.strftime(layout, then)}, {amount}, {contents}"


def _delete(path: Path, branch: str, forget: Callable[[Connection, str], None]) -> None:
    with folder.locked(fcntl.LOCK_EX):
        if not path.exists():
            return
        running = (each for each in windows.read_windows([]) if windows.is_running(each.id))
        if any(tab.branch == branch for window in running for tab in window.tabs):
            raise WlgolError("It is open in a tab; close that first")
        with journal.reading(path) as database:
            is_last = records.read_branches(database).keys() <= {branch}
        if is_last and forget is records.delete_branch:
            journal.delete(path)  # unlike a transaction, this needs no room on the disk
            return
        with journal.writing(path) as database, folder.decoding():
            forget(database, branch)
            delete_all_but(database, _edits_in_use(database))


def _forget_out_of_reach(database: Connection, branch: str) -> None:
    if (record := records.read_branch(database, branch)) is not None:
        for edit in records.out_of_reach(record, records.read_log(database, branch)):
            records.remove_from_log(database, branch, edit)


def _edits_in_use(database: Connection) -> set[str]:
    edits: set[str] = set()
    for branch, record in records.read_branches(database).items():
        log = records.read_log(database, branch)
        edits.update(log, log.values(), filter(None, [record.saved]))
        edits.update(edit for step in record.steps for edit in (step.start, step.edit))
    return edits
