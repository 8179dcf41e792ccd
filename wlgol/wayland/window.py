"""An xdg-shell window, with the seats that point and type into it."""

from typing import Any

from pywayland.protocol.wayland import WlSeat
from pywayland.protocol.xdg_shell import XdgToplevel, XdgWmBase

from wlgol.events import CloseRequested, Configured, Cursor, Edge, TransferFailed
from wlgol.wayland.clipboard import Clipboard
from wlgol.wayland.connection import Connection
from wlgol.wayland.cursor import Cursors
from wlgol.wayland.scheduler import Scheduler
from wlgol.wayland.seat import Seat
from wlgol.wayland.surface import Surface

APP_ID = "wlgol"
_SHARE_OF_SCREEN = 0.9  # leaves room for panels and a title bar, where their size is not told
_LONGEST_TITLE = 500  # characters; a whole Wayland message must fit in 4,096 bytes
_EDGE_BITS = {"n": 1, "s": 2, "w": 4, "e": 8}


class Window(Surface):
    """Sizes given to it are logical pixels. What it reports is in buffer pixels."""

    def __init__(
        self,
        connection: Connection,
        loop: Scheduler,
        title: str,
        size: tuple[int, int],
        min_size: tuple[int, int],
    ) -> None:
        super().__init__(connection)
        self._loop = loop
        self._title = ""
        self._min_size = min_size
        self._floating_size = size  # taken whenever the compositor leaves the size to us
        self._bounds = (0, 0)
        self._proposal: tuple[int, int, list[int]] = (0, 0, [])
        self._states: list[int] = []
        self._decorated = self._proposed_decorated = False
        self._announced: Configured | None = None

        shell = connection.require(XdgWmBase, newest=4)
        connection.listen(shell, ping=shell.pong)
        self._xdg_surface = shell.get_xdg_surface(self._proxy)
        connection.listen(self._xdg_surface, configure=self._accept_proposal)
        self._toplevel = self._xdg_surface.get_toplevel()
        connection.listen(
            self._toplevel,
            configure=self._propose,
            configure_bounds=self._set_bounds,
            close=lambda: connection.events.append(CloseRequested()),
        )
        self._toplevel.set_app_id(APP_ID)
        self._toplevel.set_min_size(*min_size)
        self.set_title(title)
        if connection.offers("zxdg_decoration_manager_v1"):
            self._ask_for_decorations()

        self._cursors = Cursors(connection)
        self._seats: dict[int, Seat] = {}
        connection.follow(WlSeat, self._add_seat, lambda name: self._seats.pop(name).destroy())
        self._proxy.commit()
        connection.flush()

    def set_title(self, title: str) -> None:
        if title != self._title:
            self._title = title
            # A file name may hold bytes that are not UTF-8, and the protocol allows none.
            self._toplevel.set_title(title[:_LONGEST_TITLE].encode(errors="replace").decode())

    def set_cursor(self, name: Cursor) -> None:
        if name != self._cursors.name:
            self._cursors.name = name
            self._show_cursors()

    def set_fullscreen(self, on: bool) -> None:
        if on:
            self._toplevel.set_fullscreen(None)
        else:
            self._toplevel.unset_fullscreen()

    def set_maximised(self, on: bool) -> None:
        if on:
            self._toplevel.set_maximized()
        else:
            self._toplevel.unset_maximized()

    def minimise(self) -> None:
        self._toplevel.set_minimized()

    def begin_move(self) -> None:
        """Call this while a button is down. The compositor takes over the drag."""
        if (seat := self._latest_seat()) and seat.pointer:
            self._toplevel.move(seat.proxy, seat.pointer.press_serial)

    def begin_resize(self, edge: Edge) -> None:
        if (seat := self._latest_seat()) and seat.pointer:
            edges = sum(_EDGE_BITS[side] for side in edge)
            self._toplevel.resize(seat.proxy, seat.pointer.press_serial, edges)

    def show_menu(self) -> None:
        """Open the desktop's menu for this window under the pointer."""
        if (seat := self._latest_seat()) and seat.pointer:
            x, y = map(int, seat.pointer.position)
            self._toplevel.show_window_menu(seat.proxy, seat.pointer.press_serial, x, y)

    def copy(self, data: bytes) -> None:
        if clipboard := self._clipboard():
            clipboard.copy(data)

    def paste(self) -> None:
        """Answers later, with Pasted, FileDropped (for a copied file) or TransferFailed."""
        if clipboard := self._clipboard():
            clipboard.paste()

    def _ask_for_decorations(self) -> None:
        from pywayland.protocol import xdg_decoration_unstable_v1 as protocol

        server_side = protocol.ZxdgToplevelDecorationV1.mode.server_side

        def propose(mode: int) -> None:
            self._proposed_decorated = mode == server_side

        manager = self.connection.require(protocol.ZxdgDecorationManagerV1)
        self._decoration: Any = manager.get_toplevel_decoration(self._toplevel)
        self.connection.listen(self._decoration, configure=propose)
        self._decoration.set_mode(server_side)

    def _set_bounds(self, width: int, height: int) -> None:
        self._bounds = (width, height)

    def _propose(self, width: int, height: int, states: bytes) -> None:
        self._proposal = (width, height, list(memoryview(states).cast("I")))

    def _accept_proposal(self, serial: int) -> None:
        width, height, self._states = self._proposal
        self._decorated = self._proposed_decorated
        size = (width or self._own_length(0), height or self._own_length(1))
        if set(self._states) <= {XdgToplevel.state.activated, XdgToplevel.state.resizing}:
            self._floating_size = size
        self._xdg_surface.ack_configure(serial)
        self._configure(*size)

    def _own_length(self, axis: int) -> int:
        """Our choice of width or height: what we had or asked for, if the screen has room."""
        length = self._floating_size[axis]
        screens = [output.size[axis] for output in self._scaling.outputs if output.size[axis]]
        if self._bounds[axis]:
            length = min(length, self._bounds[axis])
        elif screens and self._announced is None:
            length = min(length, int(min(screens) * _SHARE_OF_SCREEN))
        return max(length, self._min_size[axis])

    def _announce_shape(self) -> None:
        event = Configured(
            *self.size,
            scale=self.scale,
            decorated=self._decorated,
            maximised=XdgToplevel.state.maximized in self._states,
            fullscreen=XdgToplevel.state.fullscreen in self._states,
        )
        if event != self._announced or self.reshaped:
            self._announced = event
            self.connection.events.append(event)
        if self.scale != self._cursors.scale:
            self._cursors.scale = self.scale
            self._show_cursors()

    def _add_seat(self, name: int) -> None:
        self._seats[name] = Seat(self, self._loop, self._cursors, name)

    def _latest_seat(self) -> Seat | None:
        """The one that asked for whatever we are doing."""
        return max(self._seats.values(), key=lambda seat: seat.used_at, default=None)

    def _clipboard(self) -> Clipboard | None:
        if (seat := self._latest_seat()) and seat.clipboard:
            return seat.clipboard
        self.connection.events.append(TransferFailed("This desktop has no clipboard"))
        return None

    def _show_cursors(self) -> None:
        for seat in self._seats.values():
            if seat.pointer:
                seat.pointer.show_cursor()
