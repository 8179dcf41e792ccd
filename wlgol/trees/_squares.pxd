from libc.stdint cimport int64_t, uint64_t

from wlgol.store._store cimport Id, children

cdef enum Operation:
    UNION, INTERSECTION, SYMMETRIC_DIFFERENCE, DIFFERENCE

cdef enum Mirror:
    LEFT_RIGHT, TOP_BOTTOM, DIAGONAL

cdef struct Placed:
    int64_t column, row  # counted in squares of its own size, from the origin
    Id square


# Offsets are Python integers that count cells from the top-left corner of the square. These
# functions are for writers. They are called with the GIL, and release it while they work.
cdef Id combined(Id first, Id second, int level, Operation operation) except 0xFFFFFFFF
cdef Id mirrored(Id square, int level, Mirror mirror) except 0xFFFFFFFF
cdef Id filled(int level) except 0xFFFFFFFF

# The square of the next level down whose corner is at an offset within the north-west quarter.
cdef Id window(Id square, int level, left, top) except 0xFFFFFFFF

# The square without the cells beyond four offsets, which lie within it and are inclusive.
cdef Id cropped(Id square, int level, left, top, right, bottom) except 0xFFFFFFFF

# A node centred on the origin, with squares from `depth` levels down put in at distinct places.
# This reorders the array. `depth_holding` gives the lowest depth, from `least` up, that will do.
cdef Id with_squares(Id node, int depth, Placed* squares, size_t count) except 0xFFFFFFFF
cdef int depth_holding(const Placed* squares, size_t count, int least) noexcept


# A block is four squares of one level in a 2×2 arrangement, which need not be a node.

cdef inline uint64_t side_by_side(const Id* squares) noexcept nogil:
    """Half a block as one word of a memo's key."""
    return <uint64_t>squares[0] << 32 | squares[1]


cdef inline void inner_block(const Id* block, int left, int top, Id* inner) noexcept nogil:
    """The block that starts at a column and row of the 4×4 grid of a block's children."""
    cdef int part, column, row
    for part in range(4):
        column, row = left + (part & 1), top + (part >> 1)
        inner[part] = children(block[(row & 2) + (column >> 1)])[2 * (row & 1) + (column & 1)]
