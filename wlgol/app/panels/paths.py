"""The panels that choose a file to open or save."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from wlgol.app.context import ChooseFile
from wlgol.app.files import Option
from wlgol.app.jobs import Task
from wlgol.app.panels.panel import Workspace
from wlgol.app.panels.picker import Choice, Field, Picker
from wlgol.events import KeyPressed
from wlgol.formats.text import printable
from wlgol.view.chrome.picker import Row


class PathPrompt(Picker):
    """Stands in for the desktop's file dialog, and asks before a file is replaced."""

    hint = "Tab completes, Esc closes"

    def __init__(self, request: ChooseFile, exists: bool, app: Workspace) -> None:
        self._request, self._storage, self._jobs = request, app.files.storage, app.jobs
        self._existing = str(request.suggested) if exists else None
        self._names: Sequence[str] | None = None  # the text's completions, once they are listed
        self._completes = False  # Tab was pressed before the list came
        field = Field(str(request.suggested or ""), selected=not exists)
        super().__init__(request.title, "The path of a file", field)

    def refresh(self) -> None:
        self.is_error = self.field.text == self._existing
        replaces = "This file exists. Enter replaces it; or change the name."
        self.remark = replaces if self.is_error else self._request.hint
        self._names, self._completes, self.highlighted, self.choices = None, False, None, ()
        work = partial(self._storage.completions, self.field.text)
        self._jobs.cancel()
        self._jobs.start(Task("Listing the folder", work, self._listed))

    def hover(self, target: int) -> None:
        """No row is highlighted, or a nudge of the mouse would change what Enter does."""

    def key(self, event: KeyPressed) -> bool:
        if event.chord != "tab":
            return super().key(event)
        self._complete()
        return True

    def accept_text(self) -> None:
        if text := self.field.text.strip():
            self.closed = True
            self._request.chosen(Path(text), self.field.text == self._existing)

    def _listed(self, names: Sequence[str]) -> None:
        self._names = names
        self.choices = [
            Choice(Row(printable(name)), partial(self._pick, name), closes=False) for name in names
        ]
        if self._completes:
            self._complete()

    def _complete(self) -> None:
        self._completes = self._names is None
        if self._names and self.highlighted is not None:
            self._set_name(self._names[self.highlighted])
        elif self._names:
            first, last = min(self._names), max(self._names)
            shared = next((at for at, letter in enumerate(first) if letter != last[at]), len(first))
            self._set_name(first[:shared])

    def _pick(self, name: str) -> None:
        self._set_name(name)
        if not name.endswith("/"):
            self.accept_text()

    def _set_name(self, name: str) -> None:
        folder, slash, _ = self.field.text.rpartition("/")
        self.field, self.first = Field(folder + slash + name), 0
        self.refresh()


class OptionPicker(Picker):
    """Asks which pattern of several to take, or whether to replace a rule."""

    def __init__(self, question: str, remark: str, options: Sequence[Option], _: Workspace) -> None:
        self.options = [
            Choice(Row(printable(title), printable(aside)), act) for title, aside, act in options
        ]
        super().__init__(printable(question), "Type to search")
        self.remark = printable(remark)
