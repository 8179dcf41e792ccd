"""A program running on a test compositor, seen from outside: its log and its use of the machine."""

import json
import os
import re
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

# A line of WAYLAND_DEBUG, such as "[1234.567] {Default Queue}  -> wl_surface#3.commit()".
_LOGGED = re.compile(r"^\[ *[\d.:]+\] ")
_MESSAGE = re.compile(_LOGGED.pattern + r".*?(-> )?(\w+)[@#](\d+)\.(\w+)\((.*)\)$", re.MULTILINE)


def wait_until(condition, what="the condition", timeout=20.0):
    """Return the condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.02)
    return value


class Message(NamedTuple):
    name: str  # "wl_surface.commit"
    object_id: int
    arguments: list[str]
    is_request: bool


class Client:
    def __init__(self, command, log: Path, **options):
        self._log = log
        with log.open("wb") as stderr:
            self.process = subprocess.Popen(
                command, stderr=stderr, start_new_session=True, **options
            )
        self.pid = self.process.pid

    def stop(self, number=signal.SIGTERM):
        """Send a signal and return the exit status."""
        self.process.send_signal(number)
        return self.wait()

    def wait(self, timeout=20):
        return self.process.wait(timeout)

    def kill(self):
        """End it, with any children that stayed in its process group."""
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        self.process.communicate()

    def wait_for(self, condition, what="the condition", timeout=20.0):
        """Like wait_until, but fails at once, with the program's own words, if it exits."""

        def checked():
            status = self.process.poll()
            value = condition()
            if not value and status is not None:
                raise RuntimeError(f"exit {status} before {what}:\n" + "\n".join(self.stderr()))
            return value

        return wait_until(checked, what, timeout)

    # Its standard error

    def stderr(self):
        """The lines that the program wrote itself."""
        return [line for line in self._text().splitlines() if not _LOGGED.match(line)]

    def stats(self):
        return [json.loads(line) for line in self.stderr() if line.startswith("{")]

    def messages(self, *names):
        """Requests and events so far, all or those named like "wl_surface.damage_buffer"."""
        found = (
            Message(f"{interface}.{name}", int(number), arguments.split(", "), bool(arrow))
            for arrow, interface, number, name, arguments in _MESSAGE.findall(self._text())
        )
        return [message for message in found if not names or message.name in names]

    def frames(self):
        """How many frames it has committed. Each asks for a frame callback; cursors do not."""
        return self._text().count(".frame(new id")

    def wait_for_frames(self, count):
        self.wait_for(lambda: self.frames() >= count, f"frame {count}")

    def title(self):
        return ", ".join(self.messages("xdg_toplevel.set_title")[-1].arguments)[1:-1]

    def _text(self):
        text = self._log.read_text(errors="replace")
        return text[: text.rfind("\n") + 1]

    # Its use of the machine

    def wakeups(self):
        """How often any of its threads has gone to sleep."""
        return sum(int(status["voluntary_ctxt_switches"]) for status in self._thread_statuses())

    def settle(self, quiet=0.2):
        """Wait until it has slept for `quiet` seconds on end. Not for a running pattern."""

        def asleep():
            before = self.wakeups()
            time.sleep(quiet)
            states = {status["State"][0] for status in self._thread_statuses()}
            return states == {"S"} and self.wakeups() == before

        self.wait_for(asleep, "it to fall idle")

    def cpu_seconds(self):
        """Of all its threads, from the kernel's clock for that process, to the nanosecond."""
        return time.clock_gettime(~self.pid << 3 | 2)  # as clock_getcpuclockid computes it

    def resident_mb(self):
        return int(self._thread_statuses()[0]["VmRSS"].split()[0]) / 1024

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.pid}/fd"))

    def threads(self):
        return len(self._thread_statuses())

    def _thread_statuses(self):
        statuses = []
        for path in Path(f"/proc/{self.pid}/task").glob("*/status"):
            with suppress(OSError):  # the thread has just ended
                statuses.append(dict(re.findall(r"(\w+):\s*(.*)", path.read_text())))
        return statuses
