from libc.stdint cimport uint64_t

from wlgol.tiles._edges cimport GridEdges
from wlgol.tiles._sync cimport TreeSync
from wlgol.tiles._tiles cimport TileMap


cdef class BaseEngine:
    cdef TileMap tiles
    cdef GridEdges edges
    cdef TreeSync sync
    cdef bint has_two_phases  # then `slot` must be the parity of the generation
    cdef size_t cost  # of stepping an awake tile, roughly, where Life's is 1
    cdef int slot  # holds the current generation
    cdef tuple origin  # where the tiles' cell (0, 0) lies, or None if at (0, 0)
    cdef tuple current  # the planes of the current generation, if they are known

    # For subclasses. `make_pass` writes the next generation to the other slot, and there marks
    # the tiles that changed and wakes those to step next. `passes_left` is 0 while the GIL is held.
    cdef int make_pass(self, size_t awake, uint64_t passes_left) except -1 nogil
    cdef void end_passes(self) noexcept nogil

    cdef int clear(self) except -1
    cdef bint is_asleep(self) noexcept nogil
    cdef object advance(self, count, double deadline)
    cdef uint64_t make_passes(self, uint64_t count, double deadline, bint has_gil) except? 0 nogil
