"""A window with no Life in it, for tests to drive through `Probe`.

It fills itself with one colour, prints each event, and runs each line of its input as Python.
"""

import os
import sys
import time
import zlib
from pathlib import Path

from wlgol.desktop.loop import Loop
from wlgol.errors import DisplayError
from wlgol.wayland.connection import Connection
from wlgol.wayland.window import Window


class Painting:
    def __init__(self, window):
        self.window = window
        self.colour = 0x336699
        self.frames_left = 0
        self.buffers = set()

    def draw(self):
        window = self.window
        buffer = window.acquire()
        self.buffers.add(buffer)
        buffer.pixels[:] = self.colour.to_bytes(4, "little") * (buffer.width * buffer.height)
        window.commit(buffer, [(0, 0, *window.size)])
        self.frames_left = max(0, self.frames_left - 1)


def say(*words):
    print(*words, flush=True)


def describe(event):
    if len(getattr(event, "data", b"")) > 1000:
        event = event._replace(data=zlib.crc32(event.data))
    return repr(event)


def main():
    with Connection() as connection, Loop(connection) as loop:
        window = Window(connection, loop, "probe", size=(800, 850), min_size=(320, 240))
        painting = Painting(window)
        names = {"window": window, "loop": loop, "painting": painting, "say": say}
        names |= {"time": time, "Path": Path}
        loop.watch(0, lambda: exec(os.read(0, 1 << 16), names))
        while True:
            for event in loop.wait():
                say(describe(event))
            if (window.reshaped or painting.frames_left) and window.ready:
                painting.draw()


if __name__ == "__main__":
    try:
        main()
    except DisplayError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
