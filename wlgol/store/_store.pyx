"""The store of squares that all patterns share: who may write, what is kept, and the budget.

Squares are immutable and hash-consed, so readers need no lock. A function that makes squares is
decorated with `writes`, and runs in the writer's turn (_turn.pyx). Until it returns, its ids are
in C variables that the collector cannot see: it is *exposed*, even while it is paused for another
writer. Collection waits for a moment when nobody is exposed, which is usually the start of a
`writes` call, and keeps what each Root and TemporaryRoots reaches.

Garbage is collected once it far outweighs what lives, so a small pattern stays small. A writer that
meets the budget is unwound, and run again after a collection that drops HashLife's results too.
"""

from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc, PyMem_Realloc
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from wlgol.store._arena cimport (
    Square, first_slot, intern_leaf, intern_node, is_blank, keep_only,
    leaf_hash, node_hash, prefetch, reserve, resize_index,
)
from wlgol.store._populations cimport census_density, census_population, forget_dead
from wlgol.store._turn cimport poll_cancel, enter, forget_waiters, hand_over, leave, share, turn

import functools
import os
import resource
from collections import namedtuple

from wlgol.errors import LimitError

cdef extern from *:
    """
    static _Atomic size_t charged;
    """
    size_t charged  # bytes outside the arena; any thread may change it

cdef enum:
    MIB = 1 << 20
    SQUARE_COST = 48  # 32 bytes, 8 in the index, and 8 in the next index while that is built
    MOST_SQUARES = 1 << 30  # an index slot needs a bit to spare
    MIN_GARBAGE = 1 << 17  # squares that are not worth a collection
    GARBAGE_RATIO = 3  # to what lives; it makes the pauses of a full-screen soup rare
    BREATH = 512  # squares made or found between breaths
    BATCH = 32

cdef size_t budget
cdef size_t survivors = 0  # of the last collection
cdef size_t collect_at = MIN_GARBAGE  # the count at which the next writer collects first
cdef Py_ssize_t allowance = 0  # squares that may be made before the next breath and check of room
cdef int exposed = 0  # writers, running or paused, with ids that the collector cannot see
cdef bint rebuilding = False  # the index is being replaced
cdef bint selfish = False  # the writer keeps the turn to its end
cdef list scratches = []

# The ids of all Roots. Free slots hold EMPTY, and are chained through `next_free`.
cdef struct Pin:
    Id square
    uint32_t next_free

cdef Pin* pins = NULL
cdef size_t pin_capacity = 0
cdef size_t free_pin = 0  # slot 0 is never used, and ends the chain

Usage = namedtuple("Usage", ["nodes", "leaves", "in_use", "survived", "charged", "budget"])


class Exhausted(LimitError):
    """The budget is spent, though perhaps on garbage."""


cdef object exhausted(str what):
    return Exhausted(f"{what} needs more than the memory limit of {budget / MIB:g} MB")


cdef size_t affordable() noexcept nogil:
    """How many squares the budget has room for, those that exist included."""
    return min((budget - min(budget, charged)) // SQUARE_COST, <size_t>MOST_SQUARES)


cdef bint fits(size_t size) noexcept nogil:
    return size <= budget and size + charged + arena.count * SQUARE_COST <= budget


# Writing


def writes(function):
    """Decorate a function that makes squares. It is run again if memory runs out."""

    @functools.wraps(function)
    def writer(*args, **keywords):
        enter()
        try:
            if turn.depth == 1:
                return write(function, args, keywords)
            if rebuilding:
                raise RuntimeError("patterns cannot be made in a watcher or a signal handler")
            return function(*args, **keywords)
        finally:
            leave()

    return writer


cdef object write(function, tuple args, dict keywords):
    global selfish
    cdef unsigned long handovers
    # With a TemporaryRoots about, HashLife is paused in mid-step, and the garbage is its cache.
    if arena.count > collect_at and not exposed and not scratches:
        sweep(True)
    try:
        return call_exposed(function, args, keywords)
    except Exhausted:
        pass  # leaving this block frees the traceback, and the Roots in it
    reclaim(False)
    handovers = turn.handovers
    try:
        return call_exposed(function, args, keywords)
    except Exhausted:
        if turn.handovers == handovers:
            raise
    reclaim(False)  # another thread's garbage may have been to blame, so let none in this time
    selfish = True
    try:
        return call_exposed(function, args, keywords)
    finally:
        selfish = False


cdef object call_exposed(function, tuple args, dict keywords):
    global exposed
    exposed += 1
    try:
        return function(*args, **keywords)
    finally:
        exposed -= 1


cdef int resume_in_child() except -1:
    global exposed
    forget_waiters()
    exposed = turn.depth > 1
    return leave()


# Forking takes the turn, so that the child gets a whole store and no absent thread holds it.
os.register_at_fork(
    before=lambda: enter(),
    after_in_parent=lambda: leave(),
    after_in_child=lambda: resume_in_child(),
)


cdef int yield_and_poll() except -1 nogil:
    if not selfish:
        share()
    return poll_cancel()


cdef int renew_allowance() except -1 nogil:
    global allowance
    yield_and_poll()
    make_room(BREATH)
    allowance = BREATH
    return 0


cdef int make_room(size_t needed) except -1 nogil:
    global rebuilding
    cdef size_t most = affordable()
    if arena.count + needed > most:
        with gil:
            raise exhausted("the pattern")
    if arena.count + needed > arena.capacity:
        rebuilding = True
        try:
            resize_index(min(2 * (arena.count + needed), most))
        finally:
            rebuilding = False
    return 0


cdef inline int spend(size_t count) except -1 nogil:
    global allowance
    if allowance < <Py_ssize_t>count:
        renew_allowance()
    allowance -= count
    return 0


cdef Id make_node(Id nw, Id ne, Id sw, Id se) except 0xFFFFFFFF nogil:
    cdef Square key
    if not nw | ne | sw | se:
        return EMPTY
    spend(1)
    key.node.children[NW], key.node.children[NE] = nw, ne
    key.node.children[SW], key.node.children[SE] = sw, se
    return intern_node(key.words[0], key.words[1], node_hash(key.words[0], key.words[1]))


cdef Id make_leaf(const uint16_t* rows) except 0xFFFFFFFF nogil:
    cdef Square leaf
    memcpy(&leaf, rows, sizeof(Square))
    if is_blank(&leaf):
        return EMPTY
    spend(1)
    return intern_leaf(&leaf, leaf_hash(&leaf))


cdef int make_leaves(const uint16_t* rows, Id* leaves, size_t count) except -1 nogil:
    cdef Square batch[BATCH]
    cdef uint64_t hashes[BATCH]
    cdef size_t i, size
    while count:
        size = min(count, <size_t>BATCH)
        spend(size)
        memcpy(batch, rows, size * sizeof(Square))
        for i in range(size):
            hashes[i] = leaf_hash(batch + i)
            prefetch(first_slot(&arena.index, hashes[i]))
        for i in range(size):
            leaves[i] = EMPTY if is_blank(batch + i) else intern_leaf(batch + i, hashes[i])
        rows += size * LEAF_SIDE
        leaves += size
        count -= size
    return 0


cdef Py_ssize_t safepoint(size_t needed) except -1 nogil:
    global allowance, exposed
    if turn.depth > 1:  # an outer function is exposed
        yield_and_poll()
    else:
        exposed -= 1
        try:
            yield_and_poll()
            # The last sixteenth is left for edits, which could not collect while we are paused.
            if arena.count + needed > affordable() // 16 * 15:
                with gil:
                    collect_under_pressure(needed)
        finally:
            exposed += 1
    make_room(needed)
    allowance = 0  # the room that it stood for may be used up now
    return needed


# Collecting


cdef int collect_under_pressure(size_t needed) except -1:
    """Free a good share of the budget, at the cost of HashLife's results if need be."""
    reclaim(True)
    if arena.count + needed > affordable() // 2:
        reclaim(False)
    if arena.count + needed > affordable() // 8 * 7:
        raise exhausted("the pattern")
    return 0


cdef int outwait_exposed() except -1:
    while exposed:
        hand_over()
        poll_cancel()
    return 0


cdef int reclaim(bint keep_results) except -1:
    outwait_exposed()
    return sweep(keep_results)


cdef int sweep(bint keep_results) except -1:
    """Collect now. The caller has the turn, and nobody is exposed."""
    global allowance, collect_at, rebuilding, survivors
    cdef TemporaryRoots scratch
    cdef size_t i, count = pin_capacity
    for scratch in scratches:
        count += scratch.count
    # A copy, since Roots come and go once the GIL is free. A new one can only pin what is marked.
    cdef Id* roots = <Id*>PyMem_Malloc(count * sizeof(Id))
    if not roots:
        raise MemoryError
    for i in range(pin_capacity):
        roots[i] = pins[i].square
    count = pin_capacity
    for scratch in scratches:
        memcpy(roots + count, scratch.ids, scratch.count * sizeof(Id))
        count += scratch.count
    rebuilding = True
    try:
        with nogil:
            keep_only(roots, count, keep_results, 1 + GARBAGE_RATIO, 2 * MIN_GARBAGE, affordable())
    finally:
        rebuilding = False
        PyMem_Free(roots)
    allowance = 0
    survivors = arena.count
    collect_at = survivors + max(GARBAGE_RATIO * survivors, <size_t>MIN_GARBAGE)
    return forget_dead()


cdef void postpone_collection(size_t garbage) noexcept:
    global collect_at
    collect_at = max(collect_at, survivors + garbage)


def collect():
    """Free all that no Root reaches, cached results included. Inside a writer, do nothing."""
    enter()
    try:
        if turn.depth == 1:
            reclaim(False)
    finally:
        leave()


cdef int add_pins() except -1:
    global free_pin, pin_capacity, pins
    cdef size_t slot, capacity = max(2 * pin_capacity, <size_t>256)
    cdef Pin* grown = <Pin*>PyMem_Realloc(pins, capacity * sizeof(Pin))
    if not grown:
        raise MemoryError
    for slot in range(pin_capacity, capacity):
        grown[slot] = Pin(EMPTY, free_pin)
        free_pin = slot
    pins, pin_capacity = grown, capacity
    return 0


cdef class Root:
    cdef int pin(self, Id square, int level) except -1:
        global free_pin
        if not self.slot:
            if not free_pin:
                add_pins()
            self.slot = free_pin
            free_pin = pins[free_pin].next_free
        pins[self.slot].square = self.id = square
        self.level = level
        return 0

    def __dealloc__(self):
        global free_pin
        if self.slot:
            pins[self.slot] = Pin(EMPTY, free_pin)
            free_pin = self.slot

    @property
    def population(self):
        return census_population(self.id, self.level)


cdef class TemporaryRoots:
    def __cinit__(self, size_t count):
        self.ids = <Id*>PyMem_Calloc(count, sizeof(Id))
        if not self.ids:
            raise MemoryError
        self.count = count

    def __dealloc__(self):
        PyMem_Free(self.ids)

    def __enter__(self):
        scratches.append(self)
        return self

    def __exit__(self, *exception):
        scratches.remove(self)


cdef float density(Id square, int level) noexcept nogil:
    return census_density(square, level)


# The budget


cdef int charge(size_t size) except -1 nogil:
    global charged
    if not fits(size):
        with gil:
            require(size, "the pattern")
    charged += size
    return 0


cdef void refund(size_t size) noexcept nogil:
    global charged
    charged -= size


def require(size, str what):
    """Raise LimitError unless `size` more bytes, for `what`, fit the budget."""
    if size > budget:  # not Exhausted, since there is no point in freeing anything
        raise LimitError(*exhausted(what).args)
    if size + charged > budget:
        raise exhausted(what)
    if not fits(size):
        collect()
        if not fits(size):
            raise exhausted(what)


def usage():
    """Counts of nodes and leaves; then bytes in use, left by the last collection, and so on."""
    nodes, in_use = arena.count - 1 - arena.leaves, arena.count * SQUARE_COST
    return Usage(nodes, arena.leaves, in_use, survivors * SQUARE_COST, charged, budget)


def set_budget(size):
    """Set the budget in bytes. It may be below what is in use, which then cannot grow."""
    global allowance, budget
    enter()
    try:
        if turn.depth > 1:
            raise RuntimeError("the memory limit cannot change in a watcher or a signal handler")
        outwait_exposed()  # they may hold pointers into the arena, which may move
        size = min(size, <size_t>MOST_SQUARES * SQUARE_COST)
        if arena.count * SQUARE_COST > size:
            sweep(False)
        if not reserve(size // SQUARE_COST):
            raise LimitError(f"the system will not reserve a memory limit of {size / MIB:g} MB")
        budget = size
        allowance = 0
    finally:
        leave()


def default_budget():
    """A quarter of the memory or of the address space allowed, and 4 GiB at most."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    address_space = resource.getrlimit(resource.RLIMIT_AS)[0]
    if address_space != resource.RLIM_INFINITY:
        memory = min(memory, address_space)
    return min(memory // 4 // MIB, 4096) * MIB


set_budget(default_budget())
