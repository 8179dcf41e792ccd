"""Patterns as rows of a journal. Rows are only ever inserted.

An edit is stored as the XOR of its bit planes with those of an earlier edit, its base. If the
pattern ran between the two, the row says for how many generations, and opening it runs the base
again: one generation of a large soup changes nearly every square, and would cost a full copy.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, pairwise, zip_longest
from sqlite3 import Connection
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from wlgol.app.tab.state import Moment
from wlgol.desktop.recovery.database import digest, verify
from wlgol.desktop.recovery.folder import UnreadableError
from wlgol.errors import LimitError
from wlgol.life.dynamics import Planes
from wlgol.life.pattern import Pattern, assemble, planes_of
from wlgol.life.rule import Rule, dynamics_of, restore_rule
from wlgol.trees._packing import pack, unpack
from wlgol.trees._tree import Tree
from wlgol.watch import checkpoint, subtask

# The time to open an edit is estimated in bytes unpacked. A full copy is stored when the rows
# since the last one would cost more than MOST_COST times that copy's size.
MOST_COST = 2
ROW_COST = 512
RUN_COST = 1 / 8  # of the full copy's size, for each row that runs its base
GENERATION_COST = 1 / 256  # likewise, for each generation that it runs
SMALL = 16_384  # bytes that are not worth any effort to save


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


class EditRow(NamedTuple):
    id: str
    header: Header
    cells: bytes


class Edits:
    """Knows which patterns in memory are in a journal, and under which ids.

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

    def encode(self, pattern: Pattern, before: Moment | None, present: set[str]) -> EditRow:
        """The smallest row for an edit of `before`, whose own edit may be among the `present`."""
        header = _describe(pattern)
        difference = None
        if before is not None and (base := self.id_of(before.edit)) in present:
            with suppress(LimitError):  # the XOR needs memory, and a full copy needs none
                difference = self._difference(header, pattern, before, base)
        if difference is not None and len(difference.cells) < SMALL:
            return difference
        lengths, cells = pack_planes(planes_of(pattern))
        if difference is not None and len(difference.cells) < len(cells) // 2:
            return difference
        return _row(header._replace(planes=lengths, full_size=len(cells)), cells)

    def insert(self, database: Connection, pattern: Pattern, row: EditRow) -> None:
        for value in (pattern.comments, dynamics_of(pattern.rule).text):
            text = json.dumps(value)
            database.execute("INSERT OR IGNORE INTO texts VALUES (?, ?)", (digest(text), text))
        database.execute(
            # A row with this id has these cells, unless it is damaged.
            "INSERT INTO edits VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE"
            " SET header = excluded.header, cells = excluded.cells"
            " WHERE header != excluded.header OR cells != excluded.cells",
            (row.id, _header_text(row.header), row.cells),
        )
        self._remember(row, pattern)

    def load(self, database: Connection, wanted: str) -> Pattern:
        """Rebuild an edit from the nearest one that is in memory, or else from a full copy."""
        rows: list[EditRow] = []
        pattern = self._loaded.get(wanted)
        if pattern is None:
            pattern = self._load_from_successor(database, wanted)
        missing: str | None = wanted
        while pattern is None and missing is not None:
            rows.append(_fetch(database, missing))
            missing = rows[-1].header.base
            pattern = None if missing is None else self._loaded.get(missing)
        for done, row in enumerate(reversed(rows)):
            checkpoint(done / len(rows))
            planes = unpack_planes(row.header.planes, row.cells)
            if pattern is not None:
                with subtask():
                    base = pattern.advance(row.header.run) if row.header.run else pattern
                planes = _xor(planes, planes_of(base))
            pattern = self._assemble(database, row, planes)
        assert pattern is not None
        return pattern

    def _load_from_successor(self, database: Connection, wanted: str) -> Pattern | None:
        """XOR is its own inverse, so undo can go back by one row without reading the chain."""
        for name, header in list(self._headers.items()):
            successor = self._loaded.get(name) if header.base == wanted else None
            if successor is not None and not header.run:
                change = unpack_planes(header.planes, _fetch(database, name).cells)
                planes = _xor(planes_of(successor), change)
                return self._assemble(database, _fetch(database, wanted), planes)
        return None

    def _difference(
        self, header: Header, pattern: Pattern, before: Moment, base: str
    ) -> EditRow | None:
        """None if it would be too slow to open."""
        size, cost = self._headers[base].full_size, self._headers[base].cost + ROW_COST
        limit = MOST_COST * max(size, 2 * SMALL)
        run = before.pattern.generation - before.edit.generation
        if run:
            if size < SMALL or run > MOST_COST / GENERATION_COST:
                return None
            cost += int(size * (RUN_COST + run * GENERATION_COST))
        lengths, cells = pack_planes(_xor(planes_of(pattern), planes_of(before.pattern)))
        cost += len(cells)
        header = header._replace(base=base, run=run, planes=lengths, full_size=size, cost=cost)
        return _row(header, cells) if cost <= limit else None

    def _assemble(self, database: Connection, row: EditRow, planes: Planes) -> Pattern:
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

    def _remember(self, row: EditRow, pattern: Pattern) -> None:
        self._headers[row.id] = row.header
        self._ids[id(pattern)] = row.id
        self._by_address[id(pattern)] = self._loaded[row.id] = pattern


def present_edits(database: Connection) -> set[str]:
    (ids,) = database.execute("SELECT group_concat(id) FROM edits").fetchone()
    return set(ids.split(",")) if ids else set()


def header_of(database: Connection, edit: str) -> Header:
    (text,) = database.execute("SELECT header FROM edits WHERE id = ?", (edit,)).fetchone()
    return _parse_header(text)


def delete_all_but(database: Connection, kept: Iterable[str]) -> None:
    """Delete every edit and text that is not needed to open the kept edits."""
    needed: dict[str, Header] = {}
    for name in kept:
        edit: str | None = name
        while edit is not None and edit not in needed:
            needed[edit] = _fetch(database, edit).header
            edit = needed[edit].base
    texts = {text for header in needed.values() for text in (header.comments, header.rule_text)}
    for table, ids in (("edits", needed), ("texts", texts)):
        unneeded = [row for row in database.execute(f"SELECT id FROM {table}") if row[0] not in ids]
        database.executemany(f"DELETE FROM {table} WHERE id = ?", unneeded)


def pack_planes(planes: Planes) -> tuple[tuple[int, ...], bytes]:
    packed = [pack(plane) for plane in planes]
    return tuple(map(len, packed)), b"".join(packed)


def unpack_planes(lengths: Iterable[int], cells: bytes) -> Planes:
    return tuple(unpack(cells[start:end]) for start, end in pairwise((0, *accumulate(lengths))))


def _xor(first: Planes, second: Planes) -> Planes:
    pairs: Iterator[tuple[Tree, Tree]] = zip_longest(first, second, fillvalue=Tree())
    return tuple(one ^ other for one, other in pairs)


def _describe(pattern: Pattern) -> Header:
    text = dynamics_of(pattern.rule).text
    return Header(
        str(pattern.rule),
        None if text is None else digest(json.dumps(text)),
        digest(json.dumps(pattern.comments)),
        pattern.generation,
        pattern.population,
    )


def _header_text(header: Header) -> str:
    return json.dumps(header._asdict())


def _parse_header(text: str) -> Header:
    return Header(**json.loads(text))


def _row(header: Header, cells: bytes) -> EditRow:
    return EditRow(digest(_header_text(header), cells), header, cells)


def _fetch(database: Connection, edit: str) -> EditRow:
    query = "SELECT header, cells FROM edits WHERE id = ?"
    text, cells = database.execute(query, (edit,)).fetchone()
    verify(edit, text, cells)
    return EditRow(edit, _parse_header(text), cells)


def _text(database: Connection, name: str) -> Any:
    (text,) = database.execute("SELECT json FROM texts WHERE id = ?", (name,)).fetchone()
    verify(name, text)
    return json.loads(text)
