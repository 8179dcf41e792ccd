"""The kinds of surroundings that a pattern's cells have.

A patch is the 8×8 cells round one live cell, as a 64-bit integer. The set of patches says what a
pattern is made of, but not where, nor how many times. A gun and its stream give the same set after
every period, however long the stream has become.

Every patch lies within some 2×2 block of leaves, and each distinct block is looked at once.
"""

from libc.stdint cimport uint32_t, uint64_t

from wlgol.store._buffers cimport MISSING, Memo
from wlgol.store._store cimport EMPTY, LEAF_LEVEL, LEAF_SIDE, SW, Id, yield_and_poll, leaf_rows
from wlgol.trees._squares cimport inner_block, side_by_side
from wlgol.trees._tree cimport Tree

cdef enum:
    SIDE = 8
    CENTRE = 3  # the live cell's column and row in its patch


def patches(Tree tree not None):
    cdef Id block[4]
    cdef set found = set()
    cdef Memo seen = Memo()
    cdef int corner
    for corner in range(4):  # patches overhang the root, so put it in each corner of a block
        block[:] = [EMPTY, EMPTY, EMPTY, EMPTY]
        block[corner] = tree.id
        search(block, tree.level, seen, found)
    return frozenset(found)


def neighbourhoods(Tree tree not None):
    """The 3×3 blocks that occur and have a live cell: a bit for each entry of a rule's table."""
    cdef bint[512] seen = [False] * 512
    cdef uint64_t patch
    cdef int x, y, row, column, block
    for patch in patches(tree):
        for y in range(CENTRE - 2, CENTRE + 1):
            for x in range(CENTRE - 2, CENTRE + 1):
                block = 0
                for row in range(y, y + 3):
                    for column in range(x, x + 3):
                        block = block << 1 | patch >> (SIDE * (SIDE - 1 - row) + column) & 1
                seen[block] = True
    return sum([<object>1 << block for block in range(512) if seen[block]])


cdef int search(const Id* block, int level, Memo seen, set found) except -1:
    """Finds the patches whose top-left cell is in the north-west square of a block."""
    cdef uint64_t north = side_by_side(block), south = side_by_side(block + SW)
    if north == south == EMPTY or seen.get(north, south) != MISSING:
        return 0
    seen.put(north, south, True)
    if level == LEAF_LEVEL:
        return search_leaves(block, found)
    cdef Id smaller[4]
    cdef int quarter
    for quarter in range(4):
        inner_block(block, quarter & 1, quarter >> 1, smaller)
        search(smaller, level - 1, seen, found)
    return yield_and_poll()


cdef int search_leaves(const Id* block, set found) except -1:
    cdef uint32_t rows[2 * LEAF_SIDE]
    cdef uint64_t patch
    cdef int half, x, y, row
    for half in range(2):
        for y in range(LEAF_SIDE):
            rows[half * LEAF_SIDE + y] = (
                leaf_rows(block[2 * half])[y]
                | <uint32_t>leaf_rows(block[2 * half + 1])[y] << LEAF_SIDE
            )
    for y in range(LEAF_SIDE):
        if not rows[y + CENTRE]:
            continue
        for x in range(LEAF_SIDE):
            if rows[y + CENTRE] >> (x + CENTRE) & 1:
                patch = 0
                for row in range(SIDE):
                    patch = patch << SIDE | rows[y + row] >> x & ((1 << SIDE) - 1)
                found.add(patch)
    return 0
