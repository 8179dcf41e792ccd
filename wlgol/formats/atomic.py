"""Replaces a file in one step, so that a failed or interrupted write leaves the old one whole.

The new contents go to a draft in the same folder. The draft has no name until it is complete, so a
killed process leaves nothing behind. Some file systems, such as NFS and FAT, have no unnamed files;
a draft left on one of those is removed by the next process that writes to the folder.
"""

import errno
import fcntl
import os
import re
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import BinaryIO

StrPath = str | os.PathLike[str]

_DRAFT_NAME = re.compile(r"\.wlgol-[0-9a-f]{12}\.tmp")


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
            with _draft_of(os.path.realpath(path), old) as file:
                yield file
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


@contextmanager
def _draft_of(target: str, old: os.stat_result | None) -> Iterator[BinaryIO]:
    if old is not None and not os.access(target, os.W_OK):  # a rename ignores the file's mode
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    folder = os.path.dirname(target)
    _remove_abandoned_drafts(folder)
    draft = os.path.join(folder, f".wlgol-{os.urandom(6).hex()}.tmp")
    try:
        unnamed = _open_unnamed(folder)
        with unnamed or open(draft, "xb") as file:
            with suppress(OSError):  # where there are no locks, no draft is ever taken as abandoned
                fcntl.flock(file, fcntl.LOCK_EX)
            if old is not None:
                with suppress(PermissionError):  # another user's file, or FAT
                    os.fchown(file.fileno(), old.st_uid, old.st_gid)
                with suppress(PermissionError):
                    os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
            if unnamed:
                # Python follows the link in /proc only if it is given some `src_dir_fd`.
                os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
            os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


def _open_unnamed(folder: str) -> BinaryIO | None:
    if os.path.isdir("/proc/self/fd"):
        with suppress(OSError):
            return open(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None


@cache  # once for each folder, since a command may write thousands of files to it
def _remove_abandoned_drafts(folder: str) -> None:
    """A draft is abandoned if no process holds its lock."""
    with suppress(OSError):
        for name in filter(_DRAFT_NAME.fullmatch, os.listdir(folder)):
            draft = os.path.join(folder, name)
            with suppress(OSError), open(draft, "r+b") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                # An empty one may have been made a moment ago, by a writer about to lock it.
                status = os.fstat(file.fileno())
                if status.st_size or time.time() - status.st_mtime > 1:
                    os.unlink(draft)
