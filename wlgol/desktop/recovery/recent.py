"""The stored work that the library lists under Recent. All of this does I/O, so call it in jobs."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NoReturn

from wlgol.app.storage import LARGEST_FOR_THUMBNAIL, LibraryItem
from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery import entries, windows
from wlgol.desktop.recovery.database import writing
from wlgol.desktop.recovery.folder import UnreadableError, decoding
from wlgol.desktop.recovery.index import Summary, summaries
from wlgol.desktop.recovery.loading import open_entry
from wlgol.desktop.recovery.patterns import delete_all_but
from wlgol.errors import WlgolError
from wlgol.formats.text import printable
from wlgol.view.chrome import numbers

SECTION = "Recent"
ON_TOP = 3  # of the library's first page
# Entries that have no edits are kept up to these limits.
MOST_UNEDITED = 50
MOST_BYTES_UNEDITED = 100_000_000


def list_recent() -> list[LibraryItem]:
    """Newest first, and then the earlier edits of each. A file that is damaged is set aside."""
    unreadable: dict[str, str] = {}
    found = summaries(unreadable)
    surplus = _surplus(found, _lists_in_use())
    shown = [each for each in found if each not in surplus and not _is_blank(each)]
    items = [_item(each, index < ON_TOP) for index, each in enumerate(shown)]
    items += (_unreadable_item(name, reason) for name, reason in unreadable.items())
    for summary, item in list(zip(shown, items, strict=False)):
        if summary.undone or not summary.is_cached:
            items += _earlier_edits(summary, item)
    return items


def tidy() -> None:
    """Delete the entries that `list_recent` leaves out, and lists that will not be reopened."""
    found, in_use = summaries({}), _lists_in_use()
    windows.delete_ended(in_use)
    for summary in _surplus(found, in_use):
        with suppress(OSError, UnreadableError):  # it will be tried again
            _delete(summary, if_unchanged=True)


def _lists_in_use() -> list[windows.TabList]:
    """Those whose tabs are open now, or will be in the next window."""
    lists = windows.read_lists([])
    return windows.to_reopen(lists) + [each for each in lists if windows.is_running(each.window)]


def _surplus(found: list[Summary], in_use: list[windows.TabList]) -> set[Summary]:
    """Closed entries without edits that are blank, repeat a newer one, or are over the limits."""
    surplus, count, size = set(), 0, 0
    is_open = {tab.branch for listed in in_use for tab in listed.tabs}
    counted = {each.file for each in found if each.edited}  # these files stay in any case
    newer: set[object] = set()
    for each in found:
        # Any entry began as the pattern that its file is named after, but a run is its own.
        original, run = (each.file, each.name), (each.file, each.name, each.generation)
        if not each.edited and each.id:
            is_wanted = not _is_blank(each) and (run if each.run else original) not in newer
            if is_wanted:
                count, size = count + 1, size + (0 if each.file in counted else each.size)
                counted.add(each.file)
            is_over = count > MOST_UNEDITED or size > MOST_BYTES_UNEDITED
            if (is_over or not is_wanted) and each.id not in is_open:
                surplus.add(each)
            newer.add(run)
        newer.add(original)
    return surplus


def _is_blank(summary: Summary) -> bool:
    return not (summary.population or summary.generation or summary.edited)


def _item(summary: Summary, on_top: bool) -> LibraryItem:
    generation, population = numbers.count(summary.generation), numbers.count(summary.population)
    return LibraryItem(
        printable(summary.name) + (", edited" if summary.edited else ""),
        SECTION,
        _detail(summary, f"generation {generation}, {population} cells"),
        summary.load,
        light=summary.size <= LARGEST_FOR_THUMBNAIL and summary.is_cached,
        on_top=on_top,
        delete=partial(_delete_closed, summary),
        edited=summary.edited,
    )


def _earlier_edits(summary: Summary, item: LibraryItem) -> Iterator[LibraryItem]:
    name, count = printable(summary.name), summary.undone
    load = partial(open_entry, recovery_folder() / summary.file, summary.id)
    item = item._replace(light=summary.size <= LARGEST_FOR_THUMBNAIL, on_top=False)
    if summary.edited and not summary.is_cached:  # running it again might take too long
        yield item._replace(
            title=f"{name}, last edit",
            detail=_detail(
                summary, f"generation {numbers.count(summary.generation - summary.run)}"
            ),
            load=partial(load, only=lambda entry, _: {entry.current.edit: entry.current.start}),
            delete=None,
        )
    if count:
        contents = f"{count:,} edit{'s' * (count > 1)} that undo no longer reaches"
        yield item._replace(
            title=f"{name}, undone edits",
            detail=_detail(summary, contents),
            load=partial(load, only=entries.Entry.undone),
            delete=partial(_delete_closed, summary, only_undone=True),
        )


def _unreadable_item(name: str, reason: str) -> LibraryItem:
    def refuse() -> NoReturn:
        raise WlgolError(reason)

    return LibraryItem(printable(name), SECTION, printable(reason), refuse, runnable=False)


def _detail(summary: Summary, contents: str) -> str:
    then, size = time.localtime(summary.modified), summary.size
    layout = "%d %b %H:%M" if then.tm_year == time.localtime().tm_year else "%d %b %Y"
    amount = f"{size / 1e6:,.1f} MB" if size >= 999_500 else f"{max(1, round(size / 1e3))} kB"
    return f"{time.strftime(layout, then)}, {amount}, {contents}"


def _delete_closed(summary: Summary, only_undone: bool = False) -> None:
    running = (each for each in windows.read_lists([]) if windows.is_running(each.window))
    if any(tab.branch == summary.id for listed in running for tab in listed.tabs):
        raise WlgolError("It is open in a tab; close that first")
    _delete(summary, only_undone)


def _delete(summary: Summary, only_undone: bool = False, if_unchanged: bool = False) -> None:
    path = recovery_folder() / summary.file
    if not summary.id:
        path.unlink(missing_ok=True)
    if not path.exists():
        return
    # While this holds the journal, no window can add an edit between a check and a deletion.
    with writing(path) as database, decoding():
        found = entries.read_entries(database)
        entry = found.get(summary.id)
        if entry is None or (if_unchanged and entry.modified != summary.modified):
            return
        if only_undone:
            for edit in entry.undone(entries.read_log(database, summary.id)):
                entries.remove_from_log(database, summary.id, edit)
        elif len(found) == 1:
            path.unlink()  # unlike a transaction, this needs no room on the disk
            return
        else:
            entries.delete_entry(database, summary.id)
        delete_all_but(database, entries.edits_in_use(database))
