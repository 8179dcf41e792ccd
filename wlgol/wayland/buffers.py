"""Shared-memory buffers, and who may touch them.

A buffer is ours until it is committed. Then it is `held`: the compositor may read it at any time,
and we write nothing until it is released. Some compositors release at once, and one buffer serves
for ever. Others hold a buffer until the next one replaces it, so the pool grows on demand.
"""

import ctypes
import mmap
import os
from collections.abc import Callable
from functools import partial
from typing import Any

from pywayland.protocol.wayland import WlShm

from wlgol.errors import DisplayError
from wlgol.wayland.connection import Connection, OneEvent

MAX_BUFFERS = 3
_MAP_FLAGS = mmap.MAP_SHARED | mmap.MAP_POPULATE  # the first frame writes to every page
_MFD_CLOEXEC = 1


def memory_file() -> int:
    """The descriptor of a new, empty file in memory. conda's Python has no os.memfd_create."""
    fd: int = ctypes.CDLL(None, use_errno=True).memfd_create(b"wlgol", _MFD_CLOEXEC)
    if fd < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return fd


class ShmBuffer:
    """32-bit pixels with no padding between rows."""

    def __init__(self, connection: Connection, width: int, height: int, alpha: bool = False):
        self.width, self.height = width, height
        self.held = False
        self.contents: Any = None  # the painter's record of what the pixels show
        size = 4 * width * height
        fd = memory_file()
        try:
            os.ftruncate(fd, size)
            # Not a memoryview: the collector may clear one while the painter still uses it.
            self.pixels = mmap.mmap(fd, size, _MAP_FLAGS)
            pool = connection.require(WlShm).create_pool(fd, size)
        except (OSError, OverflowError) as error:
            raise DisplayError(f"cannot make a {width}×{height} buffer: {error}") from None
        finally:
            os.close(fd)
        pixel_format = WlShm.format.argb8888 if alpha else WlShm.format.xrgb8888
        self.proxy = pool.create_buffer(0, width, height, 4 * width, pixel_format)
        pool.destroy()

    def destroy(self) -> None:
        self.proxy.destroy()
        # Proxies sit in reference cycles, and the memory should not wait for the collector.
        del self.pixels, self.contents


class BufferPool:
    def __init__(self, connection: Connection, on_release: Callable[[], None]) -> None:
        self._connection = connection
        self._on_release = on_release
        self._size = (0, 0)
        self._buffers: list[ShmBuffer] = []  # the most recently used comes first
        self._obsolete: list[ShmBuffer] = []  # of an earlier size, and still held

    @property
    def exhausted(self) -> bool:
        return len(self._buffers) == MAX_BUFFERS and all(each.held for each in self._buffers)

    def resize(self, size: tuple[int, int]) -> None:
        if size != self._size:
            self._size = size
            for buffer in self._buffers:
                if buffer.held:
                    self._obsolete.append(buffer)
                else:
                    buffer.destroy()
            self._buffers = []

    def acquire(self) -> ShmBuffer:
        """The free buffer that was painted last. The pool must not be exhausted."""
        for buffer in self._buffers:
            if not buffer.held:
                self._buffers.remove(buffer)
                break
        else:
            buffer = ShmBuffer(self._connection, *self._size)
            release = self._connection.guarded(partial(self._release, buffer))
            buffer.proxy.dispatcher = OneEvent(release)
        self._buffers.insert(0, buffer)
        return buffer

    def destroy(self) -> None:
        for buffer in self._buffers + self._obsolete:
            buffer.destroy()

    def _release(self, buffer: ShmBuffer) -> None:
        buffer.held = False
        if buffer in self._obsolete:
            self._obsolete.remove(buffer)
            buffer.destroy()
        self._on_release()
