# Moves cells between trees and tiles, touching only what has changed.
#
# A tile is a square of the tree: four leaves. `TreeSync` remembers which trees each slot of the
# tiles last agreed with. `from_trees` walks the old and the new trees together and stops wherever
# their ids are equal, so an edit costs one path. `to_trees` hashes the changed tiles, and copies
# the paths above them. With a root for each slot, blinkers count as unchanged.

cdef enum:
    BATCH = 16  # tiles whose leaves are looked up together
    LARGE_COUNT = 1024  # of tiles: worth checking against the budget first, and freeing the GIL
    MEMO_LEVEL = TILE_LEVEL + 3  # smaller squares are counted faster than they are looked up

cdef struct Squares:  # the same square of every plane
    Id ids[MAX_LAYERS]


@cython.final
cdef class TreeSync:
    def __init__(self, TileMap tiles, GridEdges edges):
        self.tiles, self.edges, self.plane_count = tiles, edges, tiles.planes
        self.clear()

    cdef int clear(self) except -1:
        self.tiles.clear()
        self.roots = [(Tree(),) * self.plane_count] * 2
        return 0

    cdef int from_trees(self, tuple planes, int slot) except -1:
        cdef tuple known = self.to_trees(slot)
        cdef int plane, level = max([(<Tree?>tree).level for tree in known + planes])
        cdef int64_t corner = -half_side(level)
        cdef Squares old, new
        for plane in range(self.plane_count):
            old.ids[plane], new.ids[plane] = grown(known[plane], level), grown(planes[plane], level)
        self.roots[slot] = planes
        self.written = 0
        write_differences(self, &old, &new, level, corner, corner, slot)
        self.edges.join_corners(slot)
        self.tiles.steps += self.written
        return 0

    cdef tuple to_trees(self, int slot):
        cdef TileMap tiles = self.tiles
        cdef int plane
        if tiles.needs_rebuild[slot]:
            self.roots[slot] = (Tree(),) * self.plane_count
            tiles.needs_rebuild[slot] = False
        if tiles.count(&tiles.changed[slot]):
            self.roots[slot] = tuple(
                [updated(self, self.roots[slot][plane], plane, slot)
                 for plane in range(self.plane_count)]
            )
            tiles.empty(&tiles.changed[slot])
        return self.roots[slot]


cdef inline int64_t half_side(int level) noexcept nogil:
    """Of a square, in tiles."""
    return <int64_t>1 << (level - TILE_LEVEL - 1)


cdef inline int layer_of(TreeSync sync, int plane) noexcept nogil:
    """The planes come after the layer of live cells, if there is one."""
    return plane + sync.tiles.layers - sync.plane_count


# Counting


def tiles_needed(planes):
    """How many tiles the fullest plane occupies. It visits each distinct square once."""
    cdef Tree tree
    cdef dict known = {}
    return max([count_tiles(tree.id, tree.level, known) for tree in planes])


cdef object count_tiles(Id square, int level, dict known):
    cdef int quadrant
    if square == EMPTY or level < MEMO_LEVEL:
        return count_few_tiles(square, level)
    count = known.get(square)
    if count is None:
        yield_and_poll()
        count = 0
        for quadrant in range(4):
            count += count_tiles(children(square)[quadrant], level - 1, known)
        known[square] = count
    return count


cdef int count_few_tiles(Id square, int level) noexcept:
    cdef int quadrant, count = 0
    if square == EMPTY or level == TILE_LEVEL:
        return square != EMPTY
    for quadrant in range(4):
        count += count_few_tiles(children(square)[quadrant], level - 1)
    return count


# From trees to tiles


cdef int write_differences(
    TreeSync sync, const Squares* old, const Squares* new, int level, int64_t x, int64_t y, int slot
) except -1:
    cdef Squares old_part, new_part
    cdef int plane, quadrant
    cdef bint differs
    cdef int64_t half = half_side(level), left, top
    for quadrant in range(4):
        differs = False
        for plane in range(sync.plane_count):
            old_part.ids[plane] = children(old.ids[plane])[quadrant]
            new_part.ids[plane] = children(new.ids[plane])[quadrant]
            differs |= old_part.ids[plane] != new_part.ids[plane]
        left, top = x + quadrant % 2 * half, y + quadrant // 2 * half
        if differs and level - 1 == TILE_LEVEL:
            write_tile(sync, &new_part, left, top, slot)
        elif differs:
            write_differences(sync, &old_part, &new_part, level - 1, left, top, slot)
    return 0


cdef int make_room(TreeSync sync, tuple planes) except -1:
    """Refuse a pattern that is too large before taking the memory for it."""
    cdef TileMap tiles = sync.tiles
    count = tiles_needed(planes)
    if count > tiles.capacity:
        require((count - tiles.capacity) * tiles.tile_size(), "the pattern, laid out in tiles,")
        tiles.reserve(count)
    return 0


cdef int write_tile(TreeSync sync, const Squares* new, int64_t x, int64_t y, int slot) except -1:
    cdef TileMap tiles = sync.tiles
    sync.written += 1
    if sync.written == LARGE_COUNT:
        make_room(sync, sync.roots[slot])
    if sync.written % LARGE_COUNT == 0:
        with nogil:  # lets other Python threads run
            yield_and_poll()

    cdef Tile tile = tiles.find_or_add(x, y)
    cdef BitLayer* cells = cells_of(tiles, tile, slot)
    cdef BitLayer before[MAX_LAYERS]
    cdef int plane, i
    memcpy(before, cells, tiles.layers * sizeof(BitLayer))
    for plane in range(sync.plane_count):
        join_leaves(children(new.ids[plane]), cells + layer_of(sync, plane))
    if layer_of(sync, 0):  # fill the layer of live cells: state 1 has only its lowest bit set
        cells[0] = cells[1]
        for plane in range(1, sync.plane_count):
            for i in range(TILE_SIDE):
                cells[0].words[i] &= ~cells[1 + plane].words[i]
    sync.edges.propagate_changes(tile, slot, before)
    # These cells did not come from the other slot, so the pass back from there cannot be skipped.
    add_if(&tiles.awake[1 - slot], tile, True)
    return 0


cdef inline void join_leaves(const Id* leaves, BitLayer* cells) noexcept nogil:
    cdef const uint16_t* west
    cdef const uint16_t* east
    cdef int half, y
    for half in range(2):
        west, east = leaf_rows(leaves[2 * half]), leaf_rows(leaves[2 * half + 1])
        for y in range(LEAF_SIDE):
            cells.words[word_of_row(half * LEAF_SIDE + y)] = west[y] | <uint32_t>east[y] << 16


# From tiles to trees


cdef Tree updated(TreeSync sync, Tree tree, int plane, int slot):
    """One plane of a slot, given what it was before the changed tiles changed."""
    cdef size_t count = sync.tiles.changed[slot].count
    cdef Buffer buffer = Buffer()
    buffer.reserve(count * sizeof(Placed))
    cdef Placed* squares = <Placed*>buffer.data
    if count < LARGE_COUNT:
        hash_tiles(sync, layer_of(sync, plane), slot, squares)
    else:
        with nogil:
            hash_tiles(sync, layer_of(sync, plane), slot, squares)
    return grafted(tree, squares, count, TILE_LEVEL)


cdef int hash_tiles(TreeSync sync, int layer, int slot, Placed* squares) except -1 nogil:
    """Make a square of one layer of each changed tile."""
    cdef const Tile* changed = sync.tiles.changed[slot].members
    cdef size_t i, size, left = sync.tiles.changed[slot].count
    cdef uint16_t rows[BATCH][4 * LEAF_SIDE]
    cdef Id leaves[BATCH][4]
    cdef BitLayer cells
    cdef Place place
    cdef Id square
    while left:
        size = min(left, <size_t>BATCH)
        for i in range(size):
            cells = cells_of(sync.tiles, changed[i], slot)[layer]
            sync.edges.clip(sync.tiles.places[changed[i]], &cells)  # drops the ghost cells
            split_leaves(&cells, rows[i])
        make_leaves(rows[0], leaves[0], 4 * size)
        for i in range(size):
            place = sync.tiles.places[changed[i]]
            square = make_node(leaves[i][NW], leaves[i][NE], leaves[i][SW], leaves[i][SE])
            squares[i] = Placed(place.x, place.y, square)
        changed += size
        squares += size
        left -= size
    return 0


cdef inline void split_leaves(const BitLayer* cells, uint16_t* rows) noexcept nogil:
    cdef uint32_t row
    cdef int half, y
    for half in range(2):
        for y in range(LEAF_SIDE):
            row = cells.words[word_of_row(half * LEAF_SIDE + y)]
            rows[2 * half * LEAF_SIDE + y] = <uint16_t>row
            rows[(2 * half + 1) * LEAF_SIDE + y] = row >> 16
