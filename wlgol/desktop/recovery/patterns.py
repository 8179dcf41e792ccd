"""Patterns as rows of a journal.

An *edit* is a pattern as it was opened or edited. Its row never changes. It holds a full copy, or
the XOR of its bit planes with those of an earlier edit, its base. Release 1.1 also wrote rows whose
base has to be run before the XOR. Those are read, and no longer written.

An entry whose tab has run since its last edit also has a *cache* of the generation that it showed.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from itertools import accumulate, pairwise, zip_longest
from sqlite3 import Connection
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from wlgol.app.tab.state import Moment
from wlgol.desktop.recovery.database import digest, verify
from wlgol.desktop.recovery.folder import UnreadableError, decoding
from wlgol.errors import LimitError
from wlgol.life.dynamics import Planes
from wlgol.life.pattern import Pattern, assemble, planes_of, replace
from wlgol.life.rule import Rule, dynamics_of, restore_rule
from wlgol.trees._packing import pack, unpack
from wlgol.trees._tree import Tree
from wlgol.watch import checkpoint, subtask

# The time to open an edit is estimated in bytes unpacked. A full copy is stored when the rows
# since the last one would cost more than MOST_COST times that copy's size.
MOST_COST = 2
ROW_COST = 512
SMALL = 16_384  # bytes that are not worth any effort to save
# Edits that are more generations apart than this have too little in common to try an XOR.
LONGEST_GAP = 256


class NeedsRunningError(Exception):
    """A pattern can be had only by running its rule, which the caller did not allow."""


class Header(NamedTuple):
    rule: str
    rule_text: str | None  # an id in `texts`
    comments: str  # likewise
    generation: int
    population: int
    base: str | None = None  # None for a full copy
    run: int = 0  # generations by which to advance the base before the XOR
    planes: tuple[int, ...] = ()  # the length of each packed plane in `cells`
    full_size: int = 0  # of the full copy that the chain of bases ends in
    cost: int = 0  # of the rows from there to this one


class Row(NamedTuple):
    id: str
    header: Header
    cells: bytes


class Edits:
    """Knows which patterns in memory have rows, and under which ids.

    Patterns are matched by identity, since `==` ignores their comments and generation.
    """

    def __init__(self) -> None:
        self._loaded: WeakValueDictionary[str, Pattern] = WeakValueDictionary()
        self._by_address: WeakValueDictionary[int, Pattern] = WeakValueDictionary()
        self._ids: dict[int, str] = {}  # by address; valid while `_by_address` has the key
        self._headers: dict[str, Header] = {}
        self._rules: dict[tuple[str, str | None], Rule] = {}  # a table is slow to compile

    def id_of(self, pattern: Pattern) -> str | None:
        return self._ids[id(pattern)] if id(pattern) in self._by_address else None

    def in_memory(self) -> set[str]:
        return {edit for edit in list(self._headers) if edit in self._loaded}

    def encode(self, pattern: Pattern, base: Pattern | None = None) -> Row:
        """The smallest row for a pattern. `base` must be in the journal."""
        text, comments = dynamics_of(pattern.rule).text, digest(json.dumps(pattern.comments))
        rule = str(pattern.rule), None if text is None else digest(json.dumps(text))
        header, difference = Header(*rule, comments, pattern.generation, pattern.population), None
        if base is not None and abs(pattern.generation - base.generation) <= LONGEST_GAP:
            with suppress(LimitError):  # the XOR needs memory, and a full copy needs none
                difference = self._difference(header, pattern, base)
        if difference is not None and len(difference.cells) < SMALL:
            return difference
        lengths, cells = _pack(planes_of(pattern))
        if difference is not None and len(difference.cells) < len(cells) // 2:
            return difference
        return _row(header._replace(planes=lengths, full_size=len(cells)), cells)

    def insert(self, database: Connection, pattern: Pattern, row: Row) -> str:
        for value in (pattern.comments, dynamics_of(pattern.rule).text):
            text = json.dumps(value)
            database.execute("INSERT OR IGNORE INTO texts VALUES (?, ?)", (digest(text), text))
        database.execute(
            # A row with this id has these cells, unless it is damaged.
            "INSERT INTO edits VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE"
            " SET header = excluded.header, cells = excluded.cells"
            " WHERE header != excluded.header OR cells != excluded.cells",
            (row.id, json.dumps(row.header._asdict()), row.cells),
        )
        self._remember(row, pattern)
        return row.id

    def load(self, database: Connection, wanted: str, may_run: bool) -> Pattern:
        """Rebuild an edit from the nearest one that is in memory, or else from a full copy."""
        rows: list[Row] = []
        pattern = self._loaded.get(wanted)
        if pattern is None:
            pattern = self._load_from_successor(database, wanted)
        missing: str | None = wanted
        while pattern is None and missing is not None:
            rows.append(_fetch(database, missing))
            missing = rows[-1].header.base
            pattern = None if missing is None else self._loaded.get(missing)
        if not may_run and any(row.header.run for row in rows):
            raise NeedsRunningError
        for done, row in enumerate(reversed(rows)):
            checkpoint(done / len(rows))
            planes = _unpack(row.header.planes, row.cells)
            if pattern is not None:
                with subtask():
                    base = pattern.advance(row.header.run) if row.header.run else pattern
                planes = _xor(planes, planes_of(base))
            pattern = self._assemble(database, row, planes)
        assert pattern is not None
        return pattern

    def _load_from_successor(self, database: Connection, wanted: str) -> Pattern | None:
        """XOR is its own inverse, so undo can go back by one row without reading the chain."""
        for name, header in list(self._headers.items()):  # the writer may be adding to it
            successor = self._loaded.get(name) if header.base == wanted else None
            if successor is not None and not header.run:
                change = _unpack(header.planes, _fetch(database, name).cells)
                planes = _xor(planes_of(successor), change)
                return self._assemble(database, _fetch(database, wanted), planes)
        return None

    def _difference(self, header: Header, pattern: Pattern, base: Pattern) -> Row | None:
        """None if it would be too slow to open."""
        base_id = self._ids[id(base)]
        size, cost = self._headers[base_id].full_size, self._headers[base_id].cost
        lengths, cells = _pack(_xor(planes_of(pattern), planes_of(base)))
        cost += ROW_COST + len(cells)
        header = header._replace(base=base_id, planes=lengths, full_size=size, cost=cost)
        return _row(header, cells) if cost <= MOST_COST * max(size, 2 * SMALL) else None

    def _assemble(self, database: Connection, row: Row, planes: Planes) -> Pattern:
        header = row.header
        if (key := (header.rule, header.rule_text)) not in self._rules:
            text = None if header.rule_text is None else _text(database, header.rule_text)
            self._rules[key] = restore_rule(header.rule, text)
        rule, comments = self._rules[key], _text(database, header.comments)
        planes = planes[: dynamics_of(rule).plane_count]
        pattern = assemble(planes, rule, header.generation, comments)
        if header.run and pattern.population != header.population:
            raise UnreadableError
        self._remember(row, pattern)
        return pattern

    def _remember(self, row: Row, pattern: Pattern) -> None:
        self._headers[row.id] = row.header
        self._ids[id(pattern)] = row.id
        self._by_address[id(pattern)] = self._loaded[row.id] = pattern


def present_edits(database: Connection) -> set[str]:
    (ids,) = database.execute("SELECT group_concat(id) FROM edits").fetchone()
    return set(ids.split(",")) if ids else set()


def header_of(database: Connection, edit: str) -> Header:
    (text,) = database.execute("SELECT header FROM edits WHERE id = ?", (edit,)).fetchone()
    return Header(**json.loads(text))


def verify_edits(database: Connection, edits: Iterable[str]) -> None:
    """Read every row that is needed to open the edits, which raises if one is damaged."""
    needed, texts = _needed(database, edits)
    for edit in needed:
        _fetch(database, edit)
    for text in texts:
        _text(database, text)


def delete_all_but(database: Connection, edits: Iterable[str]) -> None:
    """Delete every edit and text that is not needed to open the given edits."""
    for table, ids in zip(("edits", "texts"), _needed(database, edits), strict=True):
        unneeded = [row for row in database.execute(f"SELECT id FROM {table}") if row[0] not in ids]
        database.executemany(f"DELETE FROM {table} WHERE id = ?", unneeded)


def delete_if_unused(database: Connection, edit: str) -> None:
    """Unlike `delete_all_but`, this decodes nothing. Only a later row can have a row as base."""
    database.execute(
        "DELETE FROM edits WHERE id = :id"
        " AND NOT EXISTS (SELECT 1 FROM log WHERE :id IN (edit, start))"
        " AND NOT EXISTS (SELECT 1 FROM branches WHERE instr(json, :id))"
        " AND NOT EXISTS (SELECT 1 FROM edits AS later"
        "  WHERE later.rowid > edits.rowid AND instr(later.header, :id))",
        {"id": edit},
    )


def cached_run(database: Connection, entry: str, edit: str) -> int:
    """How many generations an entry's cache is past an edit; 0 if it is not of that edit."""
    with suppress(UnreadableError), decoding():  # a damaged cache is as good as none
        query = "SELECT header FROM caches WHERE branch = ?"
        header = json.loads(database.execute(query, (entry,)).fetchone()[0])
        return int(header["run"]) if header["edit"] == edit else 0
    return 0


def write_cache(database: Connection, entry: str, edit: str, now: Moment) -> None:
    run = now.pattern.generation - now.edit.generation
    if cached_run(database, entry, edit) != run:
        lengths, cells = _pack(planes_of(now.pattern))
        text = json.dumps({"edit": edit, "run": run, "planes": lengths})
        row = entry, digest(text, cells), text, cells
        database.execute("REPLACE INTO caches VALUES (?, ?, ?, ?)", row)


def read_cache(database: Connection, entry: str, edit: str, start: Pattern, most: int) -> Pattern:
    """The cache if it is no more than `most` generations past the edit, or else `start`."""
    with suppress(UnreadableError), decoding():
        query = "SELECT digest, header, cells FROM caches WHERE branch = ?"
        expected, text, cells = database.execute(query, (entry,)).fetchone()
        verify(expected, text, cells)
        header = json.loads(text)
        if header["edit"] == edit and header["run"] <= most:
            planes = _unpack(header["planes"], cells)
            return replace(start, planes=planes, generation=start.generation + header["run"])
    return start


def _needed(database: Connection, edits: Iterable[str]) -> tuple[set[str], set[str]]:
    """The edits with all their bases, and the texts of those."""
    needed, texts = set[str](), set[str]()
    edit: str | None
    for edit in edits:
        while edit is not None and edit not in needed:
            needed.add(edit)
            header = header_of(database, edit)
            texts.update(filter(None, (header.comments, header.rule_text)))
            edit = header.base
    return needed, texts


def _pack(planes: Planes) -> tuple[tuple[int, ...], bytes]:
    packed = [pack(plane) for plane in planes]
    return tuple(map(len, packed)), b"".join(packed)


def _unpack(lengths: Iterable[int], cells: bytes) -> Planes:
    return tuple(unpack(cells[start:end]) for start, end in pairwise((0, *accumulate(lengths))))


def _xor(first: Planes, second: Planes) -> Planes:
    return tuple(one ^ other for one, other in zip_longest(first, second, fillvalue=Tree()))


def _row(header: Header, cells: bytes) -> Row:
    return Row(digest(json.dumps(header._asdict()), cells), header, cells)


def _fetch(database: Connection, edit: str) -> Row:
    query = "SELECT header, cells FROM edits WHERE id = ?"
    text, cells = database.execute(query, (edit,)).fetchone()
    verify(edit, text, cells)
    return Row(edit, Header(**json.loads(text)), cells)


def _text(database: Connection, name: str) -> Any:
    (text,) = database.execute("SELECT json FROM texts WHERE id = ?", (name,)).fetchone()
    verify(name, text)
    return json.loads(text)
