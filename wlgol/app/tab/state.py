"""All that undo restores, as one immutable value. It is cheap: its patterns share trees."""

import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from wlgol.app.tab.clip import Clip
from wlgol.life.pattern import Pattern, live_cells
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box

THIN_EVERY = 8
MOST_MOMENTS = 512

_ENDING = re.compile(r"\.[a-z]+(\.gz)?$")  # in the name of a zip or of its member


class FileVersion(NamedTuple):
    """Enough to notice that something else has written a file."""

    modified_ns: int
    size: int


class Document(NamedTuple):
    """Where a tab's work came from or was last saved. It is no part of `State`: undo keeps it."""

    name: str
    saved: Pattern | None  # the edit that the source holds, or a later generation of it
    saved_generation: int
    path: Path | None = None
    version: FileVersion | None = None
    lossy: bool = False  # the file holds something that saving over it would drop

    def is_edited(self, state: "State") -> bool:
        return self.saved is None or not _same(state.now.edit, self.saved)

    @property
    def stem(self) -> str:
        """What to start the name of a new file with."""
        if self.path is not None:
            return Path(self.path.name.removesuffix(".gz")).stem
        return re.sub(r"\W+", "-", _ENDING.sub("", self.name))[:60]


class Moment(NamedTuple):
    pattern: Pattern
    edit: Pattern  # as it was last opened or edited; the rule alone leads from there to `pattern`
    trail: Tree | None = None

    def counted(self) -> "Moment":
        """Have the population memoised now, inside the job, rather than on the loop."""
        population_of(self.pattern)
        return self


class Selection(NamedTuple):
    box: Box
    # Once moved or turned it floats, so that what it passes over comes to no harm.
    lifted: Clip | None = None
    beneath: Pattern | None = None
    is_all: bool = False  # it came from Select All, so it stands for the pattern and not a part


class State(NamedTuple):
    start: Moment
    now: Moment
    past: tuple[Moment, ...] = ()  # earlier generations to rewind from, oldest first
    selection: Selection | None = None

    @staticmethod
    def opened(pattern: Pattern) -> "State":
        moment = Moment(pattern, pattern).counted()
        return State(moment, moment)

    @staticmethod
    def recovered(start: Pattern, now: Moment) -> "State":
        """Recovery stores only a step's last edit, so rewinding stops there."""
        past = (Moment(now.edit, now.edit),) if now.edit.generation < now.pattern.generation else ()
        return State(Moment(start, start), now.counted(), past)

    @property
    def pattern(self) -> Pattern:
        return self.now.pattern

    def edited(self, pattern: Pattern, selection: Selection | None) -> "State":
        if _same(pattern, self.pattern):
            return self._replace(selection=selection)
        now = Moment(pattern, pattern, self.now.trail).counted()
        # An empty start is replaced too, so that Reset never returns to nothing.
        if pattern.generation == self.start.pattern.generation or not self.start.pattern:
            return State(now, now, (), selection)
        return State(self.start, now, self.past, selection)

    def with_pattern(self, pattern: Pattern) -> "State":
        """After an edit that leaves the selection's box where it is."""
        return self.edited(pattern, self.settled_selection)

    def advanced(self, now: Moment) -> "State":
        past = (*self.past, self.now)
        if len(past) % THIN_EVERY == 0:
            past = _thinned(past, now.pattern.generation)
        return State(self.start, now, past, self.settled_selection)

    def rewound(self, moments: tuple[Moment, ...]) -> "State":
        """The state at the last of the moments, with the others as its past."""
        return State(self.start, moments[-1], moments[:-1], self.settled_selection)

    @property
    def settled_selection(self) -> Selection | None:
        return self.selection and self.selection._replace(lifted=None, beneath=None)


def population_of(pattern: Pattern) -> int:
    """As the window counts it: without the trail and the marks on dead cells."""
    return (live_cells(pattern) if pattern.rule.has_marks else pattern).population


def _same(first: Pattern, second: Pattern) -> bool:
    """Unlike `==`, this compares generations and comments too."""
    same_labels = (first.generation, first.comments) == (second.generation, second.comments)
    return same_labels and first == second


def _thinned(past: tuple[Moment, ...], generation: int) -> tuple[Moment, ...]:
    """Drop moments where the gap that is left is short for its age, so that few are kept.

    An edit cannot be recomputed from what came before, so it goes only with all that is older.
    """
    kept = [past[0]]
    for moment, following in pairwise(past[1:]):
        gap_end = following.pattern.generation
        gap = gap_end - kept[-1].pattern.generation
        if gap > generation - gap_end or moment.pattern is moment.edit:
            kept.append(moment)
    return (*kept[-MOST_MOMENTS:], past[-1])
