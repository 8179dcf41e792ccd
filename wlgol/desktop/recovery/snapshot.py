"""What the loop hands to the writer's thread, and gets back."""

from collections.abc import Callable
from typing import NamedTuple

from wlgol.app.tab.history import History, Step
from wlgol.app.tab.state import Document, State
from wlgol.app.tab.viewport import SavedView


class Version(NamedTuple):
    """A tab at one instant, in enough detail to tell whether it needs another write."""

    work: object
    moment: object  # None while it runs: ticks come too often to be written

    @staticmethod
    def of(history: History, document: Document, is_running: bool = False) -> "Version":
        selection = history.state.selection
        work = history.revision, document, selection and (selection.box, selection.is_all)
        moment = history.current, history.state.pattern.generation
        return Version(work, None if is_running else moment)


class TabSnapshot(NamedTuple):
    history: History  # the writer uses only its `storage`
    version: Version
    document: Document
    state: State  # of the current step, which is the only one that the loop goes on changing
    steps: tuple[Step, ...]  # oldest first
    position: int  # of the current step
    dropped: tuple[Step, ...]  # those that left the history before they were stored
    view: SavedView
    speed: float
    is_edited: bool  # since it was opened
    is_open: bool


# A step that a write has stored, the state that it had, and the function that reads that back.
Stored = tuple[Step, State, Callable[[], State]]


class WriteResult(NamedTuple):
    stored: list[Stored]
    postponed: list[History]
    messages: list[str]
    failures: list[Exception]
