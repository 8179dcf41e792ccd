"""The store as other packages see it: writers, making squares, and charging the budget.

A function that makes squares is decorated with `writes`, which takes the writer's lock. Collection
needs a moment when no writer is unrooted, which is usually the start of such a call. A writer that
meets the budget is unwound, and run again after a collection that drops HashLife's results too.

Growing a large index is slow, so it is left to the writers that fill it: they start early, and an
edit finds room without it.
"""

cimport cython
from libc.string cimport memcpy

from wlgol.store._arena cimport (
    Square, intern_leaf, intern_leaves, intern_node, live_index, reserve, square_count,
    update_counts,
)
from wlgol.store._atomics cimport atomic_add, atomic_get, atomic_set, atomic_subtract
from wlgol.store._budget cimport (
    MOST_SQUARES, SQUARE_COST, affordable, budget, current_limit, exhausted, fits,
)
from wlgol.store._collector cimport (
    choose_collecting_thread, collect_in_mid_step, collect_now, collect_under_pressure,
    collection_is_due, grow_index, invalidate_rebuilds, schedule,
)
from wlgol.store._lock cimport (
    acquire, count_unrooted, forget_other_threads, lock_depth, release, stop_helpers,
    wait_for_unrooted_writers, writer_lock, yield_lock,
)
from wlgol.store._roots cimport drop_roots_of_other_threads

import functools
from collections import namedtuple

from wlgol.errors import LimitError
from wlgol.forking import hold_during_forks
from wlgol.store._budget import (
    MemoryLimitError, OverBudgetError, ThrashingError, allow_over_budget,  # no-cython-lint
)
from wlgol.store.machine import available_memory

cdef enum:
    MIB = 1 << 20
    SQUARES_PER_POLL = 512  # made or found
    LARGEST_EDIT = 1 << 13  # squares; a writer that goes beyond this can afford a rebuild
    LEAF_BATCH = 64

cdef size_t allowed_so_far = 0  # since the latest writer began

Usage = namedtuple("Usage", ["nodes", "leaves", "in_use", "survived", "charged", "budget"])


cdef inline size_t less_reserve(size_t squares) noexcept nogil:
    """Long work leaves the last sixteenth of the index and of the budget for edits."""
    return squares - squares // 16


# Writers


def writes(function):
    """Decorate a function that makes squares. It is run again if memory runs out."""

    @functools.wraps(function)
    @cython.binding(True)
    def writer(*args, **keywords):
        acquire()
        try:
            if lock_depth() == 1:
                return write(function, args, keywords)
            return call_unrooted(function, args, keywords)
        finally:
            release()

    return writer


cdef object write(function, tuple args, dict keywords):
    global allowed_so_far
    cdef unsigned long handovers
    allowed_so_far = 0
    if collection_is_due():
        collect_now(keep_results=True)
    try:
        return call_unrooted(function, args, keywords)
    except ThrashingError:
        raise
    except MemoryLimitError:
        pass  # leaving this block frees the traceback, and the Roots in it
    handovers = writer_lock.handovers
    collect_under_pressure(keep_results=False, may_give_up=allowed_so_far > LARGEST_EDIT)
    try:
        return call_unrooted(function, args, keywords)
    except MemoryLimitError:
        if writer_lock.handovers == handovers:
            raise
    # Another thread's garbage may have been to blame, so let none in this time.
    wait_for_unrooted_writers()
    writer_lock.no_handover = True
    try:
        collect_under_pressure(keep_results=False, may_give_up=False)
        return call_unrooted(function, args, keywords)
    finally:
        writer_lock.no_handover = False


cdef object call_unrooted(function, tuple args, dict keywords):
    count_unrooted(1)
    try:
        return function(*args, **keywords)
    finally:
        count_unrooted(-1)
        choose_collecting_thread()


cdef int resume_in_child() except -1:
    forget_other_threads()
    drop_roots_of_other_threads()
    return release()


# A fork takes the lock, so that the child gets a whole store and no absent thread holds it.
hold_during_forks(
    lambda: acquire(interruptible=False), lambda: release(), lambda: resume_in_child()
)


# Making squares


cdef int yield_and_poll() except -1 nogil:
    yield_lock()
    return poll_cancel()


cdef inline int spend(size_t count) except -1 nogil:
    global allowed_so_far
    if schedule.allowance < count:
        yield_and_poll()
        allowed_so_far += SQUARES_PER_POLL
        make_room(SQUARES_PER_POLL, early=allowed_so_far > LARGEST_EDIT)
        schedule.allowance = SQUARES_PER_POLL
    schedule.allowance -= count
    return 0


cdef int make_room(size_t needed, bint early) except -1 nogil:
    cdef size_t count, most, capacity
    while True:  # other writers may take room while the index grows
        count, most, capacity = square_count() + needed, affordable(), live_index.capacity
        if count > most:
            with gil:
                raise exhausted("the pattern")
        if early and capacity < less_reserve(most):
            capacity = less_reserve(capacity)
        if count <= capacity:
            return 0
        grow_index(min(2 * count, most))


cdef Id make_node(Id nw, Id ne, Id sw, Id se) except 0xFFFFFFFF nogil:
    cdef Id[4] quarters = [nw, ne, sw, se]
    if not nw | ne | sw | se:
        return EMPTY
    spend(1)
    cdef Id node = intern_node(arena.allocators, quarters)
    update_counts(arena.allocators)
    return node


cdef Id make_leaf(const uint16_t* rows) except 0xFFFFFFFF nogil:
    cdef Square square
    memcpy(&square, rows, sizeof(Square))
    if not square.words[0] | square.words[1] | square.words[2] | square.words[3]:
        return EMPTY
    spend(1)
    cdef Id leaf = intern_leaf(arena.allocators, &square)
    update_counts(arena.allocators)
    return leaf


cdef int make_leaves(const uint16_t* rows, Id* leaves, size_t count) except -1 nogil:
    cdef Square batch[LEAF_BATCH]
    cdef size_t size
    while count:
        size = min(count, <size_t>LEAF_BATCH)
        spend(size)
        memcpy(batch, rows, size * sizeof(Square))
        intern_leaves(arena.allocators, batch, leaves, size)
        update_counts(arena.allocators)
        rows, leaves, count = rows + size * LEAF_SIDE, leaves + size, count - size
    return 0


cdef int safepoint(size_t needed) except -1 nogil:
    if lock_depth() > 1:  # an outer writer is unrooted, so nothing can be collected
        yield_and_poll()
    else:
        count_unrooted(-1)
        try:
            yield_lock()
            if square_count() + needed > less_reserve(affordable()):
                stop_helpers()
                with gil:
                    collect_in_mid_step(needed)
        finally:
            count_unrooted(1)
        poll_cancel()
    make_room(needed, early=True)
    schedule.allowance = 0  # the room that it stood for may be used up now
    invalidate_rebuilds()
    return 0


cdef bint has_room(size_t needed) noexcept nogil:
    return square_count() + needed <= min(live_index.capacity, less_reserve(affordable()))


# Collecting


def shortage_count():
    """How many collections a lack of memory has forced. Each costs HashLife results."""
    return schedule.shortages


def collect():
    """Free all that no Root reaches, cached results included. Inside a writer, do nothing."""
    acquire()
    try:
        if lock_depth() == 1:
            collect_now(keep_results=False)
    finally:
        release()


# The budget


cdef int charge(size_t size) except -1 nogil:
    if not fits(size):
        with gil:
            require(size, "the pattern")
    atomic_add(&budget.charged, size)
    return 0


cdef void refund(size_t size) noexcept nogil:
    atomic_subtract(&budget.charged, size)


def require(size, str what):
    """Raise LimitError unless `size` more bytes, for `what`, fit the budget."""
    if size > current_limit():  # not MemoryLimitError, since there is no point in freeing anything
        raise OverBudgetError(*exhausted(what).args)
    if size + atomic_get(&budget.charged) > current_limit():
        raise exhausted(what)
    if not fits(size):
        collect()
        if not fits(size):
            raise exhausted(what)


def usage():
    """Counts of nodes and leaves; then bytes in use, left by the last collection, and so on."""
    cdef size_t leaves = atomic_get(&arena.leaves), count = square_count()
    return Usage(
        count - min(count, 1 + leaves), leaves, count * SQUARE_COST,
        schedule.survivors * SQUARE_COST, atomic_get(&budget.charged), budget.limit,
    )


def set_budget(size):
    """Set the budget in bytes. It may be below what is in use, which then cannot grow."""
    size = min(size, <size_t>MOST_SQUARES * SQUARE_COST)
    acquire()
    try:
        if lock_depth() > 1:
            raise RuntimeError("the memory limit cannot change in a watcher or a signal handler")
        if square_count() * SQUARE_COST > size:
            collect_now(keep_results=False)
        wait_for_unrooted_writers()  # they may hold pointers into the arena, which may move
        in_use = square_count() * SQUARE_COST + atomic_get(&budget.charged)
        raised_limit = 2 * max(size, in_use) + 16 * MIB
        if not reserve(min(raised_limit // SQUARE_COST, MOST_SQUARES)):
            raise LimitError(f"the system will not reserve a memory limit of {size / MIB:g} MB")
        atomic_set(&budget.limit, size)
        atomic_set(&budget.raised_limit, raised_limit)
        schedule.allowance = 0
        invalidate_rebuilds()
    finally:
        release()


def default_budget():
    """A quarter of the memory that the process may use, and 4 GiB at most."""
    return min(available_memory() // 4 // MIB, 4096) * MIB


set_budget(default_budget())
