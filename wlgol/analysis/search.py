"""`search`: the census of many soups, on this machine's cores or on any executor."""

import os
import secrets
import string
from collections import Counter
from collections.abc import Generator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from operator import index

from wlgol.analysis.batches import local_pool, map_batches
from wlgol.analysis.census import by_count, check_rule
from wlgol.analysis.soups import MAX_SAMPLES, Batch, census_soups
from wlgol.errors import LimitError
from wlgol.formats.apg_soup import soup_name, symmetry_named
from wlgol.life.rule import LIFE, Rule
from wlgol.watch import checkpoint

DEFAULT_SOUPS = 100_000

_ASSUMED_WORKERS = 64  # an executor does not say how many it has
_MAX_RESTARTS = 3  # of a local pool, with no batch done in between
_ROOT_LENGTH = 12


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
    `RuleError` unless the rule has two states and no bounded grid.
    """
    if index(soups) < 0:
        raise ValueError("the number of soups cannot be negative")
    found = new_search(rule, symmetry, seed)
    steps = (
        extend(found, soups, executor, _ASSUMED_WORKERS) if executor else extend_here(found, soups)
    )
    with closing(steps):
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


def extend(found: Search, soups: int, executor: Executor | None, workers: int) -> Steps:
    """Yields the search after each batch, until it has so many soups. No executor means inline."""
    work = partial(census_soups, found.rule, found.symmetry, found.seed)
    with closing(map_batches(work, range(found.soups, soups), executor, workers)) as batches:
        for batch in batches:
            yield (found := _with_batch(found, batch))


def extend_here(found: Search, soups: int, workers: int | None = None) -> Steps:
    """The same on local processes, which are replaced if one dies."""
    workers = min(workers or len(os.sched_getaffinity(0)), soups - found.soups)
    if workers <= 1:
        yield from extend(found, soups, None, 1)
        return
    restarts = 0
    while found.soups < soups:
        try:
            with local_pool(workers) as pool, closing(extend(found, soups, pool, workers)) as steps:
                for found in steps:
                    restarts = 0
                    yield found
        except BrokenExecutor:
            if (restarts := restarts + 1) > _MAX_RESTARTS:
                raise LimitError(
                    "the workers keep dying; the system may be out of memory"
                ) from None


def _with_batch(found: Search, batch: Batch) -> Search:
    samples = dict(found.samples)
    for code, numbers in batch.samples.items():
        if len(known := samples.get(code, [])) < MAX_SAMPLES:
            names = [soup_name(f"{found.seed}{number}", found.symmetry) for number in numbers]
            samples[code] = (known + names)[:MAX_SAMPLES]
    counts = Counter(dict(by_count(found.counts + batch.counts)))
    return replace(found, soups=found.soups + batch.soups, counts=counts, samples=samples)
