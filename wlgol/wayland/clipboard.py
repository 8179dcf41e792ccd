"""A seat's clipboard, and things dropped on the window. Both arrive as offers of data."""

import os
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote_to_bytes

from pywayland.protocol.wayland import WlDataDeviceManager, WlDataOfferProxy

from wlgol.events import Event, FileDropped, Pasted, TransferFailed
from wlgol.wayland.connection import release, version_of
from wlgol.wayland.scheduler import Scheduler
from wlgol.wayland.seat_state import SeatState
from wlgol.wayland.transfer import PipeReader, PipeWriter

_FILES = "text/uri-list"
_TEXT = ("text/plain;charset=utf-8", "UTF8_STRING", "text/plain", "STRING", "TEXT")  # best first
_COPY = WlDataDeviceManager.dnd_action.copy


def local_path(uri: bytes) -> str | None:
    """The file that a file: URI names."""
    if not uri.startswith(b"file:"):
        return None
    path = uri.removeprefix(b"file:")
    if path.startswith(b"//"):
        path = b"/" + path[2:].partition(b"/")[2]  # without the host
    return os.fsdecode(unquote_to_bytes(path))


class _Offer:
    def __init__(self, proxy: WlDataOfferProxy) -> None:
        self.proxy = proxy
        self.types: list[str] = []
        self.action = 0  # of a drag, once the compositor has chosen one

    @property
    def best_type(self) -> str | None:
        return next((kind for kind in (_FILES, *_TEXT) if kind in self.types), None)

    def set_action(self, action: int) -> None:
        self.action = action


class Clipboard:
    def __init__(self, seat: SeatState, loop: Scheduler) -> None:
        self._loop = loop
        self._seat = seat
        self._connection = seat.connection
        self._manager = seat.connection.require(WlDataDeviceManager, max_version=3)
        self._version = version_of(self._manager)
        self._new_offer: _Offer | None = None  # a `selection` or `enter` event will claim it
        self._selection: _Offer | None = None
        self._dragged: _Offer | None = None
        self._sources: dict[Any, bytes] = {}  # our copies that are not yet replaced
        self._device = self._manager.get_data_device(seat.proxy)
        seat.connection.listen(
            self._device,
            data_offer=self._add_offer,
            selection=self._set_selection,
            enter=self._begin_drag,
            leave=self._end_drag,
            drop=self._drop,
        )

    def copy(self, data: bytes) -> None:
        source = self._manager.create_data_source()
        self._sources[source] = data

        def cancelled() -> None:
            del self._sources[source]
            # The handlers hold the data, and the proxy holds them until it is collected.
            source.dispatcher["send"] = None
            source.destroy()

        # No handler for `target`: pywayland fails on its null string.
        self._connection.listen(
            source, send=lambda _type, fd: PipeWriter(self._loop, fd, data), cancelled=cancelled
        )
        for kind in _TEXT:
            source.offer(kind)
        self._device.set_selection(source, self._seat.serial)

    def paste(self) -> None:
        if self._sources:  # the compositor may not have offered our own copy back yet
            self._connection.events.append(Pasted(next(reversed(self._sources.values()))))
        elif self._selection is None:
            self._connection.events.append(TransferFailed("The clipboard is empty"))
        else:
            self._receive(self._selection, "The clipboard", lambda _taken: None)

    def destroy(self) -> None:
        self._set_selection(None)
        self._end_drag()
        release(self._device, self._version >= 2)

    def _add_offer(self, proxy: WlDataOfferProxy) -> None:
        offer = self._new_offer = _Offer(proxy)
        self._connection.listen(proxy, offer=offer.types.append, action=offer.set_action)

    def _set_selection(self, proxy: WlDataOfferProxy | None) -> None:
        if self._selection is not None:
            self._selection.proxy.destroy()
        self._selection = None if proxy is None else self._new_offer

    def _begin_drag(
        self, serial: int, _surface: object, _x: float, _y: float, proxy: WlDataOfferProxy | None
    ) -> None:
        self._end_drag()
        if proxy is not None and (offer := self._new_offer):
            self._dragged = offer
            proxy.accept(serial, offer.best_type)
            if self._version >= 3:
                proxy.set_actions(_COPY, _COPY)

    def _end_drag(self) -> None:
        if self._dragged is not None:
            self._dragged.proxy.destroy()
            self._dragged = None

    def _drop(self) -> None:
        offer, self._dragged = self._dragged, None  # it must outlive the `leave` that follows
        if offer is None:
            return

        def on_end(taken: bool) -> None:
            if taken and offer.action == _COPY:  # finishing with no action is a protocol error
                offer.proxy.finish()
            offer.proxy.destroy()

        self._receive(offer, "The dropped item", on_end)

    def _receive(self, offer: _Offer, subject: str, on_end: Callable[[bool], None]) -> None:
        kind = offer.best_type

        def report(event: Event) -> None:
            on_end(not isinstance(event, TransferFailed))
            self._connection.events.append(event)

        def fail(problem: str) -> None:
            report(TransferFailed(f"{subject} {problem}"))

        def deliver(data: bytes) -> None:
            if not data:
                fail("is empty")
            elif kind != _FILES:
                report(Pasted(data))
            elif path := next(filter(None, map(local_path, data.splitlines())), None):
                report(FileDropped(path))
            else:
                fail("is a link, not a file on this computer")

        if kind is None:
            is_image = any(each.startswith("image/") for each in offer.types)
            fail("holds an image, not a pattern's text" if is_image else "holds no text")
            return
        read_end, write_end = os.pipe()
        offer.proxy.receive(kind, write_end)
        os.close(write_end)
        PipeReader(self._loop, read_end, deliver, fail)
