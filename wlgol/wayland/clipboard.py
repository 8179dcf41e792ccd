"""A seat's clipboard, and things dropped on the window. Both arrive as offers of data."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import unquote_to_bytes

from pywayland.protocol.wayland import WlDataDeviceManager, WlDataOfferProxy, WlSeatProxy

from wlgol.events import Event, FileDropped, Pasted, TransferFailed
from wlgol.wayland.connection import Connection, Scheduler, release, version_of
from wlgol.wayland.transfer import PipeReader, PipeWriter

_FILES = "text/uri-list"
_TEXT = ("text/plain;charset=utf-8", "UTF8_STRING", "text/plain", "STRING", "TEXT")  # best first
_OWN_COPY = "application/x-wlgol-copy-"  # begins a type that labels one copy of ours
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
    def __init__(self, connection: Connection, loop: Scheduler, seat: WlSeatProxy) -> None:
        self._loop = loop
        self._connection = connection
        self._manager = connection.require(WlDataDeviceManager, max_version=3)
        self._version = version_of(self._manager)
        self._new_offer: _Offer | None = None  # a `selection` or `enter` event will claim it
        self._selection: _Offer | None = None
        self._dragged: _Offer | None = None
        self._copies: dict[str, tuple[Any, bytes]] = {}  # our sources and their data, by label
        self._device = self._manager.get_data_device(seat)
        connection.listen(
            self._device,
            data_offer=self._add_offer,
            selection=self._set_selection,
            enter=self._begin_drag,
            leave=self._end_drag,
            drop=self._drop,
        )

    def copy(self, data: bytes, serial: int) -> None:
        """The compositor may ignore this, without a word, if another program has copied since."""
        source, label = self._manager.create_data_source(), _OWN_COPY + os.urandom(8).hex()
        self._copies[label] = source, data
        # No handler for `target`: pywayland fails on its null string.
        self._connection.listen(
            source,
            send=lambda _type, fd: PipeWriter(self._loop, fd, data),
            cancelled=partial(self._drop_copy, label),
        )
        for kind in (*_TEXT, label):
            source.offer(kind)
        self._device.set_selection(source, serial)

    def paste(self) -> None:
        """First lets the compositor answer any copy that is on its way."""
        self._connection.when_answered(self._paste_selection)

    def destroy(self) -> None:
        self._set_selection(None)
        self._end_drag()
        release(self._device, self._version >= 2)

    def _paste_selection(self) -> None:
        if self._selection is None:
            self._connection.events.append(TransferFailed("The clipboard is empty"))
        elif label := self._selected_copy():
            self._connection.events.append(Pasted(self._copies[label][1]))
        else:
            self._receive(self._selection, "The clipboard", lambda _taken: None)

    def _selected_copy(self) -> str | None:
        """The label of the copy of ours that the clipboard holds, if it holds one."""
        types = self._selection.types if self._selection else ()
        return next((kind for kind in types if kind in self._copies), None)

    def _drop_copy(self, label: str) -> None:
        source, _ = self._copies.pop(label)
        # The handlers hold the data, and the proxy holds them until it is collected.
        source.dispatcher["send"] = None
        source.destroy()

    def _add_offer(self, proxy: WlDataOfferProxy) -> None:
        offer = self._new_offer = _Offer(proxy)
        self._connection.listen(proxy, offer=offer.types.append, action=offer.set_action)

    def _set_selection(self, proxy: WlDataOfferProxy | None) -> None:
        if self._selection is not None:
            self._selection.proxy.destroy()
        self._selection = None if proxy is None else self._new_offer
        if selected := self._selected_copy():  # an ignored copy is never cancelled
            while (oldest := next(iter(self._copies))) != selected:
                self._drop_copy(oldest)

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
            elif kind == _FILES and (paths := [*filter(None, map(local_path, data.splitlines()))]):
                report(FileDropped(paths[0]))
                self._connection.events.extend(map(FileDropped, paths[1:]))
            else:  # text, or a link, which may spell out a pattern
                report(Pasted(data))

        if kind is None:
            is_image = any(each.startswith("image/") for each in offer.types)
            fail("holds an image, not a pattern's text" if is_image else "holds no text")
            return
        read_end, write_end = os.pipe()
        offer.proxy.receive(kind, write_end)
        os.close(write_end)
        PipeReader(self._loop, read_end, deliver, fail)
