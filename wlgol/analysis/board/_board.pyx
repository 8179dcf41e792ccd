"""The board that small patterns run on: 1,536 cells a side, in a Life-like or Generations rule.

A soup lives for a few hundred generations in a few tiles, so what counts is the cost of starting,
of waking a tile and of reading the cells back. Here a tile has a fixed address, sets of tiles are
words of bits, and nothing is allocated or hashed. kernels/board.h has the layout and the stepping.

    escapes.pxi     takes escaping spaceships off the board
    settling.pxi    runs a pattern until it is ash, and finds when that began
    collisions.pxi  what happens at each place where a part could go
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from wlgol._bits cimport bit_count, leading_zeros, lowest_bit
from wlgol.kernels._rules cimport RuleKernel, compile_rule
from wlgol.kernels._simd cimport use_avx2
from wlgol.life._groups cimport Cell, cell_at, column_of, row_of
from wlgol.store._buffers cimport Buffer
from wlgol.store._store cimport EMPTY, LEAF_LEVEL, LEAF_SIDE, Id, children, leaf_rows
from wlgol.trees._tree cimport Tree

cdef extern from "kernels/board.h":
    enum:
        BOARD_TILES
        TILE_CELLS
        LEAP
        TILE_LANES
        COLUMN_LANES

    ctypedef struct BoardBits:
        uint32_t words[BOARD_TILES][LEAP][COLUMN_LANES]

    ctypedef struct Layer:
        BoardBits bitmaps[2]

    ctypedef struct TileMask:
        uint64_t used
        uint64_t rows[BOARD_TILES]

    ctypedef struct BoardState:
        Layer* layers
        int planes
        unsigned last_state
        BoardBits marks
        int now
        TileMask awake, filled, marked, stepped, touched
        int population, awake_count
        uint16_t populations[BOARD_TILES][BOARD_TILES]

    ctypedef struct Pace:
        int leaps, generations
        bint marking

    ctypedef int (*RunBoard)(const RuleKernel*, BoardState*, Pace) noexcept
    const RunBoard run_board_builds[2][4]
    const RunBoard run_ageing_board_builds[2]
    void add_tiles(TileMask* tiles, int y, uint64_t columns)
    void count_stepped(BoardState* state)


cdef enum:
    TILE_AREA = TILE_CELLS * TILE_CELLS
    BOARD_CELLS = BOARD_TILES * TILE_CELLS  # a side
    ORIGIN = BOARD_CELLS // 2 + LEAP  # a 16×16 soup starts in the middle of a tile

# Cells are loaded within this distance of the origin, which leaves room for the tiles they wake.
RADIUS = BOARD_CELLS // 2 - 3 * TILE_CELLS


cdef struct TileBox:  # its last column and row are inside it
    int left, top, right, bottom


@cython.final
@cython.internal
cdef class CellList:
    """Cells in reading order, with x and y counted from the board's corner."""

    cdef Buffer cell_memory, state_memory
    cdef Cell* cells
    cdef uint8_t* states
    cdef int count

    def __cinit__(self):
        self.cell_memory, self.state_memory = Buffer(charged=False), Buffer(charged=False)

    cdef int reserve(self, size_t count) except -1:
        if count * sizeof(Cell) > self.cell_memory.capacity or count > self.state_memory.capacity:
            self.cell_memory.reserve(count * sizeof(Cell))
            self.state_memory.reserve(count)
            self.cells, self.states = <Cell*>self.cell_memory.data, <uint8_t*>self.state_memory.data
        return 0


@cython.final
@cython.internal
cdef class Board:
    """Its size is fixed and small, so it does not count against the memory budget."""

    cdef BoardState* state
    cdef RuleKernel rules[3]  # even, odd and even again, so that a leap can start at either
    cdef bint alternates
    cdef int generation
    cdef int pace  # the generations in the last leap, by which the sleeping tiles were judged

    def __cinit__(self, tuple tables not None, int states):
        cdef int planes = (<object>states - 1).bit_length() if states > 2 else 0
        self.state = <BoardState*>calloc(1, sizeof(BoardState) + (1 + planes) * sizeof(Layer))
        if self.state == NULL:
            raise MemoryError
        self.state.layers = <Layer*>(self.state + 1)
        self.state.planes, self.state.last_state = planes, states - 1
        self.alternates = len(tables) > 1
        compile_rule(&self.rules[0], tables[0])
        self.rules[1] = self.rules[2] = self.rules[0]
        if self.alternates:
            compile_rule(&self.rules[1], tables[1])

    def __dealloc__(self):
        free(self.state)

    # Changing cells

    cdef void clear(self) noexcept:
        cdef BoardState* state = self.state
        count_stepped(state)
        erase_cells(state, &state.touched)
        erase_tiles(&state.marks, &state.marked)
        # The sets of tiles and the populations are all that follows the marks.
        memset(&state.now, 0, <char*>(state + 1) - <char*>&state.now)
        self.generation = self.pace = 0

    cdef void add_row(self, int x, int y, uint32_t bits, int cell_state) noexcept:
        """Bit 0 of at most 24 is at x. The cells gain the bits of the state."""
        cdef BoardState* state = self.state
        cdef int row, plane, column = <unsigned>x // TILE_CELLS, top = <unsigned>y // TILE_CELLS
        cdef uint64_t rest = <uint64_t>bits << <unsigned>x % TILE_CELLS
        cdef uint32_t word
        while rest:
            word = (rest & (1 << TILE_CELLS) - 1) << LEAP
            if word:
                word_at(bitmap_of(state, 0, False), column, y)[0] |= word
                for plane in range(state.planes):
                    if cell_state >> plane & 1:
                        word_at(bitmap_of(state, 1 + plane, False), column, y)[0] |= word
                add_tiles(&state.stepped, top, 1ULL << column)
                for row in range(top - 1, top + 2):
                    add_tiles(&state.awake, row, 7ULL << (column - 1))
            rest, column = rest >> TILE_CELLS, column + 1

    cdef int add_planes(self, tuple planes, int64_t dx, int64_t dy) except -1:
        """Moved by (dx, dy), each under 2^60, the cells must lie within RADIUS of the origin."""
        cdef Tree tree
        cdef int64_t half
        cdef int plane
        for plane, tree in enumerate(planes):
            half = 1LL << tree.level - 1
            self.add_square(tree.id, tree.level, ORIGIN + dx - half, ORIGIN + dy - half, 1 << plane)
        count_stepped(self.state)
        return 0

    cdef void add_square(self, Id square, int level, int64_t x, int64_t y, int state) noexcept:
        cdef int index
        cdef int64_t left, top, half = 1LL << level - 1
        if square == EMPTY:
            return
        if level == LEAF_LEVEL:
            for index in range(LEAF_SIDE):
                self.add_row(x, y + index, leaf_rows(square)[index], state)
            return
        for index in range(4):
            left, top = x + index % 2 * half, y + index // 2 * half
            self.add_square(children(square)[index], level - 1, left, top, state)

    cdef void erase(self, TileBox box) noexcept:
        cdef TileMask tiles
        select(&tiles, box)
        erase_cells(self.state, &tiles)
        cdef int y
        for y in range(box.top, box.bottom + 1):
            add_tiles(&self.state.stepped, y, tiles.rows[y])
        count_stepped(self.state)

    cdef void keep_only(self, TileBox box) noexcept:
        """Erases the tiles outside a box. The cells near its edge then go wrong."""
        cdef BoardState* state = self.state
        cdef TileMask tiles
        cdef uint64_t outside, rows = state.filled.used | state.awake.used
        cdef int y
        tiles.used = rows
        while rows:
            y = take_lowest(&rows)
            outside = ~bit_range(box.left, box.right) if box.top <= y <= box.bottom else ~0ULL
            tiles.rows[y] = (state.filled.rows[y] | state.awake.rows[y]) & outside
            state.awake.rows[y] &= ~outside
            add_tiles(&state.stepped, y, tiles.rows[y])
        erase_cells(state, &tiles)
        count_stepped(state)

    # Running. Each method gives false if the cells reach the edge of the board.

    cdef bint leap(self, int leaps, bint marking) noexcept:
        return self.run(Pace(leaps, LEAP, marking))

    cdef bint step(self) noexcept:
        return self.run(Pace(1, 1, False))

    cdef bint run(self, Pace pace) noexcept:
        # What came back after four generations need not after one, nor under the other table.
        if self.pace != pace.generations or (self.alternates and self.pace == 1):
            if self.pace:
                self.wake_all()
            self.pace = pace.generations
        cdef const RuleKernel* rules = &self.rules[self.generation % 2]
        self.generation += pace.leaps * pace.generations
        if self.state.planes:
            return run_ageing_board_builds[use_avx2()](rules, self.state, pace)
        cdef int kind = max(self.rules[0].kind, self.rules[1].kind)
        return run_board_builds[use_avx2()][kind](rules, self.state, pace)

    cdef void wake_all(self) noexcept:
        cdef uint64_t columns, rows = self.state.filled.used
        cdef int y, row
        while rows:
            y = take_lowest(&rows)
            columns = self.state.filled.rows[y]
            for row in range(y - 1, y + 2):
                add_tiles(&self.state.awake, row, columns | columns << 1 | columns >> 1)

    # Reading

    cdef TileBox filled_within(self, TileBox box) noexcept:
        """The box round the filled tiles within another. With none, its left is past its right."""
        cdef TileBox found = TileBox(BOARD_TILES, BOARD_TILES, -1, -1)
        cdef uint64_t columns = 0, wanted = bit_range(box.left, box.right)
        cdef uint64_t rows = self.state.filled.used & bit_range(box.top, box.bottom)
        cdef int y
        while rows:
            y = take_lowest(&rows)
            if self.state.filled.rows[y] & wanted:
                columns |= self.state.filled.rows[y] & wanted
                found.top, found.bottom = min(found.top, y), y
        if columns:
            found.left, found.right = lowest_bit(columns), 63 - leading_zeros(columns)
        return found

    cdef int state_at(self, Cell cell, bint one_leap_ago) noexcept:
        """A cell beyond the board is dead."""
        cdef unsigned x = column_of(cell), y = row_of(cell)
        if x >= BOARD_CELLS or y >= BOARD_CELLS:
            return 0
        cdef int plane, state = 0
        if not self.state.planes:
            return bit_at(bitmap_of(self.state, 0, one_leap_ago), x, y)
        for plane in range(self.state.planes):
            state |= bit_at(bitmap_of(self.state, 1 + plane, one_leap_ago), x, y) << plane
        return state

    cdef int read(self, CellList found) except -1:
        return self.read_tiles(&self.state.filled, False, found)

    cdef int read_box(self, TileBox box, bint one_leap_ago, CellList found) except -1:
        cdef TileMask tiles
        select(&tiles, box)
        cdef int y
        for y in range(box.top, box.bottom + 1):  # a tile that has just emptied is awake
            tiles.rows[y] &= self.state.filled.rows[y] | self.state.awake.rows[y] * one_leap_ago
        return self.read_tiles(&tiles, one_leap_ago, found)

    cdef int read_tiles(self, const TileMask* tiles, bint one_leap_ago, CellList found) except -1:
        list_cells(bitmap_of(self.state, 0, one_leap_ago), tiles, found)
        cdef int index
        for index in range(found.count):
            found.states[index] = (
                self.state_at(found.cells[index], one_leap_ago) if self.state.planes else 1
            )
        return 0

    cdef int take_marks(self, CellList found) except -1:
        """Lists the marks, without states, and clears them."""
        list_cells(&self.state.marks, &self.state.marked, found)
        erase_tiles(&self.state.marks, &self.state.marked)
        memset(&self.state.marked, 0, sizeof(TileMask))
        return 0


cdef inline BoardBits* bitmap_of(BoardState* state, int layer, bint one_leap_ago) noexcept:
    return &state.layers[layer].bitmaps[state.now ^ one_leap_ago]


cdef inline uint32_t* word_at(BoardBits* bitmap, int column, unsigned y) noexcept:
    return &bitmap.words[column][y % LEAP][y // LEAP]


cdef inline int bit_at(BoardBits* bitmap, unsigned x, unsigned y) noexcept:
    return word_at(bitmap, x // TILE_CELLS, y)[0] >> (LEAP + x % TILE_CELLS) & 1


cdef inline int take_lowest(uint64_t* bits) noexcept:
    cdef int index = lowest_bit(bits[0])
    bits[0] &= bits[0] - 1
    return index


cdef inline uint64_t bit_range(int first, int last) noexcept:
    if first > 63 or last < 0:
        return 0
    return ~0ULL << max(first, 0) & ~0ULL >> (63 - min(last, 63))


cdef inline Cell offset_of(int64_t dx, int64_t dy) noexcept:
    """What to add to a cell to move it. Either distance may be negative."""
    return dy * cell_at(0, 1) + dx


cdef inline bint is_inside(int x, int y) noexcept:
    """Whether a cell may be added: it is in none of the outermost tiles."""
    return TILE_CELLS <= min(x, y) and max(x, y) < BOARD_CELLS - TILE_CELLS


cdef void select(TileMask* tiles, TileBox box) noexcept:
    """Rows outside the box are left undefined."""
    tiles.used = bit_range(box.top, box.bottom)
    cdef int y
    for y in range(box.top, box.bottom + 1):
        tiles.rows[y] = bit_range(box.left, box.right)


cdef void erase_cells(BoardState* state, const TileMask* tiles) noexcept:
    cdef int layer
    for layer in range(1 + state.planes):
        erase_tiles(&state.layers[layer].bitmaps[0], tiles)
        erase_tiles(&state.layers[layer].bitmaps[1], tiles)


cdef void erase_tiles(BoardBits* bitmap, const TileMask* tiles) noexcept:
    cdef uint64_t columns, rows = tiles.used
    cdef int x, y, row
    while rows:
        y = take_lowest(&rows)
        columns = tiles.rows[y]
        while columns:
            x = take_lowest(&columns)
            for row in range(LEAP):
                memset(&bitmap.words[x][row][y * TILE_LANES], 0, TILE_LANES * sizeof(uint32_t))


cdef int list_cells(BoardBits* bitmap, const TileMask* tiles, CellList found) except -1:
    cdef uint64_t word, columns, rows = tiles.used
    cdef uint64_t filled[TILE_CELLS]  # for each row of cells, the tiles that have some in it
    cdef int x, y, row, count = 0
    cdef Cell* cells
    cdef Cell first
    while rows:
        y = take_lowest(&rows)
        columns = tiles.rows[y]
        if not columns:
            continue
        found.reserve(count + bit_count(columns) * TILE_AREA)
        cells = found.cells
        # Most words are empty, and a branch on each would often be mispredicted.
        memset(filled, 0, sizeof(filled))
        while columns:
            x = take_lowest(&columns)
            for row in range(TILE_CELLS):
                filled[row] |= <uint64_t>(word_at(bitmap, x, y * TILE_CELLS + row)[0] != 0) << x
        for row in range(TILE_CELLS):
            while filled[row]:
                x = take_lowest(&filled[row])
                word = word_at(bitmap, x, y * TILE_CELLS + row)[0] >> LEAP
                first = cell_at(x * TILE_CELLS, y * TILE_CELLS + row)
                while word:
                    cells[count] = first + take_lowest(&word)
                    count += 1
    found.count = count
    return 0


include "escapes.pxi"
include "settling.pxi"
include "collisions.pxi"
