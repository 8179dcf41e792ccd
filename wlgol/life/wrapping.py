"""Brings cells that lie beyond a bounded grid back on to it, across the edges that are joined.

A grid with joined edges behaves like a plane that is tiled with copies of it. On a torus the copies
are only moved. On a Klein bottle or a cross-surface the next copy is flipped, and on a sphere it is
turned, so the tiling repeats in blocks of two or four copies. Cells are first folded into one such
block by whole moves, and then the block is folded into the grid.
"""

from wlgol.life import planes as plane_ops
from wlgol.life.dynamics import Dynamics, Planes
from wlgol.life.orientation import SQUARE, Orientation
from wlgol.trees.geometry import Cell, Grid
from wlgol.watch import checkpoint

_, _CLOCKWISE, _HALF_TURN, _ANTICLOCKWISE = SQUARE.turns


def wrapped(planes: Planes, dynamics: Dynamics) -> Planes:
    """The cells on the rule's grid. Those that pass a dead edge, or land on another, are gone."""
    grid, box = dynamics.grid, plane_ops.bounds(planes)
    if grid is None or box is None or grid.holds(box):
        return planes
    if grid.kind == "P":
        return plane_ops.clipped(planes, grid)
    from_corner = plane_ops.moved(planes, -grid.left, -grid.top)
    return plane_ops.moved(_folded(from_corner, grid, dynamics), grid.left, grid.top)


def _folded(planes: Planes, grid: Grid, dynamics: Dynamics) -> Planes:
    """Like `wrapped`, but the grid's top-left cell is the origin."""
    width, height = grid.width, grid.height
    if grid.kind == "T":
        across, down = (width, -grid.vertical_shift), (-grid.horizontal_shift, height)
        if grid.horizontal_shift:  # the fold that shifts cells goes first, as they need the other
            return _fold(_fold(planes, down, axis=1), across, axis=0)
        return _fold(_fold(planes, across, axis=0), down, axis=1)

    # Each copy of the block, by column and row: how it is turned back, and then moved.
    below = SQUARE.flip_x, (width - 1 - grid.horizontal_shift, -height)
    right = SQUARE.flip_y, (-width, height - 1 - grid.vertical_shift)
    opposite = _HALF_TURN, (2 * width - 1, 2 * height - 1)
    copies: dict[Cell, tuple[Orientation, Cell]]
    if grid.kind == "K":
        copies = {(0, 1): below} if grid.horizontal_twist else {(1, 0): right}
    elif grid.kind == "C":
        copies = {(0, 1): below, (1, 0): right, (1, 1): opposite}
    else:
        below, right = (_CLOCKWISE, (2 * height - 1, 0)), (_ANTICLOCKWISE, (0, 2 * width - 1))
        copies = {(0, 1): below, (1, 0): right, (1, 1): opposite}

    columns, rows = (last + 1 for last in max(copies))
    block = _fold(_fold(planes, (columns * width, 0), axis=0), (0, rows * height), axis=1)
    planes = plane_ops.cropped(block, (0, 0, width, height))
    for (column, row), (orientation, move) in copies.items():
        copy = plane_ops.cropped(block, (column * width, row * height, width, height))
        copy = plane_ops.moved(plane_ops.oriented(copy, orientation, dynamics), *move)
        planes = plane_ops.union(planes, copy)
    # A Klein bottle's shift leaves one row or column just off the grid.
    return _fold(_fold(planes, (width, 0), axis=0), (0, height), axis=1)


def _fold(planes: Planes, period: Cell, axis: int) -> Planes:
    """Move each cell by a multiple of `period`, to between 0 and the period along an axis.

    Each pass halves the number of periods that the cells span, so a vast pattern takes few.
    """
    length = period[axis]
    while length and (box := plane_ops.bounds(planes)):
        checkpoint()
        first, last = box[axis] // length, (box[axis] + box[axis + 2] - 1) // length
        if first == last:
            return plane_ops.moved(planes, -first * period[0], -first * period[1])
        count = (last - first + 1) // 2
        cut = (last + 1 - count) * length - box[axis]  # the last `count` periods lie beyond this
        near = plane_ops.cropped(planes, (*box[:3], cut) if axis else (*box[:2], cut, box[3]))
        far = plane_ops.difference(planes, near)
        planes = plane_ops.union(near, plane_ops.moved(far, -count * period[0], -count * period[1]))
    return planes
