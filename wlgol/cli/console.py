"""What the commands print: results, and on standard error failures, warnings and progress."""

import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

from wlgol import watch
from wlgol.formats.text import printable

if TYPE_CHECKING:
    from tqdm import tqdm

STANDARD_OUTPUT = "-"  # in place of a file's name

_QUIET_SECONDS = 1.0


class UsageError(Exception):
    """The command line itself is wrong."""


def report(message: str) -> None:
    if sys.stderr is not None:  # when it is closed, print would fall back on standard output
        print(f"wlgol: {printable(message)}", file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        report(f"warning: {warning}")


class Printer:
    """Prints the results for one PATTERN, and names it if the command was given several."""

    def __init__(self, name: str, several: bool) -> None:
        self.name = name
        self.several = several
        self._needs_heading = several

    def json(self, fields: Mapping[str, object]) -> None:
        import json

        print(json.dumps({"pattern": self.name, **fields} if self.several else fields))

    def text(self, lines: str) -> None:
        if self._needs_heading:
            self._needs_heading = False
            print(f"==> {printable(self.name)} <==")
        print(lines)


class _ProgressBar:
    """A watcher that shows nothing, and imports nothing, until the work has lasted a while."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._due = time.monotonic() + _QUIET_SECONDS
        self._done = 0.0
        self._bar: tqdm[NoReturn] | None = None

    def __call__(self, done: float | None) -> None:
        if done is not None:
            self._done = min(done, 1.0)
        if self._bar is not None:
            self._bar.update(self._done - self._bar.n)
        elif time.monotonic() >= self._due:
            from tqdm import tqdm

            self._bar = tqdm(
                desc=self._label,
                total=1.0,
                initial=self._done,
                miniters=0,
                leave=False,
                bar_format="{desc} {percentage:3.0f}% |{bar}| {elapsed}",
            )

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


@contextmanager
def progress(label: str) -> Iterator[None]:
    """Show the progress of the enclosed work on a terminal, once it has lasted a second."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield
        return
    bar = _ProgressBar(label)
    try:
        with watch.watching(bar):
            yield
    finally:
        bar.close()
