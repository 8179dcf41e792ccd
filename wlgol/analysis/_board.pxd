from libc.stdint cimport uint16_t, uint32_t, uint64_t

from wlgol.life._groups cimport Cell
from wlgol.kernels._rules cimport RuleKernel
from wlgol.store._buffers cimport Buffer


cdef extern from "kernels/board.h":
    enum:
        BOARD_TILES
        TILE_CELLS
        LEAP
        TILE_LANES
        COLUMN_LANES

    ctypedef struct BoardBits:
        uint32_t words[BOARD_TILES][LEAP][COLUMN_LANES]

    ctypedef struct TileMask:
        uint64_t used
        uint64_t rows[BOARD_TILES]

    ctypedef struct BoardState:
        BoardBits bitmaps[2]
        BoardBits marks
        int now
        TileMask awake, filled, marked, stepped, touched
        int population, awake_count
        uint16_t populations[BOARD_TILES][BOARD_TILES]


cdef struct TileBox:  # its last column and row are inside it
    int left, top, right, bottom


cdef class CellList:
    # Cells in reading order, with x and y counted from the board's corner.
    cdef Buffer buffer
    cdef Cell* cells
    cdef int count


cdef class Board:
    cdef Buffer memory
    cdef BoardState* state
    cdef RuleKernel rules[2]  # for even and odd generations
    cdef int generation  # always a multiple of LEAP

    cdef void clear(self) noexcept
    cdef void add_cells(self, int x, int y, uint32_t bits) noexcept  # in one tile; bit 0 is at x
    cdef void erase(self, TileBox box) noexcept
    cdef void wake_all(self) noexcept
    cdef bint run(self, int leaps, bint marking) noexcept  # false at the board's edge

    # The box round the filled tiles within another. If there are none, its left is past its right.
    cdef TileBox filled_within(self, TileBox box) noexcept

    cdef int read(self, CellList found) except -1
    cdef int read_box(self, TileBox box, bint one_leap_ago, CellList found) except -1
    cdef int take_marks(self, CellList found) except -1  # and clears them
