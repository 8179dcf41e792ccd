"""Collects cells that come in any order, on their way to becoming a square.

Cells are kept in plain 16×16 bitmaps, found by position in a hash table, so gaps cost nothing. Only
at the end do the bitmaps become leaves.
"""

from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.number cimport PyNumber_Index
from libc.stdint cimport uint16_t
from libc.string cimport memset

from wlgol.store._buffers cimport MISSING
from wlgol.store._store cimport EMPTY, LEAF_LEVEL, LEAF_SIDE, MIN_ROOT_LEVEL, make_leaves
from wlgol.trees._squares cimport Placed, depth_holding, with_squares

from wlgol.watch import checkpoint

cdef enum:
    LEAF_BYTES = LEAF_SIDE * LEAF_SIDE // 8
    CELLS_PER_CHECKPOINT = 1 << 16


cdef class Bitmaps:
    def __cinit__(self):
        self.index_at = Memo()
        self.rows = Buffer()
        self.places = Buffer()

    cdef int add_bits(self, int64_t x, int64_t y, uint64_t bits) except -1 nogil:
        cdef int64_t column = x >> LEAF_LEVEL
        cdef int indent = x & (LEAF_SIDE - 1)
        cdef uint16_t part
        while bits:
            part = <uint16_t>(bits << indent)
            if part:
                leaf_at(self, column, y >> LEAF_LEVEL)[y & (LEAF_SIDE - 1)] |= part
            bits >>= LEAF_SIDE - indent
            column += 1
            indent = 0
        return 0

    cdef Id join(self, int* level) except 0xFFFFFFFF:
        cdef Buffer leaves = Buffer(), placed = Buffer()
        leaves.reserve(self.count * sizeof(Id))
        placed.reserve(self.count * sizeof(Placed))
        cdef Placed* squares = <Placed*>placed.data
        cdef size_t index
        with nogil:
            make_leaves(<uint16_t*>self.rows.data, <Id*>leaves.data, self.count)
            for index in range(self.count):
                squares[index] = (<Placed*>self.places.data)[index]
                squares[index].square = (<Id*>leaves.data)[index]
        cdef int depth = depth_holding(squares, self.count, MIN_ROOT_LEVEL - LEAF_LEVEL)
        level[0] = LEAF_LEVEL + depth
        return with_squares(EMPTY, depth, squares, self.count)


cdef inline uint16_t* leaf_at(Bitmaps bitmaps, int64_t column, int64_t row) except NULL nogil:
    """The rows of a leaf, valid until the next call."""
    # The rows of a band meet its leaves in the order in which its first row made them.
    cdef const Placed* places = <Placed*>bitmaps.places.data
    cdef size_t index
    for index in range(bitmaps.latest, min(bitmaps.latest + 2, bitmaps.count)):
        if places[index].column == column and places[index].row == row:
            break
    else:
        index = bitmaps.index_at.get(column, row)
    if index == MISSING:
        index = bitmaps.count
        bitmaps.rows.reserve((index + 1) * LEAF_BYTES)
        bitmaps.places.reserve((index + 1) * sizeof(Placed))
        bitmaps.index_at.put(column, row, index)
        memset(bitmaps.rows.data + index * LEAF_BYTES, 0, LEAF_BYTES)
        (<Placed*>bitmaps.places.data)[index] = Placed(column, row, EMPTY)
        bitmaps.count += 1
    bitmaps.latest = index
    return <uint16_t*>(bitmaps.rows.data + index * LEAF_BYTES)


cdef dict split_into_regions(cells):
    cdef Bitmaps near = Bitmaps()
    cdef dict regions = {(0, 0): near}
    cdef size_t count = 0
    for x, y in cells:
        x, y = PyNumber_Index(x), PyNumber_Index(y)
        if is_near(x) and is_near(y):
            near.add_bits(x, y, 1)
        else:
            left, top = corner = x >> NEAR_BITS << NEAR_BITS, y >> NEAR_BITS << NEAR_BITS
            if corner not in regions:
                regions[corner] = Bitmaps()
            (<Bitmaps>regions[corner]).add_bits(x - left, y - top, 1)
        count += 1
        if count % CELLS_PER_CHECKPOINT == 0:
            checkpoint()
    return regions


cdef bint is_near(coordinate) except -1:
    cdef int overflow
    cdef int64_t value = PyLong_AsLongLongAndOverflow(coordinate, &overflow)
    return not overflow and value >> NEAR_BITS in (0, -1)
