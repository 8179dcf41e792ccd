"""The unit of a search's work: the census of a batch of soups or patterns, as a pure function."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cached_property, partial
from typing import NamedTuple

from wlgol.analysis.board.settling import Board, board_for, settled_on_board
from wlgol.analysis.census import general_census
from wlgol.analysis.outcome import DEFAULT_GENERATIONS
from wlgol.analysis.trajectory import Advancer
from wlgol.errors import RuleError, WlgolError
from wlgol.formats.apg_soup import soup_cells, soup_name, soup_rows
from wlgol.formats.members import Member
from wlgol.formats.writing import name_of
from wlgol.life.editing import unmarked
from wlgol.life.pattern import Pattern, assemble
from wlgol.life.rule import Rule
from wlgol.watch import checkpoint, subtask

MAX_SAMPLES = 5  # for each apgcode
MAX_LONGEST_LIVED = 5


class Lifespan(NamedTuple):
    soup: str
    """A name for `load`."""
    settles_at: int


class Batch:
    """What some soups left. Each is named by a function, since few names are ever needed."""

    def __init__(self, to_beat: int) -> None:
        self.soups = 0
        self.samples: dict[str, list[str]] = {}  # the first soups that have each apgcode
        self.longest_lived: list[Lifespan] = []
        self.errors: list[str] = []  # a line for each input that could not be counted
        self.warnings: list[str] = []  # from reading the inputs
        self._codes: list[str] = []  # of every object; one count of them all is the quickest
        self._to_beat = to_beat  # a soup that settles no later than this is not among the longest
        self._sampled = set[str]()  # the apgcodes that need no more samples

    @cached_property
    def counts(self) -> Counter[str]:
        """Ask only once the batch is complete."""
        return Counter(self._codes)

    def __getstate__(self) -> dict[str, object]:
        """A worker sends back only the results."""
        names = "soups", "counts", "samples", "longest_lived", "errors", "warnings"
        return {name: getattr(self, name) for name in names}

    def add_from_board(self, board: Board, generation: int, name: Callable[[], str]) -> bool:
        """Counts the pattern that began at `generation`, and has just settled on the board.

        Returns False, and counts nothing, if its lifespan matters and the board cannot tell it.
        """
        settles_at = None
        if not board.settles_by(self._to_beat - generation):
            if (lifespan := board.lifespan()) is None:
                return False
            settles_at = generation + lifespan
        self._add(board.codes(), settles_at, name)
        return True

    def add(self, pattern: Pattern, name: Callable[[], str]) -> None:
        with subtask():
            found = general_census(pattern, DEFAULT_GENERATIONS, Advancer(threads=1))
        self._add(list(found.counts.elements()), found.settles_at, name)

    def _add(self, codes: list[str], settles_at: int | None, name: Callable[[], str]) -> None:
        self.soups += 1
        self._codes += codes
        if not self._sampled.issuperset(codes):
            soup = name()
            for code in set(codes) - self._sampled:
                self.samples.setdefault(code, []).append(soup)
                if len(self.samples[code]) == MAX_SAMPLES:
                    self._sampled.add(code)
        if settles_at is not None and settles_at > self._to_beat:
            self.longest_lived = longest_of(self.longest_lived, [Lifespan(name(), settles_at)])
            self._to_beat = max(self._to_beat, time_to_beat(self.longest_lived))


def longest_of(earlier: Sequence[Lifespan], later: Sequence[Lifespan]) -> list[Lifespan]:
    """Longest first. Of two that settle together, the earlier soup comes first."""
    return sorted([*earlier, *later], key=lambda each: -each.settles_at)[:MAX_LONGEST_LIVED]


def time_to_beat(longest: Sequence[Lifespan]) -> int:
    return longest[-1].settles_at if len(longest) == MAX_LONGEST_LIVED else -1


def census_soups(rule: Rule, symmetry: str, root: str, numbers: range, to_beat: int = -1) -> Batch:
    batch = Batch(to_beat)
    with board_for(rule) or nullcontext() as board:
        for number in numbers:
            checkpoint()
            seed = f"{root}{number}"
            name, (left, top, rows) = partial(soup_name, seed, symmetry), soup_rows(seed, symmetry)
            if not (
                board
                and board.settle_rows(rows, left, top, DEFAULT_GENERATIONS)
                and batch.add_from_board(board, 0, name)
            ):
                batch.add(assemble([soup_cells(seed, symmetry)], rule), name)
    return batch


def census_inputs(
    rule: Rule, overrides: bool, inputs: Sequence[Pattern | Member], first: int, to_beat: int
) -> Batch:
    """Unless the rule overrides theirs, the inputs must have it. `first` counts from 1."""
    batch, override = Batch(to_beat), rule if overrides else None
    for number, each in enumerate(inputs, first):
        checkpoint()
        prefix = ""  # an error in reading names the file itself
        try:
            pattern = read_input(each, override, batch.warnings)
            prefix = f"{each.name}: " if isinstance(each, Member) else f"pattern {number:,}: "
            if pattern.rule != rule:
                raise RuleError(f"its rule is {pattern.rule}, and this search is in {rule}")
            name = partial(_name_of, each, pattern, override)
            with settled_on_board(pattern, DEFAULT_GENERATIONS) as board:
                if not (board and batch.add_from_board(board, pattern.generation, name)):
                    batch.add(pattern, name)
        except WlgolError as error:
            batch.errors.append(f"{prefix}{error}")
    return batch


def read_input(each: Pattern | Member, rule: Rule | None, warnings: list[str]) -> Pattern:
    if isinstance(each, Member):
        warnings += (loaded := each.read(rule)).warnings
        return unmarked(loaded.pattern)
    return unmarked(each if rule is None else each.with_rule(rule))


def _name_of(each: Pattern | Member, pattern: Pattern, rule: Rule | None) -> str:
    return each.reference(rule) if isinstance(each, Member) else name_of(pattern)
