"""The object at a cell, in a pattern that need not have settled."""

from typing import NamedTuple

from wlgol.analysis.apgcode import apgcode_of, name_of
from wlgol.analysis.clusters import clusters_of
from wlgol.analysis.cycles import Cycle, cycle_from
from wlgol.analysis.marks import under_base_rule
from wlgol.analysis.separation import separate
from wlgol.analysis.trajectory import Advancer
from wlgol.life.pattern import Pattern

_AIM = 2  # cells; a hollow object can be picked by its middle
_WINDOWS = (1, 4, 16, 64, 256)  # the periods to try
_SURROUNDINGS = 128  # cells each way that are looked at


class Picked(NamedTuple):
    """The period and displacement are None for cells that do not repeat when run alone."""

    pattern: Pattern  # in its place; only the live cells, if the rule has marks
    period: int | None = None
    displacement: tuple[int, int] | None = None
    apgcode: str | None = None
    name: str | None = None


def object_at(pattern: Pattern, x: int, y: int) -> Picked | None:
    """The object that has the live cell nearest to (x, y), or else the cluster of cells there."""
    nearby, advance = under_base_rule(_around(pattern, x, y, _SURROUNDINGS)), Advancer()
    aimed = _around(nearby, x, y, _AIM).cells()
    cell = min(aimed, key=lambda cell: abs(cell[0] - x) + abs(cell[1] - y), default=None)
    if cell is None:
        return None

    def cluster(window: int) -> Pattern:
        return next(part for part in clusters_of(nearby, window, advance) if part[cell])

    # The longest period wins, since the block of a shuttle repeats too, until the shuttle is back.
    found: Cycle | None = None
    for window in _WINDOWS:
        found = cycle_from(cluster(window), window, advance) or found
    if found is None:
        return Picked(cluster(1))
    found = next(part for part in separate(found, advance) if part.start[cell])
    code = apgcode_of(found, advance)
    return Picked(*found, code, name_of(code))


def _around(pattern: Pattern, x: int, y: int, distance: int) -> Pattern:
    return pattern.crop(x - distance, y - distance, 2 * distance + 1, 2 * distance + 1)
