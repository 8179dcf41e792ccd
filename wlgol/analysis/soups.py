"""The unit of a search's work: the census of a range of soups. It is a pure function."""

import threading
from collections import Counter
from typing import NamedTuple

from wlgol.analysis._soups import SoupRunner
from wlgol.analysis.apgcode import census_code
from wlgol.analysis.census import take_census
from wlgol.analysis.clusters import Track, envelope_of, track_of
from wlgol.analysis.cycles import cycle_from
from wlgol.analysis.growth_codes import EXPLOSIVE
from wlgol.analysis.outcome import DEFAULT_GENERATIONS
from wlgol.analysis.separation import separate
from wlgol.analysis.trajectory import Advancer
from wlgol.formats.apg_soup import soup_cells, soup_rows
from wlgol.life.pattern import Pattern, assemble
from wlgol.life.rule import Rule, dynamics_of
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Cell
from wlgol.watch import checkpoint, subtask

MAX_SAMPLES = 5  # for each apgcode
_LEAST_MAX_PERIOD = 32  # a period beyond the window tells the engine how far to widen it

_this_thread = threading.local()


class Batch(NamedTuple):
    soups: int
    counts: Counter[str]
    samples: dict[str, list[int]]  # the numbers of the first soups that have each apgcode


def census_soups(rule: Rule, symmetry: str, root: str, numbers: range) -> Batch:
    counter = _counter_for(rule)
    counts, samples, sampled = Counter[str](), dict[str, list[int]](), set[str]()
    for number in numbers:
        checkpoint()
        codes = counter.codes(f"{root}{number}", symmetry)
        counts.update(codes)
        if not sampled.issuperset(codes):
            for code in set(codes) - sampled:
                samples.setdefault(code, []).append(number)
                if len(samples[code]) == MAX_SAMPLES:
                    sampled.add(code)
    return Batch(len(numbers), counts, samples)


class SoupCounter:
    """Uses the compiled engine where it can, and the general census for the rest."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self._advance = Advancer("tiles", threads=1)
        tables = dynamics_of(rule).two_state_tables
        self.runner = SoupRunner(tables, self._describe) if tables else None

    def codes(self, seed: str, symmetry: str) -> list[str]:
        if self.runner:
            if (codes := self.runner.census(*soup_rows(seed, symmetry))) is not None:
                return codes
            if self.runner.exploded:
                return [EXPLOSIVE]
        soup = assemble([soup_cells(seed, symmetry)], self.rule)
        # What leaves the board without exploding is nearly always regular, which suits HashLife.
        advance = Advancer("hashlife" if self.runner else "auto", threads=1)
        with subtask():
            found = take_census(soup, DEFAULT_GENERATIONS, advance)
        return list(found.counts.elements())

    def _describe(
        self, cells: list[Cell], window: int, bounds: list[Cell] | None
    ) -> tuple[int, Track, tuple[str, ...]] | None:
        advance = self._advance
        pattern = Pattern.from_cells(cells, self.rule)
        cycle = cycle_from(pattern, max(window, _LEAST_MAX_PERIOD), advance)
        if cycle is None:
            return None
        span = window if any(cycle.displacement) else min(window, cycle.period)
        if bounds and envelope_of(pattern, span - 1, advance) - Tree.from_cells(bounds):
            return None
        codes = tuple(census_code(part, advance) for part in separate(cycle, advance))
        return cycle.period, track_of(cycle, advance), codes


def _counter_for(rule: Rule) -> SoupCounter:
    """A worker keeps what it has learnt from one batch to the next. Threads cannot share one."""
    counter = getattr(_this_thread, "counter", None)
    if counter is None or counter.rule != rule:
        counter = _this_thread.counter = SoupCounter(rule)
    return counter
