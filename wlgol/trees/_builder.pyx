"""Collects cells that come in any order, from a file or an array, on their way to a Tree.

Cells are kept in plain 16×16 bitmaps, found by position in a hash table, so gaps cost nothing. Only
at the end do the bitmaps become leaves.
"""

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.number cimport PyNumber_Index
from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memset

from wlgol.store._buffers cimport MISSING
from wlgol.store._store cimport (
    EMPTY, LEAF_LEVEL, LEAF_SIDE, MIN_ROOT_LEVEL, make_leaves, poll_cancel,
)
from wlgol.trees._squares cimport Placed, depth_holding, with_squares

cdef enum:
    LEAF_BYTES = LEAF_SIDE * LEAF_SIDE // 8
    CELLS_PER_POLL = 1 << 16
    LONG_RUN = 4096


@cython.final
cdef class Builder:
    def __cinit__(self):
        self.index_at = Memo()
        self.rows = Buffer()
        self.places = Buffer()
        self.long_runs = []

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

    cdef int add_run(self, int64_t x, int64_t y, int64_t length) except -1 nogil:
        if length >= LONG_RUN:
            with gil:
                self.long_runs.append((x, y, length))
            return 0
        while length > 0:
            self.add_bits(x, y, ~0ULL >> (64 - min(length, 64)))
            x += 64
            length -= 64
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


cdef inline uint16_t* leaf_at(Builder builder, int64_t column, int64_t row) except NULL nogil:
    """The rows of a leaf, valid until the next call."""
    # The rows of a band meet its leaves in the order in which its first row made them.
    cdef const Placed* places = <Placed*>builder.places.data
    cdef size_t index
    for index in range(builder.latest, min(builder.latest + 2, builder.count)):
        if places[index].column == column and places[index].row == row:
            break
    else:
        index = builder.index_at.get(column, row)
    if index == MISSING:
        index = builder.count
        builder.rows.reserve((index + 1) * LEAF_BYTES)
        builder.places.reserve((index + 1) * sizeof(Placed))
        builder.index_at.put(column, row, index)
        memset(builder.rows.data + index * LEAF_BYTES, 0, LEAF_BYTES)
        (<Placed*>builder.places.data)[index] = Placed(column, row, EMPTY)
        builder.count += 1
    builder.latest = index
    return <uint16_t*>(builder.rows.data + index * LEAF_BYTES)


def read_cells(cells):
    """Sorts (x, y) pairs of any size into Builders, by the corner that each counts its cells from.

    The first is that of the origin.
    """
    cdef Builder near = Builder()
    cdef dict regions = {(0, 0): near}
    cdef size_t count = 0
    for x, y in cells:
        x, y = PyNumber_Index(x), PyNumber_Index(y)
        if is_near(x) and is_near(y):
            near.add_bits(x, y, 1)
        else:
            left, top = corner = x >> NEAR_BITS << NEAR_BITS, y >> NEAR_BITS << NEAR_BITS
            if corner not in regions:
                regions[corner] = Builder()
            (<Builder>regions[corner]).add_bits(x - left, y - top, 1)
        count += 1
        if count % CELLS_PER_POLL == 0:
            poll_cancel()
    return regions


cdef bint is_near(coordinate) except -1:
    cdef int overflow
    cdef int64_t value = PyLong_AsLongLongAndOverflow(coordinate, &overflow)
    return not overflow and value >> NEAR_BITS in (0, -1)


def read_states(states, int plane):
    """A Builder of the elements that have bit `plane` set. Element [0, 0] is at the origin."""
    cdef Builder builder = Builder()
    cdef Py_buffer view
    PyObject_GetBuffer(states, &view, PyBUF_C_CONTIGUOUS)
    try:
        if view.ndim != 2 or view.itemsize != 1:
            raise TypeError("states are rows of bytes")
        with nogil:
            add_states(builder, <uint8_t*>view.buf, view.shape[1], view.shape[0], plane)
    finally:
        PyBuffer_Release(&view)
    return builder


cdef int add_states(
    Builder builder, const uint8_t* states, int64_t width, int64_t height, int plane
) except -1 nogil:
    cdef int64_t x, y, left
    cdef uint64_t bits
    cdef size_t words = 0
    for y in range(height):
        for left in range(0, width, 64):
            bits = 0
            for x in range(min(64, width - left)):
                bits |= <uint64_t>(states[y * width + left + x] >> plane & 1) << x
            builder.add_bits(left, y, bits)
            words += 1
            if words % (CELLS_PER_POLL // 64) == 0:
                poll_cancel()
    return 0
