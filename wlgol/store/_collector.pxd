# Both are for the holder of the writer's lock, and may hand it over. They can be cancelled, and
# then change nothing but cached results.

# Frees all that no root reaches. The caller must be rooted. The index then has room for `factor`
# times what is kept, plus `spare`, as far as the budget allows.
cdef int collect_garbage(bint keep_results, size_t factor, size_t spare) except -1

cdef int grow_index(size_t capacity) except -1 nogil

# Tells a paused rebuild that it must start again: results may be written, or the arena has moved.
cdef void invalidate_rebuilds() noexcept nogil
