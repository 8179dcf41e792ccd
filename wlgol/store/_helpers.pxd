from wlgol.store._arena cimport Allocator

ctypedef void (*Task)(void* context, Allocator* allocator) noexcept nogil

# For the holder of the writer's lock. Each helper calls `task` once, with an allocator of its own.
# Fewer start if the system refuses threads.
cdef void start_helpers(Task task, void* context, int count) noexcept nogil
cdef void stop_helpers() noexcept nogil  # waits until each has returned
cdef int helper_count() noexcept nogil  # started, and not yet stopped

cdef bint helpers_must_stop() noexcept nogil  # a task asks this every few microseconds
