"""Finds what the library lists beside our own patterns: recent work, the user's folder, Golly's."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from wlgol.app.context import describe
from wlgol.app.storage import LibraryItem
from wlgol.app.tab.tab import Opened
from wlgol.desktop.folders import golly_folders, pattern_folder
from wlgol.desktop.recovery import recent
from wlgol.errors import WlgolError
from wlgol.formats.reading import peek_rule
from wlgol.formats.text import printable
from wlgol.watch import checkpoint, subtask

RECENT_ON_TOP = 3
LARGEST_FOR_THUMBNAIL = 400_000  # bytes


def list_library(open_file: Callable[[Path], Opened]) -> list[LibraryItem]:
    items = [*_recent(), *_folder(pattern_folder(), "Yours", open_file)]
    for folder in golly_folders():
        items += _folder(folder, "Golly", open_file)
    return items


def _recent() -> Iterator[LibraryItem]:
    for index, entry in enumerate(recent.entries()):
        yield LibraryItem(
            entry.title,
            "Recent",
            entry.detail,
            entry.load,
            runnable=entry.readable,
            light=entry.size <= LARGEST_FOR_THUMBNAIL,
            on_top=index < RECENT_ON_TOP and not entry.undone,
            delete=entry.delete if entry.readable else None,
            edited=entry.edited,
        )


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
