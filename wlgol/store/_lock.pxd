from wlgol.store._arena cimport Allocator

ctypedef void (*Task)(void* context, Allocator* allocator) noexcept nogil

cdef struct WriterLock:
    unsigned long holder  # a thread, or 0
    unsigned long handovers  # counts each time that a holder let others in before it had finished
    size_t unrooted_writers  # running or paused, with ids that the collector cannot see
    bint no_handover  # the holder keeps the lock to the end of its work

cdef WriterLock writer_lock

cdef extern from * nogil:
    unsigned long this_thread "PyThread_get_thread_ident"()

cdef double now() noexcept nogil  # monotonic seconds

# Each of these may wait, and a wait ends when `watch.checkpoint` raises. A holder that was
# interrupted no longer has the lock, so it must touch no square while it unwinds.
cdef int acquire(bint interruptible=*) except -1
cdef int yield_lock() except -1 nogil  # hands over if another thread's turn is due
cdef int wait_for_unrooted_writers() except -1

cdef int release() except -1
cdef bint holds_lock() noexcept nogil
cdef int lock_depth() noexcept nogil  # how many times this thread has acquired and not released
cdef void count_unrooted(int change) noexcept nogil  # 1 as this thread becomes unrooted, -1 after
cdef int forget_other_threads() except -1  # in a forked child

cdef int poll_cancel() except -1 nogil  # calls `watch.checkpoint` if that is due; for any thread

# For the holder of the writer's lock. Each helper calls `task` once, with an allocator of its own.
# Fewer start if the system refuses threads.
cdef void start_helpers(Task task, void* context, int count) noexcept nogil
cdef void stop_helpers() noexcept nogil  # waits until each has returned
cdef int helper_count() noexcept nogil  # started, and not yet stopped

cdef bint helpers_must_stop() noexcept nogil  # a task asks this every few microseconds
