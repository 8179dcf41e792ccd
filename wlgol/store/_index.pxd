from libc.stdint cimport uint32_t, uint64_t

from wlgol.store._arena cimport Allocator, Id, Square

cdef struct Index:
    uint32_t* slots  # 0 if vacant, else an id, with bits of the square's hash in the bits above it
    size_t size  # slots
    size_t capacity  # the count of squares that it has room for
    uint32_t id_mask

cdef Index live_index

# These find or add squares, and give EMPTY for those that are all zeros. The caller has made sure
# of room. Several threads may call them at once, each with its own allocator.
cdef Id intern_node(Allocator* allocator, const Id* quarters) noexcept nogil
cdef Id intern_leaf(Allocator* allocator, const Square* leaf) noexcept nogil

# The same for many squares, with their cache misses overlapped. Each node is four ids of
# `quarters`, which must not overlap `ids`.
cdef void intern_nodes(
    Allocator* allocator, const Id* quarters, Id* ids, size_t count
) noexcept nogil
cdef void intern_leaves(
    Allocator* allocator, const Square* leaves, Id* ids, size_t count
) noexcept nogil

# For building an index aside, to replace the live one.
cdef int open_index(Index* index, size_t capacity) except -1 nogil
cdef void add_word(Index* index, size_t word, uint64_t members) noexcept nogil  # of a bitmap of ids
cdef void swap_with_live(Index* index) noexcept nogil
cdef void close_index(Index* index) noexcept nogil
