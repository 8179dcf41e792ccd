"""The base of panels with a line to type in and a list that follows from it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from wlgol.app.panels.field import Field
from wlgol.app.panels.panel import Panel
from wlgol.events import KeyPressed
from wlgol.trees.geometry import Box
from wlgol.view.chrome import picker
from wlgol.view.chrome.field import FieldText
from wlgol.view.chrome.part import Part, Style


class Choice(NamedTuple):
    row: picker.Row
    choose: Callable[[], None]
    alternative: Callable[[], None] | None = None  # for Shift+Enter
    closes: bool = True


class Picker(Panel):
    """A subclass fills in `choices`, `highlighted` and the remark in `refresh`."""

    takes_text = True
    with_pictures = False
    leaves_half = False  # of a narrow canvas, on which it points things out
    can_go_back = False
    hint = "Esc closes"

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
        """Called when the text has changed."""

    def accept_text(self) -> None:
        """Called for Enter when no row is highlighted."""

    def go_back(self) -> None:
        """Called for a click on the title, if `can_go_back`."""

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
            self.remark,
            self.is_error,
        )
        listing = picker.Listing(
            self.rows_in_view(style),
            self.first,
            len(self.choices),
            self.highlighted,
            self.with_pictures,
        )
        return picker.picker(heading, listing, canvas, self.leaves_half, style)

    def rows_in_view(self, style: Style) -> tuple[picker.Row, ...]:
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


def matches(search: str, *texts: str) -> bool:
    """Whether each word of a search is somewhere in the texts."""
    haystack = " ".join(texts).casefold()
    return all(word in haystack for word in search.casefold().split())
