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


def places(Tree tree not None):
    """For each patch: how many cells have it, and the (y, x) of the first and of the last.

    Equal blocks of one level are merged before they are divided, with their counts and places.
    """
    cdef Id block[4]
    cdef Id smaller[4]
    cdef dict blocks = {}, larger, found = {}
    cdef int corner, quarter, level, x, y
    half = <object>1 << (tree.level - 1)
    for corner in range(4):
        block[:] = [EMPTY, EMPTY, EMPTY, EMPTY]
        block[corner] = tree.id
        place = -half - 2 * half * (corner >> 1), -half - 2 * half * (corner & 1)
        blocks[block[0], block[1], block[2], block[3]] = 1, place, place
    for level in range(tree.level, LEAF_LEVEL, -1):
        larger, blocks, half = blocks, {}, <object>1 << (level - 1)
        for (block[0], block[1], block[2], block[3]), copies in larger.items():
            for quarter in range(4):
                inner_block(block, quarter & 1, quarter >> 1, smaller)
                if side_by_side(smaller) != EMPTY or side_by_side(smaller + SW) != EMPTY:
                    key = smaller[0], smaller[1], smaller[2], smaller[3]
                    merge(blocks, key, copies, half * (quarter & 1), half * (quarter >> 1))
            yield_and_poll()

    cdef uint32_t rows[2 * LEAF_SIDE]
    for (block[0], block[1], block[2], block[3]), copies in blocks.items():
        read_rows(block, rows)
        for y in range(LEAF_SIDE):
            for x in range(LEAF_SIDE):
                if rows[y + CENTRE] >> (x + CENTRE) & 1:
                    merge(found, patch_at(rows, x, y), copies, x + CENTRE, y + CENTRE)
        yield_and_poll()
    return found


cdef int merge(dict table, key, tuple copies, dx, dy) except -1:
    """Adds a (count, first, last), moved by (dx, dy), to a table's entry."""
    count, (first_y, first_x), (last_y, last_x) = copies
    first, last = (first_y + dy, first_x + dx), (last_y + dy, last_x + dx)
    known = table.get(key)
    if known is not None:
        count, first, last = count + known[0], min(first, known[1]), max(last, known[2])
    table[key] = count, first, last
    return 0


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
    cdef int x, y
    read_rows(block, rows)
    for y in range(LEAF_SIDE):
        if not rows[y + CENTRE]:
            continue
        for x in range(LEAF_SIDE):
            if rows[y + CENTRE] >> (x + CENTRE) & 1:
                found.add(patch_at(rows, x, y))
    return 0


cdef void read_rows(const Id* block, uint32_t* rows) noexcept:
    """The rows of a block of four leaves."""
    cdef int half, y
    for half in range(2):
        for y in range(LEAF_SIDE):
            rows[half * LEAF_SIDE + y] = (
                leaf_rows(block[2 * half])[y]
                | <uint32_t>leaf_rows(block[2 * half + 1])[y] << LEAF_SIDE
            )


cdef inline uint64_t patch_at(const uint32_t* rows, int left, int top) noexcept:
    cdef uint64_t patch = 0
    cdef int row
    for row in range(SIDE):
        patch = patch << SIDE | rows[top + row] >> left & ((1 << SIDE) - 1)
    return patch
