"""What sums.h is told about a Larger than Life rule."""

from typing import NamedTuple

Interval = tuple[int, int]  # the first and the last
Intervals = tuple[Interval, ...]
Term = tuple[int, int, int, int, int]  # x and y of a tap to add, and of one to subtract; a weight


class Phase(NamedTuple):
    """The sums at which a cell lives. Empty space has the sum 0, and is never born."""

    births: Intervals
    survivals: Intervals


class SumPlan(NamedTuple):
    states: int
    reach: int
    entry_size: int  # the bytes that it takes to tell all the sums apart
    slopes: tuple[int, ...]
    terms: tuple[list[Term], ...]  # on triangles, for even cells and then for odd ones
    state_weights: tuple[int, ...]  # above that of state 0; empty if only state 1 counts
    phases: tuple[Phase, ...]
