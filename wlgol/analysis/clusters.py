"""Cuts a pattern into clusters: parts that do not affect each other for some generations."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import islice, repeat
from operator import or_
from typing import NamedTuple

from wlgol.analysis.boxes import box_of, origin_of
from wlgol.analysis.cycles import Cycle
from wlgol.analysis.trajectory import Advancer
from wlgol.life._groups import group_labels
from wlgol.life.pattern import Pattern, occupied, planes_of, replace
from wlgol.life.planes import intersection
from wlgol.life.rule import dynamics_of
from wlgol.store._store import require
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Cell
from wlgol.watch import checkpoint

_BYTES_PER_CELL = 400  # its tuple, in several lists and sets
_CELLS_PER_CHECKPOINT = 16_384


class Track(NamedTuple):
    """A box round every phase of a cycle, which moves by (vx, vy) in each generation."""

    left: float
    top: float
    right: float
    bottom: float
    vx: float
    vy: float

    def moved(self, dx: float, dy: float) -> "Track":
        left, top, right, bottom, vx, vy = self
        return Track(left + dx, top + dy, right + dx, bottom + dy, vx, vy)


class Cluster(NamedTuple):
    pattern: Pattern  # in its place
    origin: Cell
    cycle: Cycle | None  # of the pattern with its origin moved to (0, 0); equal clusters share one


def clusters_of(pattern: Pattern, window: int, advance: Advancer) -> list[Pattern]:
    """Parts that evolve alone, for `window` generations, as they do in the whole.

    They are cut from the envelope: every cell that is alive at some time in the window.
    """
    require_room_for(pattern.population)  # before the costly run
    envelope = reduce(or_, map(occupied, advance.series(pattern, repeat(1, window))))
    require_room_for(envelope.population)
    cells, live = _listed(envelope), set(_listed(occupied(pattern)))
    (labels,) = group_labels([cells], interaction_distance(pattern))
    groups = defaultdict[int, list[Cell]](list)
    for cell, label in zip(cells, labels, strict=True):
        if cell in live:
            groups[label].append(cell)
    return [part_of(pattern, Tree.from_cells(group)) for group in groups.values()]


def require_room_for(cells: int) -> None:
    """A tree can hold far more cells than a list can. Raises LimitError."""
    require(cells * _BYTES_PER_CELL, f"separating {cells:,} cells")


def _listed(tree: Tree) -> list[Cell]:
    cells, unread = list[Cell](), tree.cells()
    while chunk := list(islice(unread, _CELLS_PER_CHECKPOINT)):
        cells += chunk
        checkpoint()
    return cells


def as_cluster(pattern: Pattern, find_cycle: Callable[[Pattern], Cycle | None]) -> Cluster:
    """`find_cycle` is given the pattern at the origin, so that a cache serves all its copies."""
    checkpoint()
    x, y = origin_of(pattern)
    return Cluster(pattern, (x, y), find_cycle(pattern.translate(-x, -y)))


def interaction_distance(pattern: Pattern) -> int:
    """Cells this near along both axes may have a neighbour in common."""
    return 2 * dynamics_of(pattern.rule).reach


def part_of(pattern: Pattern, cells: Tree) -> Pattern:
    """Some of a pattern's cells, in their states."""
    checkpoint()
    return replace(pattern, planes=intersection(planes_of(pattern), (cells,)), comments=())


def track_of(phases: Sequence[Pattern], displacement: Cell) -> Track:
    """The track of a cycle, from each generation of one period."""
    vx, vy = (distance / len(phases) for distance in displacement)
    xs, ys = [], []
    for time, phase in enumerate(phases):
        left, top, width, height = box_of(phase)
        xs += [left - time * vx, left + width - 1 - time * vx]
        ys += [top - time * vy, top + height - 1 - time * vy]
    return Track(min(xs), min(ys), max(xs), max(ys), vx, vy)
