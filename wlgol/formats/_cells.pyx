"""Reads the formats that go row by row: runs, pictures, lists of coordinates and apgcodes.

Each loop stops at the first line that is not its own, such as a comment, and leaves the source
there for its reader to go on from.

Cells gather in a RowBuilder, in one word for each bit plane, and go to a Builder a word at a time.
A Builder's coordinates are machine words, but a file's can have a thousand bits. So the plane is
cut into regions 2^60 cells wide, each with its own Builders. Nearly every file stays in the
central one.
"""

cimport cython
from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from wlgol.formats._text cimport HUGE_NUMBER, MAX_STATE, MAX_STATE_BITS, TextCursor, is_digit
from wlgol.trees._builder cimport Builder

from wlgol.errors import PatternError
from wlgol.formats import limits
from wlgol.store._store import require
from wlgol.trees._tree import Tree
from wlgol.watch import checkpoint

cdef enum:
    WORD_CELLS = 63  # one short of a word, so that no shift is by 64
    REGION_BITS = 60
    # A Builder takes about 150 bytes a leaf. Past this many it outgrows the processor's cache, so
    # it is emptied at the next row that is a multiple of 2^SLAB_BITS.
    MOST_LEAVES = 1 << 12
    SLAB_BITS = 6
    LEAF_BYTES = 32
    LETTERS = 24  # A to X
    NEW_ROW = -1  # in place of a state
    NOT_A_TAG = -2
    STRIP_HEIGHT = 5  # of an apgcode

cdef int64_t MAX_RUN = limits.MAX_RUN


@cython.final
cdef class RowBuilder:
    """Builds bit planes from runs of cells, which come from left to right, row by row.

    The C methods take lengths and coordinates below 2^57, and the Python methods take any.
    """

    # The next cell is `filled` cells right of (x, y), which count from the corner of a region.
    cdef uint64_t words[MAX_STATE_BITS]  # those `filled` cells, lowest bit first
    cdef uint64_t filled  # WORD_CELLS at most
    cdef int64_t x, y
    cdef int64_t margin  # where a new row starts, unless `margin_is_far`
    cdef int depth  # how many planes the states so far need

    cdef void* tree_builders[MAX_STATE_BITS]  # this region's Builders, or NULL until needed
    cdef dict regions  # (left, top, plane) → Builder
    cdef list built  # for each plane, the Tree of the cells that have left the Builders
    cdef size_t leaves  # that have left them
    cdef object left, top  # of this region
    cdef object exact_margin
    cdef bint margin_is_far  # the margin is in another region
    cdef bint is_central  # this region has its corner at the origin

    def __cinit__(self):
        self.depth = 1
        self.regions, self.built = {}, []
        self.left = self.top = self.exact_margin = 0
        self.is_central = True

    cdef int add_run(self, int64_t length, int state) except -1 nogil:
        cdef int plane
        while state >> self.depth:
            self.depth += 1
        if self.filled + length > WORD_CELLS:
            flush(self)
        if length <= WORD_CELLS:
            for plane in range(self.depth):
                self.words[plane] |= (state >> plane & 1) * ((1ULL << length) - 1) << self.filled
            self.filled += length
            return 0
        for plane in range(self.depth):
            if state >> plane & 1:
                (<Builder>builder_for(self, plane)).add_run(self.x, self.y, length)
        self.x += length
        if self.x > 1LL << REGION_BITS:
            with gil:
                self.skip_cells(0)
        return 0

    cdef int next_row(self, int64_t rows) except -1 nogil:
        if self.margin_is_far or self.y > 1LL << REGION_BITS:
            with gil:
                self.skip_rows(rows)
            return 0
        flush(self)
        cdef bint starts_slab = (self.y + rows) >> SLAB_BITS != self.y >> SLAB_BITS
        self.x = self.margin
        self.y += rows
        if starts_slab and (<Builder>builder_for(self, 0)).count > MOST_LEAVES:
            with gil:
                self.planes()
        return 0

    cdef int add_cell(self, int64_t x, int64_t y) except -1 nogil:
        """Add a cell of state 1, at an absolute place."""
        if not self.is_central:
            with gil:
                move(self, 0, 0)
        return (<Builder>builder_for(self, 0)).add_bits(x, y, 1)

    def start_at(self, x, y):
        """Go to a cell, and make its column the margin."""
        self.exact_margin = x
        move(self, x, y)

    def skip_cells(self, length):
        move(self, self.left + self.x + self.filled + length, self.top + self.y)

    def skip_rows(self, rows):
        move(self, self.exact_margin, self.top + self.y + rows)

    @property
    def place(self):
        """Where the next cell goes."""
        return self.left + self.x + self.filled, self.top + self.y

    def planes(self):
        """A Tree for each bit of the highest state so far. The Builders are emptied into them."""
        flush(self)
        self.built += [Tree()] * (self.depth - len(self.built))
        memset(self.tree_builders, 0, sizeof(self.tree_builders))
        while self.regions:
            (left, top, plane), builder = self.regions.popitem()
            # Equal leaves take no more memory, but each takes time, which the budget thus bounds.
            self.leaves += (<Builder>builder).count
            if self.leaves > MOST_LEAVES:
                require(self.leaves * LEAF_BYTES, "the pattern")
            tree = Tree.from_builder(builder).translate(left, top)
            self.built[plane] = self.built[plane] | tree if self.built[plane] else tree
            checkpoint()
        return tuple(self.built)


cdef int flush(RowBuilder rows) except -1 nogil:
    cdef int plane
    for plane in range(rows.depth):
        if rows.words[plane]:
            (<Builder>builder_for(rows, plane)).add_bits(rows.x, rows.y, rows.words[plane])
            rows.words[plane] = 0
    rows.x += rows.filled
    rows.filled = 0
    return 0


cdef inline void* builder_for(RowBuilder rows, int plane) except NULL nogil:
    if rows.tree_builders[plane] == NULL:
        rows.tree_builders[plane] = find_builder(rows, plane)
    return rows.tree_builders[plane]


cdef void* find_builder(RowBuilder rows, int plane) except NULL with gil:
    key = rows.left, rows.top, plane
    if key not in rows.regions:
        rows.regions[key] = Builder()
    builder = rows.regions[key]
    return <void*>builder


cdef int move(RowBuilder rows, x, y) except -1:
    flush(rows)
    rows.left, rows.top = region_of(limits.limited(x)), region_of(limits.limited(y))
    rows.x, rows.y = x - rows.left, y - rows.top
    rows.is_central = rows.left == rows.top == 0
    rows.margin_is_far = region_of(rows.exact_margin) != rows.left
    if not rows.margin_is_far:
        rows.margin = rows.exact_margin - rows.left
    memset(rows.tree_builders, 0, sizeof(rows.tree_builders))
    return 0


cdef object region_of(coordinate):
    """The nearest multiple of a region's side."""
    return (coordinate + (1LL << (REGION_BITS - 1))) >> REGION_BITS << REGION_BITS


# Runs, in RLE's dialect and in MCell's
#
# In a soup the next byte is a digit, `b` or `o` at random, so a loop that branches on it spends its
# time on mispredictions. `short_runs` treats them all alike, by a table, and stops only when the
# builder's word is full or a rarer byte comes. The general loop then takes one step.

# What a byte does in `short_runs`. The masks are all ones or all zeros.
cdef struct ByteAction:
    int8_t times, plus  # count = count * times + plus
    int8_t is_tag, is_live
    int8_t is_other


@cython.final
cdef class RunDecoder:
    """A decoder that can be stopped at a comment and go on after it."""

    cdef RowBuilder builder
    cdef object source
    cdef bint mcell
    cdef ByteAction actions[256]
    cdef uint8_t checked[MAX_STATE + 1]
    cdef int64_t count  # 0 if none has been read; HUGE_NUMBER if it is in `huge_count`
    cdef object huge_count

    def __cinit__(self, RowBuilder builder not None, bint mcell=False):
        cdef uint8_t byte
        cdef int other
        self.builder = builder
        self.mcell = mcell
        for other in range(256):
            self.actions[other] = ByteAction(times=0, plus=0, is_tag=0, is_live=0, is_other=-1)
        self.actions[<int>c"\n"] = ByteAction(times=1, plus=0, is_tag=0, is_live=0, is_other=0)
        for byte in b"0123456789":
            self.actions[byte] = ByteAction(
                times=10, plus=byte - c"0", is_tag=0, is_live=0, is_other=0
            )
        for byte in b"." if mcell else b".b":
            self.actions[byte] = ByteAction(times=0, plus=0, is_tag=-1, is_live=0, is_other=0)
        for byte in b"A" if mcell else b"Ao":
            self.actions[byte] = ByteAction(times=0, plus=0, is_tag=-1, is_live=-1, is_other=0)

    def read(self, source):
        """Read up to a `!`, a `#` or the end, and leave the source there."""
        cdef TextCursor cursor = TextCursor(source)
        self.source = source
        with cursor, nogil:
            read_runs(self, cursor)

    @property
    def has_count(self):
        """Whether a count is waiting for its cell."""
        return self.count != 0


cdef int read_runs(RunDecoder runs, TextCursor cursor) except -1 nogil:
    cdef int state
    while True:
        short_runs(runs, cursor)
        if cursor.at[0] == c"\n":
            cursor.at += 1
        elif is_digit(cursor.at[0]):
            add_digit(runs, cursor.at[0] - c"0")
            cursor.at += 1
        elif runs.mcell and cursor.at[0] == c"#" and cursor.at[1] == c"L":
            cursor.at += 2
        elif cursor.at == cursor.end or cursor.at[0] in b"!#":
            return 0
        else:
            state = read_tag(runs, cursor)
            if state != NOT_A_TAG:
                repeat(runs, state)
            elif not cursor.skip_spaces():
                cursor.unexpected("a count, a cell, $ or !")
        if cursor.at > cursor.next_poll:
            cursor.poll()


cdef inline void short_runs(RunDecoder runs, TextCursor cursor) noexcept nogil:
    cdef const uint8_t* at = cursor.at
    cdef uint64_t word = runs.builder.words[0], filled = runs.builder.filled, count = runs.count
    cdef const ByteAction* action
    cdef uint64_t length
    while True:
        action = &runs.actions[at[0]]
        length = (count + (count == 0)) & <uint64_t>action.is_tag
        if (filled + length | count | <uint64_t>action.is_other) > WORD_CELLS:
            break
        word |= ((1ULL << length) - 1 & <uint64_t>action.is_live) << filled
        filled += length
        count = count * action.times + action.plus
        at += 1
    cursor.at = at
    runs.builder.words[0], runs.builder.filled, runs.count = word, filled, count


cdef inline int add_digit(RunDecoder runs, int digit) except -1 nogil:
    cdef int64_t count = 10 * runs.count + digit
    if count >= HUGE_NUMBER:
        add_huge_digit(runs, digit)
    runs.count = min(count, HUGE_NUMBER)
    return 0


cdef int add_huge_digit(RunDecoder runs, int digit) except -1 with gil:
    before = runs.huge_count if runs.count == HUGE_NUMBER else <object>runs.count
    runs.huge_count = 10 * before + digit
    limits.limited(runs.huge_count >> 1)  # a gap can reach from one limit to the other
    return 0


cdef inline int read_tag(RunDecoder runs, TextCursor cursor) noexcept nogil:
    """Pass a tag and give its state. From 25 up, a state is a prefix and a letter."""
    cdef uint8_t byte = cursor.at[0]
    cdef int prefix = byte - (c"a" if runs.mcell else c"p") + 1
    cdef int state
    if runs.actions[byte].is_tag:
        state = runs.actions[byte].is_live != 0
    elif byte == c"$":
        state = NEW_ROW
    elif c"A" <= byte <= c"X":
        state = byte - c"A" + 1
    elif byte == c"z" and not runs.mcell:
        state = 1
    elif not 1 <= prefix <= MAX_STATE // LETTERS:
        return NOT_A_TAG
    elif c"A" <= cursor.at[1] <= c"X":
        cursor.at += 1
        state = prefix * LETTERS + cursor.at[0] - c"A" + 1
    elif runs.mcell:
        return NOT_A_TAG
    else:
        state = 1  # old files mark some live cells with x, y or z
    cursor.at += 1
    return state


cdef inline int repeat(RunDecoder runs, int state) except -1 nogil:
    cdef int64_t count = max(runs.count, 1)
    runs.count = 0
    if state > 0 and (count > MAX_RUN or state > MAX_STATE or not runs.checked[state]):
        with gil:
            check_run(runs, count, state)
    if count == HUGE_NUMBER:
        with gil:  # with no local variable, for which Cython would take the GIL in every call
            (runs.builder.skip_rows if state == NEW_ROW else runs.builder.skip_cells)(
                runs.huge_count
            )
        return 0
    if state == NEW_ROW:
        return runs.builder.next_row(count)
    return runs.builder.add_run(count, state)


cdef int check_run(RunDecoder runs, int64_t count, int state) except -1:
    if count > MAX_RUN:
        raise limits.run_too_long()
    if state > MAX_STATE:
        raise PatternError(f"there is no state {state}; the last is {MAX_STATE}")
    runs.source.check_state(state)
    runs.checked[state] = True
    return 0


# Formats that spell out every cell

def read_picture(source, RowBuilder builder not None, bint blank_rows):
    """Read rows of dots and stars, with dblife's counts. A blank line is a row if `blank_rows`."""
    cdef TextCursor cursor = TextCursor(source)
    cdef const uint8_t* first
    with cursor, nogil:
        while True:
            cursor.skip_spaces()
            if cursor.at == cursor.end or cursor.at[0] in b"!#":
                break
            first = cursor.at
            read_row(cursor, builder)
            while is_digit(cursor.at[0]):
                read_counted_cell(cursor, builder)
                read_row(cursor, builder)
            if blank_rows or cursor.at != first:
                builder.next_row(1)
            cursor.finish_line("a row of . and O or *")


cdef int read_row(TextCursor cursor, RowBuilder builder) except -1 nogil:
    cdef uint64_t live
    while True:
        live = (cursor.at[0] == c"O") | (cursor.at[0] == c"*") | (cursor.at[0] == c"o")
        if not live | (cursor.at[0] == c"."):
            return 0
        if builder.filled < WORD_CELLS:
            builder.words[0] |= live << builder.filled
            builder.filled += 1
        else:
            builder.add_run(1, live)
            cursor.poll()
        cursor.at += 1


cdef int read_counted_cell(TextCursor cursor, RowBuilder builder) except -1 nogil:
    cdef int64_t count = cursor.read_digits()
    if cursor.at[0] not in b".O*o":
        cursor.unexpected("a cell after the count")
    if count > MAX_RUN:
        with gil:
            raise limits.run_too_long()
    builder.add_run(count, cursor.at[0] != c".")
    cursor.at += 1
    return cursor.poll()


def read_coordinates(source, RowBuilder builder not None, left, top):
    """Read lines of `x y`, which count from (left, top)."""
    cdef TextCursor cursor = TextCursor(source)
    cdef const uint8_t* first
    cdef int64_t x, y
    cdef bint absolute = left == top == 0
    with cursor, nogil:
        cursor.skip_blanks()
        while cursor.at != cursor.end and cursor.at[0] != c"#":
            first = cursor.at
            x = read_signed(cursor)
            if not cursor.skip_spaces():
                cursor.unexpected("a space between x and y")
            y = read_signed(cursor)
            if absolute and max(x, -x, y, -y) < HUGE_NUMBER:
                builder.add_cell(x, y)
            else:
                with gil:
                    read_exact_cell(cursor, first, builder, left, top)
            cursor.finish_line("one x and y on each line")
            cursor.skip_blanks()


cdef int64_t read_signed(TextCursor cursor) except? -1 nogil:
    cdef bint negative = cursor.at[0] == c"-"
    cursor.at += negative or cursor.at[0] == c"+"
    return -cursor.read_digits() if negative else cursor.read_digits()


cdef int read_exact_cell(
    TextCursor cursor, const uint8_t* first, RowBuilder builder, left, top
) except -1:
    """Read a line again, in Python integers."""
    cursor.at = first
    read_signed(cursor)
    x = cursor.integer_since(first)
    cursor.skip_spaces()
    first = cursor.at
    read_signed(cursor)
    builder.start_at(left + x, top + cursor.integer_since(first))
    return builder.add_run(1, 1)


def read_strips(source, RowBuilder builder not None):
    """Read one layer of an apgcode, up to an underscore or past the end of the line."""
    cdef TextCursor cursor = TextCursor(source)
    cdef int64_t x = 0, top = 0
    cdef int column, row
    with cursor, nogil:
        while base36(cursor.at[0]) >= 0:
            column = base36(cursor.at[0])
            if cursor.at[0] == c"z":
                x, top = 0, top + STRIP_HEIGHT
            elif cursor.at[0] == c"y":
                cursor.at += 1
                if base36(cursor.at[0]) < 0:
                    cursor.unexpected("a digit or a letter after y")
                x += 4 + base36(cursor.at[0])
            elif cursor.at[0] in b"wx":
                x += 2 + cursor.at[0] - c"w"
            else:
                for row in range(STRIP_HEIGHT):
                    if column >> row & 1:
                        builder.add_cell(x, top + row)
                x += 1
            cursor.at += 1
            cursor.poll()
        if cursor.at[0] != c"_":
            cursor.finish_line("only digits and small letters in an apgcode")


cdef inline int base36(uint8_t byte) noexcept nogil:
    if is_digit(byte):
        return byte - c"0"
    return byte - c"a" + 10 if c"a" <= byte <= c"z" else -1
