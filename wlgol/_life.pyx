"""The tile engine: steps a pattern one generation at a time, wherever something is happening.

The plane is cut into tiles of 32 x 32 cells (_tiles.pyx), each with a slot for the even generations
and one for the odd. A pass reads one slot and overwrites the other, which held the generation
before. If nothing that a tile can see differs from two generations ago, it would write what is
there already, so it sleeps: still lifes and blinkers cost nothing, and nor does the blinking
background of a B0 rule. A pass steps the tiles that are awake (kernels/tile.h), and each change
wakes the tiles that can see it for the next.

When few tiles are awake, each change is followed up on its own, so that the cost does not depend on
how many sleep. When many are, threads may share the stepping (_crew.pyx), and one sweep over all
the tiles finds those to wake.

_rim.pyx has the edges of bounded grids, and _ledger.pyx moves cells to and from trees.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from wlgol.trees._tree cimport Tree
from wlgol.kernels._rules cimport RuleKernel, compile_rule
from wlgol.kernels._simd cimport use_avx2
from wlgol.store._store cimport yield_and_poll
from wlgol.store._turn cimport now
from wlgol.tiles._crew cimport Crew
from wlgol.tiles._ledger cimport Ledger
from wlgol.tiles._rim cimport Rim, is_on_rim
from wlgol.tiles._tiles cimport (
    MAX_LAYERS, TILE_BATCH, Layer, Step, Tile, TileKernel, TileMap, cells_of, enlist,
    step_tiles_builds,
)

from wlgol.errors import LimitError
from wlgol.store._store import writes
from wlgol.tiles._ledger import tiles_needed  # no-cython-lint

cdef enum:
    NEAR_LEVEL = 60  # trees up to this level have coordinates that a tile can hold
    ALIGNMENT = NEAR_LEVEL - 2  # others are moved by a multiple of this power of two

    # All counted in tiles, or in steps of a tile.
    CROWD = 64  # awake tiles that make a pass dense, if they are also
    CROWD_SHARE = 6  # one in this many of all tiles
    GLANCE = 4096  # between looks at the clock, and before the GIL is freed
    BREATH = 1 << 18  # between chances to cancel, within one pass
    TILES_PER_THREAD = 512  # fewer would not pay for the meeting after each pass
    STEPS_PER_THREAD = 16384  # fewer would not pay for starting it
    PATIENCE = 512  # steps of each tile between tidyings

cdef struct Pass:
    Step step
    TileKernel kernel
    const Tile* awake


@cython.final
cdef class TileEngine:
    """Keeps a pattern in tiles between calls. For one thread at a time.

    If `load` or `run` raises, the engine is left empty, and its memory is returned.
    """

    cdef TileMap tiles
    cdef Rim rim
    cdef Ledger ledger
    cdef Crew crew
    cdef RuleKernel rules[2]  # by slot
    cdef TileKernel kernels[2]
    cdef bint alternates  # then the slot must be the parity of the generation
    cdef unsigned last_state
    cdef int slot  # holds the current generation
    cdef tuple origin  # where the tiles' cell (0, 0) lies, or None if at (0, 0)
    cdef tuple current  # the planes of the current generation, if they are known

    def __init__(self, tuple tables, int states, grid, threads):
        planes = (states - 1).bit_length()
        self.tiles = TileMap(1 if planes == 1 else 1 + planes)
        self.rim = Rim(self.tiles, grid)
        self.ledger = Ledger(self.tiles, self.rim, planes)
        self.crew = Crew(threads)
        self.alternates = len(tables) > 1
        self.last_state = states - 1
        for slot in range(2):
            compile_rule(&self.rules[slot], tables[slot if self.alternates else 0])
            self.kernels[slot] = step_tiles_builds[use_avx2()][<int>self.rules[slot].kind]

    @property
    def tile_count(self):
        return self.tiles.end - 1

    @property
    def awake_count(self):
        """How many tiles the next generation will step."""
        return self.tiles.count(&self.tiles.awake[self.slot])

    @property
    def threads_started(self):
        return self.crew.hired

    def load(self, tuple planes, generation):
        """Take up a pattern, at a cost that follows how much it differs from the one held."""
        if len(planes) != self.ledger.plane_count:
            raise ValueError(f"the rule needs {self.ledger.plane_count} planes")
        if self.alternates and generation & 1 != self.slot:
            self.clear()
            self.slot = generation & 1
        if planes != self.current:
            check_out(self, planes)

    def run(self, count, double seconds):
        """Advance `count` generations, or as many as fit the time: one at least."""
        cdef uint64_t done, wanted = min(count, 1 << 62)
        cdef double deadline = now() + seconds
        self.current = None
        try:
            done = self.advance(wanted, GLANCE, deadline)
            if done < wanted and not self.is_asleep() and (done == 0 or now() < deadline):
                with nogil:
                    done += self.advance(wanted - done, <size_t>-1, deadline)
            if not self.is_asleep():
                return done
            self.tiles.tidy(1)  # no later pass will
        except BaseException:
            self.clear()
            raise
        self.slot ^= (count - done) & 1
        return count

    def planes(self):
        """The current generation."""
        if self.current is None:
            self.current = check_in(self)
        return self.current

    cdef int clear(self) except -1:
        self.current = None
        return self.ledger.clear()

    cdef bint is_asleep(self) noexcept nogil:
        return not (self.tiles.count(&self.tiles.awake[0]) | self.tiles.count(&self.tiles.awake[1]))

    cdef uint64_t advance(self, uint64_t count, size_t limit, double deadline) except? 0 nogil:
        """Make passes that step `limit` tiles at most. Returns how many were made."""
        cdef uint64_t done = 0
        cdef size_t awake, steps = 0, glance_at = GLANCE
        try:
            while done < count and not self.is_asleep():
                awake = self.tiles.awake[self.slot].count
                steps += awake
                if steps > limit:
                    break
                if awake >= 2 * TILES_PER_THREAD and limit > GLANCE:
                    self.crew.grow(threads_worth(awake, count - done))
                self.make_pass(awake)
                done += 1
                if steps >= glance_at:
                    glance_at = steps + GLANCE
                    if now() >= deadline:
                        break
        finally:
            self.crew.dismiss()
        return done

    cdef int make_pass(self, size_t awake) except -1 nogil:
        cdef size_t inner = self.set_rim_aside(awake) if self.rim.bounded else awake
        if inner >= CROWD and inner * CROWD_SHARE >= self.tiles.end:
            self.step_crowd(inner)
        else:
            self.step_few(inner)
        if inner < awake:
            self.step_rim(inner, awake)
        self.tiles.empty(&self.tiles.awake[self.slot])
        self.tiles.work += awake
        self.slot ^= 1
        return self.tiles.tidy(PATIENCE)

    cdef Pass plan_pass(self) noexcept nogil:
        """It holds until a tile is added."""
        cdef int source = self.slot, target = 1 - self.slot
        cdef Step step = Step(
            &self.rules[source], self.tiles.links, self.tiles.cells[source],
            self.tiles.cells[target], self.tiles.reaches, self.tiles.layers, self.last_state,
        )
        return Pass(step, self.kernels[source], self.tiles.awake[source].members)

    cdef int step_few(self, size_t count) except -1 nogil:
        cdef Pass plan = self.plan_pass()
        step_range(&plan, 0, count)
        return self.tiles.wake_few(count, 1 - self.slot)

    cdef int step_crowd(self, size_t count) except -1 nogil:
        cdef Pass plan = self.plan_pass()
        cdef size_t start = 0
        while count - start > BREATH:
            self.crew.share(step_range, &plan, start, start + BREATH)
            start += BREATH
            yield_and_poll()
        self.crew.share(step_range, &plan, start, count)
        return self.tiles.wake_all(1 - self.slot)

    cdef size_t set_rim_aside(self, size_t count) noexcept nogil:
        """Put the rim's tiles last among those that are awake. Returns how many come before."""
        cdef Tile* awake = self.tiles.awake[self.slot].members
        cdef Tile* aside = self.tiles.scratch
        cdef size_t i, inner = 0
        cdef Tile tile
        for i in range(count):
            tile = awake[i]
            if is_on_rim(self.rim, tile):
                aside[i - inner] = tile
            else:
                awake[inner] = tile
                inner += 1
        memcpy(awake + inner, aside, (count - inner) * sizeof(Tile))
        return inner

    cdef int step_rim(self, size_t start, size_t stop) except -1 nogil:
        cdef int target = 1 - self.slot
        cdef Layer before[MAX_LAYERS]
        cdef Pass plan
        cdef size_t i
        cdef Tile tile
        for i in range(start, stop):
            tile = self.tiles.awake[self.slot].members[i]
            if self.rim.overlaps(tile):
                plan = self.plan_pass()
                memcpy(before, cells_of(self.tiles, tile, target), plan.step.layers * sizeof(Layer))
                plan.kernel(&plan.step, &tile, 1)
                self.tiles.reaches[tile] = 0  # it counts cells outside the grid
                if self.rim.overwritten(tile, target, before):
                    enlist(&self.tiles.changed[target], tile, True)
        return self.rim.join_corners(target)


cdef inline size_t threads_worth(size_t awake, uint64_t passes) noexcept nogil:
    cdef size_t steps = awake * min(passes, <uint64_t>STEPS_PER_THREAD)
    return min(awake // TILES_PER_THREAD, steps // STEPS_PER_THREAD)


cdef void step_range(void* context, size_t start, size_t stop) noexcept nogil:
    """Writes only to the tiles that it steps, so threads need no locks."""
    cdef const Pass* plan = <Pass*>context
    while start < stop:
        plan.kernel(&plan.step, plan.awake + start, min(stop - start, <size_t>TILE_BATCH))
        start += TILE_BATCH


@writes
def check_out(TileEngine engine, tuple planes):
    try:
        origin = origin_for(planes)
        if origin != engine.origin:
            engine.clear()
            engine.origin = origin
        engine.ledger.check_out(moved(planes, origin, -1), engine.slot)
        engine.tiles.tidy(PATIENCE)
    except BaseException:
        engine.clear()
        raise
    engine.current = planes


@writes
def check_in(TileEngine engine):
    return moved(engine.ledger.check_in(engine.slot), engine.origin, 1)


cdef tuple origin_for(tuple planes):
    """A place near the pattern. It is so round that moving there copies only the top of a tree."""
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
