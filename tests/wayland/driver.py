"""Starts the probe on a compositor, gives it orders and reads what it reports."""

import pickle
import subprocess


class Probe:
    def __init__(self, compositor, **options):
        self._output = compositor.folder / f"probe-{id(self)}"
        self._taken = 0
        with self._output.open("wb") as stdout:
            self.client = compositor.start_python(
                "tests.wayland.probe", stdin=subprocess.PIPE, stdout=stdout, **options
            )
        compositor.wait_until_shown(self.client)

    def do(self, code):
        self.client.process.stdin.write(f"{code}\n".encode())
        self.client.process.stdin.flush()

    def take(self, *kinds):
        """Once it is idle, what it has reported since the last call: all, or of those types."""
        self.client.settle(0.1)
        fresh = self._fresh()
        self._taken += len(fresh)
        return [value for value in fresh if not kinds or type(value) in kinds]

    def next(self, *kinds):
        """Wait for a report of one of these types, and drop those before it."""

        def found():
            return [(i, value) for i, value in enumerate(self._fresh()) if type(value) in kinds]

        index, value = self.client.wait_for(found, f"one of {kinds}")[0]
        self._taken += index + 1
        return value

    def _fresh(self):
        lines = self._output.read_text().split("\n")[self._taken : -1]
        return [pickle.loads(bytes.fromhex(line)) for line in lines]
