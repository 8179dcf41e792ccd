"""Replaces a file in one step, so that a failed or interrupted write leaves the old one whole."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

StrPath = str | os.PathLike[str]


def write_atomically(path: StrPath, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends well. Raises OSError, naming `path`.

    A symbolic link is followed and the old file's permissions are kept.
    """
    try:
        old = os.stat(path) if os.path.exists(path) else None
        if old is not None and not stat.S_ISREG(old.st_mode):
            with open(path, "wb") as file:  # a pipe or a device has nothing to keep whole
                yield file
        else:
            with _beside(os.path.realpath(path), old) as file:
                yield file
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


@contextmanager
def _beside(target: str, old: os.stat_result | None) -> Iterator[BinaryIO]:
    if old is not None and not os.access(target, os.W_OK):  # a rename would not ask
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    draft = os.path.join(os.path.dirname(target), f".wlgol-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if old is not None:
                with suppress(PermissionError):  # not ours to give away, or no such thing here
                    os.fchown(file.fileno(), old.st_uid, old.st_gid)
                with suppress(PermissionError):
                    os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise
