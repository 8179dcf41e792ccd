cimport cython
from libc.stdint cimport int64_t

from wlgol.kernels._layer cimport BitLayer
from wlgol.tiles._tiles cimport Place, Tile, TileMap

cdef enum:  # an even side and the next are opposite
    TOP, BOTTOM, LEFT, RIGHT, SIDES

# The cell `i` along one side is seen beyond `side`, at (sign * i + offset) modulo its length.
cdef struct Join:
    bint exists
    int side
    int64_t sign, offset


@cython.final
cdef class GridEdges:
    cdef TileMap tiles
    cdef bint bounded
    cdef int64_t limits[SIDES]  # the outermost row or column of the grid on each side
    cdef int64_t inner[SIDES]  # the same in tiles, for those that lie clear of the edges
    cdef Join joins[SIDES]
    cdef bint has_corners
    cdef Place corner_ghosts[4]  # in cells, as are the sources that they copy
    cdef Place corner_sources[4]

    cdef bint overlaps(self, Tile tile) noexcept nogil
    cdef void clip(self, Place place, BitLayer* cells) noexcept nogil
    cdef int propagate_changes(self, Tile tile, int slot, const BitLayer* before) except -1 nogil
    cdef int join_corners(self, int slot) except -1 nogil


cdef inline bint touches_edge(GridEdges edges, Place place) noexcept nogil:
    return not (
        edges.inner[TOP] <= place.y <= edges.inner[BOTTOM]
        and edges.inner[LEFT] <= place.x <= edges.inner[RIGHT]
    )
