"""The board that a search runs its soups on: 1,536 cells a side, in a two-state rule of 3×3 cells.

A soup lives for a few hundred generations in a few tiles, so what counts is the cost of starting,
of waking a tile and of reading the cells back. Here a tile has a fixed address, sets of tiles are
words of bits, and nothing is allocated or hashed. kernels/board.h has the layout and the stepping.
"""

cimport cython
from libc.string cimport memset

from wlgol._bits cimport bit_count, leading_zeros, lowest_bit
from wlgol.life._groups cimport cell_at
from wlgol.kernels._rules cimport compile_rule
from wlgol.kernels._simd cimport use_avx2

cdef extern from "kernels/board.h":
    ctypedef int (*RunBoard)(const RuleKernel*, BoardState*, int, int) noexcept
    const RunBoard run_board_builds[2][4]
    void add_tiles(TileMask* tiles, int y, uint64_t columns)
    void count_stepped(BoardState* state)


cdef enum:
    TILE_AREA = TILE_CELLS * TILE_CELLS


@cython.final
cdef class CellList:
    def __cinit__(self):
        self.buffer = Buffer()


@cython.final
cdef class Board:
    def __cinit__(self, tuple tables not None):
        self.memory = Buffer()
        self.memory.reserve(sizeof(BoardState))
        self.state = <BoardState*>memset(self.memory.data, 0, sizeof(BoardState))
        for phase in range(2):
            compile_rule(&self.rules[phase], tables[phase % len(tables)])

    cdef void clear(self) noexcept:
        cdef BoardState* state = self.state
        count_stepped(state)
        erase_tiles(&state.bitmaps[0], &state.touched)
        erase_tiles(&state.bitmaps[1], &state.touched)
        erase_tiles(&state.marks, &state.marked)
        # The sets of tiles and the populations are all that follows the bitmaps.
        memset(&state.now, 0, <char*>(state + 1) - <char*>&state.now)
        self.generation = 0

    cdef void add_cells(self, int x, int y, uint32_t bits) noexcept:
        cdef BoardState* state = self.state
        cdef int row, column = x // TILE_CELLS
        word_at(&state.bitmaps[state.now], column, y)[0] |= bits << (LEAP + x % TILE_CELLS)
        add_tiles(&state.stepped, y // TILE_CELLS, 1ULL << column)
        for row in range(y // TILE_CELLS - 1, y // TILE_CELLS + 2):
            add_tiles(&state.awake, row, 7ULL << (column - 1))

    cdef void erase(self, TileBox box) noexcept:
        cdef BoardState* state = self.state
        cdef TileMask tiles
        select(&tiles, box)
        erase_tiles(&state.bitmaps[0], &tiles)
        erase_tiles(&state.bitmaps[1], &tiles)
        cdef int y
        for y in range(box.top, box.bottom + 1):
            add_tiles(&state.stepped, y, tiles.rows[y])
        count_stepped(state)

    cdef void wake_all(self) noexcept:
        cdef uint64_t columns, rows = self.state.filled.used
        cdef int y, row
        while rows:
            y = take_lowest(&rows)
            columns = self.state.filled.rows[y]
            for row in range(y - 1, y + 2):
                add_tiles(&self.state.awake, row, columns | columns << 1 | columns >> 1)

    cdef bint run(self, int leaps, bint marking) noexcept:
        cdef int kind = max(self.rules[0].kind, self.rules[1].kind)
        self.generation += leaps * LEAP
        return run_board_builds[use_avx2()][kind](self.rules, self.state, leaps, marking)

    cdef TileBox filled_within(self, TileBox box) noexcept:
        cdef TileBox found = TileBox(BOARD_TILES, BOARD_TILES, -1, -1)
        cdef uint64_t columns = 0, wanted = bit_range(box.left, box.right)
        cdef int y
        for y in range(max(box.top, 0), min(box.bottom + 1, BOARD_TILES)):
            if self.state.filled.rows[y] & wanted:
                columns |= self.state.filled.rows[y] & wanted
                found.top, found.bottom = min(found.top, y), y
        if columns:
            found.left, found.right = lowest_bit(columns), 63 - leading_zeros(columns)
        return found

    cdef int read(self, CellList found) except -1:
        return list_cells(&self.state.bitmaps[self.state.now], &self.state.filled, found)

    cdef int read_box(self, TileBox box, bint one_leap_ago, CellList found) except -1:
        cdef TileMask tiles
        select(&tiles, box)
        cdef int y
        for y in range(box.top, box.bottom + 1):  # a tile that has just emptied is awake
            tiles.rows[y] &= self.state.filled.rows[y] | self.state.awake.rows[y]
        return list_cells(&self.state.bitmaps[self.state.now ^ one_leap_ago], &tiles, found)

    cdef int take_marks(self, CellList found) except -1:
        list_cells(&self.state.marks, &self.state.marked, found)
        erase_tiles(&self.state.marks, &self.state.marked)
        memset(&self.state.marked, 0, sizeof(TileMask))
        return 0


cdef inline uint32_t* word_at(BoardBits* bitmap, int column, unsigned y) noexcept:
    return &bitmap.words[column][y % LEAP][y // LEAP]


cdef inline int take_lowest(uint64_t* bits) noexcept:
    cdef int index = lowest_bit(bits[0])
    bits[0] &= bits[0] - 1
    return index


cdef inline uint64_t bit_range(int first, int last) noexcept:
    if first > 63 or last < 0:
        return 0
    return ~0ULL << max(first, 0) & ~0ULL >> (63 - min(last, 63))


cdef void select(TileMask* tiles, TileBox box) noexcept:
    """Rows outside the box are left undefined."""
    tiles.used = bit_range(box.top, box.bottom)
    cdef int y
    for y in range(box.top, box.bottom + 1):
        tiles.rows[y] = bit_range(box.left, box.right)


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
    cdef int x, y, row, count = 0
    while rows:
        y = take_lowest(&rows)
        found.buffer.reserve((count + bit_count(tiles.rows[y]) * TILE_AREA) * sizeof(Cell))
        found.cells = <Cell*>found.buffer.data
        for row in range(y * TILE_CELLS, (y + 1) * TILE_CELLS):
            columns = tiles.rows[y]
            while columns:
                x = take_lowest(&columns)
                word = word_at(bitmap, x, row)[0] >> LEAP
                while word:
                    found.cells[count] = cell_at(x * TILE_CELLS + take_lowest(&word), row)
                    count += 1
    found.count = count
    return 0
