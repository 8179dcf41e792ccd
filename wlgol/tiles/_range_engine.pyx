"""Larger than Life on tiles, for neighbourhoods that reach up to 500 cells.

Tiles sleep as in _life.pyx, but here a tile is awake if it changed itself, and a pass steps all
that lies within reach of it. Summing needs a margin as wide as the reach, which would dwarf a
single tile. So the plane is cut into sectors several times as wide as the reach, and a pass steps
one rectangle of tiles in each sector that needs it:

1. The cells of the rectangle and its margin are drawn into one bitmap. On a torus they are drawn
   wherever they appear, so there are no ghost cells.
2. kernels/sums.h decides which cells live, a row of tiles at a time.
3. Those tiles are overwritten in the other slot, and added if they were missing.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t, uintptr_t
from libc.string cimport memset

from wlgol.kernels._layer cimport TILE_LEVEL, TILE_SIDE, BitLayer, is_blank_layer
from wlgol.kernels._simd cimport use_avx2
from wlgol.kernels._sums cimport (
    CHUNK_CELLS, TABLE_PADDING, Interval, Intervals, SumRule, Term, Terms, SumArea, count_bytes,
    decide_tiles_builds, draw_layer, finish_tile,
)
from wlgol.store._buffers cimport MISSING, Buffer, Memo, Slot
from wlgol.store._store cimport yield_and_poll
from wlgol.tiles._engine cimport (
    BLANK, BOTTOM, LEFT, RIGHT, TOP, BaseEngine, GridEdges, Place, Tile, TileMap, add_if, cells_of,
)

from array import array

cdef enum:
    MIN_SECTOR_LEVEL = 4  # a sector of level n is 2^n tiles wide
    MAX_SECTOR_LEVEL = 6
    REACHES_PER_SECTOR = 8  # at least, so that the margins add little
    SPARE_BYTES = 4  # before each row of the bitmap, so that tiles need no clipping
    SPARE_BYTES_AFTER = 8

cdef struct Extent:  # inclusive
    int64_t left, top, right, bottom

count_bytes()


@cython.final
cdef class RangeEngine(BaseEngine):
    cdef SumRule rules[2]  # by slot
    cdef list arrays  # what the rules point into
    cdef int reach, sector_level, parity
    cdef Extent margins  # how far the taps lie on each side
    cdef Extent grid  # in cells
    cdef bint wraps

    cdef Memo sector_numbers  # for each sector that this pass steps, its place in `rectangles`
    cdef Buffer rectangles  # an Extent of tiles for each
    cdef Buffer bitmap, working_space

    def __init__(self, plan, grid):
        tiles = TileMap((plan.states - 1).bit_length(), plan.states > 2)
        edges = GridEdges(tiles, grid and grid._replace(kind="P"))
        taps = [tap for terms in plan.terms for term in terms for tap in (term[:2], term[2:4])]
        # One changed tile makes all that is within its reach be summed.
        cost = (16 + len(taps)) * (3 + 2 * plan.reach // TILE_SIDE) ** 2
        BaseEngine.__init__(self, tiles, edges, len(plan.phases) > 1, cost)

        self.arrays = []
        for slot in range(2):
            self.compile(&self.rules[slot], plan, plan.phases[slot % len(plan.phases)])
        xs, ys = [0, *[tap[0] for tap in taps]], [0, *[tap[1] for tap in taps]]
        self.margins = Extent(round_up(-min(xs), 8), -min(ys), max(xs), max(ys))
        self.reach = plan.reach
        level = (REACHES_PER_SECTOR * plan.reach // TILE_SIDE).bit_length()
        self.sector_level = min(max(level, MIN_SECTOR_LEVEL), MAX_SECTOR_LEVEL)

        limits = self.edges.limits
        self.grid = Extent(limits[LEFT], limits[TOP], limits[RIGHT], limits[BOTTOM])
        self.wraps = grid is not None and grid.kind == "T"
        self.parity = (grid.left + grid.top) & 1 if grid else 0
        self.sector_numbers = Memo()
        self.rectangles, self.bitmap, self.working_space = Buffer(), Buffer(), Buffer()

    cdef int compile(self, SumRule* rule, plan, phase) except -1:
        rule.entry_size = plan.entry_size
        rule.layers, rule.last_state = self.tiles.layers, plan.states - 1
        rule.slope_count, rule.parities = len(plan.slopes), len(plan.terms)
        for i, slope in enumerate(plan.slopes):
            rule.slopes[i] = slope
        for i, terms in enumerate(plan.terms):
            rule.terms[i] = Terms(<const Term*>self.keep(terms), len(terms))
        rule.births = Intervals(<const Interval*>self.keep(phase.births), len(phase.births))
        rule.survivals = Intervals(
            <const Interval*>self.keep(phase.survivals), len(phase.survivals)
        )
        rule.state_weights = self.keep([plan.state_weights]) if plan.state_weights else NULL
        return 0

    cdef const int32_t* keep(self, rows) except NULL:
        """Rows of integers as one C array, which lasts as long as the engine."""
        cdef bytes packed = array("i", [number for row in rows for number in row]).tobytes()
        self.arrays.append(packed)
        return <const int32_t*><const char*>packed

    cdef int make_pass(self, size_t awake, uint64_t passes_left) except -1 nogil:
        cdef size_t i
        empty(self.sector_numbers)
        for i in range(awake):
            plan_around(self, self.tiles.places[self.tiles.awake[self.slot].members[i]])
        for i in range(self.sector_numbers.count):
            step_rectangle(self, (<Extent*>self.rectangles.data)[i])
        return 0


# Extents


cdef inline size_t round_up(size_t size, size_t unit) noexcept nogil:
    return (size + unit - 1) // unit * unit


cdef inline Extent cells_in(Extent tiles) noexcept nogil:
    return Extent(
        tiles.left * TILE_SIDE, tiles.top * TILE_SIDE,
        (tiles.right + 1) * TILE_SIDE - 1, (tiles.bottom + 1) * TILE_SIDE - 1,
    )


cdef inline Extent scaled_down(Extent a, int level) noexcept nogil:
    return Extent(a.left >> level, a.top >> level, a.right >> level, a.bottom >> level)


cdef inline Extent expanded(Extent a, Extent by) noexcept nogil:
    return Extent(a.left - by.left, a.top - by.top, a.right + by.right, a.bottom + by.bottom)


cdef inline Extent overlap(Extent a, Extent b) noexcept nogil:
    return Extent(
        max(a.left, b.left), max(a.top, b.top), min(a.right, b.right), min(a.bottom, b.bottom)
    )


cdef inline Extent hull(Extent a, Extent b) noexcept nogil:
    return Extent(
        min(a.left, b.left), min(a.top, b.top), max(a.right, b.right), max(a.bottom, b.bottom)
    )


cdef struct GridPart:  # of an extent, where the grid holds it
    Extent tiles
    int64_t dx, dy  # from there to where it appears in the extent


cdef int find_parts(RangeEngine engine, Extent cells, GridPart* parts) noexcept nogil:
    """Cut an extent at the grid's edges into nine parts at most, and return how many there are."""
    cdef Extent grid = engine.grid, part
    cdef bint crosses = engine.wraps and (
        cells.left < grid.left or cells.right > grid.right
        or cells.top < grid.top or cells.bottom > grid.bottom
    )
    cdef int64_t dx = 0, dy = 0
    cdef int copy, count = 0
    for copy in range(9 if crosses else 1):
        if crosses:
            dx = (copy % 3 - 1) * (grid.right + 1 - grid.left)
            dy = (copy // 3 - 1) * (grid.bottom + 1 - grid.top)
        part = overlap(expanded(cells, Extent(dx, dy, -dx, -dy)), grid)
        if part.left <= part.right and part.top <= part.bottom:
            parts[count] = GridPart(scaled_down(part, TILE_LEVEL), dx, dy)
            count += 1
    return count


# Choosing what to step


cdef inline void empty(Memo memo) noexcept nogil:
    memset(memo.slots, 0xFF, memo.capacity * sizeof(Slot))
    memo.count = 0


cdef int plan_around(RangeEngine engine, Place tile) except -1 nogil:
    """Add all that is within reach of a tile to the rectangles."""
    cdef Extent reach = Extent(engine.reach, engine.reach, engine.reach, engine.reach), sectors
    cdef Extent cells = expanded(cells_in(Extent(tile.x, tile.y, tile.x, tile.y)), reach)
    cdef GridPart parts[9]
    cdef int64_t x, y
    cdef int i
    for i in range(find_parts(engine, cells, parts)):
        sectors = scaled_down(parts[i].tiles, engine.sector_level)
        for y in range(sectors.top, sectors.bottom + 1):
            for x in range(sectors.left, sectors.right + 1):
                plan_in_sector(engine, x, y, parts[i].tiles)
    return 0


cdef inline int plan_in_sector(
    RangeEngine engine, int64_t x, int64_t y, Extent tiles
) except -1 nogil:
    cdef int64_t side = 1 << engine.sector_level
    cdef uint32_t number = engine.sector_numbers.get(x, y)
    tiles = overlap(tiles, Extent(x * side, y * side, (x + 1) * side - 1, (y + 1) * side - 1))
    if number == MISSING:
        number = engine.sector_numbers.count
        engine.rectangles.reserve((number + 1) * sizeof(Extent))
        engine.sector_numbers.put(x, y, number)
    else:
        tiles = hull(tiles, (<Extent*>engine.rectangles.data)[number])
    (<Extent*>engine.rectangles.data)[number] = tiles
    return 0


# Stepping


cdef int step_rectangle(RangeEngine engine, Extent tiles) except -1 nogil:
    cdef const SumRule* rule = &engine.rules[engine.slot]
    cdef SumArea area
    cdef int64_t x, y
    lay_out(engine, tiles, &area)
    draw_cells(engine, tiles, &area)
    for y in range(tiles.top, tiles.bottom + 1):
        decide_tiles_builds[use_avx2()](rule, &area, (y - tiles.top) * TILE_SIDE)
        for x in range(tiles.left, tiles.right + 1):
            overwrite_tile(engine, x, y, area.lives + (x - tiles.left))
        yield_and_poll()
    return 0


cdef int lay_out(RangeEngine engine, Extent tiles, SumArea* area) except -1 nogil:
    """Set the area's sizes, and find room for all but its bitmap."""
    cdef const SumRule* rule = &engine.rules[engine.slot]
    cdef Extent margins = engine.margins
    cdef size_t width = round_up((tiles.right + 1 - tiles.left) * TILE_SIDE, CHUNK_CELLS), ring = 2
    while ring <= <size_t>(margins.top + margins.bottom):
        ring *= 2
    area.margin_left, area.margin_top = margins.left, margins.top
    area.margin_bottom = margins.bottom
    area.width = round_up(margins.left + width + margins.right, 32)
    area.chunks, area.parity = width // CHUNK_CELLS, engine.parity
    area.table_row_size = area.width * rule.entry_size + 2 * TABLE_PADDING
    area.ring_mask, area.rows_done = ring - 1, 0

    cdef size_t lives_size = width // TILE_SIDE * sizeof(BitLayer)
    cdef size_t table_size = (2 * (rule.slope_count - 1) + ring) * area.table_row_size
    cdef size_t entries_size = 2 * max(rule.terms[0].count, rule.terms[1].count) * sizeof(char*)
    engine.working_space.reserve(sizeof(BitLayer) + lives_size + table_size + entries_size)
    area.lives = <BitLayer*>round_up(<uintptr_t>engine.working_space.data, sizeof(BitLayer))
    area.table = <char*>area.lives + lives_size
    area.tap_entries = <const char**>(area.table + table_size)
    return 0


cdef int draw_cells(RangeEngine engine, Extent tiles, SumArea* area) except -1 nogil:
    """Make the area's bitmap. It has a tile's width to spare on every side."""
    cdef Extent whole = expanded(cells_in(tiles), engine.margins)
    cdef size_t rows = whole.bottom + 1 - whole.top + 2 * TILE_SIDE
    cdef size_t row_size = SPARE_BYTES + area.width // 8 + SPARE_BYTES_AFTER
    cdef size_t layer, layers = engine.tiles.layers if engine.rules[0].state_weights else 1
    engine.bitmap.reserve(layers * rows * row_size)
    cdef uint8_t* bitmap = <uint8_t*>memset(engine.bitmap.data, 0, layers * rows * row_size)
    area.bitmap = bitmap + TILE_SIDE * row_size + SPARE_BYTES
    area.bitmap_row_size, area.bitmap_layer_size = row_size, rows * row_size

    cdef GridPart parts[9]
    cdef int64_t x, y, column, row
    cdef Tile tile
    cdef int i
    for i in range(find_parts(engine, whole, parts)):
        for y in range(parts[i].tiles.top, parts[i].tiles.bottom + 1):
            for x in range(parts[i].tiles.left, parts[i].tiles.right + 1):
                tile = engine.tiles.find(x, y)
                column = (x + 1) * TILE_SIDE + parts[i].dx - whole.left
                row = (y + 1) * TILE_SIDE + parts[i].dy - whole.top
                for layer in range(0 if tile == BLANK else layers):
                    draw_layer(
                        cells_of(engine.tiles, tile, engine.slot) + layer,
                        bitmap + (layer * rows + row) * row_size, row_size, column,
                    )
    return 0


cdef int overwrite_tile(RangeEngine engine, int64_t x, int64_t y, BitLayer* lives) except -1 nogil:
    cdef int slot = engine.slot
    cdef Tile tile = engine.tiles.find(x, y)
    engine.edges.clip(Place(x, y), lives)
    if tile == BLANK:
        if is_blank_layer(lives):
            return 0
        tile = engine.tiles.find_or_add(x, y)
    cdef const BitLayer* source = cells_of(engine.tiles, tile, slot)
    cdef BitLayer* target = cells_of(engine.tiles, tile, 1 - slot)
    cdef bint changed = finish_tile(&engine.rules[slot], source, lives, target)
    add_if(&engine.tiles.awake[1 - slot], tile, changed)
    add_if(&engine.tiles.changed[1 - slot], tile, changed)
    return 0
