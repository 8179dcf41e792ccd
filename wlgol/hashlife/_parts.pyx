"""Cuts a batch of nodes into HashLife's overlapping parts, and joins their results again.

Each function first lists the children of all the nodes that it wants, and then looks them up at one
go, so that the cache misses overlap.
"""

from wlgol.store._arena cimport NE, NW, SE, SW, arena, children, prefetch
from wlgol.store._index cimport intern_nodes


cdef inline void set_four(Id* quarters, Id nw, Id ne, Id sw, Id se) noexcept nogil:
    quarters[NW], quarters[NE], quarters[SW], quarters[SE] = nw, ne, sw, se


cdef inline void prefetch_children(const Id* nodes, int count) noexcept nogil:
    cdef int i, quarter
    for i in range(count):
        for quarter in range(4):
            prefetch(arena.squares + children(nodes[i])[quarter])


cdef void take_centres(Allocator* allocator, Id* nodes, int count) noexcept nogil:
    cdef Id keys[4 * MAX_BATCH]
    cdef int i, quarter
    prefetch_children(nodes, count)
    for i in range(count):
        for quarter in range(4):
            keys[4 * i + quarter] = children(children(nodes[i])[quarter])[SE - quarter]
    intern_nodes(allocator, keys, nodes, count)


cdef void split_in_nine(Allocator* allocator, const Id* nodes, int count, Id* parts) noexcept nogil:
    cdef Id keys[5 * 4 * MAX_BATCH]
    cdef Id between[5 * MAX_BATCH]
    cdef const Id* quarters
    cdef const Id* nw
    cdef const Id* ne
    cdef const Id* sw
    cdef const Id* se
    cdef Id* five
    cdef Id* nine
    cdef int i
    prefetch_children(nodes, count)
    for i in range(count):
        quarters, five = children(nodes[i]), keys + 20 * i
        nw, ne = children(quarters[NW]), children(quarters[NE])
        sw, se = children(quarters[SW]), children(quarters[SE])
        set_four(five, nw[NE], ne[NW], nw[SE], ne[SW])  # north
        set_four(five + 4, nw[SW], nw[SE], sw[NW], sw[NE])  # west
        set_four(five + 8, nw[SE], ne[SW], sw[NE], se[NW])  # centre
        set_four(five + 12, ne[SW], ne[SE], se[NW], se[NE])  # east
        set_four(five + 16, sw[NE], se[NW], sw[SE], se[SW])  # south
    intern_nodes(allocator, keys, between, 5 * count)
    for i in range(count):
        quarters, five, nine = children(nodes[i]), between + 5 * i, parts + 9 * i
        nine[0], nine[1], nine[2] = quarters[NW], five[0], quarters[NE]
        nine[3], nine[4], nine[5] = five[1], five[2], five[3]
        nine[6], nine[7], nine[8] = quarters[SW], five[4], quarters[SE]


cdef void join_in_four(Allocator* allocator, Id* parts, int count) noexcept nogil:
    cdef Id keys[4 * 4 * MAX_BATCH]
    cdef const Id* corner
    cdef int i, quarter
    for i in range(count):
        for quarter in range(4):
            corner = parts + 9 * i + 3 * (quarter // 2) + quarter % 2
            set_four(keys + 16 * i + 4 * quarter, corner[0], corner[1], corner[3], corner[4])
    intern_nodes(allocator, keys, parts, 4 * count)
