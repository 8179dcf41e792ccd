"""Finds the cells that differ from the one on their left, which is where RLE's runs end.

    cells    . . o o o . o .
    changes  . . 1 . . 1 1 1      2b3obo

This is `tree ^ tree.translate(1, 0)` in one pass, with half the nodes. A square's changes depend
on it and on the square to its west, so the work is memoised on that pair.
"""

from libc.stdint cimport uint16_t

from wlgol.trees._tree cimport Tree, grown, tree_of
from wlgol.store._buffers cimport MISSING, Memo
from wlgol.store._store cimport (
    EMPTY,
    LEAF_LEVEL,
    LEAF_SIDE,
    NE,
    NW,
    SE,
    SW,
    Id,
    children,
    leaf_rows,
    make_leaves,
    make_node,
)

from wlgol.store._store import writes


cdef Id changes(Id west, Id square, int level, Memo memo) except 0xFFFFFFFF nogil:
    if west == EMPTY and square == EMPTY:
        return EMPTY
    cdef Id result = memo.get(west, square)
    if result != MISSING:
        return result

    cdef const Id* parts = children(square)
    cdef Id[4] wests = [children(west)[NE], parts[NW], children(west)[SE], parts[SW]]
    cdef Id quarters[4]
    cdef uint16_t rows[4][LEAF_SIDE]
    cdef int index
    if level == LEAF_LEVEL + 1:
        for index in range(4):
            leaf_changes(leaf_rows(wests[index]), leaf_rows(parts[index]), rows[index])
        make_leaves(<uint16_t*>rows, quarters, 4)
    else:
        for index in range(4):
            quarters[index] = changes(wests[index], parts[index], level - 1, memo)
    result = make_node(quarters[NW], quarters[NE], quarters[SW], quarters[SE])
    memo.put(west, square, result)
    return result


cdef inline void leaf_changes(
    const uint16_t* west, const uint16_t* rows, uint16_t* changed
) noexcept nogil:
    cdef int y
    for y in range(LEAF_SIDE):
        changed[y] = rows[y] ^ (rows[y] << 1 | west[y] >> (LEAF_SIDE - 1))


@writes
def changes_of(Tree tree not None):
    cdef int level = tree.level + 1  # the last run can end just outside the tree's own square
    cdef Id root = grown(tree, level)
    cdef Memo memo = Memo()
    with nogil:
        root = changes(EMPTY, root, level, memo)
    return tree_of(root, level)
