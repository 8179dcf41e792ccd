"""The one place where the window waits: a poll on the compositor, pipes, signals and threads."""

import os
import select
import signal
import threading
import time
from collections import deque
from contextlib import ExitStack, suppress
from typing import Self

from wlgol.events import CloseRequested, Event
from wlgol.wayland.connection import Callback, Connection

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_FROM_THREAD = b"\0"  # signals write their numbers to the same pipe
_LONGEST_POLL = 86_400.0  # seconds; poll counts milliseconds in an int


class Loop:
    """Implements wayland.connection.Scheduler. Only `call_from_thread` is for other threads."""

    def __init__(self, connection: Connection) -> None:
        self.terminated = False  # by SIGTERM or SIGHUP, which cannot be asked to wait
        self._connection = connection
        self._socket = connection.fileno()
        self._socket_full = False
        self._poll = select.poll()
        self._poll.register(self._socket, select.POLLIN)
        self._watchers: dict[int, Callback] = {}
        self._timers: dict[Callback, float] = {}
        self._calls: deque[Callback] = deque()
        self._open = False
        self._closing = threading.Lock()  # a late thread must not write to a reused descriptor
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        self._wake_reader, self._wake_writer = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        self._cleanup.callback(os.close, self._wake_reader)
        self._cleanup.callback(os.close, self._wake_writer)
        self.watch(self._wake_reader, self._on_wake)
        # An exception from a signal handler could land inside pywayland, which would swallow it.
        previous = signal.set_wakeup_fd(self._wake_writer, warn_on_full_buffer=False)
        self._cleanup.callback(signal.set_wakeup_fd, previous)
        for number in _SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                handler = signal.signal(number, lambda *_: None)
                self._cleanup.callback(signal.signal, number, handler)
        self._open = True
        return self

    def __exit__(self, *exception: object) -> None:
        with self._closing:
            self._open = False
            self._cleanup.close()

    def wait(self, deadline: float | None = None) -> list[Event]:
        """Sleep until there is something to do, and return the events, if any.

        That is an event, the time.monotonic() deadline, a callback that ran, or a surface that
        has become ready for a wanted frame. Frame callbacks and buffer releases that nobody
        waits for are dealt with here, so they cost the caller no turn.
        """
        connection = self._connection
        if not connection.frame_wanted:
            connection.input_time = None  # it changed nothing, or has been shown
        while not self._poll_once(deadline):
            pass
        if connection.frame_possible:
            connection.frame_wanted = connection.frame_possible = False
        events, connection.events = connection.events, []
        return events

    def watch(self, fd: int, callback: Callback, *, writing: bool = False) -> None:
        self._watchers[fd] = callback
        self._poll.register(fd, select.POLLOUT if writing else select.POLLIN)

    def unwatch(self, fd: int) -> None:
        del self._watchers[fd]
        self._poll.unregister(fd)

    def call_at(self, when: float, callback: Callback) -> None:
        self._timers[callback] = when

    def cancel(self, callback: Callback) -> None:
        self._timers.pop(callback, None)

    def call_from_thread(self, callback: Callback) -> None:
        """Wake the loop and call back there. Does nothing once the loop has closed."""
        with self._closing, suppress(BlockingIOError):  # a full pipe will wake it anyway
            if self._open:
                self._calls.append(callback)
                os.write(self._wake_writer, _FROM_THREAD)

    def _poll_once(self, deadline: float | None) -> bool:
        """Poll once, and say whether the caller has anything to do."""
        connection = self._connection
        if (is_full := not connection.flush()) != self._socket_full:
            self._socket_full = is_full
            self._poll.modify(self._socket, select.POLLIN | (select.POLLOUT if is_full else 0))

        until = deadline
        if self._timers:
            soonest = min(self._timers.values())
            until = soonest if until is None else min(until, soonest)
        if connection.events:
            until = 0.0
        timeout = None
        if until is not None:
            timeout = 1000 * min(max(until - time.monotonic(), 0.0), _LONGEST_POLL)

        called_back = False
        for fd, state in self._poll.poll(timeout):
            if fd == self._socket:
                if state != select.POLLOUT:
                    connection.dispatch()
            elif watcher := self._watchers.get(fd):
                watcher()
                called_back = True

        # Timers come last: a key's release, if it has arrived, cancels its repeat.
        now = time.monotonic()
        if self._timers:
            called_back |= self._run_timers(now)
        due = deadline is not None and now >= deadline
        return due or called_back or connection.frame_possible or bool(connection.events)

    def _run_timers(self, now: float) -> bool:
        due = [callback for callback, when in self._timers.items() if when <= now]
        for callback in due:
            if self._timers.pop(callback, None) is not None:
                callback()
        return bool(due)

    def _on_wake(self) -> None:
        reasons = os.read(self._wake_reader, 4096)
        if signal.SIGINT in reasons:
            raise KeyboardInterrupt
        if signal.SIGTERM in reasons or signal.SIGHUP in reasons:
            self.terminated = True
            self._connection.events.append(CloseRequested())
        for _ in range(len(self._calls)):
            self._calls.popleft()()
