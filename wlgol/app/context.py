"""What all parts of the app share: the time, the window, the message, and the outgoing effects."""

from collections import deque
from collections.abc import Callable
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from wlgol.app.jobs import Escape, Job, JobQueue, Policy
from wlgol.events import Configured, Edge
from wlgol.formats.text import printable
from wlgol.view.chrome.notes import Tone
from wlgol.view.chrome.part import Style
from wlgol.view.theme import Theme

MESSAGE_SECONDS = 4.0

# Effects are what the app asks of the desktop, apart from jobs.


class Request(Enum):
    QUIT = auto()
    PASTE = auto()
    MOVE = auto()
    MINIMISE = auto()
    WINDOW_MENU = auto()
    STOP_SCRIPT = auto()


class Resize(NamedTuple):
    edge: Edge


class Maximise(NamedTuple):
    on: bool


class Fullscreen(NamedTuple):
    on: bool


class Copy(NamedTuple):
    text: str


class RunScript(NamedTuple):
    name: str


class ChooseFile(NamedTuple):
    title: str
    save: bool
    suggested: Path | None
    chosen: Callable[[Path, bool], None]  # the path, and whether the user agreed to replace it
    hint: str = ""  # about formats


Effect = Request | Resize | Maximise | Fullscreen | Copy | RunScript | ChooseFile


class Message(NamedTuple):
    text: str
    tone: Tone
    time: float


class Context:
    def __init__(self, window: Configured, theme: Theme) -> None:
        self.window, self.theme = window, theme
        self.grid_lines = True
        self.now = 0.0
        self.message: Message | None = None
        self.script: str | None = None  # the name of the one that is running
        self.effects: deque[Effect | Job] = deque()
        self.queues: list[JobQueue] = []  # those whose progress is shown, but for the tabs' own
        # A new object for each press of a key or button. Changes that share one are one undo step.
        self.gesture = object()

    @property
    def style(self) -> Style:
        return Style(self.theme, self.window.scale)

    @property
    def has_own_title_bar(self) -> bool:
        return not (self.window.decorated or self.window.fullscreen)

    @property
    def has_own_border(self) -> bool:
        return self.has_own_title_bar and not self.window.maximised

    def new_queue(self, policy: Policy) -> JobQueue:
        queue = JobQueue(policy, self.request)
        if policy.escape is not Escape.HIDDEN:
            self.queues.append(queue)
        return queue

    def request(self, effect: Effect | Job) -> None:
        self.effects.append(effect)

    def toggle_grid_lines(self) -> None:
        self.grid_lines = not self.grid_lines

    def say(self, text: str, tone: Tone = "plain") -> None:
        self.message = Message(printable(text), tone, self.now)

    def warn(self, warnings: tuple[str, ...]) -> None:
        if warnings:
            self.say("; ".join(warnings), "warning")

    def set_time(self, now: float) -> None:
        """Messages expire here rather than on a timer, so that an idle window never wakes."""
        self.now, message = now, self.message
        if message and message.tone == "plain" and now - message.time > MESSAGE_SECONDS:
            self.message = None


def describe(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "Out of memory" if isinstance(error, MemoryError) else str(error)
