# The store as other packages see it. The rules for threads are in __init__.py.

from libc.stdint cimport uint16_t

from wlgol.store._arena cimport (  # no-cython-lint
    EMPTY, LEAF_LEVEL, LEAF_SIDE, NE, NW, SE, SW, Id, arena, children, leaf_rows,
)
from wlgol.store._lock cimport now, poll_cancel  # no-cython-lint
from wlgol.store._roots cimport Root, TemporaryRoots, density  # no-cython-lint

cdef enum:
    MIN_ROOT_LEVEL = 6

# Writing is for functions decorated with `writes`, with or without the GIL. The ids stay valid
# until that function returns. These raise when memory runs out, or when the work is cancelled.
cdef Id make_leaf(const uint16_t* rows) except 0xFFFFFFFF nogil
cdef Id make_node(Id nw, Id ne, Id sw, Id se) except 0xFFFFFFFF nogil
cdef int make_leaves(const uint16_t* rows, Id* leaves, size_t count) except -1 nogil  # prefetched

# For a writer that works long without making nodes: hands the lock over and calls
# `watch.checkpoint`, if either is due. Cheap enough to call every few microseconds.
cdef int yield_and_poll() except -1 nogil

# Memory outside the store that counts against the budget, such as tiles and arrays.
cdef int charge(size_t size) except -1 nogil
cdef void refund(size_t size) noexcept nogil

# For HashLife, which interns squares by itself and cannot wait for its end to collect. Every id
# that the caller needs must be in a Root or TemporaryRoots, and it holds no pointer into the arena.
# This yields, polls, and collects if memory is short. Then there is room for `needed` squares, and
# the caller may write results until its next call to the store.
cdef int safepoint(size_t needed) except -1 nogil
cdef bint has_room(size_t needed) noexcept nogil  # for helper threads, which cannot make room
