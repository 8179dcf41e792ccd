"""HashLife for Generations, History, Super and Investigator, whose kernels work on bit planes.

A bundle of the planes' own 16×16 leaves serves as a leaf, so cells are never unpacked. The base
case is four such bundles, and the kernel takes four of those at a time (kernels/state_block.h).
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from wlgol.hashlife._multistate cimport MAX_PLANES, PLANES_PER_NODE, MultiStateHashLife, plane_of
from wlgol.hashlife._recursion cimport BaseCase
from wlgol.kernels._simd cimport use_avx2
from wlgol.kernels._states cimport StateKernel, compile_states
from wlgol.store._arena cimport EMPTY, Allocator, Id, Square, arena, children
from wlgol.store._index cimport intern_leaves, intern_nodes

ctypedef int (*BlockKernel)(
    const StateKernel* rule, const uint64_t** leaves, int generations, uint64_t* centres
) noexcept nogil

cdef extern from "kernels/state_block.h":
    BlockKernel advance_state_block_builds[2]

cdef enum:
    BASE_LEVEL = 5
    NODES_PER_BUNDLE = 3  # at most

cdef struct StateBlockRule:
    BlockKernel advance
    StateKernel kernel


cdef void advance_nodes(
    const void* rule, Allocator* allocator, Id* nodes, int count, int generations
) noexcept nogil:
    cdef Id four[4]
    cdef size_t size
    cdef int start
    for start in range(0, count, 4):
        size = min(count - start, 4) * sizeof(Id)
        four = [EMPTY, EMPTY, EMPTY, EMPTY]
        memcpy(four, nodes + start, size)
        advance_four(<StateBlockRule*>rule, allocator, four, generations)
        memcpy(nodes + start, four, size)


cdef void advance_four(
    const StateBlockRule* rule, Allocator* allocator, Id* nodes, int generations
) noexcept nogil:
    """Replace four nodes, which the kernel takes as the quarters of a block, by their centres."""
    cdef const uint64_t* leaves[16 * MAX_PLANES]  # by plane, then row by row
    cdef Square centres[4 * MAX_PLANES]  # by plane, then by quarter
    cdef Id ids[4 * MAX_PLANES]
    cdef Id bundle, leaf
    cdef int plane, x, y, planes = rule.kernel.planes
    for y in range(4):
        for x in range(4):
            bundle = children(nodes[y // 2 * 2 + x // 2])[y % 2 * 2 + x % 2]
            for plane in range(planes):
                leaf = plane_of(bundle, plane, planes)
                leaves[16 * plane + 4 * y + x] = arena.squares[leaf].words
    rule.advance(&rule.kernel, leaves, generations, centres[0].words)
    intern_leaves(allocator, centres, ids, 4 * planes)
    bundle_quarters(allocator, ids, planes, nodes)


cdef void bundle_quarters(
    Allocator* allocator, const Id* leaves, int planes, Id* bundles
) noexcept nogil:
    """Make the bundle of each quarter, from leaves that come by plane and then by quarter."""
    cdef Id keys[2][4][PLANES_PER_NODE]  # the low planes of each quarter, then the high ones
    cdef Id halves[2][4]
    cdef int plane, quarter
    memset(keys, 0, sizeof(keys))
    for plane in range(planes):
        for quarter in range(4):
            keys[plane // PLANES_PER_NODE][quarter][plane % PLANES_PER_NODE] = (
                leaves[4 * plane + quarter]
            )
    if planes > PLANES_PER_NODE:
        intern_nodes(allocator, <Id*>keys, <Id*>halves, 2 * 4)
        for quarter in range(4):
            keys[0][quarter] = [halves[0][quarter], halves[1][quarter], 0, 0]
    intern_nodes(allocator, <Id*>keys, bundles, 4)


cdef class StateHashLife(MultiStateHashLife):
    cdef StateBlockRule rule

    def __init__(self, rule, threads):
        MultiStateHashLife.__init__(self, rule, rule.states, threads)
        compile_states(&self.rule.kernel, rule)
        self.rule.advance = advance_state_block_builds[use_avx2()]
        cdef int squares_made = self.plane_count + NODES_PER_BUNDLE
        self.base = BaseCase(BASE_LEVEL, squares_made, &self.rule, advance_nodes)
