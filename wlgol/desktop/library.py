"""Finds what the library lists beside our own patterns: the user's folder, and Golly's."""

from collections.abc import Callable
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
    items: list[LibraryItem] = []
    sections = {pattern_folder(): "Yours", **dict.fromkeys(golly_folders(), "Golly")}
    for folder, section in sections.items():
        for path in sorted(folder.rglob("*")):
            checkpoint()
            if not path.name.startswith(".") and path.is_file():
                with subtask():
                    items += (_item(each, folder, section, open_file) for each in peek(path))
    return items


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
