"""The library: our own patterns, and the shelves that the desktop finds on disk."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from wlgol.app.files import Files, Opened
from wlgol.app.jobs import Job, JobQueue
from wlgol.app.panels.host import Shelves
from wlgol.app.panels.picker import Choice, Picker, matches
from wlgol.app.state import State
from wlgol.errors import WlgolError
from wlgol.formats import library
from wlgol.life.dynamics import Box
from wlgol.view.chrome.part import Part, Style
from wlgol.view.chrome.picker import SILHOUETTE_SIDE, Row
from wlgol.view.chrome.sprites import Silhouette

LIVELY = ("gun", "spaceship", "puffer", "methuselah")  # listed before the rest


class Item(NamedTuple):
    title: str
    shelf: str
    detail: str
    load: Callable[[], Opened]
    runnable: bool = True  # if not, the detail says why
    light: bool = True  # small enough to load just for a thumbnail
    on_top: bool = False


class Library(Picker):
    with_pictures = True
    hint = "Enter opens, Shift+Enter takes a stamp"

    def __init__(self, files: Files, lookups: JobQueue, shelves: Shelves) -> None:
        self._files, self._lookups = files, lookups
        self._items = [_built_in(entry) for entry in library.entries()]
        self._found: list[Item] = []
        self._pictures: dict[tuple[Item, int], Silhouette | None] = {}
        super().__init__("Library", "Search by name, kind or description")
        lookups.submit(lambda: Job("lookup", "Listing patterns", shelves, self._add))

    def refresh(self) -> None:
        search = self.field.text.strip().casefold()

        def rank(item: Item) -> tuple[bool, ...]:
            title = item.title.casefold()
            if not search:
                return not item.on_top, item.shelf not in LIVELY
            return not item.runnable, title != search, not matches(search, title)

        found = (item for item in self._items if matches(search, *item[:3]))
        self._found = sorted(found, key=rank)
        self.choices = [
            Choice(
                Row(item.title, item.shelf, item.detail, enabled=item.runnable),
                partial(self._files.open, item.load),
                partial(self._files.take_as_stamp, item.title, item.load),
            )
            for item in self._found
        ]
        self.highlighted = 0 if self.choices else None

    def part(self, canvas: Box, style: Style) -> Part:
        """A row has room for only the start of its detail, so the remark repeats it in full."""
        item = None if self.highlighted is None else self._found[self.highlighted]
        self.remark = item.detail if item else "Nothing matches"
        return super().part(canvas, style)

    def rows_in_view(self, style: Style) -> tuple[Row, ...]:
        keys = [(item, style.px(SILHOUETTE_SIDE)) for item in self._found[self.first :]]
        keys = keys[: self.capacity]
        missing = [key for key in keys if key not in self._pictures]
        if missing and self._lookups.current is None:
            self._lookups.submit(
                lambda: Job(
                    "lookup",
                    "Drawing thumbnails",
                    lambda: {key: _picture(*key) for key in missing},
                    self._pictures.update,
                )
            )
        return tuple(
            row._replace(picture=self._pictures.get(key))
            for row, key in zip(super().rows_in_view(style), keys, strict=True)
        )

    def _add(self, items: Sequence[Item]) -> None:
        picked = self._found[self.highlighted] if self.highlighted else None
        self._items += items
        self.refresh()
        if picked is not None:
            self.highlighted = self._found.index(picked)


@cache
def _built_in(entry: library.Entry) -> Item:
    def load() -> Opened:
        return Opened(State.opened(library.load(entry.name), entry.name))

    return Item(entry.title, entry.kind, entry.description, load)


@lru_cache(maxsize=256)
def _picture(item: Item, side: int) -> Silhouette | None:
    if not (item.runnable and item.light):
        return None
    try:
        return Silhouette(item.load().state.pattern, side, side)
    except (WlgolError, OSError):
        return None  # choosing it will say what is wrong
