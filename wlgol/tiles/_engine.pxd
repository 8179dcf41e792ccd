cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from wlgol.kernels._layer cimport BitLayer, Links
from wlgol.store._pthreads cimport pthread_t

# tile_map.pxi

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


# edges.pxi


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


# sync.pxi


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


# pool.pxi


cdef extern from "<stdatomic.h>":
    ctypedef size_t atomic_size_t

cdef enum:
    MAX_WORKERS = 64

ctypedef void (*RangeFunction)(void* context, size_t start, size_t stop) noexcept nogil

cdef struct SharedJob

cdef struct PoolThread:  # one thread, and its share of the items
    atomic_size_t next  # the first item that nobody has claimed
    size_t stop
    SharedJob* shared
    pthread_t thread
    char padding[96]  # keeps the counters of two threads off one cache line

cdef struct SharedJob:  # all that the threads share
    atomic_size_t round  # odd while the job is open to workers
    atomic_size_t busy  # workers that are running the job
    atomic_size_t stopping
    RangeFunction function
    void* context
    size_t per_claim  # the items that a thread takes at a time
    size_t size  # the workers that have a share in this job
    PoolThread workers[MAX_WORKERS]  # the caller is the first


@cython.final
cdef class ThreadPool:
    cdef SharedJob shared
    cdef size_t limit  # of threads, the caller's included
    cdef size_t size
    cdef readonly size_t started  # threads started so far

    cdef void grow(self, size_t size) noexcept nogil
    cdef void run(
        self, RangeFunction function, void* context, size_t start, size_t stop, size_t per_claim
    ) noexcept nogil
    cdef void stop_threads(self) noexcept nogil


# _engine.pyx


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
