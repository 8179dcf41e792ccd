"""Replaces a file in one step, so that a failed or interrupted write leaves the old one whole.

The new contents go to a draft in the same folder. The draft has no name until it is complete, so a
killed process leaves nothing behind. Some file systems, such as NFS and FAT, have no unnamed files;
a draft left on one of those is removed by the next process that writes to the folder.

Some files can be written but not replaced: one that is mounted into a container, or that lies in a
folder of another user's. Such a file is overwritten, once its new contents are complete.
"""

import errno
import fcntl
import io
import os
import re
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import BinaryIO

StrPath = str | os.PathLike[str]

_DRAFT_NAME = r"\.wlgol-[0-9a-f]{12}\.tmp"
_CANNOT_REPLACE = errno.EBUSY, errno.EPERM  # a mount point; another's file in a sticky folder


def check_writable(path: StrPath) -> None:
    """Raise the OSError that writing would, as far as that can be known beforehand."""
    try:
        if stat.S_ISDIR(os.stat(path).st_mode):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))
        place = path
    except FileNotFoundError:
        place = os.path.dirname(os.path.realpath(path))
        if not os.path.isdir(place):
            raise OSError(errno.ENOENT, "no such folder", os.fspath(path)) from None
    if not os.access(place, os.W_OK):
        cause = errno.EROFS if os.statvfs(place).f_flag & os.ST_RDONLY else errno.EACCES
        raise OSError(cause, os.strerror(cause), os.fspath(path))


def write_atomically(path: StrPath, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends well. Raises OSError, naming `path`.

    A symbolic link is followed and the old file's permissions are kept.
    """
    try:
        check_writable(path)  # a rename would ignore the old file's mode
        old = os.stat(path) if os.path.exists(path) else None
        target = os.path.realpath(path)
        if old is not None and not stat.S_ISREG(old.st_mode):
            with open(path, "wb") as file:  # a pipe or a device has nothing to keep whole
                yield file
        elif os.access(os.path.dirname(target), os.W_OK):
            with _draft_of(target, old) as file:
                yield file
        else:
            yield (contents := io.BytesIO())
            _overwrite(target, contents.getvalue())
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


@contextmanager
def _draft_of(target: str, old: os.stat_result | None) -> Iterator[BinaryIO]:
    folder = os.path.dirname(target)
    _remove_abandoned_drafts(folder)
    draft = os.path.join(folder, f".wlgol-{os.urandom(6).hex()}.tmp")
    try:
        unnamed = _open_unnamed(folder)
        with unnamed or open(draft, "x+b") as file:
            with suppress(OSError):  # where there are no locks, no draft is ever taken as abandoned
                fcntl.flock(file, fcntl.LOCK_EX)
            if old is not None:
                _copy_permissions(old, file.fileno())
            yield file
            file.flush()
            os.fsync(file.fileno())
            if unnamed:
                # Python follows the link in /proc only if it is given some `src_dir_fd`.
                os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
            try:
                os.replace(draft, target)
            except OSError as error:
                if old is None or error.errno not in _CANNOT_REPLACE:
                    raise
                file.seek(0)
                _overwrite(target, file.read())
    finally:
        with suppress(OSError):
            os.unlink(draft)
    _sync_folder(folder)


def _open_unnamed(folder: str) -> BinaryIO | None:
    if os.path.isdir("/proc/self/fd"):
        with suppress(OSError):
            return open(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "w+b")
    return None


def _copy_permissions(old: os.stat_result, descriptor: int) -> None:
    # Only root can give a file away, and in a container only to the users that are mapped into it.
    for user, group in (-1, old.st_gid), (old.st_uid, -1):
        with suppress(OSError):
            os.fchown(descriptor, user, group)
    with suppress(PermissionError):  # FAT has no modes
        os.fchmod(descriptor, stat.S_IMODE(old.st_mode))


def _overwrite(target: str, contents: bytes) -> None:
    """The part past the old end goes first, so that a full disk leaves the old contents whole."""
    old_size = os.path.getsize(target)
    try:
        with open(target, "ab") as file:
            file.write(contents[old_size:])
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        os.truncate(target, old_size)
        raise
    with open(target, "r+b") as file:
        file.write(contents[:old_size])
        file.truncate(len(contents))
        os.fsync(file.fileno())


def _sync_folder(folder: str) -> None:
    """Until its folder is on the disk, a power cut can undo a rename."""
    with suppress(OSError):  # a folder may be unreadable, or on a file system that cannot sync it
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@cache  # once for each folder, since a command may write thousands of files to it
def _remove_abandoned_drafts(folder: str) -> None:
    """A draft is abandoned if no process holds its lock."""
    with suppress(OSError):
        for name in filter(re.compile(_DRAFT_NAME).fullmatch, os.listdir(folder)):
            draft = os.path.join(folder, name)
            with suppress(OSError), open(draft, "r+b") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                # An empty one may have been made a moment ago, by a writer about to lock it.
                status = os.fstat(file.fileno())
                if status.st_size or time.time() - status.st_mtime > 1:
                    os.unlink(draft)
