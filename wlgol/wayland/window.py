"""An xdg-shell window, with the seats that point and type into it."""

import os
from collections.abc import Callable
from typing import Any

from pywayland.protocol.wayland import WlSeat
from pywayland.protocol.xdg_shell import XdgToplevel, XdgWmBase

from wlgol.events import CloseRequested, Configured, Cursor, Edge, TransferFailed
from wlgol.wayland.connection import Connection, Scheduler
from wlgol.wayland.cursor import Cursors
from wlgol.wayland.seat import Seat
from wlgol.wayland.surface import Surface

APP_ID = "wlgol"
_MAX_SCREEN_FRACTION = 0.9  # leaves room for panels and a title bar, if no bounds are sent
_MAX_TITLE_LENGTH = 500  # characters; a whole Wayland message must fit in 4,096 bytes
_EDGE_BITS = {"n": 1, "s": 2, "w": 4, "e": 8}
_NO_CLIPBOARD = TransferFailed("This desktop has no clipboard")
_TOKEN_VARIABLES = "XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID"  # older launchers set the second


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
        self.focus_losses = 0  # how often another window has taken the focus from it
        self._loop = loop
        self._title = ""
        self._min_size = min_size
        self._floating_size = size  # taken whenever the compositor leaves the size to us
        self._bounds = (0, 0)
        self._pending: tuple[int, int, list[int]] = (0, 0, [])
        self._states: list[int] = []
        self._decorated = self._pending_decorated = False
        self._last_reported: Configured | None = None
        self._exported: Any = None

        shell = connection.require(XdgWmBase, max_version=4)
        connection.listen(shell, ping=shell.pong)
        self._xdg_surface = shell.get_xdg_surface(self._proxy)
        connection.listen(self._xdg_surface, configure=self._apply_pending)
        self._toplevel = self._xdg_surface.get_toplevel()
        connection.listen(
            self._toplevel,
            configure=self._set_pending,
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
        connection.watch_globals(WlSeat, self._add_seat, self._remove_seat)
        self._proxy.commit()
        self._claim_focus()
        connection.flush()

    def set_title(self, title: str) -> None:
        if title != self._title:
            self._title = title
            # A file name may hold bytes that are not UTF-8, and the protocol allows none.
            self._toplevel.set_title(title[:_MAX_TITLE_LENGTH].encode(errors="replace").decode())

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
        """Call this while a button or a finger is down. The compositor takes over the drag."""
        if seat := self._latest_seat():
            self._toplevel.move(seat.proxy, seat.press[0])

    def begin_resize(self, edge: Edge) -> None:
        if seat := self._latest_seat():
            self._toplevel.resize(seat.proxy, seat.press[0], sum(_EDGE_BITS[side] for side in edge))

    def show_menu(self) -> None:
        """Open the desktop's menu for this window under the pointer."""
        if seat := self._latest_seat():
            self._toplevel.show_window_menu(seat.proxy, *map(int, seat.press))

    def copy(self, data: bytes) -> None:
        if (seat := self._latest_seat()) and seat.clipboard:
            seat.clipboard.copy(data, seat.serial)
        else:
            self.connection.events.append(_NO_CLIPBOARD)

    def paste(self) -> None:
        """Answers later, with Pasted, FileDropped (for a copied file) or TransferFailed."""
        if (seat := self._latest_seat()) and seat.clipboard:
            seat.clipboard.paste()
        else:
            self.connection.events.append(_NO_CLIPBOARD)

    def export(self, done: Callable[[str], None]) -> None:
        """Call back with a handle by which a dialog can name this window its parent, or with ""."""
        if not self.connection.offers("zxdg_exporter_v2"):
            done("")
            return
        from pywayland.protocol.xdg_foreign_unstable_v2 import ZxdgExporterV2

        if self._exported is not None:
            self._exported.destroy()
        self._exported = self.connection.require(ZxdgExporterV2).export_toplevel(self._proxy)
        self.connection.listen(self._exported, handle=done)

    def _claim_focus(self) -> None:
        """Show the launcher's token, or a desktop that guards focus opens the window behind others.

        A token serves once, so it is taken out of the environment that child processes inherit.
        """
        tokens = [token for name in _TOKEN_VARIABLES if (token := os.environ.pop(name, ""))]
        if tokens and self.connection.offers("xdg_activation_v1"):
            from pywayland.protocol.xdg_activation_v1 import XdgActivationV1

            self.connection.require(XdgActivationV1).activate(tokens[0], self._proxy)

    def _ask_for_decorations(self) -> None:
        from pywayland.protocol import xdg_decoration_unstable_v1 as protocol

        server_side = protocol.ZxdgToplevelDecorationV1.mode.server_side

        def set_pending(mode: int) -> None:
            self._pending_decorated = mode == server_side

        manager = self.connection.require(protocol.ZxdgDecorationManagerV1)
        self._decoration: Any = manager.get_toplevel_decoration(self._toplevel)
        self.connection.listen(self._decoration, configure=set_pending)
        self._decoration.set_mode(server_side)

    def _set_bounds(self, width: int, height: int) -> None:
        self._bounds = (width, height)

    def _set_pending(self, width: int, height: int, states: bytes) -> None:
        self._pending = (width, height, list(memoryview(states).cast("I")))

    def _apply_pending(self, serial: int) -> None:
        width, height, states = self._pending
        self.focus_losses += XdgToplevel.state.activated in set(self._states) - set(states)
        self._states = states
        self._decorated = self._pending_decorated
        size = (width or self._preferred_length(0), height or self._preferred_length(1))
        if set(self._states) <= {XdgToplevel.state.activated, XdgToplevel.state.resizing}:
            self._floating_size = size
        self._xdg_surface.ack_configure(serial)
        self._configure(*size)

    def _preferred_length(self, axis: int) -> int:
        """Our choice of width or height: what we had or asked for, if the screen has room."""
        length = self._floating_size[axis]
        screens = [output.size[axis] for output in self._scaling.outputs if output.size[axis]]
        if self._bounds[axis]:
            length = min(length, self._bounds[axis])
        elif screens and self._last_reported is None:
            length = min(length, int(min(screens) * _MAX_SCREEN_FRACTION))
        return max(length, self._min_size[axis])

    def _report_configured(self) -> None:
        event = Configured(
            *self.size,
            scale=self.scale,
            decorated=self._decorated,
            maximised=XdgToplevel.state.maximized in self._states,
            fullscreen=XdgToplevel.state.fullscreen in self._states,
        )
        if event != self._last_reported or self.reshaped:
            self._last_reported = event
            self.connection.events.append(event)
        if self.scale != self._cursors.scale:
            self._cursors.scale = self.scale
            self._show_cursors()

    def _add_seat(self, name: int) -> None:
        self._seats[name] = Seat(self, self._loop, self._cursors, name)

    def _remove_seat(self, name: int) -> None:
        self._seats.pop(name).destroy()

    def _latest_seat(self) -> Seat | None:
        """The seat with the latest input, which is the one that the user is acting through."""
        return max(self._seats.values(), key=lambda seat: seat.used_at, default=None)

    def _show_cursors(self) -> None:
        for seat in self._seats.values():
            if seat.pointer:
                seat.pointer.show_cursor()
