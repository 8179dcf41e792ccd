"""What the loop and the writer's thread hand each other. Unlike a tab, it does not change."""

from collections.abc import Callable
from typing import NamedTuple

from wlgol.app.tab.history import History, Step
from wlgol.app.tab.state import Document, State
from wlgol.app.tab.viewport import SavedView


class StepSnapshot(NamedTuple):
    step: Step  # the writer uses it only as a key
    state: State | None
    stored: Callable[[], State] | None


class HistorySnapshot(NamedTuple):
    document: Document
    steps: list[StepSnapshot]  # oldest first
    position: int  # of the current step
    dropped: list[StepSnapshot]  # those that left the history before they were stored
    changed: bool  # since it was last written or opened
    final: bool  # the tab or the window is closing


class TabSnapshot(NamedTuple):
    history: History  # the writer uses only its `branch`
    view: SavedView
    speed: float
    is_open: bool
    contents: HistorySnapshot | None  # None if the journal is up to date


class WindowSnapshot(NamedTuple):
    tabs: list[TabSnapshot]  # the open ones in order, then any that have just been closed
    shown: int
    final: bool


# The steps that a write has stored, each with the function that reads it back.
Stored = list[tuple[StepSnapshot, Callable[[], State]]]


class WriteResult(NamedTuple):
    written: list[tuple[TabSnapshot, Stored]]
    messages: list[str]  # about files that were set aside
    failure: Exception | None
