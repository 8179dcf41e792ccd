from wlgol.hashlife._recursion cimport BaseCase
from wlgol.store._buffers cimport Memo
from wlgol.store._store cimport EMPTY, Id, Root, children

cdef enum:
    MAX_PLANES = 8
    PLANES_PER_NODE = 4


cdef class MultiStateHashLife:
    cdef BaseCase base  # a subclass fills this in
    cdef object key  # names the rule
    cdef int plane_count, threads
    cdef Root zipped  # the latest square, which keeps the results below it from collection
    cdef Memo memo  # between bundles and zipped squares, both ways
    cdef size_t collections  # the store's count when the memo was started

    # Between a bundle of leaves and a zipped square of the same 16×16 cells. Neither is EMPTY.
    cdef Id zip_leaves(self, Id bundle) except 0xFFFFFFFF nogil
    cdef Id unzip_leaves(self, Id square) except 0xFFFFFFFF nogil

    cdef Id bundle(self, const Id* planes) except 0xFFFFFFFF nogil  # of MAX_PLANES ids
    cdef Id zip(self, Id bundle, int level) except 0xFFFFFFFF nogil
    cdef Id unzip(self, Id square, int level) except 0xFFFFFFFF nogil
    cdef int remember(self, Id bundle, Id square) except -1 nogil
    cdef int refresh_memo(self) except -1


cdef inline Id plane_of(Id bundle, int plane, int plane_count) noexcept nogil:
    if plane_count > PLANES_PER_NODE:
        bundle = children(bundle)[plane // PLANES_PER_NODE]
    return children(bundle)[plane % PLANES_PER_NODE]
