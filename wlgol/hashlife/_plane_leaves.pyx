"""HashLife for Generations, History, Super and Investigator, whose kernels work on bit planes.

A bundle of the planes' own 16×16 leaves serves as a leaf, so cells are never unpacked. As for two
states, the recursion ends at 64×64 cells (kernels/state_block.h).
"""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from wlgol.hashlife._multistate cimport MAX_PLANES, PLANES_PER_NODE, MultiStateHashLife, plane_of
from wlgol.hashlife._recursion cimport BaseCase, take_centres
from wlgol.kernels._simd cimport use_avx2
from wlgol.kernels._states cimport StateKernel, compile_states
from wlgol.store._arena cimport Allocator, Id, Square, arena, children
from wlgol.store._index cimport intern_leaves, intern_nodes

ctypedef int (*BlockKernel)(
    const StateKernel* rule, const uint64_t** leaves, int generations, uint64_t* centre
) noexcept nogil

cdef extern from "kernels/state_block.h":
    BlockKernel advance_state_block_builds[2]

cdef enum:
    BLOCK_LEVEL = 6
    NODES_PER_BUNDLE = 3  # at most

cdef struct BlockRule:
    BlockKernel advance
    StateKernel kernel


cdef void advance_blocks(
    const void* rule, Allocator* allocator, Id* nodes, int count, int generations
) noexcept nogil:
    cdef int i
    if not generations:
        take_centres(allocator, nodes, count)
        return
    for i in range(count):
        nodes[i] = advance_block(<BlockRule*>rule, allocator, nodes[i], generations)


cdef Id advance_block(
    const BlockRule* rule, Allocator* allocator, Id node, int generations
) noexcept nogil:
    cdef const uint64_t* leaves[16 * MAX_PLANES]  # by plane, then row by row
    cdef Square centre[4 * MAX_PLANES]  # by plane, then by quarter
    cdef Id ids[4 * MAX_PLANES]
    cdef Id quarters[4]
    cdef Id bundle, leaf
    cdef int plane, x, y, planes = rule.kernel.planes
    for y in range(4):
        for x in range(4):
            bundle = children(children(node)[y // 2 * 2 + x // 2])[y % 2 * 2 + x % 2]
            for plane in range(planes):
                leaf = plane_of(bundle, plane, planes)
                leaves[16 * plane + 4 * y + x] = arena.squares[leaf].words
    rule.advance(&rule.kernel, leaves, generations, centre[0].words)
    intern_leaves(allocator, centre, ids, 4 * planes)
    bundle_quarters(allocator, ids, planes, quarters)
    intern_nodes(allocator, quarters, &node, 1)
    return node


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
    cdef BlockRule rule

    def __init__(self, rule, threads):
        MultiStateHashLife.__init__(self, rule, rule.states, threads)
        compile_states(&self.rule.kernel, rule)
        self.rule.advance = advance_state_block_builds[use_avx2()]
        cdef int squares_made = 4 * (self.plane_count + NODES_PER_BUNDLE) + 1
        self.base = BaseCase(BLOCK_LEVEL, squares_made, &self.rule, advance_blocks)
