from libc.stdint cimport int64_t, uint64_t

from wlgol.store._buffers cimport Buffer, Memo
from wlgol.store._store cimport Id

cdef enum:
    NEAR_BITS = 62  # A Builder takes coordinates from -2^62 up to 2^62


cdef class Builder:
    # Collects cells in any order. Adding makes no nodes, so it needs neither the GIL nor `writes`;
    # it raises LimitError when the budget is spent. `Tree.from_builder` gives the result.
    cdef Memo index_at  # (column, row) of a leaf → its index in `rows` and `places`
    cdef Buffer rows  # LEAF_SIDE uint16_t for each leaf
    cdef Buffer places  # a Placed for each leaf
    cdef size_t count
    cdef size_t latest  # the index that was last asked for
    cdef list long_runs  # (x, y, length) of runs that are cheaper as boxes than as leaves

    cdef int add_bits(self, int64_t x, int64_t y, uint64_t bits) except -1 nogil  # bit 0 is at x
    cdef int add_run(self, int64_t x, int64_t y, int64_t length) except -1 nogil

    # For writers: the cells, without the long runs, as one square centred on the origin.
    cdef Id join(self, int* level) except 0xFFFFFFFF
