"""The writer's turn: a fair, re-entrant lock that long work shares.

One thread at a time may add to the store. A long writer calls `share` often. A thread that has
just arrived, such as the window with an edit, is let in at once; two long writers alternate in
slices of a few milliseconds.

The GIL guards all the state here, so an uncontended turn costs a few stores. A waiting thread
sleeps without the GIL, on a lock of its own, and is made the holder before it is woken.
"""

cimport cython
from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock,
    PyThread_release_lock, PyThread_type_lock,
)
from libc.math cimport INFINITY
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from wlgol.watch import checkpoint

cdef extern from *:
    """
    static _Atomic double slice_end;
    static _Thread_local double next_checkpoint;
    """
    double slice_end  # when the holder must hand over; read without the GIL
    double next_checkpoint
    unsigned long this_thread "PyThread_get_thread_ident"() noexcept nogil

cdef double SLICE_SECONDS = 0.002
cdef double CHECKPOINT_SECONDS = 0.01  # each may have to wait 5 ms for the GIL

cdef list waiters = []
slice_end = INFINITY


@cython.internal
cdef class Waiter:
    cdef PyThread_type_lock bell
    cdef unsigned long thread
    cdef int depth

    def __cinit__(self, int depth):
        self.thread = this_thread()
        self.depth = depth
        self.bell = PyThread_allocate_lock()
        if not self.bell:
            raise MemoryError
        PyThread_acquire_lock(self.bell, WAIT_LOCK)

    def __dealloc__(self):
        if self.bell:
            PyThread_free_lock(self.bell)

    cdef void sleep(self) noexcept:
        with nogil:
            PyThread_acquire_lock(self.bell, WAIT_LOCK)


cdef double now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + time.tv_nsec * 1e-9


cdef bint is_mine() noexcept nogil:
    return turn.depth and turn.holder == this_thread()


cdef int enter() except -1:
    global slice_end
    cdef Waiter waiter
    if not turn.depth or is_mine():
        turn.holder = this_thread()
        turn.depth += 1
        return 0
    waiter = Waiter(1)
    waiters.append(waiter)
    slice_end = 0
    waiter.sleep()
    return 0


cdef int leave() except -1:
    if turn.depth == 1 and waiters:
        return wake_next()
    turn.depth -= 1
    return 0


cdef int wake_next() except -1:
    global slice_end
    cdef Waiter waiter = waiters.pop(0)
    turn.holder = waiter.thread
    turn.depth = waiter.depth
    slice_end = now() + SLICE_SECONDS if waiters else INFINITY
    PyThread_release_lock(waiter.bell)
    return 0


cdef int hand_over() except -1:
    cdef Waiter waiter = Waiter(turn.depth)
    waiters.append(waiter)
    turn.handovers += 1
    wake_next()
    waiter.sleep()
    return 0


cdef int forget_waiters() except -1:
    global slice_end
    waiters.clear()
    slice_end = INFINITY
    return 0


cdef int share() except -1 nogil:
    if slice_end != INFINITY and now() >= slice_end and is_mine():
        with gil:
            hand_over()
    return 0


cdef int poll_cancel() except -1 nogil:
    global next_checkpoint
    if now() >= next_checkpoint:
        with gil:
            checkpoint()
        next_checkpoint = now() + CHECKPOINT_SECONDS
    return 0
