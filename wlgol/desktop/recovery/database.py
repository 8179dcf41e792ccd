"""A journal as an SQLite file: its schema, its transactions and its errors."""

import errno
import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from wlgol.desktop.recovery import folder
from wlgol.desktop.recovery.folder import VERSION, UnreadableError

# How long to wait for a window that holds a journal, and may have been suspended. A write gives up
# in time to keep its edit elsewhere within a second. A read has to outlast a large commit.
WRITE_WAIT_SECONDS = 0.4
READ_WAIT_SECONDS = 2.0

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
    *(sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_PERM, sqlite3.SQLITE_FULL),
    *(sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR),
    *(sqlite3.SQLITE_TOOBIG, sqlite3.SQLITE_NOLFS),
)


class BusyError(OSError):
    """Another window has held the journal for too long."""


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
    if not path.exists():
        raise folder.DeletedError
    with _connected(path, "rw", READ_WAIT_SECONDS) as database, folder.decoding():
        if _is_empty(database):
            raise folder.EmptyError
        _check_version(database)
        yield database


@contextmanager
def writing(path: Path, precious: bool = True) -> Iterator[sqlite3.Connection]:
    """One transaction. It creates the journal if there is none.

    A new journal that holds nothing `precious` is not synced. It still outlives a kill.
    """
    with _connected(path, "rwc", WRITE_WAIT_SECONDS) as database:
        if _is_empty(database):
            if not precious:
                database.execute("PRAGMA synchronous = OFF")
            database.execute("PRAGMA auto_vacuum = FULL")  # so that deleting shrinks the file
        database.execute("BEGIN IMMEDIATE")
        if _is_empty(database):
            for statement in _SCHEMA:
                database.execute(statement)
        _check_version(database)
        yield database
        database.execute("COMMIT")


@contextmanager
def _connected(path: Path, mode: str, wait: float) -> Iterator[sqlite3.Connection]:
    address = f"{path.absolute().as_uri()}?mode={mode}"
    try:
        database = sqlite3.connect(address, timeout=wait, isolation_level=None, uri=True)
        with closing(database):
            yield database
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            raise BusyError(errno.EBUSY, "another window is holding it", str(path)) from None
        if code in _NOT_DAMAGE:
            raise OSError(errno.EIO, str(error), str(path)) from None
        if code == sqlite3.SQLITE_CORRUPT and _is_sound(path):
            raise OSError(errno.EIO, os.strerror(errno.EIO), str(path)) from None
        raise UnreadableError from error
    except UnicodeDecodeError as error:  # SQLite's message quotes the damaged schema
        raise UnreadableError from error


def _is_sound(path: Path) -> bool:
    """SQLite reports a read that fails with EIO as damage, so judge by a copy of the file."""
    import tempfile  # it would slow start-up

    with tempfile.NamedTemporaryFile() as copy:
        Path(copy.name).write_bytes(path.read_bytes())  # raises OSError while the disk is failing
        with suppress(sqlite3.Error, ValueError), closing(sqlite3.connect(copy.name)) as database:
            return database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return False


def _is_empty(database: sqlite3.Connection) -> bool:
    query = "SELECT count(*) + (SELECT * FROM pragma_user_version) FROM sqlite_master"
    return not database.execute(query).fetchone()[0]


def _check_version(database: sqlite3.Connection) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version != VERSION:
        raise UnreadableError(newer=version > VERSION)
