"""Who may add to the store: the holder of the writer's lock, and the helper threads that it starts.

The lock is fair and re-entrant. A long writer calls `yield_lock` often. A thread that has just
arrived, such as the window with an edit, is let in at once; two long writers alternate in slices
of a few milliseconds.

The lock changes hands only under the GIL, so without contention it costs a few stores. A waiting
thread sleeps without the GIL, and is made the holder before it is woken.

Helpers are never paused. Whenever the store needs to be still they drop their work and exit, and
their owner may start new ones later. That suits HashLife, whose finished work is all in the nodes.
It also means that no thread is left to wake when the program is idle, or to be missed after a fork.
"""

cimport cython
from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock,
    PyThread_release_lock, PyThread_type_lock,
)
from libc.math cimport INFINITY
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec
from posix.unistd cimport usleep

from wlgol.store._arena cimport MAX_THREADS, arena, update_counts
from wlgol.store._atomics cimport atomic_add, atomic_get, atomic_set, atomic_subtract
from wlgol.store._pthreads cimport pthread_join, pthread_t, start_thread

import atexit

from wlgol.watch import checkpoint

cdef extern from * nogil:
    """
    static _Atomic double slice_end;
    static _Thread_local double next_checkpoint;
    static _Thread_local int depth, own_unrooted;
    """
    double slice_end  # when the holder must hand over; read without the GIL
    double next_checkpoint
    int depth
    int own_unrooted  # this thread's share of `unrooted_writers`
    int PyThread_acquire_lock_timed(PyThread_type_lock, long long microseconds, int interruptible)

cdef enum:
    STACK_SIZE = 1 << 21  # enough for a tree of the greatest depth
    EXITING = 1 << 30

cdef struct Helpers:
    Task task
    void* context
    int count
    size_t started  # ever
    bint must_stop
    size_t running  # helpers in their task, plus EXITING once the interpreter is
    pthread_t threads[MAX_THREADS]

cdef double SLICE_SECONDS = 0.002
cdef double CHECKPOINT_SECONDS = 0.01  # each may have to wait 5 ms for the GIL

cdef Helpers helpers
cdef list waiters = []
slice_end = INFINITY


# The lock


@cython.internal
cdef class Waiter:
    cdef PyThread_type_lock signal
    cdef unsigned long thread

    def __cinit__(self):
        self.thread = this_thread()
        self.signal = PyThread_allocate_lock()
        if not self.signal:
            raise MemoryError
        PyThread_acquire_lock(self.signal, WAIT_LOCK)

    def __dealloc__(self):
        if self.signal:
            PyThread_free_lock(self.signal)

    cdef void sleep(self, double seconds) noexcept:
        with nogil:
            PyThread_acquire_lock_timed(self.signal, <long long>(seconds * 1e6), True)


cdef double now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + time.tv_nsec * 1e-9


cdef bint holds_lock() noexcept nogil:
    return atomic_get(&writer_lock.holder) == this_thread()


cdef int lock_depth() noexcept nogil:
    return depth


cdef int acquire(bint interruptible=True) except -1:
    global depth
    if not writer_lock.holder:
        atomic_set(&writer_lock.holder, this_thread())
    elif holds_lock():
        stop_helpers()
    else:
        wait_for_lock(0, interruptible)
    depth += 1
    return 0


cdef int release() except -1:
    global depth
    depth -= 1
    if not depth and holds_lock():
        pass_to_next()
    return 0


cdef int wait_for_lock(double patience, bint interruptible) except -1:
    """Queue for the lock, and ask its holder to hand over within `patience` seconds."""
    global slice_end
    cdef Waiter waiter = Waiter()
    cdef Py_ssize_t place = len(waiters)
    while writer_lock.holder and not holds_lock():
        waiters.insert(place, waiter)
        slice_end = min(slice_end, now() + patience)
        waiter.sleep(CHECKPOINT_SECONDS)
        if not holds_lock():
            # Leave the queue meanwhile: a watcher may raise, or may want the lock itself.
            place = waiters.index(waiter)
            del waiters[place]
            if interruptible:
                checkpoint()
    atomic_set(&writer_lock.holder, this_thread())
    return 0


cdef int pass_to_next() except -1:
    global slice_end
    cdef Waiter waiter = waiters.pop(0) if waiters else None
    slice_end = now() + SLICE_SECONDS if waiters else INFINITY
    atomic_set(&writer_lock.holder, 0 if waiter is None else waiter.thread)
    if waiter is not None:
        PyThread_release_lock(waiter.signal)
    return 0


cdef int hand_over() except -1:
    """Let each waiting thread have the lock, and take it back."""
    writer_lock.handovers += 1
    pass_to_next()
    # An outer writer might catch the interruption of an inner one, and go on without the lock.
    return wait_for_lock(SLICE_SECONDS, interruptible=depth == 1)


cdef int yield_lock() except -1 nogil:
    if slice_end != INFINITY and now() >= slice_end and holds_lock():
        if not writer_lock.no_handover:
            stop_helpers()
            with gil:
                hand_over()
    return 0


cdef void count_unrooted(int change) noexcept nogil:
    global own_unrooted
    own_unrooted += change
    atomic_add(&writer_lock.unrooted_writers, change)


cdef int wait_for_unrooted_writers() except -1:
    while atomic_get(&writer_lock.unrooted_writers):
        if not waiters:  # they are in their watchers, and need the GIL
            with nogil:
                usleep(100)
        hand_over()
        poll_cancel()
    return 0


cdef int forget_other_threads() except -1:
    waiters.clear()
    writer_lock.unrooted_writers = own_unrooted
    return 0


cdef int poll_cancel() except -1 nogil:
    global next_checkpoint
    if now() >= next_checkpoint:
        next_checkpoint = INFINITY  # a watcher that reads a pattern must not call itself
        try:
            with gil:
                checkpoint()
        finally:
            next_checkpoint = now() + CHECKPOINT_SECONDS
    return 0


# Helpers


cdef void* run_task(void* allocator) noexcept nogil:
    if atomic_add(&helpers.running, 1) < EXITING:
        helpers.task(helpers.context, <Allocator*>allocator)
        update_counts(<Allocator*>allocator)
    atomic_subtract(&helpers.running, 1)
    return NULL


cdef void start_helpers(Task task, void* context, int count) noexcept nogil:
    cdef int i
    helpers.task, helpers.context, helpers.must_stop = task, context, False
    for i in range(min(count, MAX_THREADS - 1)):
        if not start_thread(&helpers.threads[i], run_task, &arena.allocators[i + 1], STACK_SIZE):
            break
        helpers.count += 1
        atomic_add(&helpers.started, 1)


cdef void stop_helpers() noexcept nogil:
    while helpers.count:
        atomic_set(&helpers.must_stop, True)
        helpers.count -= 1
        pthread_join(helpers.threads[helpers.count], NULL)


cdef int helper_count() noexcept nogil:
    return helpers.count


cdef bint helpers_must_stop() noexcept nogil:
    return atomic_get(&helpers.must_stop) or atomic_get(&helpers.running) >= EXITING


def helper_counts():
    """How many helpers have ever been started, and how many are at work."""
    return atomic_get(&helpers.started), atomic_get(&helpers.running)


@atexit.register
def _stop_for_good():
    """Python is about to end its daemon threads, whose stacks the helpers may be reading."""
    atomic_add(&helpers.running, EXITING)
    while atomic_get(&helpers.running) != EXITING:
        usleep(100)
