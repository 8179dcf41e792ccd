"""Asks for the text of a new label, or of the one that is pointed at. It shows as it is typed."""

from wlgol.app.panels.panel import Workspace
from wlgol.app.panels.picker import Field, Picker
from wlgol.events import KeyPressed
from wlgol.formats.labels import Label
from wlgol.trees.geometry import Box
from wlgol.view.chrome.part import Part, Style

LINE_BREAK = "↵"  # stands for one in the field
LONGEST = 400  # characters, so that the label fits one line of a file whatever they are
HEIGHT = 130  # logical pixels that the prompt needs, with its margins


class LabelPrompt(Picker):
    def __init__(self, app: Workspace) -> None:
        self._tool, viewport = app.tools.labels, app.tab.viewport
        self._tool.are_shown, point = True, self._tool.pointed_at
        self._old = self._tool.at(point)
        self._point = point or viewport.centre
        cell = viewport.cell_at(*self._point)
        self._new = self._label = self._old or Label.own(cell, viewport.cell_size)
        self._original = self._label.text().replace("\n", LINE_BREAK)
        title = "Edit the label" if self._old else "Add a label"
        super().__init__(title, "Its text", Field(self._original, selected=True))

    def refresh(self) -> None:
        typed = self.field.text
        text = typed.replace(LINE_BREAK, "\n").strip()
        self._new = self._label if typed == self._original else self._label.with_text(text)
        self._tool.draft = self._old, self._new if text else self._label.with_text("…")
        self.is_error = len(text) > LONGEST and typed != self._original
        if self.is_error:
            self.remark = f"A label holds {LONGEST} characters at most"
        elif self._old and not text:
            self.remark = "Enter deletes the label"
        else:
            self.remark = "Shift+Enter starts a new line. Drag a label to move it"

    def part(self, canvas: Box, style: Style) -> Part:
        """At the foot of the canvas if the label is near the top, where it would be covered."""
        left, top, width, height = canvas
        if self._point[1] - top < min(room := style.px(HEIGHT), height - room):
            canvas = left, top + height - room, width, room
        return super().part(canvas, style)

    def key(self, event: KeyPressed) -> bool:
        if event.chord != "shift+enter":
            return super().key(event)
        self.field.selected = False
        self.insert("\n")
        return True

    def insert(self, text: str) -> None:
        super().insert(text.replace("\r\n", "\n").replace("\n", LINE_BREAK))

    def accept_text(self) -> None:
        if not self.is_error:
            self.closed = True
            self._tool.put(self._old, self._new if self._new.template else None)

    def finish(self) -> None:
        self._tool.draft = None
