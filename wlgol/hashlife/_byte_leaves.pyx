"""HashLife for rule tables, on leaves of 4×4 cells with a byte for each.

A table costs several lookups for each cell, so remembering beats computing down to small squares.
The base case is four leaves, which decide their centre for two generations.
"""

from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memset

from wlgol.hashlife._multistate cimport MAX_PLANES, MultiStateHashLife, plane_of
from wlgol.hashlife._recursion cimport MAX_BATCH, BaseCase
from wlgol.kernels._diagram cimport Diagram, DiagramKernel
from wlgol.store._arena cimport Allocator, Square, prefetch
from wlgol.store._index cimport intern_leaves
from wlgol.store._store cimport (
    NE, NW, SE, SW, Id, arena, children, leaf_rows, make_leaves, make_node,
)

cdef extern from "kernels/diagram.h" nogil:
    void advance_leaves(const DiagramKernel*, const void** leaves, int generations, void* centre)

cdef enum:
    BASE_LEVEL = 3
    SIDE = 4  # of a leaf, whose rows are four bytes each; the rest of its square is zeros
    PER_PLANE_LEAF = 16  # so many leaves cover a Tree's

cdef union ByteLeaf:
    Square square
    uint32_t rows[SIDE]


cdef void advance_nodes(
    const void* rule, Allocator* allocator, Id* nodes, int count, int generations
) noexcept nogil:
    cdef const void* leaves[4 * MAX_BATCH]
    cdef Square centres[MAX_BATCH]
    cdef int i
    for i in range(4 * count):
        leaves[i] = arena.squares + children(nodes[i // 4])[i % 4]
        prefetch(leaves[i])
    memset(centres, 0, count * sizeof(Square))
    for i in range(count):
        advance_leaves(<DiagramKernel*>rule, leaves + 4 * i, generations, centres + i)
    intern_leaves(allocator, centres, nodes, count)


# Of the leaves that cover a Tree's leaf, number i is quarter i % 4 of quarter i // 4.
cdef inline int left_of(int i) noexcept nogil:
    return 2 * SIDE * (i >> 2 & 1) + SIDE * (i & 1)


cdef inline int top_of(int i) noexcept nogil:
    return 2 * SIDE * (i >> 3) + SIDE * (i >> 1 & 1)


cdef inline uint32_t bits_to_bytes(uint32_t bits) noexcept nogil:
    """Moves bit n of the lowest four to the bottom of byte n."""
    return (bits & 15) * 0x00204081U & 0x01010101U


cdef inline uint32_t bytes_to_bits(uint32_t row) noexcept nogil:
    return (row & 0x01010101U) * 0x01020408U >> 24


cdef class TableHashLife(MultiStateHashLife):
    cdef Diagram diagram

    def __init__(self, Diagram diagram not None, key, threads):
        MultiStateHashLife.__init__(self, key, diagram.states, threads)
        self.diagram = diagram
        self.base = BaseCase(BASE_LEVEL, 1, &diagram.kernel, advance_nodes)

    cdef Id zip_leaves(self, Id bundle) except 0xFFFFFFFF nogil:
        cdef ByteLeaf leaves[PER_PLANE_LEAF]
        cdef Id ids[PER_PLANE_LEAF]
        cdef const uint16_t* rows
        cdef int plane, i, y
        memset(leaves, 0, sizeof(leaves))
        for plane in range(self.plane_count):
            rows = leaf_rows(plane_of(bundle, plane, self.plane_count))
            for i in range(PER_PLANE_LEAF):
                for y in range(SIDE):
                    leaves[i].rows[y] |= bits_to_bytes(rows[top_of(i) + y] >> left_of(i)) << plane
        make_leaves(leaves[0].square.rows, ids, PER_PLANE_LEAF)
        for i in range(4):
            ids[i] = make_node(ids[4 * i + NW], ids[4 * i + NE], ids[4 * i + SW], ids[4 * i + SE])
        return make_node(ids[NW], ids[NE], ids[SW], ids[SE])

    cdef Id unzip_leaves(self, Id square) except 0xFFFFFFFF nogil:
        cdef Square planes[MAX_PLANES]
        cdef Id[MAX_PLANES] ids = [0, 0, 0, 0, 0, 0, 0, 0]
        cdef ByteLeaf leaf
        cdef uint32_t bits
        cdef int plane, i, y
        memset(planes, 0, sizeof(planes))
        for i in range(PER_PLANE_LEAF):
            leaf.square = arena.squares[children(children(square)[i // 4])[i % 4]]
            for plane in range(self.plane_count):
                for y in range(SIDE):
                    bits = bytes_to_bits(leaf.rows[y] >> plane)
                    planes[plane].rows[top_of(i) + y] |= bits << left_of(i)
        make_leaves(planes[0].rows, ids, self.plane_count)
        return self.bundle(ids)
