"""Where `run` and `convert` put a pattern."""

import os
import sys
from typing import TYPE_CHECKING

from wlgol.cli.console import progress, warn
from wlgol.errors import PatternError

if TYPE_CHECKING:
    from wlgol.life.pattern import Pattern

STANDARD_OUTPUT = "-"


def check_output(name: str) -> None:
    """Refuse a name that cannot be written before the work, rather than after it."""
    if name == STANDARD_OUTPUT:
        if sys.stdout is None:
            raise PatternError("standard output is closed")
        return
    from wlgol.formats.writing import format_of

    format_of(name)
    check_folder(name)


def check_folder(name: str) -> None:
    if not os.path.isdir(os.path.dirname(name) or os.curdir):
        raise PatternError(f"{name}: no such folder")


def write_output(pattern: "Pattern", name: str) -> None:
    from wlgol.formats.writing import stream, write

    if name == STANDARD_OUTPUT:
        stream(pattern, sys.stdout.buffer.write)
        return
    with progress("Writing"):
        lost = write(pattern, name)
    warn(lost)
