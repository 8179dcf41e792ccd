cimport cython

from wlgol.tiles._rim cimport Rim
from wlgol.tiles._tiles cimport TileMap


@cython.final
cdef class Ledger:
    cdef TileMap tiles
    cdef Rim rim
    cdef int plane_count
    cdef list roots  # for each slot, the planes that it held when last checked in or out
    cdef size_t written  # tiles, by the check-out under way

    # Both are for writers. A failed check-in can be repeated; a failed check-out needs `clear`.
    cdef int check_out(self, tuple planes, int slot) except -1
    cdef tuple check_in(self, int slot)
    cdef int clear(self) except -1
