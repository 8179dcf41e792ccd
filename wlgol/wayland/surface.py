"""A surface that shows opaque buffers, one for each frame callback. Subclasses give it a role."""

import time
from collections.abc import Sequence
from typing import Any

from pywayland.protocol.wayland import WlCompositor

from wlgol.wayland.buffers import BufferPool, ShmBuffer
from wlgol.wayland.connection import Connection, Output
from wlgol.wayland.frames import FrameRequests
from wlgol.wayland.presentation import Presentation, Presented
from wlgol.wayland.scaling import Scaling

_EVERYWHERE = (0, 0, 2**31 - 1, 2**31 - 1)


class Surface:
    def __init__(self, connection: Connection, output: Output | None = None) -> None:
        """`output` is where it will appear, if that is known."""
        self.connection = connection
        self.size = (0, 0)  # of its buffers; zeros until it is configured
        self.scale = 1.0
        self.reshaped = False  # the size or scale is not yet that of the last commit
        self._logical_size = (0, 0)
        self._committed_shape = (self._logical_size, self.scale)
        self._compositor = connection.require(WlCompositor, max_version=6, min_version=4)
        self._proxy = self._compositor.create_surface()
        self._scaling = Scaling(connection, self._proxy, output, self._rescale)
        self._pool = BufferPool(connection, self._wake_if_ready)
        self._frames = FrameRequests(connection, self._proxy, self._frame_done)
        self._presentation: Presentation | None = None
        self._presented_fallback: Presented | None = None
        self._set_region(self._proxy.set_opaque_region, _EVERYWHERE)

    @property
    def ready(self) -> bool:
        """Whether a frame drawn now would be shown. If not, the loop wakes when it would be."""
        if not self._frames.waiting and self.size[0] and not self._pool.exhausted:
            return True
        self.connection.frame_wanted = True
        return False

    @property
    def refresh_interval(self) -> float:
        """Seconds between refreshes by the mode of its output, or 0."""
        return next((output.refresh_interval for output in self._scaling.outputs), 0.0)

    def acquire(self) -> ShmBuffer:
        return self._pool.acquire()

    def ask_when_presented(self, presented: Presented) -> None:
        """Call back when the next commit is shown, or else at its frame callback."""
        if self._presentation is None and self.connection.offers("wp_presentation"):
            self._presentation = Presentation(self.connection)
        if self._presentation is None or not self._presentation.ask(self._proxy, presented):
            self._presented_fallback = presented

    def commit(self, buffer: ShmBuffer, damage: Sequence[tuple[int, int, int, int]]) -> None:
        if self.reshaped:
            self.reshaped = False
            self._committed_shape = (self._logical_size, self.scale)
            self._scaling.apply(*self._logical_size)
            damage = [(0, 0, *self.size)]
        buffer.held = True
        self._frames.attach(buffer.proxy, damage)
        self.commit_nothing()

    def commit_nothing(self) -> None:
        """Commit with no new buffer. `ready` is then false while the surface is hidden."""
        self._frames.commit()
        self.connection.flush()

    def destroy(self) -> None:
        self._frames.stop_waiting()
        if self._presentation is not None:
            self._presentation.destroy()
        self._scaling.destroy()
        self._proxy.destroy()
        self._pool.destroy()

    def _configure(self, width: int, height: int) -> None:
        """Take the logical size of a configure event, which the role has just acknowledged."""
        self._logical_size = (width, height)
        self._rescale()
        if not self.reshaped:
            self._proxy.commit()  # the compositor expects a commit, and no frame may be due

    def _rescale(self) -> None:
        width, height = self._logical_size
        if width:
            self.scale = self._scaling.factor
            self.size = (self._scaling.to_buffer(width), self._scaling.to_buffer(height))
            self.reshaped = (self._logical_size, self.scale) != self._committed_shape
            self._pool.resize(self.size)
            self._report_configured()

    def _report_configured(self) -> None:
        """Tell the owner that the size or scale may have changed."""
        raise NotImplementedError

    def _set_region(self, request: Any, *boxes: tuple[int, int, int, int]) -> None:
        region = self._compositor.create_region()
        for box in boxes:
            region.add(*box)
        request(region)
        region.destroy()

    def _frame_done(self) -> None:
        if self._presented_fallback is not None:
            presented, self._presented_fallback = self._presented_fallback, None
            presented(time.monotonic(), 0.0)
        self._wake_if_ready()

    def _wake_if_ready(self) -> None:
        if self.connection.frame_wanted and not self._frames.waiting:
            self.connection.frame_possible = True
