"""The tile engine: steps a pattern one generation at a time, wherever something is happening.

The plane is cut into tiles of 32 x 32 cells (tiles/tile_map.pxi), each with a slot for the even
generations and one for the odd. A pass reads one slot and overwrites the other, which held the
generation before. If nothing that a tile can see differs from two generations ago, it would write
what is there already, so it sleeps: still lifes and blinkers cost nothing, and nor does the
blinking background of a B0 rule. A pass gives the tiles that are awake to the rule's kernel, and
each change wakes the tiles that can see it for the next pass.

A sparse pass follows up each change on its own, so that its cost does not depend on how many tiles
sleep. In a dense pass, one sweep over all the tiles finds those to wake. Threads may share the
stepping of either.

This engine runs every rule over 3×3 cells. tiles/_engine.pyx has its Python methods.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from wlgol.kernels._layer cimport MAX_LAYERS, TILE_BATCH, BitLayer, TileStep
from wlgol.kernels._tile_kernel cimport TileKernel
from wlgol.store._store cimport yield_and_poll
from wlgol.tiles._engine cimport (
    BaseEngine, GridEdges, ThreadPool, Tile, TileMap, add_if, cells_of, touches_edge,
)

cdef enum:
    DENSE_MIN_TILES = 64  # a pass is dense if so many tiles are awake,
    DENSE_MIN_SHARE = 3  # and one in this many of all tiles

    # A step is one generation of one tile of Life.
    STEPS_PER_POLL = 1 << 18  # between chances to cancel, within one pass
    TILES_PER_CLAIM = 128
    TILES_PER_THREAD = 512  # fewer would not pay for synchronising after each pass
    STEPS_PER_THREAD = 16384  # fewer would not pay for starting the thread

cdef struct Pass:
    TileStep step
    void* kernel  # a TileKernel
    const Tile* awake


@cython.final
cdef class TileEngine(BaseEngine):
    cdef TileKernel kernel
    cdef ThreadPool pool
    cdef size_t tiles_per_poll

    def __init__(self, TileKernel kernel, grid, threads):
        tiles = TileMap(kernel.planes, kernel.has_live_layer)
        BaseEngine.__init__(self, tiles, GridEdges(tiles, grid), kernel.has_two_phases, kernel.cost)
        self.kernel, self.pool = kernel, ThreadPool(threads)
        self.tiles_per_poll = STEPS_PER_POLL // kernel.cost

    @property
    def threads_started(self):
        return self.pool.started

    cdef int make_pass(self, size_t awake, uint64_t passes_left) except -1 nogil:
        cdef size_t inner = self.put_edge_tiles_last(awake) if self.edges.bounded else awake
        if awake >= 2 * TILES_PER_THREAD:
            self.pool.grow(useful_threads(awake, passes_left))
        self.step_inner_tiles(inner)
        if inner >= DENSE_MIN_TILES and inner * DENSE_MIN_SHARE >= self.tiles.end:
            self.tiles.wake_all(1 - self.slot)
        else:
            self.tiles.wake_few(inner, 1 - self.slot)
        return self.step_edge_tiles(inner, awake) if inner < awake else 0

    cdef void end_passes(self) noexcept nogil:
        self.pool.stop_threads()

    cdef Pass plan_pass(self) noexcept nogil:
        """Its pointers are valid until a tile is added."""
        cdef TileStep step = TileStep(
            self.tiles.links, self.tiles.cells[self.slot], self.tiles.cells[1 - self.slot],
            self.tiles.wakes, self.tiles.layers, self.slot,
        )
        return Pass(step, <void*>self.kernel, self.tiles.awake[self.slot].members)

    cdef int step_inner_tiles(self, size_t count) except -1 nogil:
        cdef Pass plan = self.plan_pass()
        cdef size_t start = 0
        while count - start > self.tiles_per_poll:
            self.pool.run(step_range, &plan, start, start + self.tiles_per_poll, TILES_PER_CLAIM)
            start += self.tiles_per_poll
            yield_and_poll()
        self.pool.run(step_range, &plan, start, count, TILES_PER_CLAIM)
        return 0

    cdef size_t put_edge_tiles_last(self, size_t count) noexcept nogil:
        """Reorder the tiles that are awake. Returns how many lie clear of the grid's edges."""
        cdef Tile* awake = self.tiles.awake[self.slot].members
        cdef Tile* aside = self.tiles.scratch
        cdef size_t i, inner = 0
        cdef Tile tile
        for i in range(count):
            tile = awake[i]
            if touches_edge(self.edges, self.tiles.places[tile]):
                aside[i - inner] = tile
            else:
                awake[inner] = tile
                inner += 1
        memcpy(awake + inner, aside, (count - inner) * sizeof(Tile))
        return inner

    cdef int step_edge_tiles(self, size_t start, size_t stop) except -1 nogil:
        cdef int target = 1 - self.slot
        cdef BitLayer before[MAX_LAYERS]
        cdef Pass plan
        cdef size_t i
        cdef Tile tile
        for i in range(start, stop):
            tile = self.tiles.awake[self.slot].members[i]
            if self.edges.overlaps(tile):
                plan = self.plan_pass()
                memcpy(
                    before, cells_of(self.tiles, tile, target), plan.step.layers * sizeof(BitLayer)
                )
                self.kernel.step_tiles(&plan.step, &tile, 1)
                self.tiles.wakes[tile] = 0  # the kernel counted changes outside the grid too
                if self.edges.propagate_changes(tile, target, before):
                    add_if(&self.tiles.changed[target], tile, True)
        return self.edges.join_corners(target)


cdef inline size_t useful_threads(size_t awake, uint64_t passes) noexcept nogil:
    cdef size_t steps = awake * min(passes, <uint64_t>STEPS_PER_THREAD)
    return min(awake // TILES_PER_THREAD, steps // STEPS_PER_THREAD)


cdef void step_range(void* context, size_t start, size_t stop) noexcept nogil:
    """Writes only to the tiles that it steps, so threads need no locks."""
    cdef const Pass* plan = <Pass*>context
    cdef size_t count
    while start < stop:
        count = min(stop - start, <size_t>TILE_BATCH)
        (<TileKernel>plan.kernel).step_tiles(&plan.step, plan.awake + start, count)
        start += count
