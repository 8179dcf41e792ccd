"""Threads that add squares on behalf of the holder of the writer's lock.

Helpers are never paused. Whenever the store needs to be still they drop their work and exit, and
their owner may start new ones later. That suits HashLife, whose finished work is all in the nodes.
It also means that no thread is left to wake when the program is idle, or to be missed after a fork.
"""

from posix.unistd cimport usleep

from wlgol.store._arena cimport MAX_THREADS, arena, update_counts
from wlgol.store._atomics cimport atomic_add, atomic_get, atomic_set, atomic_subtract
from wlgol.store._pthreads cimport pthread_join, pthread_t, start_thread

import atexit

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

cdef Helpers helpers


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
