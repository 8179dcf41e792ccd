"""The recovery folder: its files, its lock, and what happens to a file that cannot be read."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from wlgol.desktop.folders import recovery_folder
from wlgol.errors import PatternError, RuleError, WlgolError

VERSION = 2
JOURNAL = ".sqlite"
FORMAT_1 = ".wlgol"

# What decoding raises when the stored values are not what wlgol wrote.
_BAD_CONTENTS = (
    *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError),
    *(PatternError, RuleError),
)


class UnreadableError(WlgolError):
    """A recovery file is damaged, or is from a newer release."""

    def __init__(self, newer: bool = False) -> None:
        super().__init__(f"A recovery file is {'from a newer wlgol' if newer else 'damaged'}")


class EmptyError(UnreadableError):
    """A journal's first write has not finished. That is damage only if a window lists it."""


@contextmanager
def decoding() -> Iterator[None]:
    """Turn any error that bad contents cause in the enclosed code into an UnreadableError."""
    try:
        yield
    except _BAD_CONTENTS as error:
        raise UnreadableError from error


def new_id() -> str:
    return os.urandom(8).hex()


def recovery_files() -> list[Path]:
    """Journals and files of format 1, newest first."""
    dated = []
    for suffix in (JOURNAL, FORMAT_1):
        for path in recovery_folder().glob(f"*{suffix}"):
            with suppress(FileNotFoundError):  # another window has just deleted it
                if path.is_file():
                    dated.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(dated, reverse=True)]


def set_aside(path: Path, reason: UnreadableError) -> str:
    """Rename a file that cannot be read, and return the message that says so."""
    names = (f"{path.name}{f'.{number}' if number else ''}.unreadable" for number in count())
    aside = next(free for free in map(path.with_name, names) if not free.exists())
    try:
        path.rename(aside)
    except OSError:
        return f"{reason}: {path}"
    with suppress(OSError):  # SQLite's record of an unfinished transaction belongs with it
        Path(f"{path}-journal").rename(f"{aside}-journal")
    return f"{reason}; it is kept as {aside}"


@contextmanager
def locked(operation: int) -> Iterator[None]:
    """Hold an `flock` on the folder.

    Writers share it. Deleting takes it alone, so that it sees every window's tabs as they are.
    """
    recovery_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with (recovery_folder() / ".lock").open("a+b") as lock:
        fcntl.flock(lock, operation)
        yield
