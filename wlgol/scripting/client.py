"""`wlgol.window()`: finding or starting a window, and the requests that can be made of it."""

import os
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import final

from wlgol.errors import WindowError
from wlgol.life.pattern import Pattern, checked_box
from wlgol.scripting import messages
from wlgol.scripting.messages import LONGEST_TEXT, SCRIPT_VARIABLE, WINDOW_VARIABLE, Message
from wlgol.trees.geometry import Box

_ANSWER_SECONDS = 3.0  # a window that is silent for so long, as after Ctrl-Z, is passed over
_START_SECONDS = 60.0  # a new window may have much work to reopen
_RETRY_SECONDS = 0.02


@final
class Window:
    """A running wlgol window, as `wlgol.window()` returns it.

    Each call returns once the window has done it, or else raises `WindowError`.
    """

    __slots__ = ("_path", "_script")

    def __init__(self, path: Path, script: str | None = None) -> None:
        self._path, self._script = path, script

    @property
    def pattern(self) -> Pattern:
        """The pattern of the current tab. Setting it is one step of undo."""
        pattern = self._request("get-pattern").pattern
        assert pattern is not None
        return pattern

    @pattern.setter
    def pattern(self, pattern: Pattern) -> None:
        self._request("set-pattern", pattern=_checked(pattern))

    @property
    def selection(self) -> Box | None:
        """The selected (left, top, width, height), as far as it is on the grid, or None."""
        box = self._request("get-selection").values
        return checked_box(*box) if box else None

    @selection.setter
    def selection(self, box: Box | None) -> None:
        self._request("set-selection", *(() if box is None else checked_box(*box)))

    def open(self, pattern: Pattern) -> None:
        """Show a pattern in a new tab."""
        self._request("open", pattern=_checked(pattern))

    def hold(self, pattern: Pattern) -> None:
        """Make a pattern the stamp in hand."""
        self._request("hold", pattern=_checked(pattern))

    def do(self, action: str) -> None:
        """Carry out an action by the name that the settings use, such as "fit" or "script:tile"."""
        self._request("do", _text(action))

    def say(self, message: object) -> None:
        """Show a message, as `print` would spell it."""
        self._request("say", _text(message))

    def ask(self, question: str, default: object = "") -> str | None:
        """Wait for a line to be typed into the window. Returns None if that is cancelled."""
        answer: str | None = self._request("ask", _text(question), _text(default)).values[0]
        return answer

    def __repr__(self) -> str:
        return f"<Window socket={self._path}>"

    def _request(
        self,
        verb: str,
        *values: object,
        pattern: Pattern | None = None,
        timeout: float | None = None,
    ) -> Message:
        request = messages.encoded(Message(verb, list(values), pattern, self._script))
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(timeout)
            try:
                connection.connect(str(self._path))
                if not messages.is_same_user(connection):
                    raise WindowError("the window belongs to another user")
                with suppress(ConnectionError):  # a window that stops reading has replied why
                    messages.send(connection, request)
                reply = messages.receive(connection)
            except (OSError, EOFError) as error:
                raise WindowError("the window has closed, or does not answer") from error
        if reply.verb == "error":
            raise WindowError(*reply.values)
        return reply


def window() -> Window:
    """The window that started this script, or else the one that was last used, or a new one."""
    if path := os.environ.get(WINDOW_VARIABLE):
        return Window(Path(path), os.environ.get(SCRIPT_VARIABLE))
    return _last_used("*") or _new_window()


def show(pattern: Pattern) -> None:
    """Show a pattern in a new tab of `window()`."""
    _checked(pattern)  # before any window is started for it
    window().open(pattern)


def _last_used(process: int | str) -> Window | None:
    """The last used of the windows that answer. A dead window's socket is removed."""
    wanted, times = messages.socket_path(process, "*"), {}
    for path in wanted.parent.glob(wanted.name):
        try:
            times[path] = Window(path)._request("last-used", timeout=_ANSWER_SECONDS).values[0]
        except WindowError as error:
            if isinstance(error.__cause__, ConnectionRefusedError):
                with suppress(OSError):
                    path.unlink()
    return Window(max(times, key=times.__getitem__)) if times else None


def _new_window() -> Window:
    """The window outlives this process, so it shares neither its terminal nor its pipes."""
    with tempfile.TemporaryFile("w+", errors="replace") as complaints:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "wlgol"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=complaints,
            start_new_session=True,
        )
        reaper = threading.Thread(target=process.wait, daemon=True)
        reaper.start()
        for _ in range(int(_START_SECONDS / _RETRY_SECONDS)):
            reaper.join(_RETRY_SECONDS)
            if not reaper.is_alive():
                complaints.seek(0)
                reason = complaints.read().strip().rpartition("\n")[2].removeprefix("wlgol: ")
                raise WindowError(f"could not open a window: {reason or 'it closed at once'}")
            if found := _last_used(process.pid):
                return found
    raise WindowError("the new window does not answer")


def _checked(pattern: Pattern) -> Pattern:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"a window takes a Pattern, not {type(pattern).__name__}; see wlgol.load")
    return pattern


def _text(value: object) -> str:
    return str(value)[:LONGEST_TEXT]
