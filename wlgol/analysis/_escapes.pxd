from wlgol.analysis._board cimport Board, CellList, TileBox
from wlgol.life._groups cimport Cell
from wlgol.analysis._tracks cimport Track

cdef enum:
    MAX_LEAPS = 6  # between calls of `put_back`
    MAX_CONVOY_CELLS = 96
    MAX_CONVOYS = 512


cdef struct Convoy:
    # Spaceships of one velocity, as they were when they were taken off the board.
    int generation
    int dx, dy  # in each leap
    int left, top, right, bottom
    int count
    Cell cells[MAX_CONVOY_CELLS]


cdef class Escapes:
    cdef Board board
    cdef Convoy convoys[MAX_CONVOYS]
    cdef int count
    cdef int population
    cdef CellList now, before

    cdef void clear(self) noexcept
    cdef int take_off(self) except -1
    cdef int put_back(self) noexcept  # how many; -1 if one is needed beyond the board's edge
    cdef int take_off_box(self, TileBox box) except -1
    cdef Track track_of(self, const Convoy* convoy) noexcept
