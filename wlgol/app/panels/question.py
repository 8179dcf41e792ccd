"""The prompt in which a script asks for a line of text."""

from collections.abc import Callable

from wlgol.app.panels.picker import Field, Picker
from wlgol.formats.text import printable

LONGEST_TITLE = 56  # characters; a longer question goes under the field, where it can wrap


class Question(Picker):
    hint = "Esc cancels"

    def __init__(self, question: str, default: str, answered: Callable[[str | None], None]) -> None:
        """`answered` is called once, with None if the prompt is closed in any way but by Enter."""
        self._answered = answered
        self._answer: str | None = None
        question, is_long = printable(question), len(question) > LONGEST_TITLE
        field = Field(printable(default), selected=True)
        super().__init__("A script asks" if is_long else question, "", field)
        self.remark = question if is_long else ""

    def accept_text(self) -> None:
        self._answer, self.closed = self.field.text, True

    def withdraw(self) -> None:
        self.closed = True

    def finish(self) -> None:
        self._answered(self._answer)
