"""Writes the formats that go row by row: RLE's runs, and lists of coordinates.

RLE is written from the cells that differ from the one on their left, so that the cost follows the
number of runs, however long they are. A change in a plane flips that bit of the state.

    cells    . . o o o . o .
    changes  . . 1 . . 1 1 1      2b3obo

Each band of leaves is copied out under the GIL, and turned into text without it.
"""

cimport cython
from libc.stdint cimport int64_t, uint16_t, uint64_t
from libc.string cimport memset

from wlgol._bits cimport lowest_bit
from wlgol.formats._text cimport TextBuffer, digit_count, make_room, put, put_number
from wlgol.store._buffers cimport MISSING, Buffer, Memo
from wlgol.store._store cimport (
    EMPTY,
    LEAF_LEVEL,
    LEAF_SIDE,
    NE,
    NW,
    SE,
    SW,
    Id,
    children,
    leaf_rows,
    make_leaves,
    make_node,
)
from wlgol.trees._bands cimport Bands
from wlgol.trees._tree cimport Tree, grown, tree_of

from wlgol.formats import limits
from wlgol.store._store import writes
from wlgol.watch import checkpoint

cdef enum:
    LINE_LENGTH = 70
    LETTERS = 24  # A to X
    NEAR_LEVEL = 62  # up to here, coordinates and their differences are machine words
    NEW_ROW = 256  # in place of a state
    END = 257

cdef uint64_t MAX_RUN = limits.MAX_RUN


cdef Id changes_in(Id west, Id square, int level, Memo memo) except 0xFFFFFFFF nogil:
    """A square's changes depend on the square to its west too, so that pair is the memo's key."""
    if west == EMPTY and square == EMPTY:
        return EMPTY
    cdef Id result = memo.get(west, square)
    if result != MISSING:
        return result

    cdef const Id* parts = children(square)
    cdef Id[4] wests = [children(west)[NE], parts[NW], children(west)[SE], parts[SW]]
    cdef Id quarters[4]
    cdef uint16_t rows[4][LEAF_SIDE]
    cdef int index
    if level == LEAF_LEVEL + 1:
        for index in range(4):
            leaf_changes(leaf_rows(wests[index]), leaf_rows(parts[index]), rows[index])
        make_leaves(<uint16_t*>rows, quarters, 4)
    else:
        for index in range(4):
            quarters[index] = changes_in(wests[index], parts[index], level - 1, memo)
    result = make_node(quarters[NW], quarters[NE], quarters[SW], quarters[SE])
    memo.put(west, square, result)
    return result


cdef inline void leaf_changes(
    const uint16_t* west, const uint16_t* rows, uint16_t* changed
) noexcept nogil:
    cdef int y
    for y in range(LEAF_SIDE):
        changed[y] = rows[y] ^ (rows[y] << 1 | west[y] >> (LEAF_SIDE - 1))


@writes
def changes_of(Tree tree not None):
    """`tree ^ tree.translate(1, 0)`, in one pass and with half the nodes."""
    cdef int level = tree.level + 1  # the last run can end just outside the tree's own square
    cdef Id root = grown(tree, level)
    cdef Memo memo = Memo()
    with nogil:
        root = changes_in(EMPTY, root, level, memo)
    return tree_of(root, level)


@cython.final
@cython.internal
cdef class Band:
    """Sixteen rows of some planes, at the leaves where any of them has a cell."""

    cdef Bands walk
    cdef list plane_walks  # each at its next band, or None when it has no more
    cdef Buffer words  # uint16_t by row, then leaf, then plane
    cdef size_t count  # of leaves
    cdef int depth
    cdef bint far
    cdef int64_t top  # unless `far`
    cdef object first_row, height

    def __cinit__(self, Tree anywhere not None, tuple planes not None):
        self.walk = Bands(anywhere)
        self.plane_walks = [next_band(Bands(plane)) for plane in planes]
        self.words = Buffer()
        self.depth = len(planes)
        self.far = anywhere.level > NEAR_LEVEL
        _, self.first_row, _, self.height = anywhere.bbox or (0, 0, 0, 0)

    cdef bint advance(self) except -1:
        cdef Bands walk
        cdef int plane
        if not self.walk.advance():
            return False
        checkpoint(max(self.walk.top - self.first_row, 0) / self.height)
        self.top = 0 if self.far else self.walk.top
        self.count = self.walk.count
        cdef size_t size = LEAF_SIDE * self.count * self.depth * sizeof(uint16_t)
        self.words.reserve(size)
        memset(self.words.data, 0, size)
        for plane, walk in enumerate(self.plane_walks):
            if walk is not None and walk.top == self.walk.top:
                self.copy(walk, plane)
                self.plane_walks[plane] = next_band(walk)
        return True

    cdef int copy(self, Bands walk, int plane) except -1:
        cdef const uint16_t* rows
        cdef size_t index, leaf = 0
        cdef int row
        for index in range(walk.count):
            while self.left(leaf) != <int64_t>walk.leaves[index].x or (
                self.far and self.walk.left_of(leaf) != walk.left_of(index)
            ):
                leaf += 1
            rows = leaf_rows(walk.leaves[index].square)
            for row in range(LEAF_SIDE):
                self.planes_at(row, leaf)[plane] = rows[row]
        return 0

    cdef inline uint16_t* planes_at(self, int row, size_t leaf) noexcept nogil:
        return <uint16_t*>self.words.data + (row * self.count + leaf) * self.depth

    cdef inline int64_t left(self, size_t leaf) noexcept nogil:
        return <int64_t>self.walk.leaves[leaf].x


cdef Bands next_band(Bands walk):
    return walk if walk.advance() else None


@cython.final
@cython.internal
cdef class RunWriter:
    cdef TextBuffer output
    cdef Band band
    cdef char prefixes[END + 1]  # by state: the first character of a tag that has two, or 0
    cdef char tags[END + 1]
    cdef int column  # of the text

    # Where the last run ended. In a far tree, only the exact values are kept up.
    cdef int64_t x, y
    cdef object exact_x, exact_y
    cdef int64_t margin
    cdef object exact_margin

    def __cinit__(self, Band band, bint multistate, emit):
        cdef int state
        self.band = band
        self.output = TextBuffer(emit)
        for state in range(1, NEW_ROW):
            self.prefixes[state] = c"o" + (state - 1) // LETTERS if state > LETTERS else 0
            self.tags[state] = c"A" + (state - 1) % LETTERS if multistate else c"o"
        self.tags[0] = c"." if multistate else c"b"
        self.tags[NEW_ROW], self.tags[END] = c"$", c"!"

    cdef int write_row(self, int row) except -1 nogil:
        cdef const uint16_t* planes
        cdef unsigned changes
        cdef size_t leaf
        cdef int plane, bit, state = 0
        cdef bint started = False
        for leaf in range(self.band.count):
            planes = self.band.planes_at(row, leaf)
            changes = 0
            for plane in range(self.band.depth):
                changes |= planes[plane]
            if changes and not started:
                self.start_row(row)
                started = True
            while changes:
                bit = lowest_bit(changes)
                changes &= changes - 1
                self.end_run(leaf, bit, state)
                for plane in range(self.band.depth):
                    state ^= (planes[plane] >> bit & 1) << plane
        return 0

    cdef int start_row(self, int row) except -1 nogil:
        if self.band.far:
            return self.start_far_row(row)
        self.put_run(self.band.top + row - self.y, NEW_ROW)
        self.x, self.y = self.margin, self.band.top + row
        return 0

    cdef inline int end_run(self, size_t leaf, int bit, int state) except -1 nogil:
        if self.band.far:
            return self.end_far_run(leaf, bit, state)
        cdef int64_t x = self.band.left(leaf) + bit
        self.put_run(x - self.x, state)
        self.x = x
        return 0

    cdef int start_far_row(self, int row) except -1 with gil:
        y = self.band.walk.top + row
        self.put_exact(y - self.exact_y, NEW_ROW)
        self.exact_x, self.exact_y = self.exact_margin, y
        return 0

    cdef int end_far_run(self, size_t leaf, int bit, int state) except -1 with gil:
        x = self.band.walk.left_of(leaf) + bit
        self.put_exact(x - self.exact_x, state)
        self.exact_x = x
        return 0

    cdef inline int put_run(self, uint64_t length, int state) except -1 nogil:
        cdef bint counted = length > 1
        if length == 0:
            return 0
        if length < 10:  # no branch on `counted`, which a soup makes unpredictable
            self.start_token(counted, state)
            self.output.at[0] = c"0" + length
            self.output.at += counted
        elif length > MAX_RUN and 0 < state < NEW_ROW:
            with gil:
                raise limits.run_too_long()
        else:
            self.start_token(digit_count(length), state)
            put_number(self.output, length)
        self.put_tag(state)
        return 0

    cdef int put_exact(self, length, int state) except -1:
        if length < 1ULL << 63 or 0 < state < NEW_ROW:
            return self.put_run(min(length, 1ULL << 63), state)
        digits = str(length)
        self.start_token(len(digits), state)
        self.output.put_text(digits)
        self.put_tag(state)
        return 0

    cdef inline int start_token(self, int digits, int state) except -1 nogil:
        cdef int length = digits + (self.prefixes[state] != 0) + 1
        if self.column + length > LINE_LENGTH and self.column:
            put(self.output, c"\n")
            make_room(self.output)
            self.column = 0
        self.column += length
        return 0

    cdef inline void put_tag(self, int state) noexcept nogil:
        if self.prefixes[state]:
            put(self.output, self.prefixes[state])
        put(self.output, self.tags[state])


def write_runs(Tree anywhere, tuple changes, left, top, bint multistate, emit):
    """Write RLE's body from each plane's changes and their union, starting at (left, top)."""
    cdef Band band = Band(anywhere, changes)
    cdef RunWriter writer = RunWriter(band, multistate, emit)
    cdef int row
    writer.exact_margin, writer.exact_y = left, top
    if not band.far:
        writer.margin, writer.y = left, top
    while band.advance():
        with nogil:
            for row in range(LEAF_SIDE):
                writer.write_row(row)
    writer.put_run(1, END)
    put(writer.output, c"\n")
    writer.output.flush()


def write_coordinates(Tree tree, emit):
    """Write a line of `x y` for each cell."""
    cdef Band band = Band(tree, (tree,))
    cdef TextBuffer output = TextBuffer(emit)
    cdef unsigned bits
    cdef size_t leaf
    cdef int row
    while band.advance():
        with nogil:
            for row in range(LEAF_SIDE):
                for leaf in range(band.count):
                    bits = band.planes_at(row, leaf)[0]
                    while bits:
                        put_cell(output, band, leaf, lowest_bit(bits), row)
                        bits &= bits - 1
    output.flush()


cdef int put_cell(TextBuffer output, Band band, size_t leaf, int column, int row) except -1 nogil:
    make_room(output)
    if band.far:
        with gil:
            output.put_text(f"{band.walk.left_of(leaf) + column} ")
            output.put_text(f"{band.walk.top + row}\n")
    else:
        put_signed(output, band.left(leaf) + column, c" ")
        put_signed(output, band.top + row, c"\n")
    return 0


cdef inline void put_signed(TextBuffer output, int64_t number, char after) noexcept nogil:
    if number < 0:
        put(output, c"-")
    put_number(output, max(number, -number))
    put(output, after)
