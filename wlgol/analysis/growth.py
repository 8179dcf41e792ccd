"""Guns and puffers: patterns that gain the same cells in every period.

Such a pattern never comes back whole, but it is made of the same patches of cells after each period
(see _patches.pyx). A period counts when the patches match and the population rises in a straight
line, over the whole second half of the search. Only the end is judged, since a stream may yet hit
something.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from wlgol.analysis._patches import patches
from wlgol.analysis.history import Advance
from wlgol.life.pattern import Pattern, occupied

# Gliders, the other small spaceships and the common oscillators all repeat in this time.
_DEBRIS_PERIOD = 12
_PHASES = 32  # of an engine, at which to compare it

_FEW_CELLS = 20_000  # quick to search, and slow growth may hide in their fluctuations

# How far the population may stray from a straight line: some cells, and one part in so many of the
# gain. Quadratic growth strays by one part in 12.
_FLUCTUATION = 2000
_STRAIGHTNESS = 25


def growth_period(samples: Sequence[Pattern], advance: Advance) -> int | None:
    halfway = (samples[0].generation + samples[-1].generation) // 2
    recent = samples[_index_at(samples, halfway) :]
    if not _may_be_linear(recent):
        return None
    tried = set()
    for earlier, later in _lookalikes(recent):
        period, gain = later.generation - earlier.generation, later.population - earlier.population
        periods = (earlier.generation - halfway) // period
        if gain <= 0 or periods < 1 or period in tried:
            continue
        tried.add(period)
        generation = earlier.generation - periods * period
        base = recent[_index_at(recent, generation)]
        base = advance(base, generation - base.generation)
        in_line = earlier.population - base.population == periods * gain
        if in_line and _patches(base) == _patches(earlier) == _patches(later):
            return _engine_period(earlier, period, advance)
    return None


def _patches(pattern: Pattern) -> frozenset[int]:
    return patches(occupied(pattern))


def _index_at(samples: Sequence[Pattern], generation: int) -> int:
    return bisect_right(samples, generation, key=lambda sample: sample.generation) - 1


def _may_be_linear(samples: Sequence[Pattern]) -> bool:
    """A cheap test that spares large soups and explosions the search for patches."""
    if samples[-1].population < _FEW_CELLS:
        return True
    early, late = samples[: len(samples) // 4 + 1], samples[-(len(samples) // 4 + 1) :]
    if sum(sample.population for sample in late) <= sum(sample.population for sample in early):
        return False
    first, last = samples[0], samples[-1]
    middle = samples[_index_at(samples, (first.generation + last.generation) // 2)]
    gain = last.population - first.population
    share = Fraction(middle.generation - first.generation, last.generation - first.generation)
    bend = abs(middle.population - first.population - share * gain)
    return bend <= _FLUCTUATION + gain // _STRAIGHTNESS


def _lookalikes(samples: Sequence[Pattern]) -> Iterator[tuple[Pattern, Pattern]]:
    """Pairs whose patches hash alike, the nearest first. The later is in the final unbroken run."""
    run = defaultdict[int, list[Pattern]](list)
    for steps_back, sample in enumerate(reversed(samples)):
        alike = run[hash(_patches(sample))]
        yield from ((sample, later) for later in reversed(alike))
        if samples[-1].generation - sample.generation == steps_back:
            alike.append(sample)


def _engine_period(pattern: Pattern, period: int, advance: Advance) -> int:
    """Divides out what debris adds to a period.

    The Gosper gun fires every 30 generations, but its first glider is in the same phase only every
    60. So sum the population over the period of debris, and leave out the patches that have it.
    """
    cells = _summed_population(pattern, advance)
    gain = _summed_population(advance(pattern, period), advance) - cells
    for factor in (12, 6, 4, 3, 2):
        shorter = period // factor
        if period % factor or _DEBRIS_PERIOD % shorter == 0:
            continue
        later = advance(pattern, shorter)
        in_line = (_summed_population(later, advance) - cells) * factor == gain
        if in_line and _engine_recurs(pattern, later, advance):
            return shorter
    return period


def _summed_population(pattern: Pattern, advance: Advance) -> int:
    cells = 0
    for _ in range(_DEBRIS_PERIOD):
        cells += pattern.population
        pattern = advance(pattern, 1)
    return cells


def _engine_recurs(earlier: Pattern, later: Pattern, advance: Advance) -> bool:
    """Looks at many phases: an engine that mirrors itself may be symmetrical while it idles."""
    span = later.generation - earlier.generation
    stride = -(-span // _PHASES)
    for _ in range(0, span, stride):
        engine = _patches(earlier) - _patches(advance(earlier, _DEBRIS_PERIOD))
        if not engine <= _patches(later):
            return False
        earlier, later = advance(earlier, stride), advance(later, stride)
    return True
