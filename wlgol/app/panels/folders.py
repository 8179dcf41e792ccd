"""A picker that shows folders until something is typed, and then searches all of them."""

from collections.abc import Sequence
from functools import partial

from wlgol.app.panels.field import Field
from wlgol.app.panels.picker import Choice, Picker
from wlgol.events import KeyPressed
from wlgol.view.chrome.picker import Row

FolderPath = tuple[str, ...]


class FolderPicker(Picker):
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
