"""The desktop portal: dark mode and file dialogs.

D-Bus calls can take many seconds, so each conversation has a thread and a connection of its own.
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

if TYPE_CHECKING:
    from wlgol.desktop.portal_bus import PortalBus

_COLOUR_SCHEME = ("org.freedesktop.appearance", "color-scheme")
_PREFER_DARK = 1  # 2 is light, and GNOME's light style reports 0, no preference
_CHOSEN = 0  # the response of a dialog that was not cancelled


class Portal:
    def __init__(self, loop: Loop) -> None:
        self._deliver = loop.call_from_thread
        self._dialog: threading.Thread | None = None

    def watch_colour_scheme(self, callback: Callable[[bool | None], None]) -> None:
        """Report whether the desktop prefers dark, now and on each change; None if no portal."""

        def converse(bus: "PortalBus") -> None:
            bus.subscribe("Settings", "SettingChanged", _COLOUR_SCHEME[0])
            (value,) = bus.call("Settings", "Read", "ss", *_COLOUR_SCHEME)
            changed = (*_COLOUR_SCHEME, value)
            while True:
                if changed[:2] == _COLOUR_SCHEME:
                    self._deliver(partial(callback, _unwrapped(changed[2]) == _PREFER_DARK))
                changed = bus.next_signal()

        self._start(converse, partial(callback, None))

    def choose_file(
        self,
        save: bool,
        title: str,
        suggested: Path | None,
        done: Callable[[Path | None], None],
        unavailable: Callable[[], None],
    ) -> None:
        """Open a dialog, unless one is open. `done` receives None if it is cancelled."""
        if self._dialog is not None and self._dialog.is_alive():
            return
        options: dict[str, tuple[str, object]] = {}
        if suggested is not None:
            options["current_folder"] = ("ay", os.fsencode(suggested.absolute().parent) + b"\0")
            if save:
                options["current_name"] = ("s", suggested.name.encode(errors="replace").decode())

        def converse(bus: "PortalBus") -> None:
            bus.subscribe("Request", "Response")
            method = "SaveFile" if save else "OpenFile"
            bus.call("FileChooser", method, "ssa{sv}", "", title, options)
            bus.fail_if_portal_goes()
            response, results = bus.next_signal()
            uris = _unwrapped(results.get("uris")) if response == _CHOSEN else None
            path = local_path(uris[0].encode()) if uris else None
            self._deliver(partial(done, Path(path) if path else None))

        self._dialog = self._start(converse, unavailable)

    def _start(
        self, converse: Callable[["PortalBus"], None], unavailable: Callable[[], None]
    ) -> threading.Thread | None:
        def run() -> None:
            from wlgol.desktop import portal_bus

            if not portal_bus.hold(converse):
                self._deliver(unavailable)

        if "DBUS_SESSION_BUS_ADDRESS" not in os.environ:
            self._deliver(unavailable)
            return None
        thread = threading.Thread(target=run, name="portal", daemon=True)
        thread.start()
        return thread


def _unwrapped(value: Any) -> Any:
    """A variant is (signature, value), and Settings.Read nests one in another."""
    while isinstance(value, tuple):
        value = value[1]
    return value
