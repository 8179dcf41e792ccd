"""Counts cells, and remembers the counts, so that a frame pays only for the nodes that are new.

A node has 32 bits for this. Up to level 15 they hold its exact population. Above that they hold
its density as a float, which is all that drawing needs, and exact populations are Python integers
in a dictionary. Two threads that count the same node write the same value.
"""

from libc.float cimport FLT_MIN

from wlgol.store._arena cimport LEAF_LEVEL, Node, arena, children, has_bit
from wlgol.store._atomics cimport atomic_get, atomic_set
from wlgol.store._lock cimport poll_cancel

cdef enum:
    MAX_COUNTED_LEVEL = 15
    UNPOLLED_LEVEL = 11  # a square of this level is counted within a millisecond
    NODES_PER_POLL = 4

cdef union Density:
    uint32_t bits
    float share

cdef dict large_populations = {}
cdef unsigned nodes_counted = 0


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
