"""The tiles of one universe: where they are, who their neighbours are, and which are awake.

A tile is a number that indexes parallel arrays, so a pass streams through cells and links and
touches nothing else. It has two slots of cells, for the even and the odd generations. Its links
name the eight tiles around it; the hash index is consulted only when a tile is made.

Tiles are never freed one by one. Once enough work has been done to pay for it, `tidy` closes the
gaps that the empty ones leave and shrinks the arrays. So there is no free list, the index needs no
deletion, and a tile on the fringe of some activity is not freed and remade every few generations.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memmove, memset

from wlgol._store cimport charge, refund


cdef extern from "<stdlib.h>" nogil:
    void* aligned_alloc(size_t alignment, size_t size)

cdef enum:
    CACHE_LINE = 64
    GRAIN = 64  # capacities are multiples of this, and so arrays are whole cache lines
    INDEX_SLOTS = 4  # for each tile, at most


@cython.final
cdef class TileMap:
    def __cinit__(self, size_t layers):
        self.layers = layers
        self.clear()

    def __dealloc__(self):
        self.clear()

    cdef size_t tile_size(self) noexcept nogil:
        cdef size_t slot = self.layers * sizeof(Layer) + 2 * (sizeof(uint8_t) + sizeof(Tile))
        cdef size_t working_space = sizeof(uint16_t) + sizeof(uint32_t)
        return 2 * slot + sizeof(Links) + sizeof(Place) + working_space + INDEX_SLOTS * sizeof(Tile)

    cdef Tile find(self, int64_t x, int64_t y) noexcept nogil:
        return entry_for(self, x, y)[0] if self.capacity else BLANK

    cdef Tile obtain(self, int64_t x, int64_t y) except BLANK nogil:
        cdef Tile neighbour, tile = self.find(x, y)
        cdef int direction
        if tile != BLANK:
            return tile
        if self.end + 1 >= self.capacity:  # `enlist` writes one past the last member
            self.reserve(self.end + self.end // 4 + 1)
        tile = self.end
        self.end += 1
        self.places[tile] = Place(x, y)
        entry_for(self, x, y)[0] = tile
        for direction in range(AROUND):
            neighbour = self.find(x + direction % 3 - 1, y + direction // 3 - 1)
            self.links[tile].around[direction] = neighbour
            self.links[neighbour].around[AROUND - 1 - direction] = tile
        return tile

    cdef int wake(self, Tile tile, unsigned reach, int slot) except -1 nogil:
        """Wake the tiles that a change in this one can reach, and make those that are missing."""
        cdef int direction
        cdef Tile neighbour
        while reach:
            direction = lowest_bit(reach)
            reach &= reach - 1
            neighbour = self.links[tile].around[direction]
            if neighbour == BLANK:
                neighbour = self.obtain(
                    self.places[tile].x + direction % 3 - 1,
                    self.places[tile].y + direction // 3 - 1,
                )
            enlist(&self.awake[slot], neighbour)
        return 0

    cdef size_t count(self, TileSet* tiles) noexcept nogil:
        cdef size_t tile, count = 0
        cdef const uint8_t* has = tiles.has
        cdef Tile* members = tiles.members
        if tiles.unlisted:
            for tile in range(1, self.end):
                members[count] = tile
                count += has[tile]
            tiles.count, tiles.unlisted = count, False
        return tiles.count

    cdef void empty(self, TileSet* tiles) noexcept nogil:
        cdef size_t i
        if tiles.unlisted or tiles.count * CACHE_LINE > self.end:
            memset(tiles.has, 0, self.end)
        else:
            for i in range(tiles.count):
                tiles.has[tiles.members[i]] = 0
        tiles.count, tiles.unlisted = 0, False

    cdef int reserve(self, size_t count) except -1 nogil:
        if count + 1 >= self.capacity:
            resize(self, count)
        return 0

    cdef int tidy(self, size_t patience) except -1 nogil:
        """Drop the empty tiles that sleep, if each tile has been stepped `patience` times."""
        cdef size_t before = self.end
        if self.end == 1 or (self.end < self.tidy_at and self.work < patience * self.end):
            return 0
        close_gaps(self)
        self.work, self.tidy_at = 0, 2 * self.end + GRAIN
        if 2 * self.end + GRAIN < self.capacity:
            resize(self, self.end + self.end // 4)
        elif self.end < before:
            fill_index(self)
        return 0

    cdef void clear(self) noexcept nogil:
        self.end = 1
        move_arrays(self, 0)
        refund(self.capacity * self.tile_size())
        self.capacity = self.work = 0
        self.tidy_at = GRAIN
        cdef int slot
        for slot in range(2):
            self.awake[slot].count = self.changed[slot].count = 0
            self.awake[slot].unlisted = self.changed[slot].unlisted = self.orphaned[slot] = False


cdef inline Tile* entry_for(TileMap tiles, int64_t x, int64_t y) noexcept nogil:
    """The entry of the index that names the tile at a place, or the free one that would."""
    cdef uint64_t mixed = <uint64_t>x * 0x9E3779B97F4A7C15UL + <uint64_t>y * 0xC2B2AE3D27D4EB4FUL
    cdef size_t at = (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93UL >> (64 - tiles.index_bits)
    cdef Tile tile
    while True:
        tile = tiles.index[at]
        if tile == BLANK or (tiles.places[tile].x == x and tiles.places[tile].y == y):
            return tiles.index + at
        at = (at + 1) & ((<size_t>1 << tiles.index_bits) - 1)


cdef void fill_index(TileMap tiles) noexcept nogil:
    cdef Tile tile
    memset(tiles.index, 0, sizeof(Tile) << tiles.index_bits)
    for tile in range(1, tiles.end):
        entry_for(tiles, tiles.places[tile].x, tiles.places[tile].y)[0] = tile


cdef int resize(TileMap tiles, size_t count) except -1 nogil:
    """After a failure the map is fit only to be cleared."""
    cdef size_t capacity = (count + 1) // GRAIN * GRAIN + GRAIN
    if capacity > tiles.capacity:
        charge((capacity - tiles.capacity) * tiles.tile_size())
    else:
        refund((tiles.capacity - capacity) * tiles.tile_size())
    tiles.capacity = capacity
    if not move_arrays(tiles, capacity):
        with gil:
            raise MemoryError
    fill_index(tiles)
    return 0


cdef bint move_arrays(TileMap tiles, size_t capacity) noexcept nogil:
    """Give every array a new length. Returns whether the system had the memory."""
    cdef size_t used = tiles.end
    cdef bint moved = True
    cdef int slot
    for slot in range(2):
        moved &= move(&tiles.cells[slot], tiles.layers * sizeof(Layer), used, capacity)
        moved &= move_set(&tiles.awake[slot], used, capacity)
        moved &= move_set(&tiles.changed[slot], used, capacity)
    moved &= move(&tiles.links, sizeof(Links), used, capacity)
    moved &= move(&tiles.places, sizeof(Place), used, capacity)
    moved &= move(&tiles.reaches, sizeof(uint16_t), used, capacity)
    moved &= move(&tiles.scratch, sizeof(uint32_t), used, capacity)
    tiles.index_bits = 0
    while <size_t>2 << tiles.index_bits <= INDEX_SLOTS * capacity:
        tiles.index_bits += 1
    return moved & move(&tiles.index, sizeof(Tile), 0, INDEX_SLOTS * capacity)


cdef bint move_set(TileSet* tiles, size_t used, size_t capacity) noexcept nogil:
    return move(&tiles.has, 1, used, capacity) & move(&tiles.members, sizeof(Tile), used, capacity)


cdef bint move(void* pointer, size_t item_size, size_t used, size_t capacity) noexcept nogil:
    """Move the array at `*pointer` to aligned memory, and zero all but its used items."""
    cdef char* old
    cdef char* new = <char*>aligned_alloc(CACHE_LINE, capacity * item_size) if capacity else NULL
    memcpy(&old, pointer, sizeof(old))
    if new:
        used = used if old else 0
        memset(new + used * item_size, 0, (capacity - used) * item_size)
        if used:
            memcpy(new, old, used * item_size)
    free(old)
    memcpy(pointer, &new, sizeof(new))
    return new != NULL


cdef bint is_needed(TileMap tiles, Tile tile) noexcept nogil:
    cdef uint32_t cells = 0
    cdef size_t layer
    cdef int slot, i
    for slot in range(2):
        if tiles.awake[slot].has[tile]:
            return True
        for layer in range(tiles.layers):
            for i in range(TILE_SIDE):
                cells |= cells_of(tiles, tile, slot)[layer].words[i]
    return cells != 0


cdef void close_gaps(TileMap tiles) noexcept nogil:
    """Renumber the tiles that are needed, in the same order. The index is left out of date."""
    cdef Tile* renamed = tiles.scratch
    cdef Tile tile, end = 1
    cdef int slot, direction
    renamed[BLANK] = BLANK
    for tile in range(1, tiles.end):
        if is_needed(tiles, tile):
            renamed[tile] = end
            end += 1
        else:
            renamed[tile] = BLANK
            for slot in range(2):
                tiles.orphaned[slot] |= tiles.changed[slot].has[tile]
    if end == tiles.end:
        return

    for tile in range(1, tiles.end):
        if renamed[tile] != BLANK:
            for direction in range(AROUND):
                tiles.links[renamed[tile]].around[direction] = (
                    renamed[tiles.links[tile].around[direction]]
                )
    compact(tiles.places, sizeof(Place), renamed, tiles.end, end)
    for slot in range(2):
        compact(tiles.cells[slot], tiles.layers * sizeof(Layer), renamed, tiles.end, end)
        compact(tiles.awake[slot].has, 1, renamed, tiles.end, end)
        compact(tiles.changed[slot].has, 1, renamed, tiles.end, end)
        if tiles.orphaned[slot]:
            memset(tiles.changed[slot].has + 1, 1, end - 1)
    tiles.end = end
    for slot in range(2):
        tiles.awake[slot].unlisted = tiles.changed[slot].unlisted = True
        tiles.count(&tiles.awake[slot])
        tiles.count(&tiles.changed[slot])


cdef inline void compact(
    void* array, size_t item_size, const Tile* renamed, size_t old_end, size_t end
) noexcept nogil:
    cdef char* items = <char*>array
    cdef Tile tile
    for tile in range(1, old_end):
        if BLANK != renamed[tile] != tile:
            memmove(items + renamed[tile] * item_size, items + tile * item_size, item_size)
    memset(items + end * item_size, 0, (old_end - end) * item_size)
