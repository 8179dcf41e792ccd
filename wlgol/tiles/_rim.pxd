cimport cython
from libc.stdint cimport int64_t

from wlgol.tiles._tiles cimport Layer, Place, Tile, TileMap

cdef enum:  # an even side and the next are opposite
    TOP, BOTTOM, LEFT, RIGHT, SIDES

# The cell `i` along one side is seen beyond `side`, at (sign * i + offset) modulo its length.
cdef struct Join:
    bint exists
    int side
    int64_t sign, offset


@cython.final
cdef class Rim:
    cdef TileMap tiles
    cdef bint bounded
    cdef int64_t edges[SIDES]  # the outermost row or column of the grid on each side
    cdef int64_t inner[SIDES]  # the same in tiles, for those that lie clear of the edges
    cdef Join joins[SIDES]
    cdef bint has_corners
    cdef Place corner_ghosts[4]  # in cells, as are the sources that they copy
    cdef Place corner_sources[4]

    cdef bint overlaps(self, Tile tile) noexcept nogil
    cdef void cover(self, Tile tile, Layer* inside) noexcept nogil
    cdef int overwritten(self, Tile tile, int slot, const Layer* before) except -1 nogil
    cdef int join_corners(self, int slot) except -1 nogil


cdef inline bint is_on_rim(Rim rim, Tile tile) noexcept nogil:
    cdef Place place = rim.tiles.places[tile]
    return not (
        rim.inner[TOP] <= place.y <= rim.inner[BOTTOM]
        and rim.inner[LEFT] <= place.x <= rim.inner[RIGHT]
    )
