"""Finds what the library lists beside our own patterns: the user's folder, and Golly's."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from wlgol.app.storage import LARGEST_FOR_THUMBNAIL, LibraryItem
from wlgol.app.tab.tab import Opened
from wlgol.desktop.folders import golly_folders, pattern_folder
from wlgol.formats.peeking import Summary, peek
from wlgol.formats.text import printable
from wlgol.watch import checkpoint, subtask

LONGEST_NOTES = 4000  # characters that are searched


def list_library(open_file: Callable[[Path], Opened]) -> list[LibraryItem]:
    items = list(_folder(pattern_folder(), "Yours", open_file))
    for folder in golly_folders():
        items += _folder(folder, "Golly", open_file)
    return items


def _folder(
    folder: Path, section: str, open_file: Callable[[Path], Opened]
) -> Iterator[LibraryItem]:
    for path in sorted(folder.rglob("*")):
        checkpoint()
        if path.name.startswith(".") or not path.is_file():
            continue
        with subtask():
            summaries = peek(path)
        yield from (_item(summary, folder, section, open_file) for summary in summaries)


def _item(
    summary: Summary, folder: Path, section: str, open_file: Callable[[Path], Opened]
) -> LibraryItem:
    path, (name, author, notes) = Path(summary.path), summary.credits
    *subfolder, title = map(printable, path.relative_to(folder).parts)
    detail = ", ".join(filter(None, (*subfolder, summary.rule, name, author)))
    return LibraryItem(
        title,
        section,
        summary.error or printable(detail),
        partial(open_file, path),
        runnable=summary.error is None,
        light=summary.size <= LARGEST_FOR_THUMBNAIL,
        subfolder=tuple(subfolder),
        name=name,
        notes=" ".join(notes)[:LONGEST_NOTES],
    )
