"""Faults of the machine: a full disk, reads that fail, and a window suspended in a transaction."""

import _sqlite3
import ctypes
import errno
import resource
import sqlite3
from contextlib import closing, contextmanager
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_ssize_t, c_void_p

import pytest

_Read = ctypes.CFUNCTYPE(c_ssize_t, c_int, c_void_p, c_size_t, c_int64, use_errno=True)


class _FileSystem(ctypes.Structure):
    """SQLite's `sqlite3_vfs`, as far as the method that it has for injecting faults."""

    _fields_ = (
        ("numbers", c_int * 3),
        ("pointers", c_void_p * 16),
        ("set_system_call", ctypes.CFUNCTYPE(c_int, c_void_p, c_char_p, c_void_p)),
    )


@contextmanager
def full_disk(room=0):
    """No file can be written past `room` bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def failing_read(number):
    """SQLite's read of this number fails with EIO. Yields a list with an item for each read."""
    try:
        find = ctypes.CDLL(getattr(_sqlite3, "__file__", None)).sqlite3_vfs_find
    except AttributeError:
        pytest.skip("this Python does not export SQLite's functions")
    find.restype = POINTER(_FileSystem)
    system, pread, reads = find(None), _Read(("pread64", ctypes.CDLL(None))), []

    @_Read
    def read(*arguments):
        reads.append(arguments)
        if len(reads) != number:
            return pread(*arguments)
        ctypes.set_errno(errno.EIO)
        return -1

    for name in (b"pread", b"pread64"):
        system.contents.set_system_call(system, name, read)
    try:
        yield reads
    finally:
        system.contents.set_system_call(system, None, None)


@contextmanager
def held(path, how="IMMEDIATE"):
    """As by a window that was suspended while it wrote, or if EXCLUSIVE while it committed."""
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(f"BEGIN {how}")
        yield
