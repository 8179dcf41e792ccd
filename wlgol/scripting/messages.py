"""Where windows listen, and the bytes of a request or a reply. They are data, and never code.

"wlgol 1\\n"    the version of this layout
header         one line of JSON: [verb, values, script, generation, sizes]
parts          of those sizes, if there is a pattern: its rule's spelling, its rule's table,
               its comments, and then each plane as a packed tree
"""

import json
import os
import socket
import struct
from pathlib import Path
from typing import Any, NamedTuple

from xdg_base_dirs import xdg_runtime_dir

from wlgol.errors import WindowError
from wlgol.life.pattern import Pattern, assemble, planes_of
from wlgol.life.rule import dynamics_of, restore_rule
from wlgol.store._store import require
from wlgol.trees._packing import pack, unpack

# A window puts these in the environment of a script that it starts.
WINDOW_VARIABLE = "WLGOL_WINDOW"  # the path of its socket
SCRIPT_VARIABLE = "WLGOL_SCRIPT"  # what tells this run's requests from all others

LONGEST_TEXT = 2000  # characters in a message, a question or a name; more would not be shown

_VERSION = b"wlgol 1\n"
_LONGEST_HEADER = 1 << 16  # bytes; two of the longest texts fit, with every character escaped
_CREDENTIALS = struct.Struct("iII")  # process, user and group


class Message(NamedTuple):
    verb: str  # a reply's is "done" or "error"
    values: list[Any]
    pattern: Pattern | None = None
    script: str | None = None


def socket_path(process: int | str, tag: str) -> Path:
    """The tag keeps a later window with the same process id from being taken for an earlier one."""
    if (folder := xdg_runtime_dir()) is None:
        raise WindowError("scripts need XDG_RUNTIME_DIR to be set, as a Wayland desktop does")
    return folder / f"wlgol-{process}-{tag}.socket"


def is_same_user(connection: socket.socket) -> bool:
    """Whether the process at the other end is this user's. The kernel vouches for that."""
    peer = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
    return bool(_CREDENTIALS.unpack(peer)[1] == os.geteuid())


def encoded(message: Message) -> list[bytes]:
    verb, values, pattern, script = message
    parts, generation = ([], 0) if pattern is None else (_parts_of(pattern), pattern.generation)
    header = json.dumps([verb, values, script, generation, list(map(len, parts))])
    return [_VERSION + header.encode() + b"\n", *parts]


def send(connection: socket.socket, parts: list[bytes]) -> None:
    for part in filter(None, parts):
        connection.sendall(part, socket.MSG_NOSIGNAL)


def receive(connection: socket.socket) -> Message:
    """Raises `EOFError` if the other end stops short, and a `WlgolError` for anything else amiss.

    A pattern is limited by the memory budget, since it is smaller packed than in the store.
    """
    with connection.makefile("rb") as stream:

        def read(size: int) -> bytes:
            if len(data := stream.read(size)) < size:
                raise EOFError
            return data

        if read(len(_VERSION)) != _VERSION:
            raise WindowError("the script and the window must use the same version of wlgol")
        try:
            match json.loads(stream.readline(_LONGEST_HEADER)):
                case [str(verb), list(values), str() | None as script, int(generation), [*sizes]]:
                    if generation >= 0 and all(type(size) is int and size >= 0 for size in sizes):
                        require(sum(sizes), "the pattern")
                        parts = list(map(read, sizes))
                        pattern = _pattern_from(parts, int(generation)) if parts else None
                        return Message(verb, values, pattern, script)
        except (ValueError, RecursionError):
            pass
        raise WindowError("the message is malformed or too long")


def _parts_of(pattern: Pattern) -> list[bytes]:
    comments = "".join(f"{line}\n" for line in pattern.comments)
    texts = str(pattern.rule), dynamics_of(pattern.rule).text or "", comments
    parts = [text.encode(errors="surrogatepass") for text in texts]
    return [*parts, *map(pack, planes_of(pattern))]


def _pattern_from(parts: list[bytes], generation: int) -> Pattern:
    spelling, table, comments = (part.decode(errors="surrogatepass") for part in parts[:3])
    rule = restore_rule(spelling, table)
    dynamics, planes = dynamics_of(rule), tuple(map(unpack, parts[3:]))
    if len(planes) != dynamics.plane_count or dynamics.converted(planes, dynamics) != planes:
        raise WindowError(f"the pattern has states that {rule} lacks")
    return assemble(planes, rule, generation, comments.split("\n")[:-1])
