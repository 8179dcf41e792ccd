from libc.stdint cimport int64_t, uint64_t

from wlgol.store._buffers cimport Buffer, Memo
from wlgol.store._store cimport Id

cdef enum:
    NEAR_BITS = 62  # Bitmaps take coordinates from -2^62 up to 2^62


cdef class Bitmaps:
    # Collects cells in any order. Adding makes no nodes, so it needs neither the GIL nor `writes`;
    # it raises LimitError when the budget is spent.
    cdef Memo index_at  # (column, row) of a leaf → its index in `rows` and `places`
    cdef Buffer rows  # LEAF_SIDE uint16_t for each leaf
    cdef Buffer places  # a Placed for each leaf
    cdef size_t count
    cdef size_t latest  # the index that was last asked for

    cdef int add_bits(self, int64_t x, int64_t y, uint64_t bits) except -1 nogil  # bit 0 is at x

    # For writers: all the cells as one square centred on the origin, and its level.
    cdef Id join(self, int* level) except 0xFFFFFFFF


# Sorts (x, y) pairs of any size into Bitmaps, each keyed by the corner that its cells are counted
# from. The first is that of the origin.
cdef dict split_into_regions(cells)
