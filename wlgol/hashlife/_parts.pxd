from wlgol.store._arena cimport Allocator, Id

cdef enum:
    MAX_BATCH = 64  # the most that `count` may be; more is no faster

# For each node, the nine of the next level down that overlap to cover it, row by row.
cdef void split_in_nine(Allocator* allocator, const Id* nodes, int count, Id* parts) noexcept nogil

# Replaces `count` groups of 3×3 squares by as many groups of the 2×2 nodes that overlap on them.
cdef void join_in_four(Allocator* allocator, Id* parts, int count) noexcept nogil

# Replaces nodes, whose children are nodes too, by their centres.
cdef void take_centres(Allocator* allocator, Id* nodes, int count) noexcept nogil
