cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t

from wlgol.kernels._rules cimport RuleKernel


cdef extern from "kernels/tile.h" nogil:
    enum:
        TILE_LEVEL, TILE_SIDE, TILE_BATCH, WEST, HERE, EAST, AROUND

    ctypedef union Layer:
        uint32_t words[TILE_SIDE]

    ctypedef struct Links:
        uint32_t around[AROUND]

    ctypedef struct Step:
        const RuleKernel* rule
        const Links* links
        const Layer* source
        Layer* target
        uint16_t* reaches
        size_t layers
        unsigned last_state

    ctypedef void (*TileKernel)(const Step*, const uint32_t* tiles, size_t count) noexcept nogil
    const TileKernel** step_tiles_builds  # by vector variant, then by kind of rule

    int word_of_row(int y)
    unsigned reach_of(const Layer* cells)
    int lowest_bit "__builtin_ctz"(unsigned bits)


ctypedef uint32_t Tile

cdef enum:
    BLANK = 0  # the tile that stays empty, and stands in for every missing one
    MAX_LAYERS = 9  # the live cells, and the eight bits of 256 states

cdef struct Place:  # counted in tiles
    int64_t x, y

# A set of tiles. Bytes of `has` may be set directly, if `unlisted` is then set.
cdef struct TileSet:
    uint8_t* has  # by tile
    Tile* members
    size_t count
    bint unlisted  # `members` and `count` are out of date


cdef inline void enlist(TileSet* tiles, Tile tile, bint wanted) noexcept nogil:
    cdef uint8_t had = tiles.has[tile]
    tiles.members[tiles.count] = tile  # no branch, since it could not be predicted
    tiles.count += wanted & ~had
    tiles.has[tile] = wanted | had


@cython.final
cdef class TileMap:
    cdef size_t layers  # in each tile
    cdef size_t end  # the tiles are numbered from 1 up to this
    cdef size_t capacity

    # By slot, which is the parity of the generation, and then by tile.
    cdef Layer* cells[2]
    cdef TileSet awake[2]  # to be stepped by the next pass that reads this slot
    cdef TileSet changed[2]  # since the slot was last checked in to a tree
    cdef bint orphaned[2]  # that tree holds cells whose tile is gone, so it must be built anew

    # By tile. A reach has a bit for each of the nine tiles in a tile's links.
    cdef Place* places
    cdef Links* links
    cdef uint16_t* gaps  # the reach of the links that are BLANK
    cdef uint16_t* reaches  # of the changes just made, until they are followed up; otherwise 0
    cdef uint8_t* flags  # working space, as is the next
    cdef uint32_t* scratch

    cdef Tile* index  # by the hash of a place
    cdef int index_bits
    cdef size_t work  # tiles stepped or loaded since the last tidying
    cdef size_t tidy_end  # what `end` was after it

    # Those that can raise can also add tiles, which moves all the arrays.
    cdef Tile find(self, int64_t x, int64_t y) noexcept nogil
    cdef Tile obtain(self, int64_t x, int64_t y) except BLANK nogil
    cdef int wake(self, Tile tile, unsigned reach, int slot) except -1 nogil
    cdef int wake_few(self, size_t count, int slot) except -1 nogil
    cdef int wake_all(self, int slot) except -1 nogil
    cdef size_t count(self, TileSet* tiles) noexcept nogil  # also brings `members` up to date
    cdef void empty(self, TileSet* tiles) noexcept nogil
    cdef int reserve(self, size_t count) except -1 nogil
    cdef int tidy(self, size_t patience) except -1 nogil  # renumbers the tiles
    cdef void clear(self) noexcept nogil
    cdef size_t tile_size(self) noexcept nogil


cdef inline Layer* cells_of(TileMap tiles, Tile tile, int slot) noexcept nogil:
    return tiles.cells[slot] + tile * tiles.layers
