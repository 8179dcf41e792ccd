"""HashLife: long jumps, by remembering what became of each square.

    recursion.pxi   the algorithm, for any rule
    two_states.pxi  its base case for two states
    streamlife.pxi  two trees at once, for streams of ships that pass each other
    multistate.pxi  its base cases for more states
"""

cimport cython
from libc.stdint cimport UINT32_MAX, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset
from posix.mman cimport munmap

from wlgol._bits cimport leading_zeros, lowest_bit
from wlgol.kernels._diagram cimport Diagram, DiagramKernel
from wlgol.kernels._layer cimport bits_to_bytes, bytes_to_bits
from wlgol.kernels._rules cimport RuleKernel, compile_rule
from wlgol.kernels._simd cimport use_avx2
from wlgol.kernels._states cimport StateKernel, compile_states
from wlgol.store._arena cimport (
    CLAIMED, EMPTY, FULL, LEAF_LEVEL, LEAF_SIDE, MAX_THREADS, NE, NO_RESULT, NW, PARTIAL, SE, SW,
    Allocator, Id, Node, Square, arena, children, has_bit, id_bound, intern_leaf, intern_leaves,
    intern_node, intern_nodes, leaf_rows, live_index, map_zeros, prefetch, square_count,
    update_counts,
)
from wlgol.store._atomics cimport atomic_get, atomic_set
from wlgol.store._budget cimport affordable
from wlgol.store._buffers cimport MISSING, Memo
from wlgol.store._collector cimport postpone_collection
from wlgol.store._lock cimport (
    helper_count, helpers_must_stop, holds_lock, now, start_helpers, stop_helpers,
)
from wlgol.store._store cimport Root, TemporaryRoots, has_room, make_leaves, make_node, safepoint
from wlgol.trees._tree cimport Tree, grown, tree_of

from wlgol.store._store import writes

include "recursion.pxi"
include "two_states.pxi"
include "streamlife.pxi"
include "multistate.pxi"
