# HashLife for any number of states.
#
# A pattern is a tree for each bit of its states, but HashLife needs one id for each square of
# cells. So the planes are *zipped* into one tree on the way in, and unzipped on the way out:
#
#     a bundle of squares          ->          a square of bundles
#
#       bit 0     bit 1                          (a, e)  (b, f)
#        a b       e f                           (c, g)  (d, h)
#        c d       g h
#
# A *bundle* is a node whose children are one square of each plane or, with more than four planes,
# two such nodes. What becomes of a bundle of leaves is up to the subclass, as is the base case of
# the recursion. A zipped square is not as deep as its level says, so it must never reach a Tree.
#
# Both directions are memoised until the next collection, so a step pays only for what it changed.
#
# Generations, History, Super and Investigator have kernels that work on bit planes. For them a
# bundle of the planes' own 16×16 leaves serves as a leaf, so cells are never unpacked. The base
# case is four such bundles, and the kernel takes four of those at a time (kernels/state_block.h).
#
# A rule table costs several lookups for each cell, so remembering beats computing down to small
# squares. Its leaves are 4×4 cells with a byte for each, and its base case is four leaves, which
# decide their centre for two generations.

cdef enum:
    ZIPPED, UNZIPPED  # what a memo's entry gives

cdef enum:
    MAX_PLANES = 8
    PLANES_PER_NODE = 4
    SQUARES_PER_MEMO_ENTRY = 32  # of the budget; a larger memo would crowd out the step


cdef inline Id plane_of(Id bundle, int plane, int plane_count) noexcept nogil:
    if plane_count > PLANES_PER_NODE:
        bundle = children(bundle)[plane // PLANES_PER_NODE]
    return children(bundle)[plane % PLANES_PER_NODE]


cdef class MultiStateHashLife:
    cdef BaseCase base  # a subclass fills this in
    cdef object key  # names the rule
    cdef int plane_count, threads
    cdef Root zipped  # the latest square, which keeps the results below it from collection
    cdef Memo memo  # between bundles and zipped squares, both ways
    cdef size_t collections  # the store's count when the memo was started

    def __init__(self, key, int states, threads):
        self.key, self.plane_count = key, (<object>states - 1).bit_length()
        self.threads = min(threads, MAX_THREADS)
        self.zipped = Root()

    def advance(self, tuple planes, generation, count, double deadline, int level=0):
        """As `HashLife.advance`."""
        # Each stage is a writer of its own, so that running out of memory repeats only that one.
        self._zip_planes(planes, level_for(planes, count, level))
        return self._unzip_planes() if self._step(count, deadline) else None

    @writes
    def _zip_planes(self, tuple planes, int level):
        cdef Id[MAX_PLANES] squares = [0, 0, 0, 0, 0, 0, 0, 0]
        cdef Id square
        for plane in range(self.plane_count):
            squares[plane] = grown(<Tree?>planes[plane], level)
        self.refresh_memo()
        with nogil:
            square = self.zip(self.bundle(squares), level)
        self.zipped.pin(square, level)

    @writes
    def _step(self, count, double deadline):
        cdef int level = self.zipped.level
        cdef Id[2] squares = [self.zipped.id, EMPTY]
        if self.memo.count > affordable() // SQUARES_PER_MEMO_ENTRY:
            self.memo = Memo()
        if not take_step(&self.base, self.key, squares, level, count, deadline, self.threads):
            return False
        self.zipped.pin(squares[0], level - 1)
        return True

    @writes
    def _unzip_planes(self):
        cdef int count = self.plane_count, level = self.zipped.level
        cdef Id bundle
        self.refresh_memo()
        with nogil:
            bundle = self.unzip(self.zipped.id, level)
        return tuple([tree_of(plane_of(bundle, plane, count), level) for plane in range(count)])

    cdef int refresh_memo(self) except -1:
        if self.memo is None or self.collections != arena.collections:
            self.memo = None  # so that its memory is free for the next
            self.memo, self.collections = Memo(), arena.collections
        return 0

    cdef int remember(self, Id bundle, Id square) except -1 nogil:
        self.memo.put(bundle, ZIPPED, square)
        return self.memo.put(square, UNZIPPED, bundle)

    cdef Id bundle(self, const Id* planes) except 0xFFFFFFFF nogil:
        cdef Id low = make_node(planes[0], planes[1], planes[2], planes[3])
        if self.plane_count <= PLANES_PER_NODE:
            return low
        return make_node(low, make_node(planes[4], planes[5], planes[6], planes[7]), EMPTY, EMPTY)

    cdef Id zip(self, Id bundle, int level) except 0xFFFFFFFF nogil:
        cdef Id[MAX_PLANES] planes = [0, 0, 0, 0, 0, 0, 0, 0]
        cdef Id quarters[4]
        cdef int plane, quarter
        cdef Id square = self.memo.get(bundle, ZIPPED) if bundle else EMPTY
        if square != MISSING:
            return square
        if level == LEAF_LEVEL:
            square = self.zip_leaves(bundle)
        else:
            for quarter in range(4):
                for plane in range(self.plane_count):
                    planes[plane] = children(plane_of(bundle, plane, self.plane_count))[quarter]
                quarters[quarter] = self.zip(self.bundle(planes), level - 1)
            square = make_node(quarters[NW], quarters[NE], quarters[SW], quarters[SE])
        self.remember(bundle, square)
        return square

    cdef Id unzip(self, Id square, int level) except 0xFFFFFFFF nogil:
        cdef Id[MAX_PLANES] planes = [0, 0, 0, 0, 0, 0, 0, 0]
        cdef Id quarters[4]
        cdef int plane, quarter, count = self.plane_count
        cdef Id bundle = self.memo.get(square, UNZIPPED) if square else EMPTY
        if bundle != MISSING:
            return bundle
        if level == LEAF_LEVEL:
            bundle = self.unzip_leaves(square)
        else:
            for quarter in range(4):
                quarters[quarter] = self.unzip(children(square)[quarter], level - 1)
            for plane in range(count):
                planes[plane] = make_node(
                    plane_of(quarters[NW], plane, count), plane_of(quarters[NE], plane, count),
                    plane_of(quarters[SW], plane, count), plane_of(quarters[SE], plane, count),
                )
            bundle = self.bundle(planes)
        self.remember(bundle, square)
        return bundle

    cdef Id zip_leaves(self, Id bundle) except 0xFFFFFFFF nogil:
        """From a bundle of leaves to a zipped square of the same cells. Neither is EMPTY."""
        return bundle

    cdef Id unzip_leaves(self, Id square) except 0xFFFFFFFF nogil:
        return square


# Leaves of bit planes

ctypedef void (*StateBlockKernel)(
    const StateKernel* rule, const uint64_t** leaves, int generations, uint64_t* centres
) noexcept nogil

cdef extern from "kernels/state_block.h":
    StateBlockKernel advance_state_block_builds[2]

cdef enum:
    NODES_PER_BUNDLE = 3  # at most

cdef struct StateBlockRule:
    StateBlockKernel advance
    StateKernel kernel


cdef void advance_bundles(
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
        self.base = BaseCase(BASE_LEVEL, squares_made, &self.rule, advance_bundles, NULL, NULL)


# Leaves of bytes

cdef extern from "kernels/diagram.h" nogil:
    void advance_leaves(const DiagramKernel*, const void** leaves, int generations, void* centre)

cdef enum:
    BYTES_BASE_LEVEL = 3
    SIDE = 4  # of a leaf, whose rows are four bytes each; the rest of its square is zeros
    PER_PLANE_LEAF = 16  # the leaves of bytes that cover one leaf of a Tree

cdef union ByteLeaf:
    Square square
    uint32_t rows[SIDE]


cdef void advance_bytes(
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


cdef class TableHashLife(MultiStateHashLife):
    cdef Diagram diagram

    def __init__(self, Diagram diagram not None, key, threads):
        MultiStateHashLife.__init__(self, key, diagram.states, threads)
        self.diagram = diagram
        self.base = BaseCase(BYTES_BASE_LEVEL, 1, &diagram.kernel, advance_bytes, NULL, NULL)

    cdef Id zip_leaves(self, Id bundle) except 0xFFFFFFFF nogil:
        cdef ByteLeaf leaves[PER_PLANE_LEAF]
        cdef Id ids[PER_PLANE_LEAF]
        cdef const uint16_t* rows
        cdef uint8_t bits
        cdef int plane, i, y
        memset(leaves, 0, sizeof(leaves))
        for plane in range(self.plane_count):
            rows = leaf_rows(plane_of(bundle, plane, self.plane_count))
            for i in range(PER_PLANE_LEAF):
                for y in range(SIDE):
                    bits = rows[top_of(i) + y] >> left_of(i) & 15
                    leaves[i].rows[y] |= bits_to_bytes(bits) << plane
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
