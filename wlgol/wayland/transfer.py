"""Moves bytes through a pipe to or from another program, without ever waiting for it."""

import fcntl
import os
import time
from collections.abc import Callable
from contextlib import suppress

from wlgol.wayland.scheduler import Scheduler

PATIENCE = 3.0  # seconds that the other end may stay silent
LARGEST = 64 << 20  # bytes that we take in
_CHUNK = 1 << 20


class _Transfer:
    """Owns the descriptor. The loop keeps the transfer alive until it is closed."""

    def __init__(self, loop: Scheduler, fd: int, writing: bool) -> None:
        self._loop = loop
        self._fd = fd
        os.set_blocking(fd, False)
        with suppress(OSError):  # a wider pipe only saves turns of the loop
            fcntl.fcntl(fd, fcntl.F_SETPIPE_SZ, _CHUNK)
        loop.watch(fd, self._on_ready, writing=writing)
        loop.call_at(time.monotonic() + PATIENCE, self._give_up)

    def _on_ready(self) -> None:
        self._loop.call_at(time.monotonic() + PATIENCE, self._give_up)
        try:
            self._advance()
        except BlockingIOError:
            pass
        except OSError:
            self._give_up()

    def _advance(self) -> None:
        raise NotImplementedError

    def _give_up(self) -> None:
        self._close()

    def _close(self) -> None:
        self._loop.cancel(self._give_up)
        self._loop.unwatch(self._fd)
        os.close(self._fd)


class Sending(_Transfer):
    def __init__(self, loop: Scheduler, fd: int, data: bytes) -> None:
        super().__init__(loop, fd, writing=True)
        self._rest = memoryview(data)

    def _advance(self) -> None:
        self._rest = self._rest[os.write(self._fd, self._rest[:_CHUNK]) :]
        if not self._rest:
            self._close()


class Receiving(_Transfer):
    """Ends with one call: `done` with the bytes, or `failed` with the end of a sentence."""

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

    def _advance(self) -> None:
        chunk = os.read(self._fd, _CHUNK)
        self._data += chunk
        if len(self._data) > LARGEST:
            self._close()
            self._failed(f"holds more than {LARGEST >> 20} MiB; open it as a file instead")
        elif not chunk:
            self._close()
            self._done(bytes(self._data))

    def _give_up(self) -> None:
        self._close()
        self._failed("comes from a program that does not answer")
