# HashLife for two-state rules: the base case for recursion.pxi, on Trees.
#
# The recursion ends at 32×32 cells, which vector code advances four at a time (kernels/block.h). In
# chaos, squares of that size seldom recur, and it is quicker to advance 64×64 cells at one go.

ctypedef void (*BlockKernel)(
    const RuleKernel* rules, const uint64_t** leaves, int generations, bint in_quarters,
    uint64_t* centre,
) noexcept nogil

cdef extern from "kernels/block.h":
    enum: RULE_KINDS
    BlockKernel advance_block_builds[2][RULE_KINDS]

cdef enum:
    BASE_LEVEL = 5
    BLOCK_LEVEL = 6
    SQUARES_IN_RESULT = 5  # of a block: four leaves and their node

cdef struct BlockRule:
    BlockKernel kernel
    const RuleKernel* phases  # for the first generation and the second


cdef void run_kernel(
    const BlockRule* rule, const Id* quarters, int blocks, int generations, bint in_quarters,
    Square* centres,
) noexcept nogil:
    """Each block is four nodes of the base level, and gives four leaves."""
    cdef const uint64_t* leaves[16 * MAX_BATCH]
    cdef int i, x, y
    cdef Id leaf
    for i in range(blocks):
        for y in range(4):
            for x in range(4):
                leaf = children(quarters[4 * i + y // 2 * 2 + x // 2])[y % 2 * 2 + x % 2]
                leaves[16 * i + 4 * y + x] = arena.squares[leaf].words
                prefetch(arena.squares + leaf)
    for i in range(blocks):
        rule.kernel(rule.phases, leaves + 16 * i, generations, in_quarters, centres[4 * i].words)


cdef void advance_quarters(
    const void* rule, Allocator* allocator, Id* nodes, int count, int generations
) noexcept nogil:
    cdef Id quarters[MAX_BATCH]
    cdef Square centres[MAX_BATCH]
    cdef int i, blocks = (count + 3) // 4
    for i in range(4 * blocks):
        quarters[i] = nodes[i] if i < count else EMPTY
    run_kernel(<BlockRule*>rule, quarters, blocks, generations, True, centres)
    intern_leaves(allocator, centres, nodes, count)


cdef void advance_blocks(
    const void* rule, Allocator* allocator, Id* nodes, int count, int generations
) noexcept nogil:
    cdef Id quarters[4 * MAX_BATCH]
    cdef Square centres[4 * MAX_BATCH]
    cdef int i
    for i in range(4 * count):
        quarters[i] = children(nodes[i // 4])[i % 4]
        prefetch(arena.squares + quarters[i])
    run_kernel(<BlockRule*>rule, quarters, count, generations, False, centres)
    intern_leaves(allocator, centres, quarters, 4 * count)
    intern_nodes(allocator, quarters, nodes, count)


cdef class HashLife:
    """Runs one two-state rule on the plane."""

    cdef tuple tables
    cdef RuleKernel phases[3]  # for even, odd and again even generations
    cdef BlockKernel kernel
    cdef int threads

    def __init__(self, tuple tables, threads=1):
        self.tables = tables
        self.threads = min(threads, MAX_THREADS)
        compile_rule(self.phases, tables[0])
        compile_rule(self.phases + 1, tables[len(tables) - 1])
        self.phases[2] = self.phases[0]
        self.kernel = advance_block_builds[use_avx2()][
            <int>max(self.phases[0].kind, self.phases[1].kind)
        ]

    @writes
    def advance(self, tuple planes, generation, count, double deadline, int level=0):
        """The cells `count` generations on, or None if `time.monotonic()` passes the deadline.

        With a `level`, only the centre of the square of that level about the origin is returned.
        That square must hold the cells, and be over four times as wide as `count`.
        """
        level = level_for(planes, count, level)
        cdef Id[2] squares = [grown(<Tree?>planes[0], level), EMPTY]
        if not self.step(squares, level, generation, count, deadline, NULL):
            return None
        return (tree_of(squares[0], level - 1),)

    cdef bint step(
        self, Id* squares, int level, generation, count, double deadline, Streams* streams
    ) except -1:
        cdef int parity = generation % len(self.tables)
        cdef BlockRule rule = BlockRule(self.kernel, &self.phases[parity])
        cdef BaseCase base = BaseCase(
            BASE_LEVEL, SQUARES_IN_RESULT, &rule, advance_quarters, advance_blocks, streams
        )
        key = self.tables[parity:] + self.tables[:parity]
        return take_step(&base, key, squares, level, count, deadline, self.threads)
