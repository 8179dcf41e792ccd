"""The roots: the squares from which the collector starts, and the counts of their cells.

A Root is a Python object that pins one square for its lifetime, in a table that the collector can
copy quickly. TemporaryRoots is a whole array of ids, which a long computation changes freely.

Counts are remembered, so that a frame pays only for the nodes that are new. A node has 32 bits for
this. Up to level 15 they hold its exact population. Above that they hold its density as a float,
which is all that drawing needs, and exact populations are Python integers in a dictionary. Two
threads that count the same node write the same value.
"""

from cpython.mem cimport PyMem_Free, PyMem_Malloc, PyMem_Realloc
from libc.float cimport FLT_MIN
from libc.string cimport memcpy, memset

from wlgol.store._arena cimport EMPTY, LEAF_LEVEL, Node, arena, children, has_bit
from wlgol.store._atomics cimport atomic_get, atomic_set
from wlgol.store._lock cimport poll_cancel, this_thread

cdef enum:
    MAX_COUNTED_LEVEL = 15
    UNPOLLED_LEVEL = 11  # a square of this level is counted within a millisecond
    NODES_PER_POLL = 4

cdef union Density:
    uint32_t bits
    float share

# Free slots hold EMPTY, and are chained through `next_free`.
cdef struct Pin:
    Id square
    uint32_t next_free

cdef Pin* pins = NULL
cdef size_t pin_capacity = 0
cdef size_t free_pin = 0  # slot 0 is never used, and ends the chain
cdef list temporaries = []
cdef dict large_populations = {}
cdef unsigned nodes_counted = 0


# Roots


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
        return population(self.id, self.level)


cdef class TemporaryRoots:
    def __cinit__(self, size_t count, size_t spare=0):
        self.ids = <Id*>PyMem_Malloc((count + spare) * sizeof(Id))
        if not self.ids:
            raise MemoryError
        memset(self.ids, EMPTY, count * sizeof(Id))
        self.count = count
        self.thread = this_thread()

    def __dealloc__(self):
        PyMem_Free(self.ids)

    def __enter__(self):
        temporaries.append(self)
        return self

    def __exit__(self, *exception):
        temporaries.remove(self)


cdef TemporaryRoots copy_of_roots():
    cdef TemporaryRoots roots, copy = TemporaryRoots(0)
    # From here on nothing runs Python code, which could add a root.
    cdef size_t i, count = pin_capacity
    for roots in temporaries:
        count += roots.count
    cdef Id* ids = <Id*>PyMem_Realloc(copy.ids, count * sizeof(Id))
    if not ids:
        raise MemoryError
    copy.ids, copy.count = ids, pin_capacity
    for i in range(pin_capacity):
        ids[i] = pins[i].square
    for roots in temporaries:
        memcpy(ids + copy.count, roots.ids, roots.count * sizeof(Id))
        copy.count += roots.count
    return copy


cdef bint any_temporary_roots() noexcept:
    return len(temporaries) > 0


cdef int drop_roots_of_other_threads() except -1:
    cdef TemporaryRoots roots
    temporaries[:] = [roots for roots in temporaries if roots.thread == this_thread()]
    return 0


# Counting cells


cdef uint32_t small_population(Id square, int level) noexcept nogil:
    if level == LEAF_LEVEL:
        return count_cells(arena.squares[square].words)
    cdef Node* node = &arena.squares[square].node
    cdef uint32_t total = atomic_get(&node.population)
    cdef int i
    if square and not total:
        for i in range(4):
            total += small_population(node.children[i], level - 1)
        atomic_set(&node.population, total)
    return total


cdef float density(Id square, int level) noexcept nogil:
    if level <= MAX_COUNTED_LEVEL:
        return small_population(square, level) / <float>(1U << 2 * level)
    cdef Node* node = &arena.squares[square].node
    cdef Density known
    cdef float total = 0
    cdef int i
    known.bits = atomic_get(&node.population)
    if square and not known.bits:
        for i in range(4):
            total += density(node.children[i], level - 1)
        known.share = max(total / 4, FLT_MIN)
        atomic_set(&node.population, known.bits)
    return known.share


cdef object population(Id square, int level):
    global nodes_counted
    cdef int i
    if level <= UNPOLLED_LEVEL or not square:
        return small_population(square, level)
    if level <= MAX_COUNTED_LEVEL:
        total = atomic_get(&arena.squares[square].node.population)
    else:
        total = large_populations.get(square, 0)
    if total:
        return total
    nodes_counted += 1
    if nodes_counted % NODES_PER_POLL == 0:
        poll_cancel()
    for i in range(4):
        total += population(children(square)[i], level - 1)
    if level <= MAX_COUNTED_LEVEL:
        return small_population(square, level)  # stores the sum of the children's counts
    large_populations[square] = total
    return total


cdef int forget_dead() except -1:
    for square in [square for square in large_populations if not has_bit(arena.taken, square)]:
        del large_populations[square]
    return 0
