cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t

from wlgol.kernels._layer cimport BitLayer, Links

ctypedef uint32_t Tile

cdef enum:
    BLANK = 0  # the tile that stays empty, and stands in for every missing one

cdef struct Place:  # counted in tiles
    int64_t x, y

# A set of tiles. Bytes of `has` may be set directly, if `list_is_stale` is then set.
cdef struct TileSet:
    uint8_t* has  # by tile
    Tile* members
    size_t count
    bint list_is_stale  # `members` and `count` are out of date


cdef inline void add_if(TileSet* tiles, Tile tile, bint wanted) noexcept nogil:
    cdef uint8_t had = tiles.has[tile]
    tiles.members[tiles.count] = tile  # no branch, since it could not be predicted
    tiles.count += wanted & ~had
    tiles.has[tile] = wanted | had


@cython.final
cdef class TileMap:
    cdef size_t layers  # in each tile: the state's bit planes, perhaps after one of live cells
    cdef size_t planes
    cdef size_t visible_layers  # the leading layers, which a neighbouring cell can see
    cdef size_t end  # the tiles are numbered from 1 up to this
    cdef size_t capacity

    # By slot, which is the parity of the generation, and then by tile.
    cdef BitLayer* cells[2]
    cdef TileSet awake[2]  # to be stepped by the next pass that reads this slot
    cdef TileSet changed[2]  # since the slot was last written to trees, or counted
    cdef bint needs_rebuild[2]  # `changed` has every tile, and the last trees or count are void

    # By tile. A set of directions has a bit for each of the nine tiles in a tile's links.
    cdef Place* places
    cdef Links* links
    cdef uint16_t* missing  # the directions whose link is BLANK
    cdef uint16_t* wakes  # the directions that can see the change just made; 0 between passes
    cdef uint16_t* populations[2]  # by slot; up to date only while a run is being counted
    cdef uint8_t* flags  # working space
    cdef uint32_t* scratch  # working space

    cdef Tile* index  # by the hash of a place
    cdef int index_bits
    cdef size_t steps  # tiles stepped or loaded since the last compaction
    cdef size_t compacted_end  # `end` after the last compaction

    # The methods that can raise can also add tiles, which moves all the arrays.
    cdef Tile find(self, int64_t x, int64_t y) noexcept nogil
    cdef Tile find_or_add(self, int64_t x, int64_t y) except BLANK nogil
    cdef int wake(self, Tile tile, unsigned directions, int slot) except -1 nogil
    cdef int wake_few(self, size_t count, int slot) except -1 nogil
    cdef int wake_all(self, int slot) except -1 nogil
    cdef size_t count(self, TileSet* tiles) noexcept nogil  # also brings `members` up to date
    cdef void empty(self, TileSet* tiles) noexcept nogil
    cdef void mark_all_changed(self, int slot) noexcept nogil
    cdef int reserve(self, size_t count) except -1 nogil
    cdef int compact(self, size_t steps_per_tile) except -1 nogil  # renumbers the tiles
    cdef void clear(self) noexcept nogil
    cdef size_t tile_size(self) noexcept nogil


cdef inline BitLayer* cells_of(TileMap tiles, Tile tile, int slot) noexcept nogil:
    return tiles.cells[slot] + tile * tiles.layers
