"""What the app needs from the disk. The desktop supplies it, and only jobs may call it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from wlgol.app.tab.state import FileVersion
from wlgol.app.tab.tab import Opened
from wlgol.formats.reading import Loaded
from wlgol.life.pattern import Pattern
from wlgol.life.rule import Rule
from wlgol.life.rule_places import RuleFile
from wlgol.trees.geometry import Grid

LARGEST_FOR_THUMBNAIL = 400_000  # bytes


class LibraryItem(NamedTuple):
    title: str
    section: str
    detail: str
    load: Callable[[], Opened]
    runnable: bool = True  # if not, the detail says why
    light: bool = True  # small enough to load just for a thumbnail
    on_top: bool = False
    delete: Callable[[], None] | None = None  # for recent work; like `load`, it runs in a job
    edited: bool = False  # so deleting it loses work
    subfolder: tuple[str, ...] = ()  # within the section
    name: str = ""  # another than the title; this and the notes are only searched
    notes: str = ""
    # On the last item of a listing that stops short: lists its whole section.
    list_all: Callable[[], Sequence["LibraryItem"]] | None = None

    @property
    def folder(self) -> tuple[str, ...]:
        return self.section, *self.subfolder


@dataclass
class Bookmark:
    """What the library and the soup prompt showed when they were last closed."""

    search: str = ""
    folder: tuple[str, ...] = ()
    row: tuple[str, str] | None = None  # the title and aside of the highlighted row
    soups: dict[Grid | None, tuple[str, int]] = field(default_factory=dict)  # text and row


class Offer(NamedTuple):
    """One of the patterns in a file or a paste, which is yet to be read."""

    name: str  # as a PATTERN
    read: Callable[[], Loaded]  # raises `OnlyRulesError` for a rule file
    title: str = ""  # this and the detail are only for one of several
    detail: str = ""


class NewRule(NamedTuple):
    name: str
    install: Callable[[], None] | None  # None if it is installed already
    replaces: str = ""  # in words, the different rule that has its name


class Storage(Protocol):
    def offers(self, source: Path | bytes, default: Rule) -> Sequence[Offer]:
        """The patterns in a file or in pasted text. `default` serves those that name no rule."""

    def opened(self, loaded: Loaded, name: str) -> Opened: ...

    def new_rule(self, file: RuleFile | Path) -> NewRule: ...

    def list_rules(self) -> Sequence[str]:
        """The names of those that the user has installed."""

    def find_rule(self, text: str, near: Path | None) -> Rule:
        """A table's file may be beside the file `near`."""

    def can_hold(self, pattern: Pattern, path: Path) -> bool:
        """Whether a save in the format of that name would lose nothing."""

    def write(self, pattern: Pattern, path: Path) -> tuple[str, ...]:
        """Returns warnings about what the format could not hold."""

    def write_bytes(self, path: Path, encode: Callable[[], bytes]) -> None:
        """`encode` may be slow, so it is called only if the path can be written."""

    def completions(self, text: str) -> Sequence[str]:
        """The names that the last part of a typed path could go on to. Folders end in "/"."""

    def resolve(self, path: Path) -> Path:
        """The absolute form of a path as the user typed it."""

    def version(self, path: Path) -> FileVersion | None:
        """None unless the path is a file."""

    def is_folder(self, path: Path) -> bool: ...

    def list_scripts(self) -> Sequence[tuple[str, str]]:
        """The name and the title of each."""

    def list_recent(self) -> Sequence[LibraryItem]: ...

    def list_library(self) -> Sequence[LibraryItem]:
        """The user's patterns and Golly's, which may take seconds to find."""

    def keep_choice(self, name: str, value: object) -> None:
        """For later windows. The value is one that JSON can hold."""
