"""Moves bytes through a pipe to or from another program, without ever waiting for it."""

import fcntl
import os
import time
from collections.abc import Callable
from contextlib import suppress

from wlgol.wayland.connection import Scheduler

TIMEOUT = 3.0  # seconds without progress
MAX_BYTES = 64 << 20
_CHUNK = 1 << 20


class _Transfer:
    """Owns the descriptor. The loop keeps the transfer alive until it is closed."""

    def __init__(self, loop: Scheduler, fd: int, writing: bool) -> None:
        self._loop = loop
        self._fd = fd
        os.set_blocking(fd, False)
        with suppress(OSError):  # a larger pipe is only an optimisation
            fcntl.fcntl(fd, fcntl.F_SETPIPE_SZ, _CHUNK)
        loop.watch(fd, self._on_ready, writing=writing)
        loop.call_at(time.monotonic() + TIMEOUT, self._abort)

    def _on_ready(self) -> None:
        self._loop.call_at(time.monotonic() + TIMEOUT, self._abort)
        try:
            self._move_chunk()
        except BlockingIOError:
            pass
        except OSError:
            self._abort()

    def _move_chunk(self) -> None:
        raise NotImplementedError

    def _abort(self) -> None:
        self._close()

    def _close(self) -> None:
        self._loop.cancel(self._abort)
        self._loop.unwatch(self._fd)
        os.close(self._fd)


class PipeWriter(_Transfer):
    def __init__(self, loop: Scheduler, fd: int, data: bytes) -> None:
        super().__init__(loop, fd, writing=True)
        self._unsent = memoryview(data)

    def _move_chunk(self) -> None:
        self._unsent = self._unsent[os.write(self._fd, self._unsent[:_CHUNK]) :]
        if not self._unsent:
            self._close()


class PipeReader(_Transfer):
    """Ends with one call: `done` with the bytes, or `failed` with a phrase like "is empty"."""

    def __init__(
        self,
        loop: Scheduler,
        fd: int,
        done: Callable[[bytes], None],
        failed: Callable[[str], None],
    ) -> None:
        super().__init__(loop, fd, writing=False)
        self._done, self._failed = done, failed
        self._data = bytearray()

    def _move_chunk(self) -> None:
        chunk = os.read(self._fd, _CHUNK)
        self._data += chunk
        if len(self._data) > MAX_BYTES:
            self._close()
            self._failed(f"holds more than {MAX_BYTES >> 20} MiB; open it as a file instead")
        elif not chunk:
            self._close()
            self._done(bytes(self._data))

    def _abort(self) -> None:
        self._close()
        self._failed("comes from a program that does not answer")
