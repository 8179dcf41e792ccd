"""Samples of a pattern's future, placed so that few of them show any repeat.

To find a period of up to n it is enough to look at every √n-th generation, and then at √n
generations in a row: every distance up to n lies between one of each. So 100,000 generations take
about a thousand samples, and the engines run at full speed in between. The search starts short and
grows fourfold, since most patterns repeat early.
"""

from collections.abc import Callable, Iterator

from wlgol.life.pattern import Pattern
from wlgol.watch import checkpoint

Advance = Callable[[Pattern, int], Pattern]

_SHORTEST_RUN = 32

# A pattern explodes, and is followed no further, once it has outgrown all of these.
_CROWD = 400_000
_CROWD_PER_FIRST_CELL = 16
_CROWD_PER_GENERATION = 4


def samples(pattern: Pattern, generations: int, advance: Advance) -> Iterator[Pattern]:
    """Two of these match if the pattern repeats within that many generations and never explodes."""
    first = pattern.generation
    crowd = max(
        _CROWD, _CROWD_PER_FIRST_CELL * pattern.population, _CROWD_PER_GENERATION * generations
    )
    yield pattern
    horizon = 0
    while True:
        stride = max(_SHORTEST_RUN, 1 << horizon.bit_length() // 2)  # HashLife likes powers of two
        while (left := first + horizon - pattern.generation) > 0 and pattern.population <= crowd:
            pattern = advance(pattern, min(stride, left))
            checkpoint((pattern.generation - first) / generations)
            yield pattern
        for _ in range(stride):
            pattern = advance(pattern, 1)
            yield pattern
        if horizon == generations or pattern.population > crowd:
            return
        horizon = min(4 * max(horizon, _SHORTEST_RUN), generations)
