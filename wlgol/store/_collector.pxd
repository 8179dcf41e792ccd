cdef struct Schedule:
    size_t survivors  # squares that the last collection kept
    size_t collect_at  # the count at which a collection is due
    unsigned long collecting_thread  # the one that made the garbage, and is to collect it
    size_t blamed_count  # the count at which that thread was chosen
    size_t allowance  # squares that a writer may make before it checks for room again
    size_t shortages  # collections that a lack of memory has forced

cdef Schedule schedule

cdef void choose_collecting_thread() noexcept  # at the end of each writer
cdef bint collection_is_due() noexcept  # for this thread, at the start of a writer

# Lets so many squares of garbage pile up, budget allowing, as they are a cache.
cdef void postpone_collection(size_t garbage) noexcept

# Tells a paused rebuild that it must start again: results may be written, or the arena has moved.
cdef void invalidate_rebuilds() noexcept nogil

# The rest are for the holder of the writer's lock, and may hand it over. They can be cancelled, and
# then change nothing but cached results.
cdef int grow_index(size_t capacity) except -1 nogil

# These free all that no root reaches, so the caller must be rooted.
cdef int collect_now(bint keep_results) except -1
cdef int collect_under_pressure(bint keep_results, bint may_give_up) except -1

# Frees a good share of the budget, at the cost of HashLife's results if need be.
cdef int collect_in_mid_step(size_t needed) except -1
