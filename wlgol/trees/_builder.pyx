"""Builds a Tree from cells that come in any order: from a file, an array or a list.

Cells are collected in plain 16×16 bitmaps, found by position in a hash table, so gaps cost nothing.
Only at the end do the bitmaps become leaves, which are grafted into an empty tree.
"""

cimport cython
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.number cimport PyNumber_Index
from libc.stdint cimport uint8_t
from libc.string cimport memset

from wlgol.trees._tree cimport Tree
from wlgol.store._buffers cimport MISSING
from wlgol.store._store cimport EMPTY, LEAF_LEVEL, LEAF_SIDE, Id, make_leaves
from wlgol.trees._graft cimport Placed, grafted

from wlgol.store._store import writes
from wlgol.watch import checkpoint

cdef enum:
    LEAF_BYTES = LEAF_SIDE * LEAF_SIDE // 8
    LONG_RUN = 4096
    CELLS_PER_CHECKPOINT = 1 << 16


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
                self.leaf_at(column, y >> LEAF_LEVEL)[y & (LEAF_SIDE - 1)] |= part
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

    cdef uint16_t* leaf_at(self, int64_t column, int64_t row) except NULL nogil:
        # The rows of a band meet its leaves in the order in which its first row made them.
        cdef const Placed* places = <Placed*>self.places.data
        cdef size_t index
        for index in range(self.latest, min(self.latest + 2, self.count)):
            if places[index].column == column and places[index].row == row:
                break
        else:
            index = self.index_at.get(column, row)
        if index == MISSING:
            index = self.count
            self.rows.reserve((index + 1) * LEAF_BYTES)
            self.places.reserve((index + 1) * sizeof(Placed))
            self.index_at.put(column, row, index)
            memset(self.rows.data + index * LEAF_BYTES, 0, LEAF_BYTES)
            (<Placed*>self.places.data)[index] = Placed(column, row, EMPTY)
            self.count += 1
        self.latest = index
        return <uint16_t*>(self.rows.data + index * LEAF_BYTES)

    def tree(self):
        """The cells added so far."""
        tree = _join_leaves(self)
        for x, y, length in self.long_runs:
            tree |= Tree.box(x, y, length, 1)
        return tree


@writes
def _join_leaves(Builder builder):
    cdef Buffer leaves = Buffer(), placed = Buffer()
    leaves.reserve(builder.count * sizeof(Id))
    placed.reserve(builder.count * sizeof(Placed))
    cdef Placed* squares = <Placed*>placed.data
    cdef size_t index
    with nogil:
        make_leaves(<uint16_t*>builder.rows.data, <Id*>leaves.data, builder.count)
        for index in range(builder.count):
            squares[index] = (<Placed*>builder.places.data)[index]
            squares[index].square = (<Id*>leaves.data)[index]
    return grafted(Tree(), squares, builder.count, LEAF_LEVEL)


def from_cells(cells):
    """The Tree of (x, y) pairs of any size."""
    cdef Builder near = Builder()
    cdef dict far = {}  # the corner of a region → the Builder of the cells in it
    cdef size_t count = 0
    for x, y in cells:
        x, y = PyNumber_Index(x), PyNumber_Index(y)
        if is_near(x) and is_near(y):
            near.add_bits(x, y, 1)
        else:
            left, top = corner = x >> NEAR_BITS << NEAR_BITS, y >> NEAR_BITS << NEAR_BITS
            if corner not in far:
                far[corner] = Builder()
            (<Builder>far[corner]).add_bits(x - left, y - top, 1)
        count += 1
        if count % CELLS_PER_CHECKPOINT == 0:
            checkpoint()
    tree = near.tree()
    for corner, builder in far.items():
        tree |= builder.tree().translate(*corner)
    return tree


cdef bint is_near(coordinate) except -1:
    cdef int overflow
    cdef int64_t value = PyLong_AsLongLongAndOverflow(coordinate, &overflow)
    return not overflow and value >> NEAR_BITS in (0, -1)


def from_states(const uint8_t[:, ::1] states not None, int plane):
    """The Tree of the elements that have bit `plane` set. Element [0, 0] is at the origin."""
    cdef Builder builder = Builder()
    cdef Py_ssize_t x, y, left, width = states.shape[1]
    cdef uint64_t bits
    with nogil:
        for y in range(states.shape[0]):
            for left in range(0, width, 64):
                bits = 0
                for x in range(min(64, width - left)):
                    bits |= <uint64_t>(states[y, left + x] >> plane & 1) << x
                builder.add_bits(left, y, bits)
    return builder.tree()
