"""Moves cells between trees and tiles, touching only what has changed.

A tile is a square of the tree: four leaves. The ledger remembers which trees each slot of the tiles
last agreed with. Checking out walks the old and the new trees together and stops wherever their ids
are equal, so an edit costs one path. Checking in hashes the changed tiles, and copies the paths
above them. With a root for each slot, blinkers count as unchanged.
"""

cimport cython
from libc.stdint cimport int64_t, uint16_t, uint32_t
from libc.string cimport memcpy

from wlgol.trees._tree cimport Tree, grown
from wlgol.store._buffers cimport Buffer
from wlgol.store._store cimport (
    EMPTY, LEAF_SIDE, NE, NW, SE, SW, Id, yield_and_poll, children, leaf_rows, make_leaves,
    make_node,
)
from wlgol.tiles._rim cimport is_on_rim
from wlgol.tiles._tiles cimport (
    MAX_LAYERS, TILE_LEVEL, TILE_SIDE, Layer, Place, Tile, cells_of, enlist, word_of_row,
)
from wlgol.trees._graft cimport Placed, grafted

from wlgol.store._store import require

cdef enum:
    MAX_PLANES = MAX_LAYERS - 1
    BATCH = 16  # tiles whose leaves are looked up together
    MANY = 1024  # tiles: enough to be worth counting first, or to be worth freeing the GIL
    MEMO_LEVEL = TILE_LEVEL + 3  # smaller squares are counted faster than they are looked up

cdef struct Squares:  # the same square of every plane
    Id ids[MAX_PLANES]


@cython.final
cdef class Ledger:
    def __init__(self, TileMap tiles, Rim rim, int plane_count):
        self.tiles, self.rim, self.plane_count = tiles, rim, plane_count
        self.clear()

    cdef int clear(self) except -1:
        self.tiles.clear()
        self.roots = [(Tree(),) * self.plane_count] * 2
        return 0

    cdef int check_out(self, tuple planes, int slot) except -1:
        cdef tuple known = self.check_in(slot)
        cdef int plane, level = max([(<Tree?>tree).level for tree in known + planes])
        cdef int64_t corner = -half_side(level)
        cdef Squares old, new
        for plane in range(self.plane_count):
            old.ids[plane], new.ids[plane] = grown(known[plane], level), grown(planes[plane], level)
        self.roots[slot] = planes
        self.written = 0
        write_differences(self, &old, &new, level, corner, corner, slot)
        self.rim.join_corners(slot)
        self.tiles.work += self.written
        return 0

    cdef tuple check_in(self, int slot):
        cdef TileMap tiles = self.tiles
        cdef int plane
        if tiles.orphaned[slot]:
            self.roots[slot] = (Tree(),) * self.plane_count
            tiles.orphaned[slot] = False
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


cdef inline int layer_of(Ledger ledger, int plane) noexcept nogil:
    """With two states, the live layer is the only plane."""
    return plane + (ledger.plane_count > 1)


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
    Ledger ledger, const Squares* old, const Squares* new, int level, int64_t x, int64_t y, int slot
) except -1:
    cdef Squares old_part, new_part
    cdef int plane, quadrant
    cdef bint differs
    cdef int64_t half = half_side(level), left, top
    for quadrant in range(4):
        differs = False
        for plane in range(ledger.plane_count):
            old_part.ids[plane] = children(old.ids[plane])[quadrant]
            new_part.ids[plane] = children(new.ids[plane])[quadrant]
            differs |= old_part.ids[plane] != new_part.ids[plane]
        left, top = x + quadrant % 2 * half, y + quadrant // 2 * half
        if differs and level - 1 == TILE_LEVEL:
            write_tile(ledger, &new_part, left, top, slot)
        elif differs:
            write_differences(ledger, &old_part, &new_part, level - 1, left, top, slot)
    return 0


cdef int make_room(Ledger ledger, tuple planes) except -1:
    """Refuse a pattern that is too large before taking the memory for it."""
    cdef TileMap tiles = ledger.tiles
    count = tiles_needed(planes)
    if count > tiles.capacity:
        require((count - tiles.capacity) * tiles.tile_size(), "the pattern, laid out in tiles,")
        tiles.reserve(count)
    return 0


cdef int write_tile(Ledger ledger, const Squares* new, int64_t x, int64_t y, int slot) except -1:
    cdef TileMap tiles = ledger.tiles
    ledger.written += 1
    if ledger.written == MANY:
        make_room(ledger, ledger.roots[slot])
    if ledger.written % MANY == 0:
        with nogil:  # lets other Python threads run
            yield_and_poll()

    cdef Tile tile = tiles.obtain(x, y)
    cdef Layer* cells = cells_of(tiles, tile, slot)
    cdef Layer before[MAX_LAYERS]
    cdef int plane, i
    memcpy(before, cells, tiles.layers * sizeof(Layer))
    for plane in range(ledger.plane_count):
        join_leaves(children(new.ids[plane]), cells + layer_of(ledger, plane))
    if ledger.plane_count > 1:  # state 1 has only its lowest bit set
        cells[0] = cells[1]
        for plane in range(1, ledger.plane_count):
            for i in range(TILE_SIDE):
                cells[0].words[i] &= ~cells[1 + plane].words[i]
    ledger.rim.overwritten(tile, slot, before)
    # These cells did not come from the other slot, so the pass back from there cannot be skipped.
    enlist(&tiles.awake[1 - slot], tile, True)
    return 0


cdef inline void join_leaves(const Id* leaves, Layer* cells) noexcept nogil:
    cdef const uint16_t* west
    cdef const uint16_t* east
    cdef int half, y
    for half in range(2):
        west, east = leaf_rows(leaves[2 * half]), leaf_rows(leaves[2 * half + 1])
        for y in range(LEAF_SIDE):
            cells.words[word_of_row(half * LEAF_SIDE + y)] = west[y] | <uint32_t>east[y] << 16


# From tiles to trees


cdef Tree updated(Ledger ledger, Tree tree, int plane, int slot):
    """One plane of a slot, given what it was before the changed tiles changed."""
    cdef size_t count = ledger.tiles.changed[slot].count
    cdef Buffer buffer = Buffer()
    buffer.reserve(count * sizeof(Placed))
    cdef Placed* squares = <Placed*>buffer.data
    if count < MANY:
        hash_tiles(ledger, layer_of(ledger, plane), slot, squares)
    else:
        with nogil:
            hash_tiles(ledger, layer_of(ledger, plane), slot, squares)
    return grafted(tree, squares, count, TILE_LEVEL)


cdef int hash_tiles(Ledger ledger, int layer, int slot, Placed* squares) except -1 nogil:
    """Make a square of one layer of each changed tile."""
    cdef const Tile* changed = ledger.tiles.changed[slot].members
    cdef size_t i, size, left = ledger.tiles.changed[slot].count
    cdef uint16_t rows[BATCH][4 * LEAF_SIDE]
    cdef Id leaves[BATCH][4]
    cdef Layer cells, inside
    cdef Place place
    cdef Id square
    cdef int word
    while left:
        size = min(left, <size_t>BATCH)
        for i in range(size):
            cells = cells_of(ledger.tiles, changed[i], slot)[layer]
            if is_on_rim(ledger.rim, changed[i]):  # leave the ghosts behind
                ledger.rim.cover(changed[i], &inside)
                for word in range(TILE_SIDE):
                    cells.words[word] &= inside.words[word]
            split_leaves(&cells, rows[i])
        make_leaves(rows[0], leaves[0], 4 * size)
        for i in range(size):
            place = ledger.tiles.places[changed[i]]
            square = make_node(leaves[i][NW], leaves[i][NE], leaves[i][SW], leaves[i][SE])
            squares[i] = Placed(place.x, place.y, square)
        changed += size
        squares += size
        left -= size
    return 0


cdef inline void split_leaves(const Layer* cells, uint16_t* rows) noexcept nogil:
    cdef uint32_t row
    cdef int half, y
    for half in range(2):
        for y in range(LEAF_SIDE):
            row = cells.words[word_of_row(half * LEAF_SIDE + y)]
            rows[2 * half * LEAF_SIDE + y] = <uint16_t>row
            rows[(2 * half + 1) * LEAF_SIDE + y] = row >> 16
