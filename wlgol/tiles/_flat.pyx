"""The flat engine: steps every cell of a rectangle, for regions that are busy all over.

Tiles pay for their freedom to sleep, in finding neighbours, shifting rows and noting changes. Here
the cells lie in one array (kernels/flat.h) and nothing sleeps, so a pass is little more than the
rule's circuit. There are two such arrays, for the even generations and the odd. Threads share the
panels of a pass.

The rectangle is a whole bounded grid, or it *floats*: it is the pattern's box with an empty margin.
Nothing crosses a margin of n cells in fewer than n generations, so only then is the margin measured
again. When it has become thin, the cells are moved to a larger rectangle.

A large array would wait for memory in every pass. A floating one has no sides to join between
passes, so it makes several in one *sweep*, on a block of panels at a time, while those are in the
cache. Each pass must leave out one more panel at either end of the block than the last did. The
gaps between the blocks are filled afterwards:

    pass 3    g g B B B B g g g g B B B B g g
    pass 2    g B B B B B B g g B B B B B B g
    pass 1    B B B B B B B B B B B B B B B B
"""

cimport cython
from libc.stdint cimport int64_t, uint16_t, uint64_t, uintptr_t
from libc.string cimport memcpy, memset

from wlgol.kernels._layer cimport TILE_LEVEL, TILE_SIDE
from wlgol.kernels._simd cimport use_avx2
from wlgol.kernels._states cimport StateKernel, compile_states
from wlgol.store._buffers cimport Buffer
from wlgol.store._store cimport (
    EMPTY, LEAF_LEVEL, LEAF_SIDE, Id, children, leaf_rows, make_leaves, make_node, now,
    yield_and_poll,
)
from wlgol.tiles._engine cimport ThreadPool
from wlgol.trees._tree cimport Placed, Tree, grafted

from wlgol.errors import LimitError
from wlgol.store._store import require, writes
from wlgol.trees.geometry import hull


cdef extern from "kernels/flat.h" nogil:
    enum:
        STRIPS, PANEL_WIDTH

    ctypedef struct Line:
        pass

    ctypedef struct FlatShape:
        size_t height, strip_rows, layers
        bint wraps

    ctypedef void (*PanelFunction)(
        const StateKernel* rule, const FlatShape* shape, const Line* source, Line* target
    ) noexcept nogil
    const PanelFunction** step_panel_builds  # by vector variant, then by kind of rule

    size_t lines_in_layer(const FlatShape* shape)
    size_t lines_in_panel(const FlatShape* shape)
    void fill_ghost_rows(const FlatShape* shape, Line* layer)
    void fill_ghost_columns(const FlatShape* shape, Line* panels, size_t first, size_t last)
    void stack_rows(const FlatShape* shape, const uint16_t* rows, Line* layer)
    void unstack_rows(const FlatShape* shape, const Line* layer, uint16_t* rows)
    void find_live_cells(const FlatShape* shape, Line* panel)
    bint note_strips(const FlatShape* shape, const Line* layer, uint64_t* strips)

cdef enum:
    NEAR_LEVEL = 60  # a rectangle within a tree of this level has coordinates that fit 64 bits

    # A margin is this many cells and one part in so many of the box. Moving to a new rectangle
    # takes as long as a hundred generations, and a soup's gliders need four for each cell.
    LEAST_MARGIN = 64
    MARGIN_SHARE = 32
    THIN_MARGIN = 16

    # Stepping a line takes about 30 ns in Life.
    LINES_WITH_GIL = 1 << 12  # a shorter run keeps the GIL, which may be slow to come back
    LINES_PER_THREAD = 1 << 8  # of a pass; fewer would not pay for synchronising after it
    LINES_PER_START = 1 << 14  # of a run; fewer would not pay for starting a thread
    LINES_PER_CLAIM = 1 << 6
    LINES_PER_POLL = 1 << 16

    LINES_IN_CACHE = 1 << 10  # of one array; the two then fill a megabyte
    SWEEP_PASSES = 8  # a block has twice as many panels, so that the gaps do not touch

    SAMPLED_PANELS = 16  # for `awake_count`

cdef struct Sweep:
    const PanelFunction* functions  # these three are by slot
    const StateKernel* rules
    Line** cells
    const FlatShape* shape
    int slot
    int64_t panels, passes, block_panels
    bint fills_gaps


@cython.final
cdef class FlatEngine:
    """Keeps a pattern in a rectangle between calls. For one thread at a time.

    If `load` or `run` raises, the engine is left empty, and its memory is returned.
    """

    cdef StateKernel rules[2]  # by slot
    cdef PanelFunction functions[2]
    cdef bint has_two_phases
    cdef object grid
    cdef ThreadPool pool

    cdef FlatShape shape
    cdef int64_t left, top, right  # of the rectangle, inclusive
    cdef int64_t origin  # the first column of panel 0
    cdef size_t panels  # whole tiles, with a spare panel at each end
    cdef bint floats
    cdef uint64_t safe_generations  # until something could reach the edge of a floating rectangle

    cdef Buffer memory
    cdef Line* cells[2]  # by slot, which is the parity of the generation
    cdef Line* spare_panel
    cdef uint16_t* rows[2]  # a panel's plain rows, twice, with a tile's height to spare at each end
    cdef int slot
    cdef bint has_stepped  # then the other slot holds the generation before
    cdef tuple current  # the planes of the current generation, if they are known

    def __init__(self, phases, grid, threads):
        """`phases` has the `StateRule` of even generations, and of odd ones if that differs.

        A grid must be plain: see `Grid.is_plain`.
        """
        for slot in range(2):
            phase = phases[slot % len(phases)]
            compile_states(&self.rules[slot], phase._replace(table=transposed(phase.table)))
            self.functions[slot] = step_panel_builds[use_avx2()][<int>self.rules[slot].base.kind]
        self.shape.layers = self.rules[0].planes + (self.rules[0].planes > 1)
        self.has_two_phases, self.grid, self.pool = len(phases) > 1, grid, ThreadPool(threads)

    @property
    def threads_started(self):
        return self.pool.started

    @property
    def tile_count(self):
        """The area that a generation steps, in tiles."""
        return area_of(self.right + 1 - self.left, self.shape.height) if self.panels else 0

    @property
    def awake_count(self):
        """About how many tiles differ from two generations ago, judging by a sample of panels."""
        if not self.has_stepped:
            return self.tile_count
        cdef size_t panel, busy = 0, sampled = 0, spacing = self.panels // SAMPLED_PANELS + 1
        for panel in range(1 + spacing // 2, self.panels - 1, spacing):
            busy += count_busy_parts(self, panel)
            sampled += 1
        return busy * (self.panels - 2) // sampled

    def area_for(self, box):
        """What `tile_count` would be for a pattern in this box."""
        _, _, width, height = rectangle_for(box, self.grid)
        return area_of(width, height)

    def load(self, tuple planes, generation):
        if len(planes) != self.rules[0].planes:
            raise ValueError(f"the rule needs {self.rules[0].planes} planes")
        if planes != self.current or (self.has_two_phases and generation & 1 != self.slot):
            self.slot = generation & 1
            read_trees(self, planes)

    def run(self, count, double seconds):
        """Advance `count` generations, or as many as fit the time: one at least."""
        cdef double deadline = now() + seconds
        cdef uint64_t passes, done = 0, wanted = min(count, 1 << 62)
        if not self.panels:
            return count
        try:
            while done < wanted and (done == 0 or now() < deadline):
                if self.floats and not self.safe_generations:
                    renew_margin(self)
                    if not self.panels:  # everything has died
                        return count
                passes = min(wanted - done, self.safe_generations) if self.floats else wanted - done
                self.current = None
                if passes <= LINES_WITH_GIL // (self.panels * lines_in_panel(&self.shape)):
                    done += make_passes(self, passes, deadline)
                else:
                    with nogil:
                        done += make_passes(self, passes, deadline)
        except BaseException:
            clear(self)
            raise
        finally:
            self.pool.stop_threads()
        return done

    def planes(self):
        """The current generation."""
        if self.current is None:
            self.current = write_trees(self)
        return self.current


cdef bytes transposed(bytes table):
    """The table of the rule that does along columns what this one does along rows."""
    cdef unsigned cells
    return bytes([
        table[cells & 0o421 | (cells & 0o210) >> 2 | (cells & 0o42) << 2
              | (cells & 0o100) >> 4 | (cells & 0o4) << 4]
        for cells in range(512)
    ])


# The rectangle


cdef object area_of(width, height):
    return (width + TILE_SIDE - 1) // TILE_SIDE * whole_strips(height) // TILE_SIDE


cdef object whole_strips(height):
    return (height + STRIPS - 1) // STRIPS * STRIPS


cdef tuple rectangle_for(box, grid):
    """A floating rectangle if the grid has room for one, or else the whole grid."""
    left, top, width, height = box
    across, down = LEAST_MARGIN + width // MARGIN_SHARE, LEAST_MARGIN + height // MARGIN_SHARE
    tall = whole_strips(height + 2 * down)
    rectangle = left - across, top - (tall - height) // 2, width + 2 * across, tall
    return rectangle if grid is None or grid.holds(rectangle) else whole(grid)


cdef tuple whole(grid):
    return grid and (grid.left, grid.top, grid.width, grid.height)


cdef void clear(FlatEngine engine) noexcept:
    engine.panels, engine.has_stepped, engine.memory, engine.current = 0, False, None, None


cdef int lay_out(FlatEngine engine, tuple rectangle) except -1:
    """Find room for a rectangle. Its cells are undefined."""
    left, top, width, height = rectangle
    first_tile, last_tile = left >> TILE_LEVEL, (left + width - 1) >> TILE_LEVEL
    panels = (last_tile + 1 - first_tile) * (TILE_SIDE // PANEL_WIDTH) + 2
    strip_rows = whole_strips(height) // STRIPS
    panel_size = engine.shape.layers * (strip_rows + 2) * sizeof(Line)
    size = (2 * panels + 3) * panel_size + sizeof(Line)
    require(size, "the pattern, laid out flat,")
    engine.memory = Buffer()
    engine.memory.reserve(size)

    engine.floats = rectangle != whole(engine.grid)
    engine.shape.height, engine.shape.strip_rows = height, strip_rows
    engine.shape.wraps = not engine.floats and engine.grid.kind == "T"
    engine.left, engine.top, engine.right = left, top, left + width - 1
    engine.origin, engine.panels = first_tile * TILE_SIDE - PANEL_WIDTH, panels
    engine.safe_generations = 0
    cdef size_t lines = lines_in_panel(&engine.shape)
    engine.cells[0] = <Line*>((<uintptr_t>engine.memory.data | (sizeof(Line) - 1)) + 1)
    engine.cells[1] = engine.cells[0] + engine.panels * lines
    engine.spare_panel = engine.cells[1] + engine.panels * lines
    cdef int i
    for i in range(2):
        engine.rows[i] = <uint16_t*>(engine.spare_panel + (1 + i) * lines) + TILE_SIDE
        memset(layer_at(engine, i, 0, 0), 0, lines * sizeof(Line))
        memset(layer_at(engine, i, engine.panels - 1, 0), 0, lines * sizeof(Line))
    return 0


cdef inline Line* layer_at(FlatEngine engine, int slot, size_t panel, size_t layer) noexcept nogil:
    cdef size_t layers_before = panel * engine.shape.layers + layer
    return engine.cells[slot] + layers_before * lines_in_layer(&engine.shape)


cdef int renew_margin(FlatEngine engine) except -1:
    engine.safe_generations = measure_margin(engine)
    if engine.safe_generations < THIN_MARGIN:
        engine.pool.stop_threads()
        read_trees(engine, engine.planes())
        engine.safe_generations = THIN_MARGIN
    return 0


cdef uint64_t measure_margin(FlatEngine engine) noexcept nogil:
    """A distance from the rectangle's edges within which nothing lives, or 0 if nothing does."""
    cdef uint64_t[4] strips = [0, 0, 0, 0]
    cdef int64_t x, margin = engine.shape.height
    cdef size_t panel
    cdef int64_t strip, strip_rows = engine.shape.strip_rows
    cdef bint has_life = False
    for panel in range(1, engine.panels - 1):
        if note_strips(&engine.shape, layer_at(engine, engine.slot, panel, 0), strips):
            x, has_life = engine.origin + panel * PANEL_WIDTH, True
            margin = min(margin, x - engine.left, engine.right + 1 - x - PANEL_WIDTH)
    for strip in range(STRIPS):
        if strips[strip // 64] >> strip % 64 & 1:
            margin = min(margin, min(strip, STRIPS - 1 - strip) * strip_rows)
    return max(margin, 0) if has_life else 0


# Stepping


cdef void step_blocks(void* context, size_t start, size_t stop) noexcept nogil:
    """Step these blocks, or the gap before each. They share no panel, so threads need no locks."""
    cdef const Sweep* sweep = <Sweep*>context
    cdef int64_t block, done, edge, first, end, panel, size = lines_in_panel(sweep.shape)
    cdef int slot
    for block in range(<int64_t>start, <int64_t>stop):
        edge = 1 + block * sweep.block_panels
        for done in range(sweep.passes):
            slot = (sweep.slot + done) & 1
            if sweep.fills_gaps:
                first, end = edge - done, edge + done
            else:
                first, end = edge + done, edge + sweep.block_panels - done
            for panel in range(max(first, 1), min(end, sweep.panels - 1)):
                sweep.functions[slot](
                    &sweep.rules[slot], sweep.shape, sweep.cells[slot] + panel * size,
                    sweep.cells[1 - slot] + panel * size,
                )


cdef int make_sweep(FlatEngine engine, int passes) except -1 nogil:
    cdef size_t panel_lines = lines_in_panel(&engine.shape)
    cdef size_t block_panels = 2 * passes if passes > 1 else LINES_PER_CLAIM // panel_lines + 1
    cdef size_t per_poll = LINES_PER_POLL // (block_panels * panel_lines * passes)
    cdef size_t start, stop, blocks = (engine.panels + passes - 4) // block_panels + 1
    cdef Sweep sweep = Sweep(
        &engine.functions[0], &engine.rules[0], &engine.cells[0], &engine.shape, engine.slot,
        engine.panels, passes, block_panels, False,
    )
    cdef int stage
    for stage in range(1 + (passes > 1)):
        sweep.fills_gaps, start = stage, 0
        while start < blocks:
            stop = min(start + per_poll + engine.pool.limit, blocks)
            engine.pool.run(step_blocks, &sweep, start, stop, 1)
            if (start := stop) < blocks:
                yield_and_poll()
    engine.slot ^= passes & 1
    join_sides(engine)
    return 0


cdef uint64_t make_passes(FlatEngine engine, uint64_t count, double deadline) except 0 nogil:
    """Returns how many were made."""
    cdef size_t unchecked = 0, lines = engine.panels * lines_in_panel(&engine.shape)
    cdef uint64_t passes, done = 0
    cdef uint64_t longest = SWEEP_PASSES if engine.floats and lines > LINES_IN_CACHE else 1
    engine.pool.grow(
        min(lines // LINES_PER_THREAD, lines * min(count, <uint64_t>1024) // LINES_PER_START)
    )
    while done < count:
        passes = min(longest, count - done, 2 * done + 1)  # short at first, for a near deadline
        make_sweep(engine, passes)
        done += passes
        unchecked += lines * passes
        if unchecked >= LINES_WITH_GIL:
            unchecked = 0
            if now() >= deadline:
                break
            yield_and_poll()
    engine.safe_generations -= done if engine.floats else 0
    engine.has_stepped = True
    return done


cdef inline void join_sides(FlatEngine engine) noexcept nogil:
    fill_ghost_columns(
        &engine.shape, engine.cells[engine.slot], engine.left - engine.origin,
        engine.right - engine.origin,
    )


cdef size_t count_busy_parts(FlatEngine engine, size_t panel) noexcept nogil:
    """Step a panel aside, and count its parts of a tile's area that differ from two before."""
    cdef size_t y, part, busy = 0, rows_in_part = TILE_SIDE * TILE_SIDE // PANEL_WIDTH
    cdef uint16_t differences
    cdef const Line* source = layer_at(engine, engine.slot, panel, 0)
    cdef PanelFunction step = engine.functions[engine.slot]
    step(&engine.rules[engine.slot], &engine.shape, source, engine.spare_panel)
    read_rows(engine, engine.spare_panel, panel, engine.rows[0])
    read_rows(engine, layer_at(engine, 1 - engine.slot, panel, 0), panel, engine.rows[1])
    for part in range(engine.shape.strip_rows * STRIPS // rows_in_part):
        differences = 0
        for y in range(part * rows_in_part, (part + 1) * rows_in_part):
            differences |= engine.rows[0][y] ^ engine.rows[1][y]
        busy += differences != 0
    return busy


# From trees


@writes
def read_trees(FlatEngine engine, tuple planes):
    clear(engine)
    if any(planes):
        if max([tree.level for tree in planes]) > NEAR_LEVEL:
            raise LimitError(f"the flat engine needs every cell within 2^{NEAR_LEVEL - 1} of 0, 0")
        box = hull([tree.bbox for tree in planes if tree])
        if engine.grid and not engine.grid.holds(box):
            raise ValueError("some cells lie off the grid")
        try:
            lay_out(engine, rectangle_for(box, engine.grid))
            fill_panels(engine, planes)
        except BaseException:
            clear(engine)
            raise
    engine.current = planes


cdef int fill_panels(FlatEngine engine, tuple planes) except -1:
    cdef size_t panel, layer, first_plane = engine.shape.layers - len(planes)
    cdef int64_t corner
    cdef uint16_t* rows = engine.rows[0]
    cdef Tree tree
    for layer in range(first_plane, engine.shape.layers):
        tree = planes[layer - first_plane]
        corner = -(<int64_t>1 << (tree.level - 1))
        with nogil:
            for panel in range(1, engine.panels - 1):
                memset(rows, 0, engine.shape.strip_rows * STRIPS * sizeof(uint16_t))
                draw_column(
                    tree.id, tree.level, engine.origin + panel * PANEL_WIDTH - corner,
                    corner - engine.top, rows,
                )
                stack_rows(&engine.shape, rows, layer_at(engine, engine.slot, panel, layer))
                yield_and_poll()
    for panel in range(1, engine.panels - 1):
        if first_plane:
            find_live_cells(&engine.shape, layer_at(engine, engine.slot, panel, 0))
        fill_ghost_rows(&engine.shape, layer_at(engine, engine.slot, panel, 0))
    join_sides(engine)
    return 0


cdef void draw_column(Id square, int level, int64_t x, int64_t y, uint16_t* rows) noexcept nogil:
    """Copy the leaves that lie `x` cells into a square, whose top is at `rows[y]`."""
    cdef int64_t half = <int64_t>1 << (level - 1)
    cdef int east = x >= half
    if square == EMPTY or not 0 <= x < 2 * half:
        return
    if level == LEAF_LEVEL:
        memcpy(rows + y, leaf_rows(square), LEAF_SIDE * sizeof(uint16_t))
    else:
        draw_column(children(square)[east], level - 1, x - east * half, y, rows)
        draw_column(children(square)[2 + east], level - 1, x - east * half, y + half, rows)


# To trees


@writes
def write_trees(FlatEngine engine):
    cdef int planes = engine.rules[0].planes
    if not engine.panels:
        return (Tree(),) * planes
    return tuple([tree_of_layer(engine, engine.shape.layers - planes + i) for i in range(planes)])


cdef void read_rows(
    FlatEngine engine, const Line* layer, size_t panel, uint16_t* rows
) noexcept nogil:
    """Unstack a layer of a panel, and clear what lies outside the rectangle."""
    cdef size_t y, height = engine.shape.height, padded = engine.shape.strip_rows * STRIPS
    cdef int64_t x = engine.origin + panel * PANEL_WIDTH
    cdef int before = min(max(engine.left - x, 0), PANEL_WIDTH)
    cdef int through = min(max(engine.right + 1 - x, 0), PANEL_WIDTH)
    cdef uint16_t inside = (1 << through) - (1 << before)
    unstack_rows(&engine.shape, layer, rows)
    for y in range(height):
        rows[y] &= inside
    memset(rows - TILE_SIDE, 0, TILE_SIDE * sizeof(uint16_t))
    memset(rows + height, 0, (padded + TILE_SIDE - height) * sizeof(uint16_t))


cdef Tree tree_of_layer(FlatEngine engine, size_t layer):
    """Two panels side by side make a column of tiles."""
    cdef int64_t first_row = engine.top >> TILE_LEVEL, above = engine.top & (TILE_SIDE - 1)
    cdef size_t tall = (above + engine.shape.height + TILE_SIDE - 1) // TILE_SIDE
    cdef size_t column, row, upper, side, panel, count = 0, columns = (engine.panels - 2) // 2
    cdef Buffer placed = Buffer(), ids = Buffer()
    placed.reserve(columns * tall * sizeof(Placed))
    ids.reserve(4 * tall * sizeof(Id))
    cdef Placed* squares = <Placed*>placed.data
    cdef Id* west = <Id*>ids.data
    cdef Id* east = west + 2 * tall
    cdef uint16_t* rows = engine.rows[0]
    cdef Id square
    with nogil:
        for column in range(columns):
            for side in range(2):
                panel = 1 + 2 * column + side
                read_rows(engine, layer_at(engine, engine.slot, panel, layer), panel, rows)
                make_leaves(rows - above, east if side else west, 2 * tall)
            for row in range(tall):
                upper = 2 * row
                square = make_node(west[upper], east[upper], west[upper + 1], east[upper + 1])
                squares[count] = Placed(
                    (engine.left >> TILE_LEVEL) + column, first_row + row, square
                )
                count += square != EMPTY
    return grafted(Tree(), squares, count, TILE_LEVEL)
