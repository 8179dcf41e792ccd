"""Cuts a pattern into clusters: parts that do not affect each other for some generations."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from wlgol.analysis.cycles import Cycle, origin_of
from wlgol.analysis.trajectory import Advancer
from wlgol.life._groups import group_labels
from wlgol.life.pattern import Pattern, occupied, planes_of, replace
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


def envelope_of(pattern: Pattern, generations: int, advance: Advancer) -> Tree:
    """Every cell that is alive now, or in so many more generations."""
    envelope = occupied(pattern)
    for _ in range(generations):
        pattern = advance(pattern, 1)
        envelope |= occupied(pattern)
    return envelope


def clusters_of(pattern: Pattern, window: int, advance: Advancer) -> list[Pattern]:
    """Parts that evolve alone, for `window` generations, as they do in the whole."""
    require_room_for(pattern.population)  # before the work of the envelope
    envelope = envelope_of(pattern, window, advance)
    require_room_for(envelope.population)
    cells, live = _listed(envelope), set(_listed(occupied(pattern)))
    (labels,) = group_labels([cells], interaction_distance(pattern))
    groups = defaultdict[int, list[Cell]](list)
    for cell, label in zip(cells, labels, strict=True):
        if cell in live:
            groups[label].append(cell)
    return [part_of(pattern, group) for group in groups.values()]


def require_room_for(cells: int) -> None:
    """A tree can hold far more cells than a list can. Raises LimitError."""
    require(cells * _BYTES_PER_CELL, f"separating {cells:,} cells")


def _listed(tree: Tree) -> list[Cell]:
    cells, unread = list[Cell](), tree.cells()
    while chunk := list(islice(unread, _CELLS_PER_CHECKPOINT)):
        cells += chunk
        checkpoint()
    return cells


class CycleCache:
    """Finds the cycle of each different cluster once."""

    def __init__(self, find_cycle: Callable[[Pattern], Cycle | None]) -> None:
        self._find_cycle = find_cycle
        self._cycles: dict[Pattern, Cycle | None] = {}

    def cluster(self, pattern: Pattern) -> Cluster:
        checkpoint()
        x, y = origin_of(pattern)
        shape = pattern.translate(-x, -y)
        if shape not in self._cycles:
            self._cycles[shape] = self._find_cycle(shape)
        return Cluster(pattern, (x, y), self._cycles[shape])


def interaction_distance(pattern: Pattern) -> int:
    """Cells this near along both axes may have a neighbour in common."""
    return 2 * dynamics_of(pattern.rule).reach


def part_of(pattern: Pattern, cells: list[Cell]) -> Pattern:
    """Some of a pattern's cells, in their states."""
    checkpoint()
    mask = Tree.from_cells(cells)
    return replace(pattern, planes=[plane & mask for plane in planes_of(pattern)], comments=())


def track_of(cycle: Cycle, advance: Advancer) -> Track:
    return track_through(list(islice(cycle.phases(advance), cycle.period)), cycle.displacement)


def track_through(phases: Sequence[Pattern], displacement: Cell) -> Track:
    """From each generation of one period."""
    vx, vy = (distance / len(phases) for distance in displacement)
    xs, ys = [], []
    for time, phase in enumerate(phases):
        left, top, width, height = phase.bbox or (0, 0, 0, 0)
        xs += [left - time * vx, left + width - 1 - time * vx]
        ys += [top - time * vy, top + height - 1 - time * vy]
    return Track(min(xs), min(ys), max(xs), max(ys), vx, vy)
