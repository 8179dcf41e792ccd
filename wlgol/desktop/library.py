"""Finds what the library lists beside our own patterns: recent work, the user's folder, Golly's."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from wlgol.app.context import describe
from wlgol.app.storage import LibraryItem
from wlgol.app.tab.tab import Opened
from wlgol.desktop.folders import golly_folders, pattern_folder
from wlgol.desktop.recovery import recovery_files, set_aside
from wlgol.errors import WlgolError
from wlgol.formats.reading import peek_rule
from wlgol.formats.text import printable
from wlgol.view.chrome import numbers
from wlgol.watch import checkpoint, subtask

RECENT_ON_TOP = 3
LARGEST_FOR_THUMBNAIL = 400_000  # bytes


def list_library(open_file: Callable[[Path], Opened]) -> list[LibraryItem]:
    items = [*_recent(), *_folder(pattern_folder(), "Yours", open_file)]
    for folder in golly_folders():
        items += _folder(folder, "Golly", open_file)
    return items


def _recent() -> Iterator[LibraryItem]:
    from wlgol.desktop.recovery_file import UnreadableError, decode, summarise

    listed = 0
    for path in recovery_files():
        checkpoint()
        load = partial(decode, path)
        try:
            status, summary = path.stat(), summarise(path)
        except UnreadableError as reason:
            yield LibraryItem(path.name, "Recent", set_aside(path, reason), load, runnable=False)
            continue
        except OSError as error:
            yield LibraryItem(path.name, "Recent", describe(error), load, runnable=False)
            continue
        if summary.population or summary.generation:
            when = time.strftime("%d %b %H:%M", time.localtime(status.st_mtime))
            generation, population = map(numbers.count, (summary.generation, summary.population))
            yield LibraryItem(
                summary.name + ", edited" * summary.edited,
                "Recent",
                f"{when}, generation {generation}, {population} cells",
                load,
                light=status.st_size <= LARGEST_FOR_THUMBNAIL,
                on_top=listed < RECENT_ON_TOP,
            )
            listed += 1


def _folder(
    folder: Path, section: str, open_file: Callable[[Path], Opened]
) -> Iterator[LibraryItem]:
    for path in sorted(folder.rglob("*")):
        checkpoint()
        if path.name.startswith(".") or not path.is_file():
            continue
        title, load = printable(path.name), partial(open_file, path)
        try:
            with subtask():
                rule, size = peek_rule(path), path.stat().st_size
        except (WlgolError, OSError) as error:
            reason = describe(error).removeprefix(str(path)).lstrip(":0123456789 ")
            yield LibraryItem(title, section, printable(reason), load, runnable=False)
        else:
            detail = ", ".join((*path.parent.relative_to(folder).parts, str(rule)))
            yield LibraryItem(
                title, section, printable(detail), load, light=size <= LARGEST_FOR_THUMBNAIL
            )
