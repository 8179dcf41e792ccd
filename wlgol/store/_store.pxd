from libc.stdint cimport uint16_t, uint32_t

from wlgol.store._arena cimport arena

# Names a square of cells. Equal squares have equal ids, and an id never names both a leaf and an
# inner node. The level is not stored: a walker counts it down from the root.
ctypedef uint32_t Id

cdef enum:
    EMPTY = 0  # the empty square of every level
    LEAF_LEVEL = 4  # a square of level n is 2^n cells wide
    LEAF_SIDE = 16
    MIN_ROOT_LEVEL = 6

cdef enum:
    NW, NE, SW, SE


# Reading takes no lock. It is safe for whatever a live Root reaches, on a thread that holds the
# GIL or is inside a `writes` function. Both work for EMPTY too.
cdef inline const Id* children(Id node) noexcept nogil:  # indexed by NW, NE, SW, SE
    return arena.squares[node].node.children


cdef inline const uint16_t* leaf_rows(Id leaf) noexcept nogil:  # from the top; bit 0 is leftmost
    return arena.squares[leaf].rows


# The share of live cells, memoised. It is above zero for any square but EMPTY.
cdef float density(Id square, int level) noexcept nogil

# Writing is for functions decorated with `writes`, with or without the GIL. The ids stay valid
# until that function returns. These raise when memory runs out, or when the work is cancelled.
cdef Id make_leaf(const uint16_t* rows) except 0xFFFFFFFF nogil
cdef Id make_node(Id nw, Id ne, Id sw, Id se) except 0xFFFFFFFF nogil
cdef int make_leaves(const uint16_t* rows, Id* leaves, size_t count) except -1 nogil  # prefetched

# For a writer that works long without making nodes: gives other threads their turn and calls
# `watch.checkpoint`, if either is due. Cheap enough to call every few microseconds.
cdef int yield_and_poll() except -1 nogil

# Memory outside the store that counts against the budget, such as tiles and arrays.
cdef int charge(size_t size) except -1 nogil
cdef void refund(size_t size) noexcept nogil

# For HashLife, which interns squares by itself and cannot wait for its end to collect. Every id
# that the caller needs must be in a Root or TemporaryRoots, and it holds no pointer into the
# arena. This breathes, collects if memory is short, and returns how many squares may be added
# before the next call: `needed` at least.
cdef Py_ssize_t safepoint(size_t needed) except -1 nogil

# Lets so many squares of garbage pile up, budget allowing, as they are a cache.
cdef void postpone_collection(size_t garbage) noexcept


cdef class TemporaryRoots:
    # An array of ids, all EMPTY at first, that are kept from collection inside a `with` block.
    cdef Id* ids
    cdef size_t count


cdef class Root:
    # Keeps a square, and all below it, from collection for as long as it lives.
    cdef readonly Id id
    cdef readonly int level
    cdef Py_ssize_t slot  # the store's own record of this pin

    cdef int pin(self, Id square, int level) except -1
