"""Summaries of all stored work, kept in one file so that listing it opens only changed journals.

The index is never the only copy of anything, and needs no lock. What it says of a file counts only
while that file has the same stamp, and an index that is missing or damaged is made again.
"""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from wlgol.app.context import describe
from wlgol.app.tab.tab import Opened
from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery import entries, format1, patterns
from wlgol.desktop.recovery.database import digest, reading
from wlgol.desktop.recovery.folder import (
    JOURNAL,
    EmptyError,
    Stamp,
    UnreadableError,
    set_aside,
    stamps,
)
from wlgol.desktop.recovery.loading import open_entry
from wlgol.errors import WlgolError
from wlgol.formats.atomic import write_atomically
from wlgol.watch import checkpoint

INDEX = "index"
# File times are coarse, so a file that is younger than this could change and keep its stamp.
SETTLED_SECONDS = 2.0


class Summary(NamedTuple):
    file: str
    size: int  # of the file
    id: str  # of the entry; empty for a file of format 1
    name: str
    modified: float
    generation: int
    population: int
    edited: bool
    run: int = 0  # generations since the last edit
    is_cached: bool = True  # so opening it does not have to run them again
    undone: int = 0  # edits that undo no longer reaches

    @property
    def is_blank(self) -> bool:
        return not (self.population or self.generation or self.edited)

    def load(self, may_run: bool = True) -> Opened:
        path = recovery_folder() / self.file
        return open_entry(path, self.id, may_run) if self.id else format1.read(path)


_FIELDS = str(Summary._fields)  # in the checksum, so that another release's index is not misread


def summaries(
    report: Callable[[str, str], None] | None = None, only: dict[str, Stamp] | None = None
) -> list[Summary]:
    """The summaries of every file, or of `only` some, newest first.

    With a `report`, a damaged file is set aside, and `report` gets its name and its fault.
    """
    old, new = _read(), {}
    found: list[Summary] = []
    files, settled = only or stamps(), time.time() - SETTLED_SECONDS
    for done, (name, (modified_ns, size)) in enumerate(files.items()):
        known = old.get(name)
        if known is None or known[:2] != [modified_ns, size]:
            checkpoint(done / len(files))
            path, modified = recovery_folder() / name, modified_ns / 1e9
            try:
                known = [modified_ns, size, list(_summarise(path, modified, size))]
            except EmptyError:
                known = [modified_ns, size, []]
            except (WlgolError, OSError) as error:
                if report is not None and path.exists():
                    is_damaged = isinstance(error, UnreadableError)
                    report(name, set_aside(path, error) if is_damaged else describe(error))
                continue
        if modified_ns / 1e9 < settled:
            new[name] = known
        found += map(Summary._make, known[2])
    if not only and new != old:
        text = json.dumps(new, separators=(",", ":"))
        with suppress(OSError):  # without it, the next listing is only slower
            write_atomically(recovery_folder() / INDEX, (digest(_FIELDS + text) + text).encode())
    return sorted(found, key=lambda summary: -summary.modified)


def _read() -> dict[str, list[Any]]:
    """For each file, its stamp and then its summaries."""
    with suppress(OSError, ValueError):
        checksum, brace, rest = (recovery_folder() / INDEX).read_text("ascii").partition("{")
        if checksum == digest(_FIELDS + brace + rest):
            return dict(json.loads(brace + rest))
    return {}


def _summarise(path: Path, modified: float, size: int) -> Iterator[Summary]:
    if path.suffix != JOURNAL:
        name, generation, population, edited = format1.summarise(path)
        yield Summary(path.name, size, "", name, modified, generation, population, edited)
        return
    with reading(path) as database:
        for entry_id, entry in entries.read_entries(database).items():
            log, step = entries.read_log(database, entry_id), entry.current
            run = step.generation - patterns.header_of(database, step.edit).generation
            yield Summary(
                *(path.name, size, entry_id, entry.name, entry.modified),
                *(step.generation, entry.population, entry.is_edited(log), run),
                is_cached=not run or run == patterns.cached_run(database, entry_id, step.edit),
                undone=len(entry.undone(log)),
            )
