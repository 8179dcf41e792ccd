"""HashLife: advancing a tree by remembering what became of each square.

Nothing travels faster than a cell a generation, so a square 2^n wide decides its own centre, half
as wide, for 2^(n-2) generations. That centre is the square's *full result*. It comes from two
phases of results a level down, each for half of the time:

    4×4 grandchildren       9 overlapping nodes      4 overlapping nodes
        . . . .                  a b c
        . . . .         ->       d e f        ->          p q         ->      p q
        . . . .                  g h i                    r s                 r s
        . . . .             give 3×3 results         give 2×2 results      as one node

Equal squares are one node, so each result is computed once, however often it recurs in space or
in time. Any shorter step gives a *partial result*, by its binary digits: the first phase is full
if the step's top digit is 1 and otherwise takes no time, and the second phase does the rest. A node
keeps one result of each kind, with a tag that says which rule and step it is for.

The recursion ends at 64×64 cells, where vector code is faster than remembering (kernels/block.h).
Its ids are in TemporaryRoots, a frame for each level, so that memory can be collected in mid-step.
"""

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint16_t, uint64_t

from wlgol.trees._tree cimport Tree, grown, tree_of
from wlgol.kernels._rules cimport RuleKernel, compile_rule
from wlgol.kernels._simd cimport use_avx2
from wlgol.store._arena cimport (
    FULL, PARTIAL, Node, Square, arena, first_slot, intern_leaf, intern_node, is_blank, leaf_hash,
    node_hash, prefetch,
)
from wlgol.store._store cimport (
    EMPTY, NE, NW, SE, SW, Id, TemporaryRoots, children, postpone_collection, safepoint,
)
from wlgol.store._tags cimport Lease
from wlgol.store._turn cimport now

from wlgol.store._store import writes

ctypedef int (*BlockKernel)(
    const RuleKernel* rules, const uint64_t** leaves, int generations, uint64_t* centre
) noexcept nogil

cdef extern from "kernels/block.h":
    enum: RULE_KINDS
    BlockKernel advance_block_builds[2][RULE_KINDS]

cdef enum:
    BLOCK_LEVEL = 6
    BLOCK_GENERATIONS = 16
    ROOM = 256  # squares made between rests
    STEPS_REMEMBERED = 128  # the cache may grow to what so many steps like the last would make

cdef struct Frame:
    Id first[9]  # the nodes of the first phase
    Id halfway[9]  # their results
    Id second[4]
    Id results[4]

# What a partial step is at one level.
cdef struct Digit:
    uint16_t tag  # 0 if the step is of no generations at all
    bint first_phase_is_full

cdef struct Job:
    RuleKernel rules[2]  # for the first generation and the second
    BlockKernel kernel
    int block_generations  # of a partial step at BLOCK_LEVEL
    uint16_t full_tag
    Digit* digits  # indexed by level
    Frame* frames  # likewise
    Py_ssize_t room  # squares that may be made before the next rest
    double deadline


class OutOfTime(Exception):
    """Unwinds the recursion. What it had finished stays in the nodes, for the next attempt."""


cdef int take_rest(Job* job) except -1 nogil:
    job.room = safepoint(ROOM)
    if now() > job.deadline:
        raise OutOfTime
    return 0


cdef inline int make_room(Job* job, int squares) except -1 nogil:
    """After this, only ids that a frame reaches are valid, and no pointer into the arena is."""
    if job.room < squares:
        take_rest(job)
    job.room -= squares
    return 0


cdef inline uint64_t pair(Id west, Id east) noexcept nogil:
    return west | <uint64_t>east << 32


cdef inline Id join(Id nw, Id ne, Id sw, Id se) noexcept nogil:
    cdef uint64_t north = pair(nw, ne), south = pair(sw, se)
    return intern_node(north, south, node_hash(north, south)) if north | south else EMPTY


cdef inline void join_all(const uint64_t* halves, Id* nodes, int count) noexcept nogil:
    """Find or make nodes from their north and south halves, with the cache misses overlapping."""
    cdef uint64_t hashes[5]
    cdef int i
    for i in range(count):
        hashes[i] = node_hash(halves[2 * i], halves[2 * i + 1])
        prefetch(first_slot(&arena.index, hashes[i]))
    for i in range(count):
        if halves[2 * i] | halves[2 * i + 1]:
            nodes[i] = intern_node(halves[2 * i], halves[2 * i + 1], hashes[i])
        else:
            nodes[i] = EMPTY


cdef inline Id centre_of(Id node) noexcept nogil:
    cdef const Id* quarters = children(node)
    return join(
        children(quarters[NW])[SE], children(quarters[NE])[SW],
        children(quarters[SW])[NE], children(quarters[SE])[NW],
    )


cdef inline void split_in_nine(Id node, Id* nine) noexcept nogil:
    cdef const Id* quarters = children(node)
    cdef const Id* nw = children(quarters[NW])
    cdef const Id* ne = children(quarters[NE])
    cdef const Id* sw = children(quarters[SW])
    cdef const Id* se = children(quarters[SE])
    cdef Id between[5]
    cdef uint64_t[10] halves = [
        pair(nw[NE], ne[NW]), pair(nw[SE], ne[SW]),  # north
        pair(nw[SW], nw[SE]), pair(sw[NW], sw[NE]),  # west
        pair(nw[SE], ne[SW]), pair(sw[NE], se[NW]),  # centre
        pair(ne[SW], ne[SE]), pair(se[NW], se[NE]),  # east
        pair(sw[NE], se[NW]), pair(sw[SE], se[SW]),  # south
    ]
    join_all(halves, between, 5)
    nine[0], nine[1], nine[2] = quarters[NW], between[0], quarters[NE]
    nine[3], nine[4], nine[5] = between[1], between[2], between[3]
    nine[6], nine[7], nine[8] = quarters[SW], between[4], quarters[SE]


cdef inline void join_in_four(const Id* nine, Id* four) noexcept nogil:
    cdef uint64_t[8] halves = [
        pair(nine[0], nine[1]), pair(nine[3], nine[4]),
        pair(nine[1], nine[2]), pair(nine[4], nine[5]),
        pair(nine[3], nine[4]), pair(nine[6], nine[7]),
        pair(nine[4], nine[5]), pair(nine[7], nine[8]),
    ]
    join_all(halves, four, 4)


cdef Id advance_block(Job* job, Id node, int generations) except 0xFFFFFFFF nogil:
    cdef const uint64_t* leaves[16]
    cdef Square centre[4]
    cdef uint64_t hashes[4]
    cdef Id results[4]
    cdef int i, x, y
    make_room(job, 5)
    for y in range(4):
        for x in range(4):
            i = children(children(node)[y // 2 * 2 + x // 2])[y % 2 * 2 + x % 2]
            leaves[4 * y + x] = arena.squares[i].words
    job.kernel(job.rules, leaves, generations, centre[0].words)
    for i in range(4):
        hashes[i] = leaf_hash(centre + i)
        prefetch(first_slot(&arena.index, hashes[i]))
    for i in range(4):
        results[i] = EMPTY if is_blank(centre + i) else intern_leaf(centre + i, hashes[i])
    return join(results[NW], results[NE], results[SW], results[SE])


cdef Id advance_node(Job* job, Id node, int level, int kind) except 0xFFFFFFFF nogil:
    cdef Frame* frame = job.frames + level
    make_room(job, 5)
    split_in_nine(node, frame.first)
    if kind == FULL or job.digits[level].first_phase_is_full:
        advance_all(job, frame.first, frame.halfway, 9, level - 1, FULL)
    else:
        centre_all(job, frame.first, frame.halfway, 9)
    make_room(job, 4)
    join_in_four(frame.halfway, frame.second)
    if kind == FULL or job.digits[level - 1].tag:
        advance_all(job, frame.second, frame.results, 4, level - 1, kind)
    else:
        centre_all(job, frame.second, frame.results, 4)
    make_room(job, 1)
    return join(frame.results[NW], frame.results[NE], frame.results[SW], frame.results[SE])


cdef int centre_all(Job* job, const Id* nodes, Id* centres, int count) except -1 nogil:
    cdef int i
    make_room(job, count)
    for i in range(count):
        centres[i] = centre_of(nodes[i])
    return 0


cdef inline int advance_all(
    Job* job, const Id* nodes, Id* results, int count, int level, int kind
) except -1 nogil:
    cdef uint16_t tag = job.full_tag if kind == FULL else job.digits[level].tag
    cdef Node* node
    cdef int i
    for i in range(count):
        node = &arena.squares[nodes[i]].node
        if node.tags[kind] == tag or nodes[i] == EMPTY:
            results[i] = node.results[kind]
            continue
        if level > BLOCK_LEVEL:
            results[i] = advance_node(job, nodes[i], level, kind)
        else:
            results[i] = advance_block(
                job, nodes[i], BLOCK_GENERATIONS if kind == FULL else job.block_generations
            )
        node = &arena.squares[nodes[i]].node
        node.results[kind] = results[i]
        node.tags[kind] = tag
    return 0


cdef int spell(Job* job, Lease lease, tuple tables, count, int top_level) except -1:
    """Work out what a step of `count` generations comes to at each level."""
    cdef int level
    job.full_tag = lease.tag(FULL, tables)
    job.block_generations = step = count % BLOCK_GENERATIONS
    cdef uint16_t tag = lease.tag(PARTIAL, (tables, step)) if step else 0
    job.digits[BLOCK_LEVEL].tag = tag
    for level in range(BLOCK_LEVEL + 1, top_level + 1):
        if count >> (level - 3) & 1:
            step += <object>1 << (level - 3)
            tag = lease.tag(PARTIAL, (tables, step))
            job.digits[level].first_phase_is_full = True
        job.digits[level].tag = tag
    return 0


cdef class HashLife:
    """Runs one two-state rule on the plane."""

    cdef tuple tables
    cdef RuleKernel kernels[2]  # for even and odd generations
    cdef BlockKernel kernel

    def __init__(self, tuple tables, int threads=1):
        self.tables = tables
        compile_rule(self.kernels, tables[0])
        compile_rule(self.kernels + 1, tables[len(tables) - 1])
        self.kernel = advance_block_builds[use_avx2()][
            <int>max(self.kernels[0].kind, self.kernels[1].kind)
        ]

    @writes
    def advance(self, tuple planes, generation, count, double deadline):
        """The cells `count` generations on, or None if `time.monotonic()` passes the deadline."""
        cdef Tree tree = planes[0]
        cdef Job job
        cdef int parity = generation % len(self.tables)
        # The result must hold the tree, grown by `count` cells on every side.
        cdef int level = max(tree.level - 1, (count - 1).bit_length()) + 3
        cdef TemporaryRoots scratch = TemporaryRoots((level + 2) * sizeof(Frame) // sizeof(Id))
        job.rules[0], job.rules[1] = self.kernels[parity], self.kernels[1 - parity]
        job.kernel = self.kernel
        job.frames = <Frame*>scratch.ids
        job.room = 0
        job.deadline = deadline
        job.digits = <Digit*>PyMem_Calloc(level + 1, sizeof(Digit))
        if not job.digits:
            raise MemoryError
        cdef size_t count_before = arena.count
        cdef Frame* top = job.frames + level + 1
        try:
            with scratch, Lease() as lease:
                spell(&job, lease, self.tables[parity:] + self.tables[:parity], count, level)
                top.first[0] = grown(tree, level)
                with nogil:
                    advance_all(&job, top.first, top.results, 1, level, PARTIAL)
                return (tree_of(top.results[0], level - 1),)
        except OutOfTime:
            return None
        finally:
            PyMem_Free(job.digits)
            postpone_collection(STEPS_REMEMBERED * (max(arena.count, count_before) - count_before))
