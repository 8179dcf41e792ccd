from wlgol.store._arena cimport Allocator, Id

cdef enum:
    MAX_BATCH = 64  # nodes; more is no faster

# Replaces up to MAX_BATCH nodes of a level by their centres, from 0 to 2^(level-2) generations
# later. Only with 0 may a node be EMPTY. Several threads call it at once, so it may only read, and
# intern squares with its allocator.
ctypedef void (*Advance)(
    const void* rule, Allocator* allocator, Id* nodes, int count, int generations
) noexcept nogil

# Where the recursion ends, and all that it knows of the rule.
cdef struct BaseCase:
    int level  # of the nodes that `advance` is given; their children may be leaves
    int squares_made  # for each node, at most
    const void* rule
    Advance advance

# The centre of a square, which is above the base level, after 1 to 2^(level-2) - 1 generations.
# `key` names the rule. `shortcut`, if any, advances nodes of the level above the base, and is used
# while squares seldom recur.
#
# For writers, and it may collect: only `square` and what is in a Root or TemporaryRoots survive. It
# raises OutOfTime once `time.monotonic()` passes the deadline.
cdef Id advance_square(
    const BaseCase* base, key, Id square, int level, count, double deadline, int threads,
    Advance shortcut=*,
) except 0xFFFFFFFF
