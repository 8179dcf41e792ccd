"""Edits a pattern's name, author and comments. The changes apply when the panel closes."""

from wlgol.app.panels.panel import Panel, Workspace
from wlgol.app.panels.picker import Field
from wlgol.events import KeyPressed
from wlgol.formats.comments import Credits, credits_of
from wlgol.trees.geometry import Box
from wlgol.view.chrome import form
from wlgol.view.chrome.form import COMMENTS
from wlgol.view.chrome.part import Part, Style


class MetadataForm(Panel):
    takes_text = True

    def __init__(self, app: Workspace) -> None:
        self._tab = app.tab
        self._read_comments()

    def _read_comments(self) -> None:
        self._comments = self._tab.pattern.comments
        name, author, notes = credits_of(self._comments)
        self.lines = [name, author, *(notes or [""])]  # comments start at line COMMENTS
        self._original = list(self.lines)
        self._row, self._field = 0, Field(name, selected=True)
        self._first, self._capacity = COMMENTS, 1  # the comments in view

    def update(self, canvas: Box, style: Style) -> None:
        if self.lines == self._original and self._comments != self._tab.pattern.comments:
            self._read_comments()  # an undo or a script has finished since the form opened
        self._capacity = form.capacity(canvas, style)
        self.scroll(0)

    def part(self, canvas: Box, style: Style) -> Part:
        shown = tuple(self.lines[self._first :][: self._capacity])
        caret = form.Caret(self._row, self._field.caret, self._field.selected)
        content = form.Form(self.lines[0], self.lines[1], shown, self._first, caret)
        return form.form(content, canvas, style)

    def scroll(self, lines: int) -> None:
        self._first = max(COMMENTS, min(self._first + lines, len(self.lines) - self._capacity))

    def key(self, event: KeyPressed) -> bool:
        row, field, chord = self._row, self._field, event.chord
        if chord in ("up", "down"):
            self._go_to(row + (1 if chord == "down" else -1), field.caret)
        elif chord in ("tab", "shift+tab"):
            self._go_to((min(row, COMMENTS) + (1 if chord == "tab" else -1)) % (COMMENTS + 1))
        elif chord == "ctrl+enter" or (chord == "enter" and row < COMMENTS):
            self.closed = True
        elif chord == "enter":
            self._split_line()
        elif chord == "backspace" and row > COMMENTS and not field.caret and not field.selected:
            self._join_with_next(row - 1)
        elif chord == "delete" and row >= COMMENTS and field.caret == len(field.text):
            self._join_with_next(row)
        elif field.key(event):
            self.lines[row] = field.text
        else:
            return False
        return True

    def insert(self, text: str) -> None:
        lines = text.expandtabs().splitlines() if self._row >= COMMENTS else [text]
        for number, line in enumerate(lines):
            if number:
                self._split_line()
            self._field.insert(line)
            self.lines[self._row] = self._field.text

    def click(self, target: int) -> None:
        self._go_to(target)

    def finish(self) -> None:
        if self.lines != self._original:
            name, author, *notes = self.lines
            while notes and not notes[-1].strip():
                notes.pop()
            self._tab.set_comments(Credits(name, author, tuple(notes)).comments())
            if name.strip() and name != self._original[0] and not self._tab.document.path:
                self._tab.document = self._tab.document._replace(name=name.strip())

    def _split_line(self) -> None:
        row, text, caret = self._row, self._field.text, self._field.caret
        self.lines[row : row + 1] = text[:caret], text[caret:]
        self._go_to(row + 1, 0)

    def _join_with_next(self, row: int) -> None:
        caret = len(self.lines[row])
        self.lines[row : row + 2] = ["".join(self.lines[row : row + 2])]
        self._go_to(row, caret)

    def _go_to(self, row: int, caret: int | None = None) -> None:
        self._row = row = max(0, min(row, len(self.lines) - 1))
        self._field = Field(self.lines[row])
        if caret is not None:
            self._field.caret = min(caret, self._field.caret)
        if row >= COMMENTS:
            self._first = max(row - self._capacity + 1, min(self._first, row))
