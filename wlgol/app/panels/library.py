"""The library: our own patterns, and those that the desktop finds on disk."""

from collections.abc import Sequence
from functools import cache, lru_cache, partial

from wlgol.app.jobs import Task
from wlgol.app.panels.panel import Workspace
from wlgol.app.panels.picker import Choice, Field, FolderPicker, matches
from wlgol.app.storage import LibraryItem
from wlgol.app.tab.tab import Opened
from wlgol.errors import WlgolError
from wlgol.events import KeyPressed
from wlgol.formats import library
from wlgol.formats.text import counted
from wlgol.trees.geometry import Box
from wlgol.view.chrome.part import Style
from wlgol.view.chrome.picker import DELETE, SILHOUETTE_SIDE, Row
from wlgol.view.chrome.sprites import Silhouette

FIRST_FOLDERS = ("Recent", "Spaceships", "Guns", "Oscillators", "Methuselahs")


class Library(FolderPicker):
    """No row moves once it is shown.

    Recent work goes first, so nothing shows until that is listed. The folders on disk take longer,
    and go last. Until they come, a search shows only the exact matches, which nothing can outrank.
    """

    with_pictures = True
    hint = "Enter opens, Shift+Enter takes a stamp"

    def __init__(self, app: Workspace) -> None:
        self._files, self._stamps, self._jobs = app.files, app.tools.stamps, app.jobs
        self._bookmark = bookmark = app.bookmark
        self._items: list[LibraryItem] = []
        self._wanted_row = bookmark.row  # until it is listed, or the user does something
        self._shown: list[LibraryItem] = []  # for each row; a folder shows its first item's picture
        self._pictures: dict[tuple[LibraryItem, int], Silhouette | None] = {}
        self._has_asked_for_list = self._has_asked_for_older = False
        self._listings = 2  # that have yet to come: recent work, and then the folders
        self._kept_key: KeyPressed | None = None  # an Enter that waits for the listing
        self._to_confirm: LibraryItem | None = None  # edited work, after the first Delete
        field = Field(bookmark.search, selected=bool(bookmark.search))
        super().__init__("Library", "Search by name, author or comment", field, bookmark.folder)
        recent = self._files.storage.list_recent
        self._jobs.start(Task("Listing", recent, self._add_first, lambda _: self._add_first(())))

    def refresh(self) -> None:
        """Older work is listed only once it could be shown."""
        if self.field.text.strip() or self.folder == FIRST_FOLDERS[:1]:
            for item in self._items:
                if item.list_all and not self._has_asked_for_older:
                    self._has_asked_for_older, self._listings = True, self._listings + 1
                    done = partial(self._add, replacing=item.section)
                    self._jobs.start(Task("Listing", item.list_all, done, lambda _: self._add(())))
        super().refresh()

    @property
    def _is_loading(self) -> bool:
        return self._listings > 0

    def contents(self) -> Sequence[Choice]:
        depth = len(self.folder)
        inside = [item for item in self._items if item.folder[:depth] == self.folder]
        groups: dict[str, list[LibraryItem]] = {} if depth else {name: [] for name in FIRST_FOLDERS}
        for item in inside:
            if len(item.folder) > depth:
                groups.setdefault(item.folder[depth], []).append(item)
        rows = [(item, self._choice(item)) for item in inside if item.on_top and not depth]
        for name, items in groups.items():
            if items:
                count = counted(len(items), "pattern")
                count = f"Over {count}" if items[-1].list_all else count
                rows.append((items[0], self.subfolder(name, count)))
        rows += [(item, self._choice(item)) for item in inside if len(item.folder) == depth]
        self._shown = [item for item, _ in rows]
        return [choice for _, choice in rows]

    def search(self, text: str) -> Sequence[Choice]:
        found = (item for item in self._items if matches(text, *_searched(item)))
        self._shown = sorted(found, key=partial(_rank, text.casefold()))
        if self._is_loading:
            self._shown = [
                item for item in self._shown if not any(_rank(text.casefold(), item)[:2])
            ]
        return list(map(self._choice, self._shown))

    def update(self, canvas: Box, style: Style) -> None:
        super().update(canvas, style)
        item = self._highlighted_item()
        self.is_error = item is not None and item is self._to_confirm
        if self.is_error:
            self.remark = "Its edits will be gone for good. Delete again to confirm."
        elif self._is_loading:
            self.remark = "Loading the list of patterns…"
            if self._kept_key:
                self.remark += " Enter will wait."
        else:  # a row has room for only the start of its detail
            self.remark = item.detail if item else " " if self.choices else "Nothing matches"
        self._to_confirm = item if self.is_error else None
        missing = [key for key in self._picture_keys(style) if key not in self._pictures]
        if missing and self._jobs.current is None:
            work = partial(_pictures_of, missing)
            self._jobs.start(Task("Drawing", work, self._pictures.update))
        if self._items and not self._has_asked_for_list:  # so that the first pictures come sooner
            self._has_asked_for_list, list_library = True, self._files.storage.list_library
            self._jobs.start(Task("Listing", list_library, self._add, lambda _: self._add(())))

    def finish(self) -> None:
        self._bookmark.search, self._bookmark.folder = self.field.text, self.folder
        if self.highlighted is not None:
            self._bookmark.row = self.choices[self.highlighted].row[:2]

    def key(self, event: KeyPressed) -> bool:
        text, self._kept_key = self.field.text.strip(), None
        is_unlisted = not self.choices or self._wanted_row is not None
        if event.chord not in ("enter", "shift+enter"):
            self._wanted_row = None
        if event.chord in ("enter", "shift+enter") and self._is_loading and is_unlisted:
            self._kept_key = event._replace(repeat=False)
        elif event.chord != "delete" or self.field.selected or self.field.caret < len(text):
            return super().key(event)
        elif not event.repeat:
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

    def _choice(self, item: LibraryItem) -> Choice:
        def take(opened: Opened) -> None:
            self._stamps.take(item.title, opened.state.pattern, opened.warnings)

        aside = "" if self.folder and not self.field.text else item.section
        row = Row(item.title, aside, item.detail, None, item.runnable, bool(item.delete))
        files = self._files
        return Choice(row, partial(files.preview, item.load), partial(files.read, item.load, take))

    def _highlighted_item(self) -> LibraryItem | None:
        index = self.highlighted
        return None if index is None or self.choices[index].row.is_folder else self._shown[index]

    def _picture_keys(self, style: Style) -> list[tuple[LibraryItem, int]]:
        in_view = self._shown[self.first :][: self.capacity]
        return [(item, style.px(SILHOUETTE_SIDE)) for item in in_view]

    def _delete_highlighted(self) -> None:
        item = self._highlighted_item()
        if item is None or (delete := item.delete) is None:
            return
        if item.edited and item is not self._to_confirm:
            self._to_confirm = item
        else:
            self._jobs.start(Task("Deleting", delete, lambda _: self._remove(item)))

    def _remove(self, item: LibraryItem) -> None:
        place = self.highlighted or 0
        self._items = [other for other in self._items if other is not item]
        self.refresh()
        self.highlight_row(place)

    def _add_first(self, recent: Sequence[LibraryItem]) -> None:
        self._add([*map(_built_in, library.entries()), *recent])

    def _add(self, items: Sequence[LibraryItem], replacing: str | None = None) -> None:
        place = self.highlighted
        self._items = [*(item for item in self._items if item.section != replacing), *items]
        self._listings -= 1
        self.refresh()
        if place:
            self.highlight_row(place)
        rows = [choice.row[:2] for choice in self.choices]
        if self._wanted_row is not None and self._wanted_row in rows:
            self.highlight_row(rows.index(self._wanted_row))
            self._wanted_row = None
        if self._kept_key is not None:
            self.key(self._kept_key)


def _searched(item: LibraryItem) -> tuple[str, ...]:
    """The texts that a search looks in, the most telling first."""
    return item.title, item.name, " ".join(item.folder), item.detail, item.notes


def _rank(search: str, item: LibraryItem) -> tuple[int, ...]:
    texts = _searched(item)
    names = [
        name.casefold().replace("-", " ") for name in (item.title.partition(".")[0], item.name)
    ]
    search = search.replace("-", " ")
    is_exact = search in (*names, item.title.casefold().replace("-", " "))
    has_word = any(f" {search} " in f" {name} " for name in names)
    texts_needed = next(
        (n for n in range(1, len(texts)) if matches(search, *texts[:n])), len(texts)
    )
    return not item.runnable, not is_exact, not has_word, texts_needed


@cache
def _built_in(entry: library.Entry) -> LibraryItem:
    def load() -> Opened:
        return Opened.of(library.load(entry.name), entry.name)

    section = f"{entry.kind.capitalize()}s"
    return LibraryItem(
        entry.title, section, entry.description, load, name=entry.name, notes=entry.rule
    )


def _pictures_of(
    keys: Sequence[tuple[LibraryItem, int]],
) -> dict[tuple[LibraryItem, int], Silhouette | None]:
    return {key: _picture(*key) for key in keys}


@lru_cache(maxsize=256)
def _picture(item: LibraryItem, side: int) -> Silhouette | None:
    if not (item.runnable and item.light):
        return None
    try:
        return Silhouette(item.load().state.pattern, side, side)
    except (WlgolError, OSError):
        return None  # choosing it will say what is wrong
