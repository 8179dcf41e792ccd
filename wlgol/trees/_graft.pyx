"""Puts many squares into a tree at once.

The squares are sorted into quarters, and the quarters into quarters. So each node above them is
made exactly once, and a quarter that receives nothing is kept as it is, unvisited.
"""

from wlgol.trees._tree cimport grown, tree_of
from wlgol.store._store cimport children, make_node

cdef enum:
    MANY = 1024  # squares that take long enough to be worth freeing the GIL


cdef Tree grafted(Tree tree, Placed* squares, size_t count, int level):
    cdef int64_t reach = 0, column, row
    cdef size_t i
    for i in range(count):
        column, row = squares[i].column, squares[i].row
        reach |= max(column, ~column) | max(row, ~row)
    cdef int depth = tree.level - level
    while reach >> (depth - 1):
        depth += 1

    cdef Id root = grown(tree, level + depth)
    cdef int64_t corner = -(1LL << (depth - 1))
    if count < MANY:
        root = graft(root, depth, corner, corner, squares, count)
    else:
        with nogil:
            root = graft(root, depth, corner, corner, squares, count)
    return tree_of(root, level + depth)


cdef Id graft(
    Id node, int depth, int64_t left, int64_t top, Placed* squares, size_t count
) except 0xFFFFFFFF nogil:
    if count == 0:
        return node
    if depth == 0:
        return squares.square
    cdef int64_t half = 1LL << (depth - 1)
    cdef size_t north = partition(squares, count, top + half, by_row=True)
    cdef size_t north_west = partition(squares, north, left + half, by_row=False)
    cdef size_t south_west = partition(squares + north, count - north, left + half, by_row=False)
    cdef size_t[5] starts = [0, north_west, north, north + south_west, count]
    cdef Id parts[4]
    cdef int i
    for i in range(4):
        parts[i] = graft(
            children(node)[i], depth - 1, left + i % 2 * half, top + i // 2 * half,
            squares + starts[i], starts[i + 1] - starts[i],
        )
    return make_node(parts[0], parts[1], parts[2], parts[3])


cdef inline size_t partition(
    Placed* squares, size_t count, int64_t line, bint by_row
) noexcept nogil:
    """Moves the squares that lie before a line to the front, and counts them."""
    cdef size_t i, before = 0
    for i in range(count):
        if (squares[i].row if by_row else squares[i].column) < line:
            squares[i], squares[before] = squares[before], squares[i]
            before += 1
    return before
