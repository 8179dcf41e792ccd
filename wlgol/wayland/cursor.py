"""The pointer's picture: named through cursor-shape-v1, or else read from the cursor theme."""

import math
from typing import Any, NamedTuple

from pywayland.protocol.wayland import WlCompositor, WlPointerProxy

from wlgol.events import Cursor
from wlgol.wayland import xcursor
from wlgol.wayland.buffers import ShmBuffer
from wlgol.wayland.connection import Connection


class _Picture(NamedTuple):
    buffer: ShmBuffer
    scale: int
    hotspot: tuple[int, int]  # logical pixels


class Cursors:
    """The cursor that a window wants, and the pictures loaded so far, which never change."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.name: Cursor = "default"
        self.scale = 1.0
        self._pictures: dict[tuple[Cursor, int], _Picture | None] = {}

    def picture(self) -> _Picture | None:
        key = (self.name, math.ceil(self.scale))
        if key not in self._pictures:
            self._pictures[key] = self._load(*key)
        return self._pictures[key]

    def _load(self, name: Cursor, scale: int) -> _Picture | None:
        size = xcursor.preferred_size()
        image = xcursor.load(name, size * scale) or xcursor.load("default", size * scale)
        if image is None:
            return None
        # The theme may lack the size asked for, and a scale must divide the buffer's sides.
        scale = math.gcd(max(1, round(image.size / size)), image.width, image.height)
        buffer = ShmBuffer(self.connection, image.width, image.height, alpha=True)
        buffer.pixels[:] = image.pixels
        return _Picture(buffer, scale, (image.hot_x // scale, image.hot_y // scale))


class PointerCursor:
    """Shows a window's cursor on one pointer."""

    def __init__(self, cursors: Cursors, pointer: WlPointerProxy) -> None:
        self._cursors = cursors
        self._pointer = pointer
        self._shape_device: Any = None
        self._surface: Any = None

    def show(self, enter_serial: int) -> None:
        if self._cursors.connection.offers("wp_cursor_shape_manager_v1"):
            self._show_shape(enter_serial)
        elif picture := self._cursors.picture():
            self._show_picture(enter_serial, picture)

    def destroy(self) -> None:
        for proxy in (self._shape_device, self._surface):
            if proxy is not None:
                proxy.destroy()

    def _show_shape(self, serial: int) -> None:
        from pywayland.protocol.cursor_shape_v1 import WpCursorShapeDeviceV1, WpCursorShapeManagerV1

        if self._shape_device is None:
            manager = self._cursors.connection.require(WpCursorShapeManagerV1)
            self._shape_device = manager.get_pointer(self._pointer)
        shape = WpCursorShapeDeviceV1.shape[self._cursors.name.replace("-", "_")]
        self._shape_device.set_shape(serial, shape)

    def _show_picture(self, serial: int, picture: _Picture) -> None:
        if self._surface is None:
            self._surface = self._cursors.connection.require(WlCompositor).create_surface()
        self._pointer.set_cursor(serial, self._surface, *picture.hotspot)
        self._surface.set_buffer_scale(picture.scale)
        self._surface.attach(picture.buffer.proxy, 0, 0)
        self._surface.damage_buffer(0, 0, picture.buffer.width, picture.buffer.height)
        self._surface.commit()
