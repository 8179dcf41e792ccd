"""`search`: the census of many soups or patterns, on this machine's cores or on any executor."""

import secrets
import string
import warnings
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from concurrent.futures import Executor
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from operator import index

from wlgol.analysis.batches import Task, map_batches
from wlgol.analysis.census import by_count, check_rule
from wlgol.analysis.executors import local_executor
from wlgol.analysis.soups import (
    MAX_SAMPLES,
    Batch,
    Lifespan,
    census_inputs,
    census_soups,
    longest_of,
    read_input,
    time_to_beat,
)
from wlgol.errors import RuleError, WlgolError
from wlgol.formats.apg_soup import SOUP_SYMMETRIES, symmetry_named
from wlgol.formats.members import Member
from wlgol.formats.reading import read
from wlgol.formats.symmetries import SYMMETRIES
from wlgol.life.orientation import SQUARE, Orientation
from wlgol.life.pattern import Pattern
from wlgol.life.rule import LIFE, Rule, dynamics_of
from wlgol.watch import checkpoint

DEFAULT_SOUPS = 100_000

_ROOT_LENGTH = 12
_MAX_BATCH_INPUTS = 500  # unlike soups, they take memory while they wait
_MAX_BAD_AT_START = 1000  # inputs that are passed over in looking for the rule

_HALF_TURN, _TRANSPOSE = Orientation(-1, 0, 0, -1), Orientation(0, 1, 1, 0)
_GENERATORS = {  # of each group of a soup's symmetries
    "C1": (),
    "C2": (_HALF_TURN,),
    "C4": (SQUARE.turn,),
    "D2_+": (SQUARE.flip_y,),
    "D2_x": (_TRANSPOSE,),
    "D4_+": (SQUARE.flip_x, SQUARE.flip_y),
    "D4_x": (_TRANSPOSE, _HALF_TURN),
    "D8": (_TRANSPOSE, SQUARE.flip_y),
}


@dataclass(frozen=True, repr=False)
class Search:
    """What `search` found in the soups whose seeds are `seed` followed by 0, 1, 2...

    In a search of one's own patterns, each counts as a soup, and `symmetry` and `seed` are None.
    """

    rule: Rule
    symmetry: str | None
    seed: str | None
    soups: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    """How many objects have each apgcode."""
    samples: dict[str, list[str]] = field(default_factory=dict)
    """For each apgcode, the first few soups that have it, as names for `load`."""
    longest_lived: tuple[Lifespan, ...] = ()
    """The five soups that settle last, longest first."""
    skipped: int = 0
    """How many patterns could not be counted. They are not among the `soups`."""
    timed_from: int = 0
    """The soups before this one are not in `longest_lived`: release 1.1 counted them."""

    def __repr__(self) -> str:
        soups = f"rule={self.rule} symmetry={self.symmetry} seed={self.seed!r} soups={self.soups}"
        return f"<Search {soups} objects={self.counts.total()}>"

    def _repr_html_(self) -> str:
        from wlgol.analysis.notebook import table_of_counts

        def example(code: str) -> Pattern | None:
            return read(code, self.rule).pattern if code.startswith("x") else None

        return table_of_counts(f"{self.soups:,} soups in {self.rule}", self.counts, example)


Steps = Generator[Search, None, None]


def search(
    soups: int | None = None,
    *,
    rule: Rule | str | None = None,
    symmetry: str = "C1",
    seed: str | None = None,
    patterns: Iterable[Pattern] | None = None,
    executor: Executor | None = None,
) -> Search:
    """Count the objects in apgsearch's soups, by default 100,000 in Life, or in each of `patterns`.

    With no `seed`, one is made up. `patterns` are read as they are needed, up to `soups` of them,
    under `rule` or else that of the first; one that cannot be counted gives a warning.

    The work goes to `executor`, or else to a process for each core; the result is the same. Raises
    `RuleError` for a rule that `census` does not take, or that does not keep the symmetry.
    """
    if soups is not None and index(soups) < 0:
        raise ValueError("the number of soups cannot be negative")
    run: Callable[[Executor | None], Steps]
    if patterns is None:
        soups = DEFAULT_SOUPS if soups is None else soups
        check_symmetry(found := new_search(LIFE if rule is None else rule, symmetry, seed))
        run = partial(extend, found, soups)
    elif seed is not None or symmetry != "C1":
        raise ValueError("a seed and a symmetry are for soups, not for `patterns`")
    else:
        if isinstance(patterns, Sized):
            soups = len(patterns) if soups is None else min(soups, len(patterns))
        inputs = Inputs(map(_checked, islice(patterns, soups)), rule)
        run = partial(inputs.extend, found := inputs.new_search(), _warn)
    with (
        nullcontext(executor) if executor else local_executor(None, soups) as chosen,
        closing(run(chosen)) as steps,
    ):
        for found in steps:
            checkpoint((found.soups + found.skipped) / soups if soups else None)
    return found


def _checked(pattern: Pattern) -> Pattern:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"`patterns` must hold Patterns, not {type(pattern).__name__}")
    return pattern


def _warn(line: str) -> None:
    warnings.warn(line, stacklevel=4)  # at the caller of `search`


def new_search(rule: Rule | str, symmetry: str, seed: str | None) -> Search:
    check_rule(rule := Rule(rule))
    if seed is None:
        letters = string.ascii_letters + string.digits
        seed = "k_" + "".join(secrets.choice(letters) for _ in range(_ROOT_LENGTH))
    elif not isinstance(seed, str):
        raise TypeError(f"a seed is text, not {type(seed).__name__}")
    return Search(rule, symmetry_named(symmetry), seed)


def check_symmetry(found: Search) -> None:
    """A soup whose symmetry the rule breaks at once would be counted under a false label."""
    kept = [name for name in SOUP_SYMMETRIES if _keeps(found.rule, name)]
    if found.symmetry and found.symmetry not in kept:
        raise RuleError(
            f"{found.rule} does not keep the symmetry {found.symmetry};"
            f" choose from {', '.join(kept)}"
        )


def _keeps(rule: Rule, symmetry: str) -> bool:
    group, shift_x, shift_y = SYMMETRIES.get(symmetry, SYMMETRIES["C1"])  # a strip has none
    dynamics = dynamics_of(rule)

    def keeps(wanted: Orientation) -> bool:
        # The soup's mirrors lie off the origin, so each image is also moved.
        dx = shift_x - 1 if wanted.xx + wanted.xy < 0 else 0
        dy = shift_y - 1 if wanted.yx + wanted.yy < 0 else 0
        return any(
            each._replace(dy=0) == wanted and dynamics.lattice.allows_move(dx, dy - each.dy)
            for each in dynamics.symmetries
        )

    return all(map(keeps, _GENERATORS[group]))


def extend(found: Search, soups: int, executor: Executor | None) -> Steps:
    """Yields the search after each batch, up to a total of `soups`. No executor means inline."""
    numbers, symmetry, root = range(found.soups, soups), found.symmetry or "C1", found.seed or ""

    def take(count: int) -> Task[Batch] | None:
        nonlocal numbers
        share, numbers = numbers[:count], numbers[count:]
        work = partial(
            census_soups, found.rule, symmetry, root, share, time_to_beat(found.longest_lived)
        )
        return Task(len(share), work) if share else None

    with closing(map_batches(take, executor, soups - found.soups)) as batches:
        for batch in batches:
            yield (found := _with_batch(found, batch))


class Inputs:
    """The patterns of a search that takes no soups. They are read only as they are needed."""

    def __init__(self, inputs: Iterator[Pattern | Member], rule: Rule | str | None) -> None:
        self._inputs, self._overrides = inputs, rule is not None
        self._rule = self._first_rule() if rule is None else Rule(rule)
        check_rule(self._rule)

    def new_search(self) -> Search:
        return Search(self._rule, None, None)

    def extend(
        self, found: Search, report: Callable[[str], None], executor: Executor | None
    ) -> Steps:
        """As `extend` does, after the inputs that are done. Each bad one is reported in a line."""
        taken = found.soups + found.skipped
        inputs = islice(self._inputs, taken, None)

        def take(count: int) -> Task[Batch] | None:
            nonlocal taken
            share, first = list(islice(inputs, min(count, _MAX_BATCH_INPUTS))), taken + 1
            taken += len(share)
            to_beat = time_to_beat(found.longest_lived)
            work = partial(census_inputs, self._rule, self._overrides, share, first, to_beat)
            return Task(len(share), work) if share else None

        with closing(map_batches(take, executor)) as batches:
            for batch in batches:
                for line in (*(f"warning: {each}" for each in batch.warnings), *batch.errors):
                    report(line)
                yield (found := _with_batch(found, batch))

    def _first_rule(self) -> Rule:
        """The rule of the first input that can be counted. Inputs that were read are put back."""
        seen, rule = [], LIFE
        for each in islice(self._inputs, _MAX_BAD_AT_START):
            seen.append(each)
            with suppress(WlgolError):
                check_rule(candidate := read_input(each, None, []).rule)
                rule = candidate
                break
        self._inputs = chain(seen, self._inputs)
        return rule


def _with_batch(found: Search, batch: Batch) -> Search:
    samples = dict(found.samples)
    for code, names in batch.samples.items():
        if len(known := samples.get(code, [])) < MAX_SAMPLES:
            samples[code] = (known + names)[:MAX_SAMPLES]
    return replace(
        found,
        soups=found.soups + batch.soups,
        counts=by_count(found.counts + batch.counts),
        samples=samples,
        longest_lived=tuple(longest_of(found.longest_lived, batch.longest_lived)),
        skipped=found.skipped + len(batch.errors),
    )
