"""A window with no Life in it, which tests start through `driver.Probe`.

It fills itself with one colour, prints each event, and runs each line of its input as Python.
"""

import os
import pickle
import sys
import zlib

from wlgol.desktop.loop import Loop
from wlgol.desktop.portal import Portal
from wlgol.errors import DisplayError
from wlgol.wayland.connection import Connection
from wlgol.wayland.transfer import PipeWriter
from wlgol.wayland.window import Window


class Painting:
    def __init__(self, window):
        self.window = window
        self.colour = 0x336699
        self.frames_left = 0

    def draw(self):
        window = self.window
        buffer = window.acquire()
        buffer.pixels[:] = self.colour.to_bytes(4, "little") * (buffer.width * buffer.height)
        window.commit(buffer, [(0, 0, *window.size)])
        self.frames_left = max(0, self.frames_left - 1)


def say(value):
    print(pickle.dumps(value).hex(), flush=True)


def abridged(event):
    if len(getattr(event, "data", b"")) > 1000:
        event = event._replace(data=zlib.crc32(event.data))
    return event


def start_drag(window, mime_type, data):
    """Drag data out of the window, as a file manager does. A button must be down."""
    seat = window._latest_seat()
    source = seat.clipboard._manager.create_data_source()
    window.connection.listen(
        source,
        send=lambda _type, fd: PipeWriter(window._loop, fd, data),
        dnd_finished=lambda: say("finished"),
    )
    source.offer(mime_type)
    source.set_actions(1)
    seat.clipboard._device.start_drag(source, window._proxy, None, seat.serial)
    return source


def main():
    with Connection() as connection, Loop(connection) as loop:
        window = Window(connection, loop, "probe", size=(800, 850), min_size=(320, 240))
        painting = Painting(window)
        names = globals() | locals() | {"portal": Portal(loop, window)}
        loop.watch(0, lambda: exec(os.read(0, 1 << 16), names))
        while True:
            for event in loop.wait():
                say(abridged(event))
            while (window.reshaped or painting.frames_left) and window.ready:
                painting.draw()


if __name__ == "__main__":
    try:
        main()
    except DisplayError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
