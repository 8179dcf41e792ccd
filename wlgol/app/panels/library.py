"""The library: our own patterns, and those that the desktop finds on disk."""

from collections.abc import Sequence
from functools import cache, lru_cache, partial

from wlgol.app.files import Files
from wlgol.app.jobs import Job, JobQueue
from wlgol.app.panels.picker import Choice, Picker, matches
from wlgol.app.storage import LibraryItem
from wlgol.app.tab.state import State
from wlgol.app.tab.tab import Opened
from wlgol.app.tools.stamps import Stamps
from wlgol.errors import WlgolError
from wlgol.events import KeyPressed
from wlgol.formats import library
from wlgol.life.dynamics import Box
from wlgol.view.chrome.part import Style
from wlgol.view.chrome.picker import DELETE, SILHOUETTE_SIDE, Row
from wlgol.view.chrome.sprites import Silhouette

LIVELY = ("gun", "spaceship", "puffer", "methuselah")  # listed before the rest


class Library(Picker):
    with_pictures = True
    hint = "Enter opens, Shift+Enter takes a stamp"

    def __init__(self, files: Files, stamps: Stamps, jobs: JobQueue) -> None:
        self._files, self._stamps, self._jobs = files, stamps, jobs
        self._items = [_built_in(entry) for entry in library.entries()]
        self._found: list[LibraryItem] = []
        self._to_confirm: LibraryItem | None = None  # edited work that Delete was pressed on once
        self._pictures: dict[tuple[LibraryItem, int], Silhouette | None] = {}
        super().__init__("Library", "Search by name, kind or description")
        jobs.submit(
            lambda: Job("lookup", "Listing patterns", files.storage.list_library, self._add)
        )

    def refresh(self) -> None:
        search = self.field.text.strip().casefold()

        def rank(item: LibraryItem) -> tuple[bool, ...]:
            title = item.title.casefold()
            if not search:
                return not item.on_top, item.section not in LIVELY
            return not item.runnable, title != search, not matches(search, title)

        found = (item for item in self._items if matches(search, *item[:3]))
        self._found = sorted(found, key=rank)
        self.choices = [
            Choice(
                Row(item.title, item.section, item.detail, None, item.runnable, bool(item.delete)),
                partial(self._files.open, item.load),
                partial(self._take_as_stamp, item),
            )
            for item in self._found
        ]
        self.highlighted = 0 if self.choices else None

    def update(self, canvas: Box, style: Style) -> None:
        super().update(canvas, style)
        # A row has room for only the start of its detail, so the remark repeats it in full.
        item = None if self.highlighted is None else self._found[self.highlighted]
        self.remark = item.detail if item else "Nothing matches"
        self.is_error = item is not None and item is self._to_confirm
        if self.is_error:
            self.remark = "Its edits will be gone for good. Delete again to confirm."
        else:
            self._to_confirm = None
        missing = [key for key in self._picture_keys(style) if key not in self._pictures]
        if missing and self._jobs.current is None:
            self._jobs.submit(
                lambda: Job(
                    "lookup",
                    "Drawing thumbnails",
                    lambda: {key: _picture(*key) for key in missing},
                    self._pictures.update,
                )
            )

    def key(self, event: KeyPressed) -> bool:
        edits_text = self.field.selected or self.field.caret < len(self.field.text)
        if event.chord != "delete" or edits_text:
            return super().key(event)
        if not event.repeat:
            self._delete_highlighted()
        return True

    def click(self, target: int) -> None:
        if target == DELETE:
            self._delete_highlighted()
        else:
            super().click(target)

    def rows_in_view(self, style: Style) -> tuple[Row, ...]:
        rows = zip(super().rows_in_view(style), self._picture_keys(style), strict=True)
        return tuple(row._replace(picture=self._pictures.get(key)) for row, key in rows)

    def _picture_keys(self, style: Style) -> list[tuple[LibraryItem, int]]:
        in_view = self._found[self.first :][: self.capacity]
        return [(item, style.px(SILHOUETTE_SIDE)) for item in in_view]

    def _take_as_stamp(self, item: LibraryItem) -> None:
        def take(opened: Opened) -> None:
            self._stamps.take(item.title, opened.state.pattern, opened.warnings)

        self._files.read(item.load, take)

    def _delete_highlighted(self) -> None:
        item = None if self.highlighted is None else self._found[self.highlighted]
        if item is None or (delete := item.delete) is None:
            return
        if item.edited and item is not self._to_confirm:
            self._to_confirm = item
        else:
            self._jobs.submit(
                lambda: Job("write", "Deleting", delete, lambda _: self._remove(item))
            )

    def _remove(self, item: LibraryItem) -> None:
        place = self.highlighted or 0
        self._items = [other for other in self._items if other is not item]
        self.refresh()
        self.highlighted = min(place, len(self._found) - 1) if self._found else None

    def _add(self, items: Sequence[LibraryItem]) -> None:
        picked = self._found[self.highlighted] if self.highlighted else None
        self._items += items
        self.refresh()
        if picked is not None:
            self.highlighted = self._found.index(picked)


@cache
def _built_in(entry: library.Entry) -> LibraryItem:
    def load() -> Opened:
        return Opened(State.opened(library.load(entry.name), entry.name))

    return LibraryItem(entry.title, entry.kind, entry.description, load)


@lru_cache(maxsize=256)
def _picture(item: LibraryItem, side: int) -> Silhouette | None:
    if not (item.runnable and item.light):
        return None
    try:
        return Silhouette(item.load().state.pattern, side, side)
    except (WlgolError, OSError):
        return None  # choosing it will say what is wrong
