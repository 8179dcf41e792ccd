"""Samples of a pattern's future, placed so that few of them show any repeat.

To find a period of up to n it is enough to look at every √n-th generation, and then at √n
generations in a row: every distance up to n lies between one of each. So 100,000 generations take
about a thousand samples, and the engines run at full speed in between. Most patterns repeat early,
so the search goes in rounds, each four times as long as the last.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Literal

from wlgol.analysis._patches import patches
from wlgol.life.editing import unmarked
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import Pattern, advance_with, occupied
from wlgol.watch import checkpoint, subtask

_SHORTEST_RUN = 32

# A pattern is followed no further once its population passes all three of these.
_MAX_CELLS = 400_000
_MAX_GROWTH = 16  # times the first population
_MAX_CELLS_PER_GENERATION = 4
# A pattern that has grown _MAX_GROWTH times over is also given up if it has become chaos, which
# takes at least this many different patches.
_MAX_PATCHES = 30_000

# In chaos nearly every cell has a patch of its own. Streams of ships have very few.
_CELLS_PER_CHAOTIC_PATCH = 3  # at most
_CELLS_PER_REGULAR_PATCH = 12  # at least


class Advancer:
    """Advances patterns on one engine. The work can be cancelled, but reports no progress."""

    def __init__(
        self, engine: str = "auto", threads: int | None = None, keep_marks: bool = True
    ) -> None:
        """Without `keep_marks`, only live cells and walls are left after each step: no trails."""
        self._runner, self._keep_marks = Runner(engine, threads), keep_marks

    def __call__(self, pattern: Pattern, generations: int) -> Pattern:
        if not generations:
            return pattern
        with subtask():
            later = advance_with(self._runner, pattern, generations)
        if self._keep_marks or not later.rule.has_marks:
            return later
        return unmarked(later).with_rule(later.rule)

    def series(self, pattern: Pattern, steps: Iterable[int]) -> Iterator[Pattern]:
        """The pattern as it is now, and then after each of the steps in turn."""
        return accumulate(steps, self, initial=pattern)


class Evolution:
    """A pattern at any later time. It keeps every result, and goes on from the nearest one."""

    def __init__(self, pattern: Pattern, advance: Advancer) -> None:
        self._advance, self._known = advance, {0: pattern}

    def after(self, time: int) -> Pattern:
        known = self._known
        if time not in known:
            start = time - 1 if time - 1 in known else max(each for each in known if each < time)
            known[time] = self._advance(known[start], time - start)
        return known[time]


def patches_of(pattern: Pattern) -> frozenset[int]:
    return patches(occupied(pattern))


def is_regular(pattern: Pattern) -> bool:
    """Whether a large pattern is made of the same few parts over and over."""
    return len(patches_of(pattern)) * _CELLS_PER_REGULAR_PATCH < pattern.population


def matching_pairs(
    samples: list[Pattern], key: Callable[[Pattern], int]
) -> Iterator[tuple[Pattern, Pattern]]:
    """Each earlier and later sample with equal keys, going back from the end.

    The later sample is always in the run of consecutive generations that ends a round.
    """
    final_run = defaultdict[int, list[Pattern]](list)  # by key
    for steps_back, sample in enumerate(reversed(samples)):
        alike = final_run[key(sample)]
        yield from ((sample, later) for later in reversed(alike))
        if samples[-1].generation - sample.generation == steps_back:
            alike.append(sample)


class Trajectory:
    def __init__(self, pattern: Pattern, advance: Advancer) -> None:
        self.advance = advance
        self.first = pattern
        self.samples = [pattern]
        self.chaotic = False  # whether the search ended early because chaos was spreading
        self.limit: Literal["population", "memory"] | None = None  # what cut the search short
        self._next_judgement = max(_MAX_PATCHES, _MAX_GROWTH * pattern.population)
        self._fingerprints: dict[int, int] = {}  # by generation

    @property
    def last(self) -> Pattern:
        return self.samples[-1]

    @property
    def span(self) -> int:
        """The generations from the first sample to the last."""
        return self.last.generation - self.first.generation

    def extend(self, generations: int) -> Iterator[tuple[Pattern, bool]]:
        """Yields each new sample, and whether it ends a round.

        Two samples match if the pattern repeats within that many generations and never explodes.
        """
        yield from self._sample(generations)
        if self.span < generations:
            self.limit = "population"

    def _sample(self, generations: int) -> Iterator[tuple[Pattern, bool]]:
        pattern, start = self.first, self.first.generation
        max_cells = max(
            _MAX_CELLS, _MAX_GROWTH * pattern.population, _MAX_CELLS_PER_GENERATION * generations
        )
        horizon, exploded = 0, False
        surge = 1  # how many times over the population may rise, unseen, between two samples
        while True:
            # HashLife is quickest with a power of two.
            stride = max(_SHORTEST_RUN, 1 << horizon.bit_length() // 2)
            while (left := start + horizon - pattern.generation) > 0 and not exploded:
                pattern = self._add(min(stride, left))
                checkpoint((pattern.generation - start) / generations)
                yield pattern, False
                self._judge_growth(pattern)
                if self.chaotic:
                    return
                exploded = surge * pattern.population > max_cells
            before = peak = max(pattern.population, 1)
            for done in range(1, stride + 1):
                pattern = self._add(1)
                yield pattern, done == stride
                if (peak := max(peak, pattern.population)) > 2 * max_cells:
                    return
            if horizon == generations or exploded or peak > max_cells:
                return
            # Replicators are sparse at powers of two. A young pattern's rise says nothing.
            surge = peak // before if horizon > 4 * _SHORTEST_RUN else 1
            horizon = min(4 * max(horizon, _SHORTEST_RUN), generations)

    def index_at(self, generation: int) -> int:
        """The index of the last sample at or before a generation."""
        return bisect_right(self.samples, generation, key=lambda sample: sample.generation) - 1

    def since(self, generation: int) -> list[Pattern]:
        """The samples at or after a generation."""
        return self.samples[self.index_at(generation - 1) + 1 :]

    def at(self, generation: int) -> Pattern:
        sample = self.samples[self.index_at(generation)]
        return self.advance(sample, generation - sample.generation)

    def population_near(self, generation: int) -> int:
        """An estimate from the samples on either side, for a generation before the last sample."""
        index = self.index_at(generation)
        before, after = self.samples[index : index + 2]
        gain = (after.population - before.population) * (generation - before.generation)
        return before.population + gain // (after.generation - before.generation)

    def fingerprint(self, sample: Pattern) -> int:
        """Equal for samples that are made of the same patches."""
        if sample.generation not in self._fingerprints:
            checkpoint()
            self._fingerprints[sample.generation] = hash(patches_of(sample))
        return self._fingerprints[sample.generation]

    def _add(self, generations: int) -> Pattern:
        self.samples.append(self.advance(self.last, generations))
        return self.last

    def _judge_growth(self, pattern: Pattern) -> None:
        """Each time that the population has risen by half, asks how varied its patches are."""
        population = pattern.population
        if population > self._next_judgement:
            self._next_judgement = population * 3 // 2
            most = max(_MAX_PATCHES, population // _CELLS_PER_CHAOTIC_PATCH)
            self.chaotic = len(patches_of(pattern)) > most
