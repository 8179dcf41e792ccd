"""The least that a pywayland program can do to animate a window. It draws nothing.

Usage: python -m benchmarks.bare_client FRAMES_A_SECOND
"""

import os
import select
import sys
import time

from pywayland.client import Display
from pywayland.protocol.wayland import WlCompositor, WlShm
from pywayland.protocol.xdg_shell import XdgWmBase

WIDTH, HEIGHT = 1120, 850


def animate(display, interval):
    offered = {}
    registry = display.get_registry()
    registry.dispatcher["global"] = lambda _, name, kind, version: offered.update({kind: name})
    display.roundtrip()
    compositor, shm, shell = (
        registry.bind(offered[kind.name], kind, version)
        for kind, version in ((WlCompositor, 4), (WlShm, 1), (XdgWmBase, 1))
    )
    shell.dispatcher["ping"] = lambda _, serial: shell.pong(serial)

    surface = compositor.create_surface()
    xdg_surface = shell.get_xdg_surface(surface)
    xdg_surface.dispatcher["configure"] = lambda _, serial: xdg_surface.ack_configure(serial)
    _toplevel = xdg_surface.get_toplevel()
    surface.commit()
    display.dispatch(block=True)

    size = 4 * WIDTH * HEIGHT
    fd = os.memfd_create("bare")
    os.ftruncate(fd, 2 * size)
    pool = shm.create_pool(fd, 2 * size)
    buffers = [
        pool.create_buffer(offset, WIDTH, HEIGHT, 4 * WIDTH, WlShm.format.xrgb8888)
        for offset in (0, size)
    ]

    poll = select.poll()
    poll.register(display.get_fd(), select.POLLIN)
    deadline = time.monotonic()
    while True:
        buffers.reverse()
        surface.attach(buffers[0], 0, 0)
        surface.damage_buffer(0, 0, 64, 64)
        callback = surface.frame()
        callback.dispatcher["done"] = lambda done, _time: done.destroy()
        surface.commit()
        deadline += interval
        while (left := deadline - time.monotonic()) > 0:
            display.flush()
            if poll.poll(1000 * left):
                display.read()
                display.dispatch()


if __name__ == "__main__":
    with Display() as connection:
        animate(connection, 1 / float(sys.argv[1]))
