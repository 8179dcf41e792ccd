"""Counts cells, and remembers the counts, so that a frame pays only for the nodes that are new.

A node has 32 bits for its census. Up to level 15 they hold its exact population. Above that they
hold its density as a float, which is all that drawing needs, and exact populations are Python
integers in a dictionary. Two threads that count the same node write the same value.
"""

from libc.float cimport FLT_MIN
from libc.stdint cimport uint32_t, uint64_t

from wlgol.store._arena cimport Node, arena, has_bit

cdef enum:
    LEAF_LEVEL = 4
    MAX_COUNTED_LEVEL = 15

cdef union Census:
    uint32_t bits
    float density

cdef dict large_populations = {}


cdef inline uint32_t leaf_population(Id leaf) noexcept nogil:
    """Add up the bits in ever wider fields: baseline x86-64 has no instruction for it."""
    cdef uint64_t bits, byte_sums = 0
    cdef int i
    for i in range(4):
        bits = arena.squares[leaf].words[i]
        bits -= bits >> 1 & 0x5555555555555555ULL
        bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
        byte_sums += (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL
    bits = (byte_sums + (byte_sums >> 8)) & 0x00FF00FF00FF00FFULL
    return bits * 0x0001000100010001ULL >> 48


cdef uint32_t small_population(Id square, int level) noexcept nogil:
    cdef Node* node = &arena.squares[square].node
    cdef uint32_t total = 0
    cdef int i
    if level == LEAF_LEVEL:
        return leaf_population(square)
    if square and not node.census:
        for i in range(4):
            total += small_population(node.children[i], level - 1)
        node.census = total
    return node.census


cdef float census_density(Id square, int level) noexcept nogil:
    cdef Node* node = &arena.squares[square].node
    cdef Census census
    cdef float total = 0
    cdef int i
    if level <= MAX_COUNTED_LEVEL:
        return small_population(square, level) / <float>(1U << 2 * level)
    census.bits = node.census
    if square and not census.bits:
        for i in range(4):
            total += census_density(node.children[i], level - 1)
        census.density = max(total / 4, FLT_MIN)
        node.census = census.bits
    return census.density


cdef object census_population(Id square, int level):
    cdef int i
    if level <= MAX_COUNTED_LEVEL or not square:
        return small_population(square, level)
    total = large_populations.get(square)
    if total is None:
        total = 0
        for i in range(4):
            total += census_population(arena.squares[square].node.children[i], level - 1)
        large_populations[square] = total
    return total


cdef int forget_dead() except -1:
    for square in [square for square in large_populations if not has_bit(arena.taken, square)]:
        del large_populations[square]
    return 0
