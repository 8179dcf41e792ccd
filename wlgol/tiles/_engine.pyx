"""What every engine on tiles shares: loading, running against the clock, counting and reading out.

A subclass supplies the pass that makes one generation. Short runs keep the GIL, since taking it
back from a busy thread can cost milliseconds, and long runs release it.
"""

cimport cython
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from wlgol._bits cimport lowest_bit
from wlgol.kernels._layer cimport (
    AROUND, EAST, HERE, MAX_LAYERS, TILE_LEVEL, TILE_SIDE, WEST, count_cells, tiles_seeing,
    word_of_row,
)
from wlgol.store._buffers cimport Buffer
from wlgol.store._pthreads cimport pthread_join, start_thread
from wlgol.store._store cimport (
    EMPTY, LEAF_SIDE, NE, NW, SE, SW, Id, charge, children, leaf_rows, make_leaves, make_node, now,
    refund, yield_and_poll,
)
from wlgol.trees._tree cimport Placed, Tree, grafted, grown

from wlgol.errors import LimitError
from wlgol.store._store import require, writes
from wlgol.watch import checkpoint

include "tile_map.pxi"
include "edges.pxi"
include "sync.pxi"
include "pool.pxi"

cdef enum:
    NEAR_LEVEL = 60  # trees up to this level have coordinates that a tile can hold
    ALIGNMENT = NEAR_LEVEL - 2  # others are moved by a multiple of this power of two

    # A step is one generation of one tile of Life.
    STEPS_PER_CLOCK_CHECK = 4096  # also the most that are made with the GIL held
    STEPS_PER_COMPACTION = 512  # of each tile

cdef double SECONDS_PER_CHECKPOINT = 0.003


cdef class BaseEngine:
    """Keeps a pattern in tiles between calls. For one thread at a time.

    If `load`, `run` or `populations` raises, the engine is left empty, and its memory is returned.
    """

    def __init__(self, TileMap tiles, GridEdges edges, bint has_two_phases, size_t cost):
        self.tiles, self.edges, self.sync = tiles, edges, TreeSync(tiles, edges)
        self.has_two_phases, self.cost = has_two_phases, cost

    @property
    def tile_count(self):
        return self.tiles.end - 1

    @property
    def awake_count(self):
        """How many tiles the next generation will step."""
        return self.tiles.count(&self.tiles.awake[self.slot])

    @property
    def box(self):
        """The box round all the tiles, or None if there are none."""
        if self.tiles.end == 1:
            return None
        cdef Place first = self.tiles.places[1], last = first, place
        cdef Tile tile
        for tile in range(2, self.tiles.end):
            place = self.tiles.places[tile]
            first = Place(min(first.x, place.x), min(first.y, place.y))
            last = Place(max(last.x, place.x), max(last.y, place.y))
        corners = first.x, first.y, last.x + 1 - first.x, last.y + 1 - first.y
        return tuple([TILE_SIDE * number for number in corners])

    def load(self, tuple planes, generation):
        """Start from a pattern, at a cost that follows how much it differs from the one held."""
        if len(planes) != self.sync.plane_count:
            raise ValueError(f"the rule needs {self.sync.plane_count} planes")
        if self.has_two_phases and generation & 1 != self.slot:
            self.clear()
            self.slot = generation & 1
        if planes != self.current:
            read_trees(self, planes)

    def run(self, count, double seconds):
        """Advance `count` generations, or as many as fit the time: one at least."""
        try:
            return self.advance(count, now() + seconds)
        except BaseException:
            self.clear()
            raise

    def populations(self, Py_ssize_t count, step):
        """Advance by `step` generations `count` times, and list the population after each."""
        cdef int64_t totals[2]  # by slot
        cdef double deadline = now() + SECONDS_PER_CHECKPOINT
        cdef list found = []
        cdef int slot
        for slot in range(2):
            self.tiles.mark_all_changed(slot)
        try:
            while len(found) < count:
                left = step
                while left:
                    left -= self.advance(left, deadline)
                    if now() >= deadline:
                        checkpoint(len(found) / <double>count)
                        deadline = now() + SECONDS_PER_CHECKPOINT
                recount(self, &totals[self.slot])
                found.append(totals[self.slot])
        except BaseException:
            self.clear()
            raise
        for slot in range(2):  # counting has used up the record of what differs from the trees
            self.tiles.mark_all_changed(slot)
        return found

    def planes(self):
        """The current generation."""
        if self.current is None:
            self.current = write_trees(self)
        return self.current

    cdef int make_pass(self, size_t awake, uint64_t passes_left) except -1 nogil:
        with gil:
            raise NotImplementedError

    cdef void end_passes(self) noexcept nogil:
        pass

    cdef int clear(self) except -1:
        self.current = None
        return self.sync.clear()

    cdef bint is_asleep(self) noexcept nogil:
        return not (self.tiles.count(&self.tiles.awake[0]) | self.tiles.count(&self.tiles.awake[1]))

    cdef object advance(self, count, double deadline):
        cdef uint64_t done, wanted = min(count, 1 << 62)
        self.current = None
        done = self.make_passes(wanted, deadline, has_gil=True)
        if done < wanted and not self.is_asleep() and (done == 0 or now() < deadline):
            with nogil:
                done += self.make_passes(wanted - done, deadline, has_gil=False)
        if not self.is_asleep():
            return done
        self.tiles.compact(1)  # there will be no later pass to do it
        self.slot ^= (count - done) & 1
        return count

    cdef uint64_t make_passes(self, uint64_t count, double deadline, bint has_gil) except? 0 nogil:
        """Returns how many were made."""
        cdef uint64_t done = 0
        cdef size_t awake, steps = 0, next_check = STEPS_PER_CLOCK_CHECK
        try:
            while done < count and not self.is_asleep():
                awake = self.tiles.awake[self.slot].count
                steps += awake * self.cost
                if has_gil and steps > STEPS_PER_CLOCK_CHECK:
                    break
                self.make_pass(awake, 0 if has_gil else count - done)
                self.tiles.empty(&self.tiles.awake[self.slot])
                self.tiles.steps += awake
                self.slot ^= 1
                self.tiles.compact(STEPS_PER_COMPACTION)
                done += 1
                if steps >= next_check:
                    next_check = steps + STEPS_PER_CLOCK_CHECK
                    if now() >= deadline:
                        break
        finally:
            self.end_passes()
        return done


# Counting


cdef int recount(BaseEngine engine, int64_t* total) except -1:
    """Bring the current slot's population up to date, by counting the tiles that have changed."""
    cdef TileMap tiles = engine.tiles
    cdef int slot = engine.slot, population
    cdef size_t i
    cdef Tile tile
    if tiles.needs_rebuild[slot]:
        tiles.needs_rebuild[slot], total[0] = False, 0
        for tile in range(1, tiles.end):
            tiles.populations[slot][tile] = 0
    for i in range(tiles.count(&tiles.changed[slot])):
        tile = tiles.changed[slot].members[i]
        population = count_tile(engine.edges, tile, slot)
        total[0] += population - tiles.populations[slot][tile]
        tiles.populations[slot][tile] = population
    tiles.empty(&tiles.changed[slot])
    return 0


cdef inline int count_tile(GridEdges edges, Tile tile, int slot) noexcept:
    cdef const BitLayer* layers = cells_of(edges.tiles, tile, slot)
    cdef BitLayer occupied = layers[0]
    cdef size_t layer
    cdef int i
    for layer in range(1, edges.tiles.layers):
        for i in range(TILE_SIDE):
            occupied.words[i] |= layers[layer].words[i]
    edges.clip(edges.tiles.places[tile], &occupied)
    return count_cells(&occupied)


# To and from trees


@writes
def read_trees(BaseEngine engine, tuple planes):
    try:
        origin = origin_for(planes)
        if origin != engine.origin:
            engine.clear()
            engine.origin = origin
        engine.sync.from_trees(moved(planes, origin, -1), engine.slot)
        engine.tiles.compact(STEPS_PER_COMPACTION)
    except BaseException:
        engine.clear()
        raise
    engine.current = planes


@writes
def write_trees(BaseEngine engine):
    return moved(engine.sync.to_trees(engine.slot), engine.origin, 1)


cdef tuple origin_for(tuple planes):
    """A place near the pattern: a multiple of 2^ALIGNMENT, so that moving there is cheap."""
    cdef Tree tree
    if max([tree.level for tree in planes]) <= NEAR_LEVEL:
        return None
    boxes = [tree.bbox for tree in planes if tree]
    step = <object>1 << ALIGNMENT
    origin = []
    for axis in range(2):
        first = min([box[axis] for box in boxes])
        if max([box[axis] + box[axis + 2] for box in boxes]) - first > step:
            raise LimitError(f"tiles cannot hold a pattern that spans over 2^{ALIGNMENT} cells")
        origin.append((first + step // 2) // step * step)
    return tuple(origin)


cdef tuple moved(tuple planes, tuple origin, int sign):
    if origin is None:
        return planes
    return tuple([tree.translate(sign * origin[0], sign * origin[1]) for tree in planes])
