"""The desktop portal: dark mode and file dialogs.

D-Bus calls can take many seconds, so each request has a thread and a connection of its own.
The threads sleep in a read with no time-out, and every answer is delivered on the loop.
"""

import os
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wlgol.desktop.loop import Loop
from wlgol.wayland.clipboard import local_path
from wlgol.wayland.window import Window

if TYPE_CHECKING:
    from wlgol.desktop.portal_bus import PortalBus

_COLOUR_SCHEME = ("org.freedesktop.appearance", "color-scheme")
_PREFER_DARK = 1  # 2 is light, and GNOME's light style reports 0, no preference
_CHOSEN, _CANCELLED, _FAILED = range(3)  # a dialog's responses
_NO_PORTAL = -1  # in place of a response


class Portal:
    def __init__(self, loop: Loop, window: Window | None = None) -> None:
        """`window` is the parent of dialogs. A wallpaper has neither."""
        self._window = window
        self._deliver = loop.call_from_thread
        self._dialog_open = False

    def watch_colour_scheme(self, callback: Callable[[bool | None], None]) -> None:
        """Report whether the desktop prefers dark, now and on each change; None if no portal."""

        def watch(bus: "PortalBus") -> None:
            bus.subscribe("Settings", "SettingChanged", _COLOUR_SCHEME[0])
            (value,) = bus.call("Settings", "Read", "ss", *_COLOUR_SCHEME)
            changed = (*_COLOUR_SCHEME, value)
            while True:
                if changed[:2] == _COLOUR_SCHEME:
                    self._deliver(partial(callback, _unwrapped(changed[2]) == _PREFER_DARK))
                changed = bus.next_signal()

        self._start(watch, partial(callback, None))

    def choose_file(
        self,
        save: bool,
        title: str,
        suggested: Path | None,
        done: Callable[[Path | None], None],
        unavailable: Callable[[], None],
    ) -> None:
        """Open a dialog over the window, unless one is open. `done` gets None if cancelled."""
        if self._dialog_open:
            return
        assert self._window is not None
        self._dialog_open, window = True, self._window
        focus_losses = window.focus_losses

        def finish(response: int, path: Path | None) -> None:
            self._dialog_open = False
            # GTK's backend also reports a failure when the user closes the dialog. But a dialog
            # that really opened has taken the focus from the window.
            closed = response == _FAILED and window.focus_losses != focus_losses
            if response in (_CHOSEN, _CANCELLED) or closed:
                done(path)
            else:
                unavailable()

        def ask(handle: str, bus: "PortalBus") -> None:
            bus.subscribe("Request", "Response")
            method, parent = "SaveFile" if save else "OpenFile", handle and f"wayland:{handle}"
            bus.call("FileChooser", method, "ssa{sv}", parent, title, _options(save, suggested))
            bus.fail_if_portal_exits()
            response, results = bus.next_signal()
            uris = _unwrapped(results.get("uris")) if response == _CHOSEN else None
            path = local_path(uris[0].encode()) if uris else None
            self._deliver(partial(finish, response, Path(path) if path else None))

        def start(handle: str) -> None:
            self._start(partial(ask, handle), partial(finish, _NO_PORTAL, None))

        window.export(start)

    def _start(self, task: Callable[["PortalBus"], None], unavailable: Callable[[], None]) -> None:
        def run() -> None:
            from wlgol.desktop import portal_bus

            if not portal_bus.connect_and_run(task):
                self._deliver(unavailable)

        if "DBUS_SESSION_BUS_ADDRESS" in os.environ:
            threading.Thread(target=run, name="portal", daemon=True).start()
        else:
            self._deliver(unavailable)


def _options(save: bool, suggested: Path | None) -> dict[str, tuple[str, object]]:
    options: dict[str, tuple[str, object]] = {}
    if suggested is not None:
        options["current_folder"] = ("ay", os.fsencode(suggested.absolute().parent) + b"\0")
        if save:
            options["current_name"] = ("s", suggested.name.encode(errors="replace").decode())
    return options


def _unwrapped(value: Any) -> Any:
    """A variant is (signature, value), and Settings.Read nests one in another."""
    while isinstance(value, tuple):
        value = value[1]
    return value
