"""`search`: the census of many soups, on this machine's cores or on any executor."""

import secrets
import string
from collections import Counter
from collections.abc import Generator
from concurrent.futures import Executor
from contextlib import closing, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from operator import index

from wlgol.analysis.batches import Task, map_batches
from wlgol.analysis.census import by_count, check_rule
from wlgol.analysis.executors import local_executor
from wlgol.analysis.soups import MAX_SAMPLES, Batch, census_soups
from wlgol.errors import RuleError
from wlgol.formats.apg_soup import SOUP_SYMMETRIES, soup_name, symmetry_named
from wlgol.formats.symmetries import SYMMETRIES
from wlgol.life.orientation import Orientation
from wlgol.life.rule import LIFE, Rule, dynamics_of
from wlgol.watch import checkpoint

DEFAULT_SOUPS = 100_000

_ROOT_LENGTH = 12

_HALF_TURN, _QUARTER_TURN = Orientation(-1, 0, 0, -1), Orientation(0, -1, 1, 0)
_FLIP_X, _FLIP_Y = Orientation(-1, 0, 0, 1), Orientation(1, 0, 0, -1)
_TRANSPOSE = Orientation(0, 1, 1, 0)
_GENERATORS = {  # of each group of a soup's symmetries
    "C1": (),
    "C2": (_HALF_TURN,),
    "C4": (_QUARTER_TURN,),
    "D2_+": (_FLIP_Y,),
    "D2_x": (_TRANSPOSE,),
    "D4_+": (_FLIP_X, _FLIP_Y),
    "D4_x": (_TRANSPOSE, _HALF_TURN),
    "D8": (_TRANSPOSE, _FLIP_Y),
}


@dataclass(frozen=True, repr=False)
class Search:
    """What `search` found in the soups whose seeds are `seed` followed by 0, 1, 2..."""

    rule: Rule
    symmetry: str
    seed: str
    soups: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    """How many objects have each apgcode."""
    samples: dict[str, list[str]] = field(default_factory=dict)
    """For each apgcode, the first few soups that have it, as names for `load`."""

    def __repr__(self) -> str:
        soups = f"rule={self.rule} symmetry={self.symmetry} seed={self.seed!r} soups={self.soups}"
        return f"<Search {soups} objects={self.counts.total()}>"


Steps = Generator[Search, None, None]


def search(
    soups: int = DEFAULT_SOUPS,
    *,
    rule: Rule | str = LIFE,
    symmetry: str = "C1",
    seed: str | None = None,
    executor: Executor | None = None,
) -> Search:
    """Count the objects in apgsearch's soups. With no `seed`, one is made up.

    The work goes to `executor`, or else to a process for each core; the result is the same. Raises
    `RuleError` unless the rule has two states and no bounded grid, and keeps the symmetry.
    """
    if index(soups) < 0:
        raise ValueError("the number of soups cannot be negative")
    found = new_search(rule, symmetry, seed)
    check_symmetry(found)
    with (
        nullcontext(executor) if executor else local_executor(None, soups) as chosen,
        closing(extend(found, soups, chosen)) as steps,
    ):
        for found in steps:
            checkpoint(found.soups / soups)
    return found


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
    if found.symmetry not in kept:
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
    """Yields the search after each batch, until it has so many soups. No executor means inline."""
    numbers = range(found.soups, soups)

    def take(count: int) -> Task[Batch] | None:
        nonlocal numbers
        share, numbers = numbers[:count], numbers[count:]
        work = partial(census_soups, found.rule, found.symmetry, found.seed, share)
        return Task(len(share), work) if share else None

    with closing(map_batches(take, executor, soups - found.soups)) as batches:
        for batch in batches:
            yield (found := _with_batch(found, batch))


def _with_batch(found: Search, batch: Batch) -> Search:
    samples = dict(found.samples)
    for code, numbers in batch.samples.items():
        if len(known := samples.get(code, [])) < MAX_SAMPLES:
            names = [soup_name(f"{found.seed}{number}", found.symmetry) for number in numbers]
            samples[code] = (known + names)[:MAX_SAMPLES]
    counts = Counter(dict(by_count(found.counts + batch.counts)))
    return replace(found, soups=found.soups + batch.soups, counts=counts, samples=samples)
