cimport cython

from wlgol.tiles._edges cimport GridEdges
from wlgol.tiles._tiles cimport TileMap


@cython.final
cdef class TreeSync:
    cdef TileMap tiles
    cdef GridEdges edges
    cdef int plane_count
    cdef list roots  # for each slot, the planes that it held when it last agreed with trees
    cdef size_t written  # tiles, by the current call of `from_trees`

    # For writers. A failed `to_trees` can be repeated; a failed `from_trees` needs `clear`.
    cdef int from_trees(self, tuple planes, int slot) except -1
    cdef tuple to_trees(self, int slot)
    cdef int clear(self) except -1
