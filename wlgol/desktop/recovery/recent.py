"""The stored work that the library lists under Recent. All of this does I/O, so call it in jobs."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from heapq import nlargest
from operator import itemgetter
from typing import NoReturn

from wlgol.app.storage import LARGEST_FOR_THUMBNAIL, LibraryItem
from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery import entries, windows
from wlgol.desktop.recovery.database import writing
from wlgol.desktop.recovery.folder import Stamp, decoding, stamps
from wlgol.desktop.recovery.index import Summary, summaries
from wlgol.desktop.recovery.loading import open_entry
from wlgol.desktop.recovery.patterns import delete_all_but
from wlgol.errors import WlgolError
from wlgol.formats.text import counted, printable
from wlgol.view.chrome import numbers

SECTION = "Recent"
ON_TOP = 3  # entries that are shown on the library's first page
FIRST_FILES = 64  # only these are listed until the user searches or opens the folder
# Entries that have no edits are kept up to these limits.
MOST_UNEDITED = 50
MOST_BYTES_UNEDITED = 100_000_000


def list_newest() -> list[LibraryItem]:
    """The start of `list_recent`, so that the library opens as soon after a year as after a day."""
    files = stamps()
    if len(files) > FIRST_FILES:
        items = list_recent(dict(nlargest(FIRST_FILES, files.items(), key=itemgetter(1))))
        if items:
            return [*items[:-1], items[-1]._replace(list_all=list_recent)]
    return list_recent()


def list_recent(only: dict[str, Stamp] | None = None) -> list[LibraryItem]:
    """Newest first, and then the earlier edits of each. A file that is damaged is set aside."""
    unreadable: dict[str, str] = {}
    found, year = summaries(unreadable.__setitem__, only), time.localtime().tm_year
    surplus = _surplus(found)
    shown = [each for each in found if each.edited or not (each.is_blank or each in surplus)]
    items = [_item(each, year, on_top=index < ON_TOP) for index, each in enumerate(shown)]
    items += (_unreadable_item(name, reason) for name, reason in unreadable.items())
    for summary in shown:
        if summary.undone or not summary.is_cached:
            items += _earlier_edits(summary, year)
    return items


def tidy() -> None:
    """Delete the entries that `list_recent` leaves out, and lists that will not be reopened."""
    windows.delete_unwanted()
    for summary in _surplus(summaries()):
        with suppress(OSError, WlgolError):  # it will be tried again
            _delete(summary)


def _surplus(found: list[Summary]) -> set[Summary]:
    """Closed entries without edits that are blank, repeat a newer one, or are over the limits."""
    surplus, count, size = set(), 0, 0
    in_use = windows.open_entries(or_to_reopen=True)
    counted = {each.file for each in found if each.edited}  # these files stay in any case
    newer: set[object] = set()
    for each in found:
        # Every entry of a journal has the pattern as it was opened, but each has its own run.
        original = each.file, each.name
        if not each.edited and each.id:
            repeated = (*original, each.generation) if each.run else original
            if is_wanted := not each.is_blank and repeated not in newer:
                count, size = count + 1, size + (0 if each.file in counted else each.size)
                counted.add(each.file)
            is_over = count > MOST_UNEDITED or size > MOST_BYTES_UNEDITED
            if (is_over or not is_wanted) and each.id not in in_use:
                surplus.add(each)
            newer.add(repeated)
        newer.add(original)
    return surplus


def _item(summary: Summary, year: int, on_top: bool = False, contents: str = "") -> LibraryItem:
    then, size = time.localtime(summary.modified), summary.size
    date = time.strftime("%d %b %H:%M" if then.tm_year == year else "%d %b %Y", then)
    amount = f"{size / 1e6:,.1f} MB" if size >= 999_500 else f"{max(1, round(size / 1e3))} kB"
    generation, population = numbers.count(summary.generation), numbers.count(summary.population)
    return LibraryItem(
        printable(summary.name) + (", edited" if summary.edited else ""),
        SECTION,
        f"{date}, {amount}, {contents or f'generation {generation}, {population} cells'}",
        summary.load,
        light=size <= LARGEST_FOR_THUMBNAIL and bool(contents or summary.is_cached),
        on_top=on_top,
        delete=partial(_delete_closed, summary),
        edited=summary.edited,
    )


def _earlier_edits(summary: Summary, year: int) -> Iterator[LibraryItem]:
    name, count = printable(summary.name), summary.undone
    load = partial(open_entry, recovery_folder() / summary.file, summary.id)
    if summary.edited and not summary.is_cached:  # running it again might take too long
        contents = f"generation {numbers.count(summary.generation - summary.run)}"
        yield _item(summary, year, contents=contents)._replace(
            title=f"{name}, last edit",
            load=partial(load, only=lambda entry, _: {entry.current.edit: entry.current.start}),
            delete=None,
        )
    if count:
        contents = f"{counted(count, 'edit')} that undo no longer reaches"
        yield _item(summary, year, contents=contents)._replace(
            title=f"{name}, undone edits",
            load=partial(load, only=entries.Entry.undone),
            delete=partial(_delete_closed, summary, only_undone=True),
        )


def _unreadable_item(name: str, reason: str) -> LibraryItem:
    def refuse() -> NoReturn:
        raise WlgolError(reason)

    return LibraryItem(printable(name), SECTION, printable(reason), refuse, runnable=False)


def _delete_closed(summary: Summary, only_undone: bool = False) -> None:
    if summary.id in windows.open_entries(or_to_reopen=False):
        raise WlgolError("It is open in a tab; close that first")
    _delete(summary, only_undone)


def _delete(summary: Summary, only_undone: bool = False) -> None:
    path = recovery_folder() / summary.file
    if not summary.id:
        path.unlink(missing_ok=True)
    if not path.exists():
        return
    # While this holds the journal, no window can add an edit between a check and a deletion.
    with writing(path) as database, decoding():
        if (entry := entries.read_entry(database, summary.id)) is None:
            return
        log = entries.read_log(database, summary.id)
        if entry.is_edited(log) and not summary.edited:
            raise WlgolError("It has been edited since it was listed")
        if only_undone:
            for edit in entry.undone(log):
                entries.remove_from_log(database, summary.id, edit)
        elif database.execute("SELECT count(*) FROM branches").fetchone() == (1,):
            path.unlink()  # unlike a transaction, this needs no room on the disk
            return
        else:
            entries.delete_entry(database, summary.id)
        if summary.edited:  # any other has only the pattern that the whole journal began with
            delete_all_but(database, entries.edits_in_use(database))
