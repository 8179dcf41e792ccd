"""Turns the nodes of a macrocell file into nodes of the store, and back, without expanding any.

Both are quadtrees with shared subtrees, so the work follows the number of nodes and not of cells.
They differ at the bottom: the store stops at 16×16, a file at 8×8 or, with more states, at 2×2.
A square below the store's leaves is held as a bitmap in the corner of one word:

    bit 8 * y + x      0  1  2 ..  7
                       8  9 10 .. 15
                       ...

Golly's y runs upwards, which leaves the centre of a file's root one row below our origin. So the
reader first lists the file's nodes, and then makes each square of the store already moved down:
from one node's cells and the last row of the node above it. That row is mostly empty, so a node
seldom gives more than one square. To move Gemini's finished tree takes five times the memory.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from wlgol.trees._tree cimport MAX_LEVEL, Tree, grown, tree_of
from wlgol.formats._text cimport (
    MAX_STATE,
    MAX_STATE_BITS,
    TextBuffer,
    TextCursor,
    is_digit,
    make_room,
    put,
    put_number,
)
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
    make_leaf,
    make_node,
    yield_and_poll,
)

from wlgol.errors import LimitError, PatternError
from wlgol.life import counts
from wlgol.store._store import writes

cdef enum:
    BITMAP_LEVEL = 3
    BITMAP_SIDE = 8

cdef int MAX_FILE_LEVEL = counts.MAX_BITS


cdef union Contents:
    uint64_t bitmap  # below LEAF_LEVEL
    uint32_t quarters[4]  # the numbers of nodes


cdef struct FileNode:
    Contents contents
    int level
    # The last row, 0 if it is empty: at LEAF_LEVEL its bits, and above that the number of the first
    # node that has the same one.
    uint32_t last_row
    uint32_t row_above  # for which `square` was made; MISSING until then
    Id square


@cython.final
@cython.internal
cdef class NodeReader:
    """One pass over the file, for one bit of the states."""

    cdef TextCursor cursor
    cdef int plane
    cdef object check_state
    cdef uint8_t checked[MAX_STATE + 1]
    cdef unsigned states  # all that were seen, ORed
    cdef Buffer nodes  # a FileNode for each number; the first is the empty node
    cdef Memo last_rows  # (the last rows of two quarters, level) → the last row of their node
    cdef Memo squares  # (row above and number, level) → the squares that are in no FileNode
    cdef size_t count
    cdef int highest, at_highest  # a level, and how many nodes have it
    cdef list comments  # offsets

    cdef int read_all(self) except -1 nogil:
        self.add(0)
        self.cursor.skip_blanks()
        while self.cursor.at != self.cursor.end:
            if self.cursor.at[0] == c"#":
                self.pass_comment()
            elif self.cursor.at[0] in b".*$":
                self.add(BITMAP_LEVEL).contents.bitmap = self.read_bitmap()
            else:
                self.read_node()
            self.cursor.finish_line("the end of the node")
            self.cursor.skip_blanks()
        return 0

    cdef inline FileNode* node(self, size_t number) noexcept nogil:
        return <FileNode*>self.nodes.data + number

    cdef FileNode* add(self, int level) except NULL nogil:
        """A new node with no cells, valid until the next is added."""
        self.nodes.reserve((self.count + 1) * sizeof(FileNode))
        cdef FileNode* node = self.node(self.count)
        memset(node, 0, sizeof(FileNode))
        node.level, node.row_above = level, MISSING
        self.count += 1
        if level > self.highest:
            self.highest, self.at_highest = level, 0
        self.at_highest += level == self.highest
        return node

    cdef int pass_comment(self) except -1 nogil:
        with gil:
            self.comments.append(self.cursor.at - self.cursor.start)
        while self.cursor.at != self.cursor.end and self.cursor.at[0] != c"\n":
            self.cursor.at += 1
        return 0

    cdef uint64_t read_bitmap(self) except? 1 nogil:
        cdef const uint8_t* at = self.cursor.at
        cdef uint64_t bitmap = 0
        cdef int x = 0, y = 0
        while True:
            if at[0] == c"$":
                x, y = 0, min(y + 1, BITMAP_SIDE)
            elif not (at[0] == c".") | (at[0] == c"*"):
                break
            elif x < BITMAP_SIDE and y < BITMAP_SIDE:
                bitmap |= <uint64_t>(at[0] == c"*") << (BITMAP_SIDE * y + x)
                x += 1
            elif at[0] == c"*":
                with gil:
                    raise PatternError("a leaf is larger than 8×8")
            at += 1
        self.cursor.at = at
        return bitmap if self.plane == 0 else 0

    cdef int read_node(self) except -1 nogil:
        cdef Contents contents
        cdef uint64_t bitmap = 0, part
        cdef int index
        if not is_digit(self.cursor.at[0]):
            self.cursor.unexpected("a node")
        cdef int64_t level = self.cursor.read_digits()
        if not 1 <= level <= MAX_FILE_LEVEL:
            with gil:
                raise too_deep() if level else PatternError("a node has level 0")
        for index in range(4):
            self.cursor.skip_spaces()
            if level >= LEAF_LEVEL:
                contents.quarters[index] = self.read_child(level)
                continue
            part = self.read_cell() if level == 1 else self.bitmap(self.read_child(level))
            bitmap |= part << (((index & 1) + (index >> 1) * BITMAP_SIDE) << (level - 1))
        cdef FileNode* node = self.add(level)
        if level < LEAF_LEVEL:
            node.contents.bitmap = bitmap
        else:
            node.contents = contents
            node.last_row = self.last_row_of(self.count - 1)
        return 0

    cdef uint64_t read_cell(self) except? 2 nogil:
        cdef int64_t state = self.cursor.read_digits()
        if state > MAX_STATE or not self.checked[state]:
            with gil:
                if state > MAX_STATE:
                    raise PatternError(f"a cell's state is past the last, {MAX_STATE}")
                self.check_state(state)
            self.checked[state] = True
            self.states |= state
        return state >> self.plane & 1

    cdef uint32_t read_child(self, int level) except 0xFFFFFFFF nogil:
        cdef size_t number = self.cursor.read_digits()
        if number >= self.count:
            with gil:
                raise PatternError(f"node {self.count} refers to a node that is not before it")
        cdef int child_level = self.node(number).level
        if number and child_level != level - 1:
            with gil:
                raise PatternError(f"a node of level {level} has a child of level {child_level}")
        return number

    cdef inline uint64_t bitmap(self, uint32_t number) noexcept nogil:
        return self.node(number).contents.bitmap

    cdef inline unsigned leaf_row(self, uint32_t number, int y) noexcept nogil:
        """A row of a node of LEAF_LEVEL."""
        cdef const uint32_t* pair = &self.node(number).contents.quarters[SW * (y >= BITMAP_SIDE)]
        y %= BITMAP_SIDE
        return row_of(self.bitmap(pair[0]), y) | row_of(self.bitmap(pair[1]), y) << BITMAP_SIDE

    cdef uint32_t last_row_of(self, uint32_t number) except 0xFFFFFFFF nogil:
        cdef const FileNode* node = self.node(number)
        if node.level == LEAF_LEVEL:
            return self.leaf_row(number, LEAF_SIDE - 1)
        cdef uint64_t halves = self.node(node.contents.quarters[SW]).last_row
        halves = halves << 32 | self.node(node.contents.quarters[SE]).last_row
        cdef uint32_t first = self.last_rows.get(halves, node.level) if halves else 0
        if first == MISSING:
            self.last_rows.put(halves, node.level, number)
            return number
        return first

    cdef Id moved_down(
        self, uint32_t row_above, uint32_t number, int level
    ) except 0xFFFFFFFF nogil:
        """The square that a node becomes when it takes in the row above it, and loses its last."""
        if not (row_above or number):
            return EMPTY
        cdef FileNode* node = self.node(number)
        if node.row_above == row_above:
            return node.square
        cdef uint64_t key = <uint64_t>row_above << 32 | number
        cdef bint is_first = number and node.row_above == MISSING
        cdef Id square = MISSING if is_first else self.squares.get(key, level)
        if square != MISSING:
            return square

        cdef const uint32_t* parts = node.contents.quarters
        cdef uint16_t rows[LEAF_SIDE]
        cdef Id quarters[4]
        cdef uint32_t above
        cdef int index
        if level == LEAF_LEVEL:
            rows[0] = row_above
            for index in range(1, LEAF_SIDE):
                rows[index] = self.leaf_row(number, index - 1)
            square = make_leaf(rows)
        else:
            for index in range(4):
                if index < SW:
                    above = self.node(row_above).contents.quarters[index + SW]
                else:
                    above = parts[index - SW]
                above = self.node(above).last_row
                quarters[index] = self.moved_down(above, parts[index], level - 1)
            square = make_node(quarters[NW], quarters[NE], quarters[SW], quarters[SE])
        if is_first:
            node.row_above, node.square = row_above, square
        else:
            self.squares.put(key, level, square)
        return square

    cdef Tree root(self):
        cdef uint32_t number = self.count - 1
        cdef int level = self.node(number).level
        if level < self.highest or self.at_highest > 1:
            raise PatternError("the last node is not the root; the file seems to be cut short")
        if level < LEAF_LEVEL:
            bitmap, corner = self.bitmap(number), -((1 << level) // 2)
            cells = [divmod(bit, BITMAP_SIDE)[::-1] for bit in range(64) if bitmap >> bit & 1]
            return Tree.from_cells(cells).translate(corner, corner + 1)
        cdef Id square, below
        with nogil:
            square = self.moved_down(0, number, level)
            below = self.moved_down(self.node(number).last_row, 0, level)
        return tree_of(square, level) | tree_of(below, level).translate(0, <object>1 << level)


cdef object too_deep():
    return LimitError(f"a macrocell's side passes the limit of 2^{MAX_FILE_LEVEL}")


cdef uint64_t quarter(uint64_t value, int level, int index) noexcept nogil:
    """A square's `value` is its bitmap, or its Id from LEAF_LEVEL up; 0 if it is empty."""
    if level > LEAF_LEVEL:
        return children(<Id>value)[index]
    cdef int half = 1 << (level - 1), y
    cdef int left = (index & 1) * half, top = (index >> 1) * half
    cdef uint64_t row, bitmap = 0
    for y in range(half):
        row = leaf_rows(<Id>value)[top + y] if level == LEAF_LEVEL else row_of(value, top + y)
        bitmap |= (row >> left & (1 << half) - 1) << (BITMAP_SIDE * y)
    return bitmap


cdef inline unsigned row_of(uint64_t bitmap, int y) noexcept nogil:
    return bitmap >> (BITMAP_SIDE * y) & 0xFF


@writes
def read_nodes(source, Py_ssize_t start, int plane):
    """One plane, the OR of all states, and where any comments start."""
    cdef NodeReader reader = NodeReader()
    source.position = start
    reader.cursor = TextCursor(source)
    reader.plane, reader.check_state = plane, source.check_state
    reader.nodes, reader.last_rows, reader.squares = Buffer(), Memo(), Memo()
    reader.comments = []
    with reader.cursor, nogil:
        reader.read_all()
    source.error_at = None
    return reader.root(), reader.states, reader.comments


@cython.final
@cython.internal
cdef class NodeWriter:
    cdef TextBuffer output
    cdef int depth
    cdef bint states_in_leaves  # go down to 2×2 squares of states
    cdef Memo numbers  # (key, the last plane's value) → the number of a square's line
    cdef Memo keys  # (key, a plane's value) → the key for the next plane; the first is the level
    cdef uint32_t count

    cdef uint32_t number_of(self, const uint64_t* values, int level) except 0xFFFFFFFF nogil:
        """Write a square, given by its value in each plane, unless it has been written."""
        cdef uint64_t parts[MAX_STATE_BITS]
        cdef uint32_t numbers[4]
        cdef uint64_t anything = 0
        cdef int plane, index
        for plane in range(self.depth):
            anything |= values[plane]
        if not anything:
            return 0
        if level == 0:
            return self.state_of(values)

        cdef uint64_t key = self.key_of(values, level)
        cdef uint32_t number = self.numbers.get(key, values[self.depth - 1])
        if number != MISSING:
            return number
        if level == BITMAP_LEVEL and not self.states_in_leaves:
            self.put_bitmap(values[0])
        else:
            for index in range(4):
                for plane in range(self.depth):
                    parts[plane] = quarter(values[plane], level, index)
                numbers[index] = self.number_of(parts, level - 1)
            self.put_node(level, numbers)
        self.count += 1
        self.numbers.put(key, values[self.depth - 1], self.count)
        return self.count

    cdef uint32_t state_of(self, const uint64_t* cells) noexcept nogil:
        cdef uint32_t state = 0
        cdef int plane
        for plane in range(self.depth):
            state |= cells[plane] << plane
        return state

    cdef uint64_t key_of(self, const uint64_t* values, int level) except 0 nogil:
        cdef uint32_t key = level, known
        cdef int plane
        for plane in range(self.depth - 1):
            known = self.keys.get(key, values[plane])
            if known == MISSING:
                known = MAX_LEVEL + 1 + self.keys.count
                self.keys.put(key, values[plane], known)
            key = known
        return key

    cdef int put_bitmap(self, uint64_t bitmap) except -1 nogil:
        cdef unsigned row
        while bitmap:
            row = row_of(bitmap, 0)
            while row:
                put(self.output, c"." + (row & 1) * (c"*" - c"."))
                row >>= 1
            put(self.output, c"$")
            bitmap >>= BITMAP_SIDE
        return self.end_line()

    cdef int put_node(self, int level, const uint32_t* numbers) except -1 nogil:
        cdef int index
        put_number(self.output, level)
        for index in range(4):
            put(self.output, c" ")
            put_number(self.output, numbers[index])
        yield_and_poll()
        return self.end_line()

    cdef int end_line(self) except -1 nogil:
        put(self.output, c"\n")
        return make_room(self.output)


@writes
def write_nodes(tuple planes, bint states_in_leaves):
    """The lines of the nodes, in chunks. The root is centred."""
    cdef uint64_t roots[MAX_STATE_BITS]
    cdef int index, level = max([(<Tree?>plane).level for plane in planes])
    if level > MAX_FILE_LEVEL:
        raise too_deep()
    chunks = []  # kept until the end, because `writes` reruns this after a collection
    cdef NodeWriter writer = NodeWriter()
    writer.output, writer.numbers, writer.keys = TextBuffer(chunks.append), Memo(), Memo()
    writer.depth, writer.states_in_leaves = len(planes), states_in_leaves
    for index in range(writer.depth):
        roots[index] = grown(planes[index], level)
    with nogil:
        writer.number_of(roots, level)
        writer.output.flush()
    return chunks
