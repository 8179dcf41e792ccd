"""A journal as an SQLite file: its schema, its transactions and its errors."""

import errno
import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from wlgol.desktop.recovery.folder import VERSION, EmptyError, UnreadableError, decoding

BUSY_SECONDS = 10.0

_SCHEMA = (
    "CREATE TABLE edits (id TEXT PRIMARY KEY, header TEXT, cells BLOB)",
    "CREATE TABLE texts (id TEXT PRIMARY KEY, json TEXT)",
    "CREATE TABLE branches (id TEXT PRIMARY KEY, digest TEXT, json TEXT)",
    "CREATE TABLE log (branch TEXT, edit TEXT, start TEXT, UNIQUE (branch, edit))",
    "CREATE TABLE caches (branch TEXT PRIMARY KEY, digest TEXT, header TEXT, cells BLOB)",
    f"PRAGMA user_version = {VERSION}",
)
# These are faults of the machine. Any other error from SQLite means that the file is damaged.
_NOT_DAMAGE = (
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_PERM),
    *(sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL),
    *(sqlite3.SQLITE_TOOBIG, sqlite3.SQLITE_NOLFS),
)


def digest(text: str, data: bytes = b"") -> str:
    """Names a row by its contents. SQLite has no checksums, so this is also what shows damage."""
    summary = hashlib.sha256(text.encode())
    summary.update(data)
    return summary.hexdigest()[:16]


def verify(expected: str, text: str, data: bytes = b"") -> None:
    if digest(text, data) != expected:
        raise UnreadableError


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Each statement locks the file by itself, so a slow reader does not hold up a writer."""
    with _connected(path, "rw") as database, decoding():
        if _is_empty(database):
            raise EmptyError
        _check_version(database)
        yield database


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction. It creates the journal if there is none."""
    with _connected(path, "rwc") as database:
        if _is_empty(database):
            database.execute("PRAGMA auto_vacuum = FULL")  # so that deleting shrinks the file
        database.execute("BEGIN IMMEDIATE")
        if _is_empty(database):
            for statement in _SCHEMA:
                database.execute(statement)
        _check_version(database)
        yield database
        database.execute("COMMIT")


def delete(path: Path) -> None:
    path.unlink(missing_ok=True)
    Path(f"{path}-journal").unlink(missing_ok=True)


@contextmanager
def _connected(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    address = f"{path.absolute().as_uri()}?mode={mode}"
    try:
        with closing(
            sqlite3.connect(address, timeout=BUSY_SECONDS, isolation_level=None, uri=True)
        ) as database:
            yield database
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NOT_DAMAGE:
            raise OSError(errno.EIO, str(error), str(path)) from None
        raise UnreadableError from error
    except UnicodeDecodeError as error:  # SQLite's message quotes the damaged schema
        raise UnreadableError from error


def _is_empty(database: sqlite3.Connection) -> bool:
    query = "SELECT count(*) + (SELECT * FROM pragma_user_version) FROM sqlite_master"
    return not database.execute(query).fetchone()[0]


def _check_version(database: sqlite3.Connection) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version != VERSION:
        raise UnreadableError(newer=version > VERSION)
