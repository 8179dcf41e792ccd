"""Generations that were reached by running. They can be computed again, so few are kept."""

import json
from collections.abc import Collection
from contextlib import suppress
from sqlite3 import Connection
from typing import NamedTuple

from wlgol.app.tab.state import Moment
from wlgol.desktop.recovery.database import digest, verify
from wlgol.desktop.recovery.edits import pack_planes, unpack_planes
from wlgol.desktop.recovery.folder import UnreadableError, decoding
from wlgol.desktop.recovery.records import StepRecord
from wlgol.errors import LimitError
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import Pattern, advance_with, planes_of, replace

LEAST_CACHED_RUN = 256  # generations. A shorter run is cached only when its tab closes.
# A step with no cache is run for this long at most, and opens at the generation reached by then.
LONGEST_RUN_SECONDS = 5.0


class _Header(NamedTuple):
    edit: str
    run: int  # generations since the edit
    planes: tuple[int, ...]


def cached_run(database: Connection, branch: str, edit: str, most: int) -> int:
    """How many generations past an edit a branch's cache is, or 0 if that is over `most`."""
    header = _headers(database).get(branch)
    return header.run if header and header.edit == edit and header.run <= most else 0


def write_cache(
    database: Connection, branch: str, edit: str, now: Moment, in_use: Collection[str]
) -> None:
    """Other caches are deleted, but for those of long runs in branches that are in use."""
    kept = [
        owner
        for owner, header in _headers(database).items()
        if owner != branch and owner in in_use and header.run >= LEAST_CACHED_RUN
    ]
    database.execute(f"DELETE FROM caches WHERE branch NOT IN ({','.join('?' * len(kept))})", kept)
    lengths, cells = pack_planes(planes_of(now.pattern))
    run = now.pattern.generation - now.edit.generation
    text = json.dumps(_Header(edit, run, lengths)._asdict())
    row = branch, digest(text, cells), text, cells
    database.execute("INSERT INTO caches VALUES (?, ?, ?, ?)", row)


def run_to_step(database: Connection, branch: str, step: StepRecord, edit: Pattern) -> Pattern:
    """The step's pattern, or an earlier generation of it if time or memory runs out."""
    pattern = edit
    with suppress(LimitError):
        with suppress(UnreadableError), decoding():
            pattern = _read_cache(database, branch, step, edit)
        if count := step.generation - pattern.generation:
            pattern = advance_with(Runner(), pattern, count, LONGEST_RUN_SECONDS)
    return pattern


def _read_cache(database: Connection, branch: str, step: StepRecord, edit: Pattern) -> Pattern:
    """The edit itself if the cache does not lie between it and the step."""
    query = "SELECT digest, header, cells FROM caches WHERE branch = ?"
    for expected, text, cells in database.execute(query, (branch,)).fetchall():
        verify(expected, text, cells)
        header = _Header(**json.loads(text))
        if header.edit == step.edit and edit.generation + header.run <= step.generation:
            planes = unpack_planes(header.planes, cells)
            return replace(edit, planes=planes, generation=edit.generation + header.run)
    return edit


def _headers(database: Connection) -> dict[str, _Header]:
    headers = {}
    for branch, text in database.execute("SELECT branch, header FROM caches").fetchall():
        with suppress(UnreadableError), decoding():  # a damaged cache is as good as none
            header = _Header(**json.loads(text))
            headers[branch] = header._replace(run=int(header.run))
    return headers
