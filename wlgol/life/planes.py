"""Cells with states, held as bit planes: tree i has the cells whose state has bit i set."""

from functools import reduce
from operator import or_, xor

from wlgol.life.dynamics import Dynamics, Planes
from wlgol.life.orientation import Lattice, Orientation
from wlgol.store._store import require
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box, Cell, Grid, hull


def occupied(planes: Planes) -> Tree:
    """The cells that are not in state 0."""
    return reduce(or_, planes)


def state_at(planes: Planes, cell: Cell) -> int:
    return sum(plane.contains(*cell) << bit for bit, plane in enumerate(planes))


def in_state(planes: Planes, state: int) -> Tree:
    """The cells in one state above 0."""
    cells = occupied(planes)
    for bit, plane in enumerate(planes):
        cells = cells & plane if state >> bit & 1 else cells - plane
    return cells


def moved(planes: Planes, dx: int, dy: int) -> Planes:
    return tuple(plane.translate(dx, dy) for plane in planes)


def cropped(planes: Planes, box: Box) -> Planes:
    return tuple(plane.crop(*box) for plane in planes)


def union(first: Planes, second: Planes) -> Planes:
    """The cells of either, in the state of the first where both have one."""
    if len(first) > 1:
        second = difference(second, first)
    return tuple(map(or_, first, second))


def intersection(first: Planes, second: Planes) -> Planes:
    mask = occupied(second)
    return tuple(plane & mask for plane in first)


def difference(first: Planes, second: Planes) -> Planes:
    mask = occupied(second)
    return tuple(plane - mask for plane in first)


def symmetric_difference(first: Planes, second: Planes) -> Planes:
    if len(first) == 1:
        return (first[0] ^ second[0],)
    return tuple(map(or_, difference(first, second), difference(second, first)))


def differences(first: Planes, second: Planes) -> Tree:
    """The cells that are not in the same state in both."""
    return occupied(tuple(map(xor, first, second)))


def first_cell(tree: Tree) -> Cell:
    """The first in reading order, of a tree that has cells. No row need be listed."""
    assert tree.bbox
    left, top, width, _ = tree.bbox
    return (tree.crop(left, top, width, 1).bbox or tree.bbox)[0], top


def painted(planes: Planes, cells: Tree, state: int) -> Planes:
    return tuple(
        plane | cells if state >> bit & 1 else plane - cells for bit, plane in enumerate(planes)
    )


def clipped(planes: Planes, grid: Grid | None) -> Planes:
    """The cells that lie on a grid."""
    if grid is None:
        return planes
    return tuple(_clip(plane, grid) for plane in planes)


def _clip(tree: Tree, grid: Grid) -> Tree:
    half = 1 << (tree.level - 1)
    left, width = (grid.left, grid.width) if grid.width else (-half, 2 * half)
    top, height = (grid.top, grid.height) if grid.height else (-half, 2 * half)
    return tree.crop(left, top, width, height)


def bounds(planes: Planes) -> Box | None:
    """The box round every plane. Unlike `occupied`, it makes no nodes, so it never waits."""
    if len(planes) == 1:
        return planes[0].bbox
    boxes = [plane.bbox for plane in planes if plane.bbox]
    return hull(boxes) if boxes else None


def origin(planes: Planes, lattice: Lattice) -> Cell:
    """A point at the top left, such that copies which evolve alike lie alike around theirs."""
    left, top, _, _ = bounds(planes) or (0, 0, 0, 0)
    return left if lattice.allows_move(left, top) else left - 1, top


def by_state(planes: Planes) -> dict[int, Tree]:
    """The cells of each state above 0 that has any, lowest state first."""
    groups = {0: occupied(planes)}
    for plane in reversed(planes):
        groups = {
            2 * state + bit: part
            for state, cells in groups.items()
            for bit, part in enumerate((cells - plane, cells & plane))
            if part
        }
    return groups


def oriented(planes: Planes, orientation: Orientation, dynamics: Dynamics) -> Planes:
    """Each cell taken to where the orientation maps it. A state that points somewhere turns too."""
    planes = tuple(_orient(plane, orientation) for plane in planes)
    if planes and (new_states := dynamics.oriented_states(orientation)):
        for state, cells in by_state(planes).items():
            planes = painted(planes, cells, new_states.get(state, state))
    return planes


def _orient(tree: Tree, orientation: Orientation) -> Tree:
    xx, xy, yx, yy, dy = orientation
    if (xx and xy) or (yx and yy):  # a shear keeps no square whole, so it goes cell by cell
        require(tree.population, "turning so many hexagons")
        return Tree.from_cells(orientation.map(x, y) for x, y in tree.cells())
    tree = tree if xx else tree.transpose()
    mirror_x, mirror_y = xx + xy < 0, yx + yy < 0
    tree = tree.flip_x() if mirror_x else tree
    tree = tree.flip_y() if mirror_y else tree
    return tree.translate(int(mirror_x), mirror_y + dy)  # a tree flips x to -1 - x, not to -x
