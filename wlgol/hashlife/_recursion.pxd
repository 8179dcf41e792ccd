from wlgol.store._arena cimport Allocator, Id

cdef enum:
    MAX_BATCH = 64

# Where the recursion ends, and all that it knows of the rule.
cdef struct BaseCase:
    int level  # of the nodes that `advance` is given; their children may be leaves
    int squares_made  # by `advance`, for each node, at most
    const void* rule
    # Replaces up to MAX_BATCH nodes by their centres, from 0 to 2^(level-2) generations later. Only
    # with 0 may a node be EMPTY. Several threads call it at once, so it may only read, and intern
    # squares with its allocator.
    void (*advance)(
        const void* rule, Allocator* allocator, Id* nodes, int count, int generations
    ) noexcept nogil

# The centre of a square, which is above the base level, after 1 to 2^(level-2) - 1 generations.
# `key` names the rule. For writers, and it may collect: only `square` and what is in a Root or
# TemporaryRoots survive. It raises OutOfTime once `time.monotonic()` passes the deadline.
cdef Id advance_square(
    const BaseCase* base, key, Id square, int level, count, double deadline, int threads
) except 0xFFFFFFFF

# Replaces up to MAX_BATCH nodes, whose children are nodes too, by their centres.
cdef void take_centres(Allocator* allocator, Id* nodes, int count) noexcept nogil
