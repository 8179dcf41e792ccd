"""Just enough of Wayland's wire format to drive virtual devices.

pywayland allows one connection in a process and has no bindings for these protocols.
"""

import socket
import struct

_DISPLAY = 1


def _encode(argument):
    if isinstance(argument, str):
        text = argument.encode() + b"\0"
        return struct.pack("I", len(text)) + text + bytes(-len(text) % 4)
    if isinstance(argument, float):
        argument = round(argument * 256)
    return struct.pack("I", argument & 0xFFFFFFFF)


def _string_at(body, offset):
    (length,) = struct.unpack_from("I", body, offset)
    return body[offset + 4 : offset + 3 + length].decode()


class Wire:
    def __init__(self, path):
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(20)
        self._socket.connect(str(path))
        self._reader = self._socket.makefile("rb")
        self._last_id = _DISPLAY
        self._globals = {}
        self._registry = self.create(_DISPLAY, 1)
        self.roundtrip()

    def close(self):
        self._reader.close()
        self._socket.close()

    def send(self, target, opcode, *arguments, fds=()):
        body = b"".join(map(_encode, arguments))
        message = struct.pack("IHH", target, opcode, 8 + len(body)) + body
        socket.send_fds(self._socket, [message], fds)

    def create(self, target, opcode, *arguments):
        """Send a request whose last argument is a new object, and return that."""
        self._last_id += 1
        self.send(target, opcode, *arguments, self._last_id)
        return self._last_id

    def bind(self, interface):
        return self.create(self._registry, 0, self._globals[interface], interface, 1)

    def roundtrip(self):
        callback = self.create(_DISPLAY, 0)
        while True:
            sender, opcode, size = struct.unpack("IHH", self._reader.read(8))
            body = self._reader.read(size - 8)
            if sender == callback:
                return
            if (sender, opcode) == (_DISPLAY, 0):
                raise RuntimeError(f"protocol error: {_string_at(body, 8)}")
            if (sender, opcode) == (self._registry, 0):
                self._globals.setdefault(_string_at(body, 4), struct.unpack_from("I", body)[0])
