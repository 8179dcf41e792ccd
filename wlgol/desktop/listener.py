"""The window's socket. The loop only accepts; each request is read, and answered, on a thread.

So a client that stalls or sends much holds up nobody else, and the app hears only of a request
that has arrived whole.
"""

import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from wlgol.desktop.loop import Loop
from wlgol.desktop.workers import CLOSING_SECONDS, EXPECTED
from wlgol.errors import WindowError
from wlgol.life.pattern import Pattern
from wlgol.scripting import messages
from wlgol.scripting.messages import Message

# A client that stops in mid-message for this long is dropped.
STALL_SECONDS = 30.0
# Each client costs a descriptor and a thread. Any more wait their turn in the kernel's queue.
MOST_CLIENTS = 64


class Call:
    """A request that waits for its one reply. Only the loop may use it."""

    def __init__(self, request: Message, send: Callable[[Message], None]) -> None:
        self.request = request
        self.on_hang_up: Callable[[], None] = lambda: None
        self._send: Callable[[Message], None] | None = send

    def reply(self, *values: object, pattern: Pattern | None = None) -> None:
        self._end(Message("done", list(values), pattern))

    def refuse(self, reason: str) -> None:
        self._end(Message("error", [reason]))

    def _end(self, reply: Message) -> None:
        send, self._send = self._send, None
        if send is not None:
            send(reply)


class Listener:
    def __init__(
        self, loop: Loop, handle: Callable[[Call], None], hang_up: Callable[[Call], None]
    ) -> None:
        """Both are called on the loop: `hang_up` if a client leaves before it has its reply."""
        self._loop, self._handle, self._hang_up = loop, handle, hang_up
        self._clients: dict[socket.socket, threading.Thread | None] = {}  # with the reply's thread
        self.path = messages.socket_path(os.getpid(), os.urandom(3).hex())
        # A client deletes a socket that refuses it, so this one is named only once it listens.
        draft = self.path.with_suffix(".new")
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM | socket.SOCK_NONBLOCK)
        try:
            self._socket.bind(str(draft))
            draft.chmod(0o600)
            self._socket.listen(socket.SOMAXCONN)
            draft.rename(self.path)
        except OSError:
            self._socket.close()
            raise
        loop.watch(self._socket.fileno(), self._accept)

    def close(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self._socket.close()
        for sender in filter(None, self._clients.values()):  # such as that of `do("quit")`
            sender.join(CLOSING_SECONDS / len(self._clients))

    def _accept(self) -> None:
        with suppress(OSError):  # the client has given up already
            connection, _ = self._socket.accept()
            connection.settimeout(STALL_SECONDS)
            self._clients[connection] = None
            if len(self._clients) == MOST_CLIENTS:
                self._loop.unwatch(self._socket.fileno())
            threading.Thread(target=self._receive, args=[connection], daemon=True).start()

    def _receive(self, connection: socket.socket) -> None:
        next_step = partial(self._drop, connection)
        try:
            if not messages.is_same_user(connection):
                raise WindowError("the window belongs to another user")
            request = messages.receive(connection)
            if request.pattern is not None:
                _ = request.pattern.population  # counted here, so that the loop need not
            next_step = partial(self._received, connection, request)
        except (EOFError, *EXPECTED) as error:
            refusal = Message("error", [str(error) or type(error).__name__])
            next_step = partial(self._reply, connection, refusal)
        finally:
            self._loop.call_from_thread(next_step)

    def _received(self, connection: socket.socket, request: Message) -> None:
        def send(reply: Message) -> None:
            self._loop.unwatch(connection.fileno())
            self._reply(connection, reply)

        def hung_up() -> None:
            call.refuse("the request was withdrawn")
            self._hang_up(call)

        call = Call(request, send)
        self._loop.watch(connection.fileno(), hung_up)
        self._handle(call)

    def _reply(self, connection: socket.socket, reply: Message) -> None:
        def send() -> None:
            try:
                with suppress(*EXPECTED):  # the client has gone, or will find the reply cut short
                    messages.send(connection, messages.encoded(reply))
            finally:
                self._loop.call_from_thread(partial(self._drop, connection))

        self._clients[connection] = sender = threading.Thread(target=send, daemon=True)
        sender.start()

    def _drop(self, connection: socket.socket) -> None:
        if len(self._clients) == MOST_CLIENTS:
            self._loop.watch(self._socket.fileno(), self._accept)
        del self._clients[connection]
        connection.close()
