"""The files in the recovery folder, and what happens to one that cannot be read."""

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

# A file's time of change in nanoseconds, and its size. Any write gives it another stamp.
Stamp = tuple[int, int]

# What decoding raises when the stored values are not what wlgol wrote.
_BAD_VALUES = ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError


class UnreadableError(WlgolError):
    """A recovery file is damaged, or is from a newer release."""

    def __init__(self, newer: bool = False) -> None:
        super().__init__(f"A recovery file is {'from a newer wlgol' if newer else 'damaged'}")


class EmptyError(UnreadableError):
    """A journal's first write has not finished. That is damage only if a window lists it."""


class DeletedError(WlgolError):
    def __init__(self) -> None:
        super().__init__("That work has been deleted from Recent")


@contextmanager
def decoding() -> Iterator[None]:
    """Turn any error that bad contents cause in the enclosed code into an UnreadableError."""
    try:
        yield
    except (*_BAD_VALUES, PatternError, RuleError) as error:
        raise UnreadableError from error


def new_id() -> str:
    return os.urandom(8).hex()


def journal_path(name: str) -> Path:
    return recovery_folder() / f"{name}{JOURNAL}"


def stamp_of(path: os.PathLike[str]) -> Stamp | None:
    """None if there is no such file."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    return status.st_mtime_ns, status.st_size


def stamps() -> dict[str, Stamp]:
    """The stamp of each journal and each file of format 1, by its name."""
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(recovery_folder()) as files:
        wanted = (file for file in files if file.name.endswith((JOURNAL, FORMAT_1)))
        return {file.name: stamp for file in wanted if file.is_file() and (stamp := stamp_of(file))}
    return {}


def set_aside(path: Path, reason: Exception) -> str:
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
