"""Where a pattern lies: its box and its origin."""

from wlgol.life.pattern import Pattern, planes_of
from wlgol.life.planes import origin
from wlgol.life.rule import dynamics_of
from wlgol.trees.geometry import Box, Cell


def box_of(pattern: Pattern) -> Box:
    """Like `bbox`, but an empty pattern has an empty box at the origin."""
    return pattern.bbox or (0, 0, 0, 0)


def longer_side(pattern: Pattern) -> int:
    return max(box_of(pattern)[2:])


def origin_of(pattern: Pattern) -> Cell:
    """A point at the top left, such that copies which evolve alike lie alike around theirs."""
    return origin(planes_of(pattern), dynamics_of(pattern.rule).lattice)


def at_origin(pattern: Pattern) -> Pattern:
    """The same value for every copy of a pattern, wherever it lies."""
    x, y = origin_of(pattern)
    return pattern.translate(-x, -y)
