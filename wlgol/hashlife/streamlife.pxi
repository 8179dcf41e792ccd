# StreamLife: HashLife on two trees, for streams of ships that pass each other. The method is Adam
# P. Goucher's.
#
# A self-constructing pattern keeps its recipe as a long, irregular stream of gliders, which runs
# beside its own return leg. As the two slide past each other every piece of one meets every piece
# of the other, no square recurs, and HashLife's work is the product of their lengths.
#
# So the cells are kept in two trees, whose union is the pattern. What flies north or east goes in
# the second, and all else in the first. A *pair* is a square of each, at one place. Where its sides
# are sure not to touch, ordinary HashLife advances each alone, and the work is the sum of the
# lengths. Elsewhere the pair goes through HashLife's two phases as one, down to 64×64 cells, where
# the sides are merged. The split is only a hint: any split gives the same cells.
#
# Two facts about a square prove that the sides do not touch:
#
# - Its *motions*: a bit for each of the eight moves of gliders and c/2 ships. A square has a motion
#   if four generations later all but its outer four cells have made that move. It then goes on so,
#   throughout its light cone.
# - Its *lanes*: where its cells lie across the axis of a motion. Moving keeps a cell in its lane.
#
# Lanes and pairs are remembered in *notes*. A note is a node whose children are the squares that it
# is about, and a leaf that says its subject. No real square has both nodes and leaves as children.
# The result of a pair's note is the note of the later pair. So claims, threads, the budget and the
# collector all work for pairs as they do for squares.

cdef enum:
    PERIOD = 4  # of all the motions
    ALL_MOTIONS = 0xFF
    SECOND_TREE_MOTIONS = 0xF0
    KNOWN = 0x100  # beside the motions in a table, whose zeros mean "not yet known"
    UNWINDING = 0x200  # a helper's STOPPED, from a function that otherwise returns a value

    AXES = 4  # motion k is along axis k % 4: falling diagonal, vertical, rising, horizontal
    LANE_WIDTH = 8  # in lines along the axis
    HIGHEST_PASSING_LEVEL = 31  # the lines of a larger square would not fit in `Lanes`

    PAIR_SUBJECT = AXES  # the subjects below this are the lanes along each axis
    SUBJECTS = PAIR_SUBJECT + 1
    SQUARES_IN_BLOCK = 1 + 4 + 16

# Lines along an axis are numbered from 0, by x - y, x, x + y or y. A lane is eight lines.
cdef struct Lanes:
    uint32_t mask  # bit n: a lane that is n modulo 32 has cells. It parts interleaved streams
    uint32_t first, last  # the *span*: the outermost lines with cells. It parts wide bands

cdef struct Streams:
    Id subjects[SUBJECTS]  # leaves
    uint16_t* motions  # by id. The two bytes fit in what the budget charges for a square
    size_t size, collections  # of that table, and the store's count when it was made
    size_t passes, misses  # as the first thread counts them

# The move of each motion, clockwise from south-east. Motion k + 4 is the opposite of motion k.
cdef int[8][2] MOVES = [[1, 1], [0, 2], [-1, 1], [-2, 0], [-1, -1], [0, -2], [1, -1], [2, 0]]

# The first line of each quarter of a square, in half sides, for each axis.
cdef uint8_t[4][4] QUARTER_LINES = [[1, 2, 0, 1], [0, 1, 0, 1], [0, 1, 1, 2], [0, 0, 1, 1]]


# The recursion on pairs


cdef int advance_pairs(Worker* worker, Id* sides, int count, int level, int kind) except -1 nogil:
    """Like `advance_all`, for the first sides of some pairs, followed by their second sides."""
    cdef int i, verdict, pairs = count // 2
    cdef Id* notes = sides + count  # for the pairs whose sides must be advanced together
    cdef Id* apart = notes + pairs  # the sides of the others
    cdef Id* top = apart + count
    memset(notes, 0, (top - notes) * sizeof(Id))
    for i in range(count):
        prefetch(worker.step.base.streams.motions + sides[i])
    for i in range(pairs):
        if sides[i] | sides[pairs + i]:
            verdict = separate(worker, sides + i, sides + pairs + i, level, top)
            if verdict == UNWINDING:
                return STOPPED
            if verdict:
                apart[i], apart[pairs + i] = sides[i], sides[pairs + i]
                sides[i] = sides[pairs + i] = EMPTY
    if make_pair_notes(worker, sides, pairs, notes, top):
        return STOPPED
    if advance_all(worker, apart, count, level, kind):
        return STOPPED
    memcpy(sides, apart, count * sizeof(Id))
    if recall_or_compute(worker, notes, pairs, level, kind, advance_notes):
        return STOPPED
    for i in range(pairs):
        sides[i] |= children(notes[i])[0]
        sides[pairs + i] |= children(notes[i])[1]
    return 0


cdef int advance_notes(Worker* worker, Id* notes, int size, int level, int kind) except -1 nogil:
    cdef Id* sides = notes + size
    cdef int i
    for i in range(size):
        sides[i], sides[size + i] = children(notes[i])[0], children(notes[i])[1]
        if worker.root_count and sides[i] and sides[size + i]:
            worker.step.base.streams.misses += 1
    if run_two_phases(worker, sides, 2 * size, level, kind, advance_pairs):
        return STOPPED
    return make_pair_notes(worker, sides, size, notes, sides + 2 * size)


cdef int make_pair_notes(
    Worker* worker, const Id* sides, int pairs, Id* notes, const Id* top
) except -1 nogil:
    """The note of two empty sides is EMPTY."""
    cdef Id first, second, subject = worker.step.base.streams.subjects[PAIR_SUBJECT]
    cdef int i
    if reserve(worker, pairs, top):
        return STOPPED
    for i in range(pairs):
        first, second = sides[i], sides[pairs + i]
        set_four(worker.keys + 4 * i, first, second, EMPTY, subject if first | second else EMPTY)
    intern_nodes(worker.allocator, worker.keys, notes, pairs)
    return 0


cdef int separate(Worker* worker, Id* first, Id* second, int level, Id* top) except -1 nogil:
    """Whether the sides can be advanced apart, or UNWINDING. Cells may move between the sides."""
    cdef int verdict
    if first[0] and second[0]:
        verdict = pass_each_other(worker, first[0], second[0], level, top)
        if level > BLOCK_LEVEL and verdict != UNWINDING and worker.root_count:
            worker.step.base.streams.passes += verdict
        if level > BLOCK_LEVEL or verdict:
            return verdict
        if reserve(worker, SQUARES_IN_BLOCK, top):
            return UNWINDING
        first[0], second[0] = merged(worker.allocator, first[0], second[0], level), EMPTY

    # A lone square that flies joins the tree for its heading. This is what sorts the cells.
    cdef Id square = first[0] | second[0]
    cdef int motions = motions_of(worker, square, level, top)
    if motions == UNWINDING:
        return UNWINDING
    if not motions and level > BLOCK_LEVEL:
        return False
    second[0] = square if motions & SECOND_TREE_MOTIONS else EMPTY
    first[0] = square ^ second[0]
    return True


cdef Id merged(Allocator* allocator, Id first, Id second, int level) noexcept nogil:
    cdef Square both
    cdef Id quarters[4]
    cdef int i
    if not first or not second:
        return first | second
    if level == LEAF_LEVEL:
        for i in range(4):
            both.words[i] = arena.squares[first].words[i] | arena.squares[second].words[i]
        return intern_leaf(allocator, &both)
    for i in range(4):
        quarters[i] = merged(allocator, children(first)[i], children(second)[i], level - 1)
    return intern_node(allocator, quarters)


cdef int pass_each_other(Worker* worker, Id first, Id second, int level, Id* top) except -1 nogil:
    """Whether two squares fly opposite ways in lanes far enough apart, or UNWINDING.

    Every fourth generation each side is its first self, slid along its lanes, so only the three
    generations between matter. In those a side may grow by three lines, or by six diagonal ones.
    No neighbourhood may then hold cells of both, and one spans three lines, or five diagonal ones.
    """
    cdef int ours = motions_of(worker, first, level, top)
    if not ours or ours == UNWINDING:
        return ours
    cdef int theirs = motions_of(worker, second, level, top)
    if theirs == UNWINDING:
        return UNWINDING
    cdef int opposed = ours & (theirs << AXES | theirs >> AXES)
    if not opposed or level > HIGHEST_PASSING_LEVEL:
        return False

    cdef int lane, axis = lowest_bit(opposed) % AXES
    cdef int gap = 8 if axis % 2 else 16  # the empty lines needed
    cdef Lanes one, other
    if find_lanes(worker, first, level, axis, top, &one):
        return UNWINDING
    if find_lanes(worker, second, level, axis, top, &other):
        return UNWINDING
    if <int64_t>max(one.first, other.first) - min(one.last, other.last) > gap:
        return True
    for lane in range(-gap // LANE_WIDTH, gap // LANE_WIDTH + 1):
        if rotated(one.mask, lane) & other.mask:
            return False
    return True


# Motions


cdef inline int motions_of(Worker* worker, Id square, int level, Id* top) except -1 nogil:
    """The motions of a square that the stack keeps alive, or UNWINDING."""
    cdef int known = atomic_get(&worker.step.base.streams.motions[square])
    return known ^ KNOWN if known else find_motions(worker, square, level, top)


cdef int find_motions(Worker* worker, Id square, int level, Id* top) except -1 nogil:
    """Above the base, they are those that all nine parts share. Most squares fail on a quarter."""
    cdef Streams* streams = worker.step.base.streams
    cdef int i, part, motions = ALL_MOTIONS
    if level == BASE_LEVEL:
        motions = base_motions(<BlockRule*>worker.step.base.rule, square)
    else:
        for i in range(4):
            part = motions_of(worker, children(square)[i], level - 1, top) if motions else 0
            if part == UNWINDING:
                return UNWINDING
            motions &= part
        if motions:
            if reserve(worker, 5, top):
                return UNWINDING
            split_in_nine(worker, &square, 1, top)
            for i in range(PARTS):
                part = motions_of(worker, top[i], level - 1, top + PARTS) if motions else 0
                if part == UNWINDING:
                    return UNWINDING
                motions &= part
    atomic_set(&streams.motions[square], motions | KNOWN)
    return motions


cdef int base_motions(const BlockRule* rule, Id square) noexcept nogil:
    """Run a square of 32×32 cells in the middle of an empty block, and try each move."""
    cdef const uint64_t* block[16]
    cdef Square later[4]
    cdef uint64_t before[2 * LEAF_SIDE]
    cdef uint64_t after[2 * LEAF_SIDE]
    cdef uint64_t wrong, inner = (1 << 2 * LEAF_SIDE - PERIOD) - (1 << PERIOD)
    cdef int i, y, dx, dy, motions = 0
    for i in range(16):
        block[i] = arena.squares[EMPTY].words
    for i in range(4):
        block[5 + i // 2 * 4 + i % 2] = arena.squares[children(square)[i]].words
    rule.kernel(rule.phases, block, PERIOD, False, later[0].words)
    for y in range(2 * LEAF_SIDE):
        i = NW if y < LEAF_SIDE else SW
        before[y] = whole_row(leaf_rows(children(square)[i]), leaf_rows(children(square)[i + 1]), y)
        after[y] = whole_row(later[i].rows, later[i + 1].rows, y)
    for i in range(8):
        dx, dy, wrong = MOVES[i][0], MOVES[i][1], 0
        for y in range(PERIOD, 2 * LEAF_SIDE - PERIOD):
            wrong |= after[y] ^ before[y - dy] << PERIOD + dx >> PERIOD
        motions |= (not wrong & inner) << i
    return motions


cdef inline uint64_t whole_row(const uint16_t* west, const uint16_t* east, int y) noexcept nogil:
    return west[y % LEAF_SIDE] | <uint64_t>east[y % LEAF_SIDE] << LEAF_SIDE


cdef int refresh_motions(Streams* streams) except -1 nogil:
    """Start a new table if ids have been freed, or may outgrow it. Both stop all helpers."""
    if streams.collections != arena.collections or streams.size <= live_index.id_mask:
        forget_motions(streams)
        streams.motions = <uint16_t*>map_zeros((live_index.id_mask + 1ULL) * sizeof(uint16_t))
        if not streams.motions:
            raise MemoryError
        streams.size, streams.collections = live_index.id_mask + 1ULL, arena.collections
        streams.motions[EMPTY] = ALL_MOTIONS | KNOWN
    return 0


cdef void forget_motions(Streams* streams) noexcept nogil:
    if streams.motions:
        munmap(streams.motions, streams.size * sizeof(uint16_t))
    streams.motions, streams.size = NULL, 0


# Lanes


cdef int find_lanes(
    Worker* worker, Id square, int level, int axis, Id* top, Lanes* lanes
) except -1 nogil:
    """For a square that is not empty. Its note has no results, and holds the lanes instead."""
    cdef Node* note
    if level == LEAF_LEVEL:
        lanes[0] = leaf_lanes(leaf_rows(square), axis)
        return 0
    if level > BLOCK_LEVEL:
        if reserve(worker, 1, top):
            return STOPPED
        set_four(worker.keys, square, EMPTY, EMPTY, worker.step.base.streams.subjects[axis])
        top[0] = intern_node(worker.allocator, worker.keys)
        note = &arena.squares[top[0]].node
        lanes.mask = atomic_get(&note.population)
        if lanes.mask:
            lanes.first, lanes.last = atomic_get(&note.results[0]), atomic_get(&note.results[1])
            return 0

    cdef Lanes part
    cdef uint32_t offset
    cdef int i
    lanes[0] = Lanes(0, UINT32_MAX, 0)
    for i in range(4):
        if children(square)[i]:
            if find_lanes(worker, children(square)[i], level - 1, axis, top + 1, &part):
                return STOPPED
            offset = <uint32_t>QUARTER_LINES[axis][i] << (level - 1)
            lanes.mask |= rotated(part.mask, offset // LANE_WIDTH)
            lanes.first = min(lanes.first, offset + part.first)
            lanes.last = max(lanes.last, offset + part.last)

    if level > BLOCK_LEVEL:
        note = &arena.squares[top[0]].node
        atomic_set(&note.results[0], lanes.first)
        atomic_set(&note.results[1], lanes.last)
        atomic_set(&note.population, lanes.mask)  # this publishes the lanes
    return 0


cdef Lanes leaf_lanes(const uint16_t* rows, int axis) noexcept nogil:
    cdef uint32_t row, lines = 0, mask = 0
    cdef int y, lane
    for y in range(LEAF_SIDE):
        row = rows[y]
        if axis == 0:
            lines |= row << (LEAF_SIDE - 1 - y)
        elif axis == 1:
            lines |= row
        elif axis == 2:
            lines |= row << y
        else:
            lines |= (row != 0) << y
    for lane in range(4):
        mask |= (<uint8_t>(lines >> LANE_WIDTH * lane) != 0) << lane
    return Lanes(mask, lowest_bit(lines), 63 - leading_zeros(lines))


cdef inline uint32_t rotated(uint32_t mask, unsigned places) noexcept nogil:
    return mask << (places & 31) | mask >> (-places & 31)


cdef class StreamLife(HashLife):
    """Runs a two-state rule without B0 on the plane.

    It keeps its two trees for as long as it is given the planes that it last returned.
    """

    cdef Streams streams
    cdef readonly tuple trees  # the first and the second
    cdef Tree whole  # their union

    def __init__(self, bytes table, threads=1):
        HashLife.__init__(self, (table,), threads)
        self.split(Tree(), Tree())

    def __dealloc__(self):
        forget_motions(&self.streams)

    @property
    def passes(self):
        """How many pairs with cells on both sides have passed each other, above a block."""
        return self.streams.passes

    @property
    def misses(self):
        """How many other such pairs have had to be computed."""
        return self.streams.misses

    def split(self, Tree first not None, Tree second not None):
        """Expect to advance the union of two trees, with its cells divided so."""
        self.trees, self.whole = (first, second), first | second

    def advance(self, tuple planes, generation, count, double deadline, int level=0):
        """As `HashLife.advance`."""
        trees = self.trees if planes[0] == self.whole else (planes[0], Tree())
        trees = self._advance_trees(*trees, count, deadline, level_for(planes, count, level))
        if trees is None:
            return None
        self.split(*trees)
        return (self.whole,)

    @writes
    def _advance_trees(self, Tree first, Tree second, count, double deadline, int level):
        cdef Id[2] sides = [grown(first, level), grown(second, level)]
        cdef TemporaryRoots subjects = TemporaryRoots(SUBJECTS)
        cdef Square leaves[SUBJECTS]
        cdef int i
        memset(leaves, 0, sizeof(leaves))
        for i in range(SUBJECTS):
            leaves[i].rows[0] = 1 + i
        with subjects:
            make_leaves(leaves[0].rows, subjects.ids, SUBJECTS)
            memcpy(self.streams.subjects, subjects.ids, sizeof(self.streams.subjects))
            refresh_motions(&self.streams)
            if not self.step(sides, level, 0, count, deadline, &self.streams):
                return None
        return tree_of(sides[0], level - 1), tree_of(sides[1], level - 1)
