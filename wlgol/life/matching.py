"""The parts of a pattern: its groups of cells, and finding, placing and replacing copies of one.

A set of moves is itself a tree, so a million copies in a regular array cost no more than a few.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cmp_to_key, reduce
from itertools import product, starmap
from operator import or_

from wlgol import watch
from wlgol.life import planes as plane_ops
from wlgol.life._groups import group_labels
from wlgol.life.dynamics import Dynamics, Planes
from wlgol.life.orientation import HEXAGONAL, Lattice
from wlgol.life.wrapping import wrapped
from wlgol.store._store import require
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Cell

_BYTES_PER_CELL = 200  # a tuple of two integers, in a set and in a list
_FEW_CELLS = 6  # halving a piece costs about as much as this many moves of a regular tree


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


def find(planes: Planes, target: Planes, dynamics: Dynamics) -> list[Cell]:
    """Each move that puts the target on equal cells, with none touching them, in reading order."""
    return _listed(_moves_onto(planes, target, dynamics))


def replaced(
    planes: Planes, pairs: Iterable[tuple[Planes, Planes]], dynamics: Dynamics, new: Dynamics
) -> tuple[Tree, Planes]:
    """The cells to remove and to add, so that each isolated old shape becomes its new one.

    Each pair is an old shape and a new one. Every orientation that the rule allows is tried, and
    the first that gives a shape decides how that shape is replaced. The new shapes, and the cells
    to add, have the states of `new`.
    """
    removed, added, seen = Tree(), (Tree(),) * new.plane_count, set[Planes]()
    for orientation, (old, other) in product(dynamics.symmetries, pairs):
        old = plane_ops.oriented(old, orientation, dynamics)
        if (shape := _at_origin(old, dynamics.lattice)) in seen:
            continue
        seen.add(shape)
        if moves := _moves_onto(planes, old, dynamics):
            removed |= convolved(moves, plane_ops.occupied(old))
            more = copies(moves, plane_ops.oriented(other, orientation, new), new)
            added = plane_ops.union(*new.overlapped(added, more))
    return wrapped((removed,), dynamics)[0], added


def copies(moves: Tree, planes: Planes, dynamics: Dynamics) -> Planes:
    """A copy of the planes for each move. Where copies overlap, the lowest live state wins."""
    if len(planes) == 1:
        return (convolved(moves, planes[0]),)
    result = empty = (Tree(),) * len(planes)
    for state, cells in plane_ops.by_state(planes).items():
        layer = plane_ops.painted(empty, convolved(moves, cells), state)
        result = plane_ops.union(*dynamics.overlapped(result, layer))
    return result


def convolved(first: Tree, second: Tree) -> Tree:
    """The sum of each cell of one tree and each cell of the other.

    The tree with fewer cells is halved, along the edges of its squares, down to a few cells. The
    sum for a piece is the union of the sums for its halves, and equal pieces share one sum.
    """
    cut, whole = sorted((first, second), key=lambda tree: tree.population)

    def cell_by_cell(piece: Tree) -> Tree:
        return reduce(or_, starmap(whole.translate, piece.cells()), Tree())

    if cut.population <= _FEW_CELLS:
        return cell_by_cell(cut)
    sums: dict[Tree, Tree] = {}  # by piece, with its box at the origin
    piece, corner = _with_corner(cut)
    unfinished = [(piece, corner)]  # a stack, since a vast tree is too deep to recurse through
    while unfinished:
        watch.checkpoint()
        current, place = unfinished[-1]
        if current not in sums and current.population <= _FEW_CELLS:
            sums[current] = cell_by_cell(current)
        if current in sums:
            unfinished.pop()
            continue
        halves = _halves(current, place)
        if missing := [(half, at) for half, at in halves if half not in sums]:
            unfinished += missing
            continue
        one, other = (sums[half].translate(x - place[0], y - place[1]) for half, (x, y) in halves)
        sums[current] = one | other
    return sums[piece].translate(*corner)


def surroundings(cells: Tree, distance: int) -> Tree:
    """Every cell within a distance of any of these, along both axes."""
    reached = 0
    while reached < distance:
        step = min(2 * reached + 1, distance - reached)
        cells |= cells.translate(step, 0) | cells.translate(-step, 0)
        cells |= cells.translate(0, step) | cells.translate(0, -step)
        reached += step
    return cells


def canonical(planes: Planes, dynamics: Dynamics) -> Planes:
    """The least of the orientations that the rule allows, with its box at the origin."""

    def compare(first: Planes, second: Planes) -> int:
        """The one with the higher state, at the first cell where they differ, is the lesser."""
        cell = plane_ops.first_cell(plane_ops.differences(first, second))
        return plane_ops.state_at(second, cell) - plane_ops.state_at(first, cell)

    images = {
        _at_origin(plane_ops.oriented(planes, orientation, dynamics), dynamics.lattice)
        for orientation in dynamics.symmetries
    }
    return min(images, key=cmp_to_key(compare))


def _moves_onto(planes: Planes, target: Planes, dynamics: Dynamics) -> Tree:
    """The moves that `find` lists."""
    is_torus = dynamics.grid is not None and dynamics.grid.kind == "T"

    def moved(cells: Planes, dx: int = 0, dy: int = 0) -> Planes:
        cells = plane_ops.moved(cells, dx, dy)
        return wrapped(cells, dynamics) if is_torus else cells

    cells = plane_ops.occupied(target)
    left, top = plane_ops.first_cell(cells)
    target = moved(target)
    if plane_ops.occupied(target).population < cells.population:  # it is too large for the torus
        return Tree()
    inside = _listed(plane_ops.occupied(target))
    near = reduce(or_, starmap(cells.translate, dynamics.lattice.adjacent), cells)
    (window,) = moved((near,))
    decisive = [*inside, *_listed(window - plane_ops.occupied(target))]

    def matches(place: Cell) -> bool:
        move = place[0] - left, place[1] - top
        return plane_ops.intersection(planes, moved((window,), *move)) == moved(target, *move)

    # Each cell of the target rules out places for its first cell all over the plane at once. When
    # few are left, it is quicker to test each of them whole.
    places = plane_ops.occupied(planes)
    for checked, (x, y) in enumerate(decisive):
        watch.checkpoint()
        if places.population < len(decisive) - checked:
            places = Tree.from_cells(filter(matches, _listed(places)))
            break
        for shifted, wanted in zip(moved(planes, left - x, top - y), target, strict=True):
            places = places & shifted if wanted.contains(x, y) else places - shifted
    return _allowed(places.translate(-left, -top), dynamics.lattice)


def _allowed(moves: Tree, lattice: Lattice) -> Tree:
    """The moves that turn no triangle over."""
    if not lattice.is_chequered:
        return moves
    board = Tree.from_cells([(-1, -1), (0, 0)])  # it stays centred, so it fits wherever moves do
    for level in range(moves.level - 1):
        corners = product((-1 << level, 1 << level), repeat=2)
        board = reduce(or_, starmap(board.translate, corners))
    return moves & board


def _at_origin(planes: Planes, lattice: Lattice) -> Planes:
    x, y = plane_ops.origin(planes, lattice)
    return plane_ops.moved(planes, -x, -y)


def _with_corner(tree: Tree) -> tuple[Tree, Cell]:
    """The cells with their box at the origin, and where its corner was."""
    left, top, _, _ = tree.bbox or (0, 0, 0, 0)
    return tree.translate(-left, -top), (left, top)


def _halves(piece: Tree, place: Cell) -> list[tuple[Tree, Cell]]:
    """The two parts of a piece that stood at `place`, each with where it stood.

    The cut runs across the longer side, along the edge of the largest squares that it can.
    """
    _, _, width, height = piece.bbox or (0, 0, 0, 0)
    start, length = (place[0], width) if width > height else (place[1], height)
    last = start + length - 1
    bits = (start ^ last).bit_length() - 1
    edge = 0 if start < 0 <= last else last >> bits << bits
    near = piece.crop(0, 0, *((edge - start, height) if width > height else (width, edge - start)))
    parts = map(_with_corner, (near, piece - near))
    return [(part, (place[0] + x, place[1] + y)) for part, (x, y) in parts]


def _listed(tree: Tree) -> list[Cell]:
    require(tree.population * _BYTES_PER_CELL, f"a list of {tree.population:,} cells")
    return list(tree.cells())
