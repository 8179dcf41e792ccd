"""Reads Trees: their cells in the order of a page, their bounding box, and their joint population.

Nothing here makes a square or is charged to the budget, so it all works at the memory limit.

A page has rows from top to bottom, each from left to right. A *strip* is the squares of one level
that lie side by side and are not empty. Its upper halves form a strip of the next level down, and
so do its lower halves. The walk keeps one strip for each level, and the strips of leaves are the
*bands*. Each node is visited twice and gaps cost nothing.

To count their union, trees are walked side by side, a *stack* of one square from each. Their roots
may differ in level, but all meet at the origin. So each quadrant of the plane is walked apart, and
a smaller square stays in the corner that touches the origin until the walk comes down to its level.
"""

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int64_t, uint8_t, uint16_t

from wlgol._bits cimport lowest_bit
from wlgol.store._buffers cimport MISSING, Memo
from wlgol.store._roots cimport count_cells, population as square_population
from wlgol.store._store cimport (
    EMPTY, LEAF_LEVEL, LEAF_SIDE, NE, NW, SE, SW, arena, children, leaf_rows, poll_cancel,
)

from itertools import groupby
from operator import itemgetter

from wlgol.errors import LimitError

cdef enum:
    ROW_BITS = 28  # the largest pattern file can spell out 2^28 cells in one row
    WIDEST_BAND = 1 << (ROW_BITS - LEAF_LEVEL)
    ARRAY_LEVEL = 9  # a square of this level is copied into an array at one go
    NODES_PER_POLL = 1 << 12
    MAX_TREES = 16
    UNREMEMBERED_LEVEL = 7  # a stack of this level is quicker to count than to look up

cdef struct Stack:
    int count
    Id squares[MAX_TREES]  # none is EMPTY
    int levels[MAX_TREES]

cdef struct Array:
    uint8_t* states
    int64_t width, height
    uint8_t bit


# Cells in the order of a page


@cython.final
cdef class Bands:
    def __cinit__(self, Root tree not None):
        cdef Memo widths = Memo(charged=False)
        if tree.level > ROW_BITS and widest_band(widths, tree.id, tree.level) > WIDEST_BAND:
            raise LimitError(f"the rows are too long to list: the limit is 2^{ROW_BITS} cells")
        self.tree = tree
        self.level = tree.level
        self.top = -(<object>1 << (tree.level - 1))
        self.pieces = Buffer(charged=False)
        self.pieces.reserve(sizeof(Piece))
        (<Piece*>self.pieces.data)[0] = Piece(wrapped(self.top), tree.id, 0)
        self.strips = Buffer(charged=False)
        self.strips.reserve((tree.level + 1) * sizeof(Strip))
        (<Strip*>self.strips.data)[tree.level] = Strip(0, 1, 0)

    cdef bint advance(self) except -1:
        cdef Strip* strips = <Strip*>self.strips.data
        if self.level == LEAF_LEVEL:
            climb(self)
        while self.level <= self.tree.level:
            if self.level == LEAF_LEVEL:
                self.leaves = <Piece*>self.pieces.data + strips[LEAF_LEVEL].start
                self.count = strips[LEAF_LEVEL].count
                return True
            if strips[self.level].halves_taken == 2:
                self.level += 1
            else:
                descend(self)
                if not strips[self.level].count:
                    climb(self)
        return False

    cdef object left_of(self, size_t index):
        if self.tree.level <= 64:
            return <int64_t>self.leaves[index].x
        cdef const Strip* strips = <Strip*>self.strips.data
        cdef uint32_t descent
        cdef int level
        left = -(<object>1 << (self.tree.level - 1))
        for level in range(LEAF_LEVEL, self.tree.level):
            descent = (<Piece*>self.pieces.data)[strips[level].start + index].descent
            if descent & 1:
                left += <object>1 << level
            index = descent >> 1
        return left


cdef uint32_t widest_band(Memo memo, Id square, int level) except 0xFFFFFFFF:
    """An upper bound on the leaves in one band of a square. It stops just past WIDEST_BAND."""
    if square == EMPTY or level == LEAF_LEVEL:
        return square != EMPTY
    cdef uint32_t widths[4]
    cdef uint32_t width = memo.get(square, 0)
    cdef int quarter
    if width == MISSING:
        for quarter in range(4):
            widths[quarter] = widest_band(memo, children(square)[quarter], level - 1)
        width = min(max(widths[NW] + widths[NE], widths[SW] + widths[SE]), WIDEST_BAND + 1)
        memo.put(square, 0, width)
    return width


cdef uint64_t wrapped(coordinate) except? 0:
    return coordinate & 0xFFFF_FFFF_FFFF_FFFF


cdef int climb(Bands bands) except -1:
    """Leaves the lowest strip, and moves past the rows that it covers."""
    bands.top += <object>1 << bands.level
    bands.level += 1
    return 0


cdef int descend(Bands bands) except -1:
    """Makes a strip of the next half of the lowest one."""
    cdef Strip* strip = <Strip*>bands.strips.data + bands.level
    bands.pieces.reserve((strip.start + 3 * strip.count) * sizeof(Piece))
    cdef const Piece* parents = <Piece*>bands.pieces.data + strip.start
    cdef Piece* pieces = <Piece*>parents + strip.count
    cdef uint64_t width = 1ULL << (bands.level - 1) if bands.level <= 64 else 0
    cdef size_t descent, count = 0
    cdef Id child
    for descent in range(2 * strip.count):
        child = children(parents[descent >> 1].square)[2 * strip.halves_taken + (descent & 1)]
        if child != EMPTY:
            pieces[count] = Piece(parents[descent >> 1].x + (descent & 1) * width, child, descent)
            count += 1
    strip.halves_taken += 1
    bands.level -= 1
    (strip - 1)[0] = Strip(strip.start + strip.count, count, 0)
    return 0


def cells(tuple trees not None):
    """Yields each (x, y) that is in any of the trees, row by row."""
    cdef unsigned bits
    for y, left, bits in _leaf_rows(trees[0]) if len(trees) == 1 else _merged_rows(trees):
        while bits:
            yield left + lowest_bit(bits), y
            bits &= bits - 1


def _merged_rows(tuple trees):
    from heapq import merge  # start-up does not need it

    for (y, left), rows in groupby(merge(*map(_leaf_rows, trees)), itemgetter(0, 1)):
        bits = 0
        for row in rows:
            bits |= row[2]
        yield y, left, bits


def _leaf_rows(Root tree not None):
    """Yields (y, left, bits) for each row of a leaf that has cells, in the order of a page."""
    cdef Bands bands = Bands(tree)
    cdef size_t index
    cdef unsigned bits
    cdef int row
    while bands.advance():
        for row in range(LEAF_SIDE):
            y = bands.top + row
            for index in range(bands.count):
                bits = leaf_rows(bands.leaves[index].square)[row]
                if bits:
                    yield y, bands.left_of(index), bits


# Cells into an array


def mark_states(Root tree not None, states, left, top, int plane):
    """Sets bit `plane` of the elements that are cells. Element [0, 0] is the cell (left, top)."""
    cdef Py_buffer view
    cdef Array array
    PyObject_GetBuffer(states, &view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
    try:
        if view.ndim != 2 or view.itemsize != 1:
            raise TypeError("states are rows of bytes")
        array = Array(<uint8_t*>view.buf, view.shape[1], view.shape[0], 1 << plane)
        half = <object>1 << (tree.level - 1)
        if view.len:
            mark_far(&array, tree.id, tree.level, -half - left, -half - top)
    finally:
        PyBuffer_Release(&view)


cdef int mark_far(const Array* array, Id square, int level, x, y) except -1:
    """The square's corner is at (x, y) in the array, which may be at any distance."""
    cdef int quarter
    side = <object>1 << level
    if square == EMPTY or not (-side < x < array.width and -side < y < array.height):
        return 0
    if level <= ARRAY_LEVEL:
        mark_near(array, square, level, x, y)
        return poll_cancel()
    for quarter in range(4):
        mark_far(
            array, children(square)[quarter], level - 1,
            x + (quarter & 1) * side // 2, y + (quarter >> 1) * side // 2,
        )
    return 0


cdef void mark_near(const Array* array, Id square, int level, int64_t x, int64_t y) noexcept:
    cdef int64_t row, column, side = 1 << level
    cdef unsigned bits
    cdef int quarter
    if square == EMPTY or not (-side < x < array.width and -side < y < array.height):
        return
    if level > LEAF_LEVEL:
        for quarter in range(4):
            mark_near(
                array, children(square)[quarter], level - 1,
                x + (quarter & 1) * side // 2, y + (quarter >> 1) * side // 2,
            )
        return
    for row in range(max(y, 0), min(y + LEAF_SIDE, array.height)):
        bits = leaf_rows(square)[row - y]
        while bits:
            column = x + lowest_bit(bits)
            if 0 <= column < array.width:
                array.states[row * array.width + column] |= array.bit
            bits &= bits - 1


# The bounding box


def bounding_box(Root root not None):
    """(left, top, width, height) of a tree that is not empty, by a walk along its edges."""
    half = <object>1 << (root.level - 1)
    left, right = margin(root, NW, SW), margin(root, NE, SE)
    top, bottom = margin(root, NW, NE), margin(root, SW, SE)
    return left - half, top - half, 2 * half - left - right, 2 * half - top - bottom


cdef object margin(Root root, int corner, int next_corner):
    """The number of empty lines along the side of a root that runs between two corners.

    The front is the set of distinct squares nearest to that side. At each level it moves to their
    near children or, if those are all empty, to their far children.
    """
    cdef Buffer front = Buffer(charged=False), following = Buffer(charged=False)
    cdef Memo seen = Memo(charged=False)
    front.reserve(sizeof(Id))
    (<Id*>front.data)[0] = root.id
    cdef size_t count = 1, found
    lines = 0
    for _ in range(LEAF_LEVEL, root.level):
        lines *= 2
        found = gather(<Id*>front.data, count, corner, next_corner, seen, following)
        if not found:
            lines += 1
            found = gather(<Id*>front.data, count, SE - corner, SE - next_corner, seen, following)
        front, following, count = following, front, found
    return lines * LEAF_SIDE + leaf_margin(<Id*>front.data, count, corner, next_corner)


cdef Py_ssize_t gather(
    const Id* nodes, size_t count, int corner, int next_corner, Memo seen, Buffer found
) except -1:
    """Lists the distinct children in two corners of the nodes, and returns their number."""
    found.reserve(2 * count * sizeof(Id))
    cdef size_t index, total = 0
    cdef Id child
    for index in range(2 * count):
        if index % NODES_PER_POLL == NODES_PER_POLL - 1:
            poll_cancel()
        child = children(nodes[index >> 1])[next_corner if index & 1 else corner]
        if child != EMPTY and seen.get(child, 0) == MISSING:
            seen.put(child, 0, True)
            (<Id*>found.data)[total] = child
            total += 1
    return total


cdef int leaf_margin(const Id* leaves, size_t count, int corner, int next_corner) noexcept:
    cdef bint side_is_horizontal = next_corner - corner == 1
    cdef unsigned used_lines = 0
    cdef const uint16_t* rows
    cdef size_t index
    cdef int y, lines = 0
    for index in range(count):
        rows = leaf_rows(leaves[index])
        for y in range(LEAF_SIDE):
            used_lines |= (rows[y] != 0) << y if side_is_horizontal else rows[y]
    while not used_lines >> (lines if corner == NW else LEAF_SIDE - 1 - lines) & 1:
        lines += 1
    return lines


# The population of a union


def population(tuple planes not None):
    """The number of cells that are in any of the trees."""
    if len(planes) == 1:
        return planes[0].population
    if len(planes) > MAX_TREES:
        raise ValueError(f"at most {MAX_TREES} trees can be counted together")
    cdef int quarter, level = max([tree.level for tree in planes])
    cdef Stack stack
    cdef dict known = {}
    total = 0
    for quarter in range(4):
        stack.count = 0
        for plane in planes:
            push(&stack, children((<Root?>plane).id)[quarter], plane.level - 1)
        total += count_large(&stack, level - 1, SE - quarter, known)
    return total


cdef inline void push(Stack* stack, Id square, int level) noexcept:
    stack.squares[stack.count], stack.levels[stack.count] = square, level
    stack.count += square != EMPTY


cdef inline void take_quarter(
    const Stack* stack, int level, int corner, int quarter, Stack* part
) noexcept:
    cdef int i
    part.count = 0
    for i in range(stack.count):
        if stack.levels[i] == level:
            push(part, children(stack.squares[i])[quarter], level - 1)
        elif quarter == corner:
            push(part, stack.squares[i], stack.levels[i])


cdef object count_large(const Stack* stack, int level, int corner, dict known):
    cdef Stack part
    cdef int quarter
    if stack.count <= 1:
        return square_population(stack.squares[0], stack.levels[0]) if stack.count else 0
    if level <= UNREMEMBERED_LEVEL:
        return count_small(stack, level, corner)
    key = corner, (<char*>stack.squares)[:stack.count * sizeof(Id)]
    total = known.get(key)
    if total is None:
        poll_cancel()
        total = 0
        for quarter in range(4):
            take_quarter(stack, level, corner, quarter, &part)
            total += count_large(&part, level - 1, corner, known)
        known[key] = total
    return total


cdef unsigned count_small(const Stack* stack, int level, int corner) noexcept:
    cdef uint64_t[4] either = [0, 0, 0, 0]
    cdef unsigned total = 0
    cdef Stack part
    cdef int i, word
    if level == LEAF_LEVEL:
        for i in range(stack.count):
            for word in range(4):
                either[word] |= arena.squares[stack.squares[i]].words[word]
        return count_cells(either)
    for i in range(4):
        take_quarter(stack, level, corner, i, &part)
        if part.count:
            total += count_small(&part, level - 1, corner)
    return total
