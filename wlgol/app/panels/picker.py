"""The bases of panels with a line to type in and a list that follows from it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from wlgol.app.panels.panel import Panel, Workspace
from wlgol.errors import LimitError
from wlgol.events import KeyPressed
from wlgol.formats.text import printable
from wlgol.trees.geometry import Box
from wlgol.view.chrome import picker
from wlgol.view.chrome.part import Part, Style
from wlgol.view.chrome.picker import Row
from wlgol.view.chrome.sprites import FieldText

LONGEST = 4096  # characters in a field
FolderPath = tuple[str, ...]


class Field:
    """One line of editable text."""

    def __init__(self, text: str = "", selected: bool = False) -> None:
        self.text = text
        self.caret = len(text)
        self.selected = selected  # all of it, so that typing replaces it

    def insert(self, text: str) -> None:
        self._replace(self.caret, self.caret, printable(text[:LONGEST]))

    def key(self, event: KeyPressed) -> bool:
        """Whether the key was one that edits."""
        caret, end = self.caret, len(self.text)
        match event.chord:
            case "backspace":
                self._replace(max(caret - 1, 0), caret)
            case "delete":
                self._replace(caret, caret + 1)
            case "ctrl+backspace":
                kept = self.text[:caret].rstrip(" /")
                self._replace(max(kept.rfind(" "), kept.rfind("/")) + 1, caret)
            case "ctrl+u":
                self._replace(0, caret)
            case "ctrl+a":
                self.selected = True
            case "left" | "right" | "home" | "end":
                moves = {"left": caret - 1, "right": caret + 1, "home": 0, "end": end}
                self.caret, self.selected = max(0, min(moves[event.chord], end)), False
            case chord if event.text.isprintable() and not chord.startswith(("ctrl+", "alt+")):
                if not event.text:
                    return False
                self.insert(event.text)
            case _:
                return False
        return True

    def _replace(self, start: int, end: int, text: str = "") -> None:
        if self.selected:
            start, end, self.selected = 0, len(self.text), False
        self.text = (self.text[:start] + text + self.text[end:])[:LONGEST]
        self.caret = min(start + len(text), LONGEST)


class Choice(NamedTuple):
    row: Row
    choose: Callable[[], None]
    alternative: Callable[[], None] | None = None  # for Shift+Enter
    closes: bool = True


class Picker(Panel):
    """A subclass lists its `options`, which typing searches, or else overrides `refresh`."""

    takes_text = True
    with_pictures = False
    leaves_half = False  # it keeps half of a narrow canvas clear, to point things out there
    can_go_back = False
    hint = "Esc closes"
    options: Sequence[Choice] = ()

    def __init__(self, title: str, placeholder: str, field: Field | None = None) -> None:
        self.field = field or Field()
        self.choices: Sequence[Choice] = ()
        self.highlighted: int | None = None
        self.remark = ""
        self.is_error = False
        self.first = 0
        self.capacity = 1
        self.title, self._placeholder = title, placeholder
        self.refresh()

    def refresh(self) -> None:
        """Fill in `choices` and `highlighted`. It is called whenever the text has changed."""
        self.choices = [each for each in self.options if matches(self.field.text, *each.row[:3])]
        self.highlighted = 0 if self.choices else None

    def accept_text(self) -> None:
        """Called for Enter when no row is highlighted."""

    def go_back(self) -> None:
        """Called for a click on the title, if `can_go_back`."""

    def show_error(self, reason: str) -> None:
        self.remark, self.is_error = reason, True

    def covered_width(self, app: Workspace) -> int:
        return picker.covered_width(app.tab.viewport.canvas, self.leaves_half, app.context.style)

    def highlight_row(self, index: int) -> None:
        """Highlight the nearest row that there is, and scroll to it."""
        if self.choices:
            self.highlighted = index = max(0, min(index, len(self.choices) - 1))
            self.first = max(index - self.capacity + 1, min(self.first, index))

    def update(self, canvas: Box, style: Style) -> None:
        self.capacity = picker.capacity(canvas, self.with_pictures, style)
        self.scroll(0)

    def part(self, canvas: Box, style: Style) -> Part:
        field = self.field
        heading = picker.Heading(
            self.title,
            self.hint,
            self.can_go_back,
            FieldText(field.text, field.caret, field.selected, self._placeholder),
            # An error's text is made to follow a colon, and here it stands alone.
            self.remark[:1].upper() + self.remark[1:] if self.is_error else self.remark,
            self.is_error,
        )
        return picker.picker(heading, self.listing(style), canvas, self.leaves_half, style)

    def listing(self, style: Style) -> picker.Listing:
        rows, total = self.rows_in_view(style), len(self.choices)
        return picker.Listing(rows, self.first, total, self.highlighted, self.with_pictures)

    def rows_in_view(self, style: Style) -> tuple[Row, ...]:
        return tuple(choice.row for choice in self.choices[self.first :][: self.capacity])

    def scroll(self, lines: int) -> None:
        self.first = max(0, min(self.first + lines, len(self.choices) - self.capacity))

    def scroll_to(self, share: float) -> None:
        self.scroll(round(share * len(self.choices) - self.capacity / 2) - self.first)

    def key(self, event: KeyPressed) -> bool:
        moves = {"up": -1, "down": 1, "pageup": -self.capacity, "pagedown": self.capacity}
        before = self.field.text
        if event.chord in moves:
            self.highlight_row(
                0 if self.highlighted is None else self.highlighted + moves[event.chord]
            )
        elif event.chord in ("enter", "shift+enter"):
            if not event.repeat:
                self._choose(self.highlighted, alternative=event.chord != "enter")
        elif not self.field.key(event):
            return False
        if self.field.text != before:
            self._text_changed()
        return True

    def insert(self, text: str) -> None:
        self.field.insert(text)
        self._text_changed()

    def hover(self, target: int) -> None:
        if 0 <= target < len(self.choices):
            self.highlighted = target

    def click(self, target: int) -> None:
        if target == picker.BACK:
            self.go_back()
        elif target == picker.ALTERNATIVE:
            self._choose(self.highlighted, alternative=True)
        else:
            self.highlighted = target
            self._choose(target, alternative=False)

    def _choose(self, index: int | None, alternative: bool) -> None:
        if index is None:
            self.accept_text()
            return
        choice = self.choices[index]
        if choice.row.enabled:
            self.closed = choice.closes or (alternative and choice.alternative is not None)
            (choice.alternative if alternative and choice.alternative else choice.choose)()

    def _text_changed(self) -> None:
        self.first = 0
        self.refresh()


Reading = tuple[str, Callable[[], None] | None]  # a remark, and what Enter would do


class Prompt(Picker):
    """A line to type in, with no list."""

    def read(self, text: str) -> Reading:
        """Raises ValueError or LimitError, which says what is wrong with the text."""
        raise NotImplementedError

    def refresh(self) -> None:
        self._accept, self.is_error = None, False
        try:
            self.remark, self._accept = self.read(self.field.text.strip())
        except (ValueError, LimitError) as error:
            self.show_error(str(error))

    def accept_text(self) -> None:
        if self._accept is not None:
            self.closed = True
            self._accept()


class FolderPicker(Picker):
    """Shows folders until something is typed, and then searches all of them."""

    def __init__(
        self, title: str, placeholder: str, field: Field | None = None, folder: FolderPath = ()
    ) -> None:
        self.folder, self._root_title = folder, title
        super().__init__(title, placeholder, field)

    def contents(self) -> Sequence[Choice]:
        """What is in the current folder. Use `subfolder` for the folders among it."""
        raise NotImplementedError

    def search(self, text: str) -> Sequence[Choice]:
        raise NotImplementedError

    def subfolder(self, name: str, detail: str = "") -> Choice:
        row = Row(name, detail=detail, is_folder=True)
        return Choice(row, partial(self._go_to, (*self.folder, name)), closes=False)

    def refresh(self) -> None:
        text = self.field.text.strip()
        folder = () if text else self.folder
        self.title = " / ".join((self._root_title, *folder))
        self.choices = self.search(text) if text else self.contents()
        self.highlighted = 0 if self.choices else None
        self.can_go_back = bool(folder)

    def key(self, event: KeyPressed) -> bool:
        choice = None if self.highlighted is None else self.choices[self.highlighted]
        if self.can_go_back and not self.field.text and event.chord in ("left", "backspace"):
            if not event.repeat:  # so that holding Backspace only clears the text
                self.go_back()
        elif event.chord == "right" and choice is not None and choice.row.is_folder:
            choice.choose()
        else:
            return super().key(event)
        return True

    def go_back(self) -> None:
        left = self.folder[-1]
        self._go_to(self.folder[:-1])
        rows = [(choice.row.title, choice.row.is_folder) for choice in self.choices]
        if (left, True) in rows:
            self.highlight_row(rows.index((left, True)))

    def _go_to(self, folder: FolderPath) -> None:
        self.folder, self.first = folder, 0
        self.refresh()


def matches(search: str, *texts: str) -> bool:
    """Whether each word of a search is somewhere in the texts."""
    haystack = " ".join(texts).casefold()
    return all(word in haystack for word in search.casefold().split())
