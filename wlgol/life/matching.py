"""Finds the parts of a pattern: its connected groups, and the copies of a given object."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from wlgol import watch
from wlgol.life import planes as plane_ops
from wlgol.life._groups import group_labels
from wlgol.life.dynamics import Planes
from wlgol.life.orientation import HEXAGONAL, Lattice
from wlgol.store._store import require
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Cell

_BYTES_PER_CELL = 200  # a tuple of two integers, in a set and in a list


def components(planes: Planes, lattice: Lattice) -> Iterator[Planes]:
    """Each group of cells that touch, in the reading order of their first cells."""
    cells = _listed(plane_ops.occupied(planes))
    (labels,) = group_labels([cells], 1, lattice == HEXAGONAL)
    groups = defaultdict[int, list[Cell]](list)
    for cell, label in zip(cells, labels, strict=True):
        groups[label].append(cell)
    for done, group in enumerate(groups.values()):
        watch.checkpoint(done / len(groups))
        tree = Tree.from_cells(group)
        yield (tree,) if len(planes) == 1 else plane_ops.intersection(planes, (tree,))


def find(planes: Planes, target: Planes, lattice: Lattice) -> list[Cell]:
    """Each move that puts the target on equal cells, with none touching them, in reading order."""
    inside = _listed(plane_ops.occupied(target))
    around = {(x + dx, y + dy) for (x, y), (dx, dy) in product(inside, lattice.adjacent)}
    decisive = [*inside, *around.difference(inside)]

    # Each cell of the target rules out moves all over the plane at once. When few are left, it is
    # quicker to test each of them whole.
    moves = plane_ops.occupied(planes).translate(-inside[0][0], -inside[0][1])
    for checked, (x, y) in enumerate(decisive):
        watch.checkpoint(checked / len(decisive))
        if moves.population < len(decisive) - checked:
            window = Tree.from_cells(decisive)
            return [move for move in moves.cells() if _matches(planes, target, window, move)]
        for plane, wanted in zip(planes, target, strict=True):
            shifted = plane.translate(-x, -y)
            moves = moves & shifted if wanted.contains(x, y) else moves - shifted
    return _listed(moves)


def _matches(planes: Planes, target: Planes, window: Tree, move: Cell) -> bool:
    return plane_ops.intersection(planes, (window.translate(*move),)) == plane_ops.moved(
        target, *move
    )


def _listed(tree: Tree) -> list[Cell]:
    require(tree.population * _BYTES_PER_CELL, f"a list of {tree.population:,} cells")
    return list(tree.cells())
