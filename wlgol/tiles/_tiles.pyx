"""The tiles of one universe: where they are, who their neighbours are, and which are awake.

A tile is a number that indexes parallel arrays, so a pass streams through cells and links and
touches nothing else. It has two slots of cells, for the even and the odd generations. Its links
name the eight tiles around it; the hash index is consulted only when a tile is made.

Tiles are never freed one by one. Once enough work has been done to pay for it, `tidy` copies those
that are still needed to new arrays, row by row, which is the order that memory serves fastest. So
there is no free list, the index needs no deletion, and a tile on the fringe of some activity is not
freed and remade every few generations.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from wlgol.store._store cimport yield_and_poll, charge, refund


cdef extern from "<stdlib.h>" nogil:
    void* aligned_alloc(size_t alignment, size_t size)

cdef enum:
    CACHE_LINE = 64
    GRAIN = 64  # capacities are multiples of this, and so arrays are whole cache lines
    INDEX_SLOTS = 4  # for each tile, at most
    BREATH = 1 << 12  # tiles between chances to cancel


@cython.final
cdef class TileMap:
    def __cinit__(self, size_t layers):
        self.layers = layers
        self.clear()

    def __dealloc__(self):
        self.clear()

    cdef size_t tile_size(self) noexcept nogil:
        cdef size_t slot = self.layers * sizeof(Layer) + 2 * (sizeof(uint8_t) + sizeof(Tile))
        cdef size_t whereabouts = sizeof(Place) + sizeof(Links) + INDEX_SLOTS * sizeof(Tile)
        return 2 * slot + whereabouts + 2 * sizeof(uint16_t) + sizeof(uint8_t) + sizeof(uint32_t)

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
            self.gaps[tile] |= (neighbour == BLANK) << direction
            if neighbour != BLANK:
                self.links[neighbour].around[opposite(direction)] = tile
                self.gaps[neighbour] &= ~(1 << opposite(direction))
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
            enlist(&self.awake[slot], neighbour, True)
        return 0

    cdef int wake_few(self, size_t count, int slot) except -1 nogil:
        """Follow up the reaches of the first `count` tiles that were awake in the other slot."""
        cdef const Tile* stepped = self.awake[1 - slot].members
        cdef uint16_t* reaches = self.reaches
        cdef Tile* spreading = self.scratch
        cdef TileSet awake = self.awake[slot], changed = self.changed[slot]  # into registers
        cdef size_t i, spread = 0
        cdef unsigned reach
        cdef Tile tile
        for i in range(count):
            tile = stepped[i]
            reach = reaches[tile]
            enlist(&awake, tile, reach != 0)
            enlist(&changed, tile, reach != 0)
            reaches[tile] = reach = reach & ~(1 << HERE)
            spreading[spread] = tile
            spread += reach != 0
        self.awake[slot], self.changed[slot] = awake, changed
        for i in range(spread):
            tile = self.scratch[i]
            self.wake(tile, self.reaches[tile], slot)
            self.reaches[tile] = 0
        return 0

    cdef int wake_all(self, int slot) except -1 nogil:
        """Follow up all the reaches at once, in a few cycles a tile, whether it has one or not.

        Most tiles of a busy universe have changed, and so stay awake whatever their neighbours did.
        It is cheaper for the others to look round than for each change to be announced.
        """
        cdef const uint16_t* reaches = self.reaches
        cdef const uint16_t* gaps = self.gaps
        cdef uint8_t* awake = self.awake[slot].has
        cdef uint8_t* changed = self.changed[slot].has
        cdef uint8_t* unusual = self.flags
        cdef size_t i, tile, end = self.end
        for tile in range(end):
            awake[tile] |= reaches[tile] != 0
            changed[tile] |= reaches[tile] != 0
        self.awake[slot].unlisted = self.changed[slot].unlisted = True

        for tile in range(1, end):
            unusual[tile] = (reaches[tile] == 0) | (reaches[tile] & gaps[tile] != 0)
        for i in range(list_flagged(unusual, end, self.scratch)):
            tile = self.scratch[i]
            if self.reaches[tile]:
                self.wake(tile, self.reaches[tile] & self.gaps[tile], slot)
            else:
                self.awake[slot].has[tile] |= is_reached(self, tile)
        memset(self.reaches, 0, end * sizeof(uint16_t))
        return 0

    cdef size_t count(self, TileSet* tiles) noexcept nogil:
        if tiles.unlisted:
            tiles.count, tiles.unlisted = list_flagged(tiles.has, self.end, tiles.members), False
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
            with nogil:
                rebuild(self, count, NULL, self.end)
        return 0

    cdef int tidy(self, size_t patience) except -1 nogil:
        """Drop the empty tiles that sleep, after `patience` steps a tile or once they double."""
        if self.end < 2 * self.tidy_end + GRAIN and self.work < patience * self.end:
            return 0
        cdef size_t kept
        with nogil:
            kept = choose_order(self)
            if kept < self.end or self.end != self.tidy_end:
                renumber(self, kept)
        self.work, self.tidy_end = 0, self.end
        return 0

    cdef void clear(self) noexcept nogil:
        self.end = self.tidy_end = 1
        move_arrays(self, 0, NULL)
        refund(self.capacity * self.tile_size())
        self.capacity = self.work = 0
        cdef int slot
        for slot in range(2):
            self.awake[slot].count = self.changed[slot].count = 0
            self.awake[slot].unlisted = self.changed[slot].unlisted = self.orphaned[slot] = False


cdef inline int pace(size_t tile) except -1 nogil:
    """For a loop over all tiles, which may be millions."""
    return yield_and_poll() if tile % BREATH == BREATH - 1 else 0


cdef inline int opposite(int direction) noexcept nogil:
    return AROUND - 1 - direction


cdef size_t list_flagged(const uint8_t* flags, size_t end, Tile* tiles) noexcept nogil:
    """List the tiles whose byte is 1. Bytes are read eight at a time, and are 0 from `end` on."""
    cdef size_t word, i, count = 0
    cdef uint64_t eight
    for word in range((end + 7) // 8):
        memcpy(&eight, flags + 8 * word, 8)
        for i in range(8):
            tiles[count] = 8 * word + i
            count += eight >> 8 * i & 1
    return count


cdef inline bint is_reached(TileMap tiles, Tile tile) noexcept nogil:
    cdef unsigned reached = 0
    cdef int direction
    for direction in range(AROUND):
        reached |= tiles.reaches[tiles.links[tile].around[direction]] & 1 << opposite(direction)
    return reached != 0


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


# Tidying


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


cdef size_t choose_order(TileMap tiles) except 0 nogil:
    """Give each tile its new number, or BLANK, in the scratch array. Returns the new `end`."""
    cdef Tile* renamed = tiles.scratch
    cdef Tile start, tile, end = 1
    memset(renamed, 0xFF, tiles.end * sizeof(Tile))
    renamed[BLANK] = BLANK
    for start in range(1, tiles.end):
        if renamed[start] != <Tile>-1:
            continue
        tile = start
        while tiles.links[tile].around[WEST] != BLANK:
            tile = tiles.links[tile].around[WEST]
        while tile != BLANK:
            pace(tile)
            renamed[tile] = end if is_needed(tiles, tile) else BLANK
            end += renamed[tile] != BLANK
            tile = tiles.links[tile].around[EAST]
    return end


cdef int renumber(TileMap tiles, size_t end) except -1 nogil:
    cdef Tile* renamed = tiles.scratch
    cdef Tile tile, neighbour
    cdef int slot, direction
    for tile in range(1, tiles.end):
        pace(tile)
        for direction in range(AROUND):
            neighbour = renamed[tiles.links[tile].around[direction]]
            tiles.links[tile].around[direction] = neighbour
            tiles.gaps[tile] |= (neighbour == BLANK) << direction
        for slot in range(2):
            if renamed[tile] == BLANK and tiles.changed[slot].has[tile]:
                tiles.orphaned[slot] = True
    rebuild(tiles, min(end + end // 4, tiles.capacity - 2), renamed, end)
    for slot in range(2):
        if tiles.orphaned[slot]:
            memset(tiles.changed[slot].has + 1, 1, end - 1)
        tiles.awake[slot].unlisted = tiles.changed[slot].unlisted = True
        tiles.count(&tiles.awake[slot])
        tiles.count(&tiles.changed[slot])
    return 0


# Memory


cdef struct Move:
    size_t used  # items in the old arrays
    size_t capacity  # of the new
    const Tile* renamed  # where each item goes, or NULL if it keeps its place


cdef int rebuild(TileMap tiles, size_t room, const Tile* renamed, size_t end) except -1 nogil:
    """Move to new arrays with room for this many tiles. After a failure, only `clear` is safe."""
    cdef size_t capacity = (room + 1) // GRAIN * GRAIN + GRAIN
    cdef Tile tile
    if capacity > tiles.capacity:
        charge((capacity - tiles.capacity) * tiles.tile_size())
    else:
        refund((tiles.capacity - capacity) * tiles.tile_size())
    tiles.capacity = capacity
    move_arrays(tiles, capacity, renamed)
    tiles.end = end
    for tile in range(1, end):
        pace(tile)
        entry_for(tiles, tiles.places[tile].x, tiles.places[tile].y)[0] = tile
    return 0


cdef int move_arrays(TileMap tiles, size_t capacity, const Tile* renamed) except -1 nogil:
    """Leaves the index empty. With no capacity it frees everything, and cannot fail."""
    cdef Move by_tile = Move(tiles.end, capacity, renamed)
    cdef Move in_order = Move(0 if renamed else tiles.end, capacity, NULL)
    cdef Move emptied = Move(0, INDEX_SLOTS * capacity, NULL)
    cdef int slot
    for slot in range(2):
        move(&tiles.cells[slot], tiles.layers * sizeof(Layer), &by_tile)
        move(&tiles.awake[slot].has, sizeof(uint8_t), &by_tile)
        move(&tiles.changed[slot].has, sizeof(uint8_t), &by_tile)
        move(&tiles.awake[slot].members, sizeof(Tile), &in_order)
        move(&tiles.changed[slot].members, sizeof(Tile), &in_order)
    move(&tiles.places, sizeof(Place), &by_tile)
    move(&tiles.links, sizeof(Links), &by_tile)
    move(&tiles.gaps, sizeof(uint16_t), &by_tile)
    move(&tiles.reaches, sizeof(uint16_t), &by_tile)
    move(&tiles.flags, sizeof(uint8_t), &in_order)
    move(&tiles.scratch, sizeof(uint32_t), &in_order)  # last, since it may be `renamed`
    move(&tiles.index, sizeof(Tile), &emptied)
    tiles.index_bits = 0
    while <size_t>2 << tiles.index_bits <= emptied.capacity:
        tiles.index_bits += 1
    return 0


cdef inline int move(void* pointer, size_t size, const Move* plan) except -1 nogil:
    """Replace the array at `*pointer`, whose items have this size. What is not copied is zero."""
    cdef char* old
    cdef char* new = NULL
    if plan.capacity:
        new = <char*>aligned_alloc(CACHE_LINE, plan.capacity * size)
        if not new:
            with gil:
                raise MemoryError
    memcpy(&old, pointer, sizeof(old))
    memcpy(pointer, &new, sizeof(new))
    cdef size_t i
    try:
        for i in range(plan.capacity // GRAIN):
            pace((i + 1) * GRAIN - 1)
            memset(new + i * GRAIN * size, 0, GRAIN * size)
        for i in range(plan.used if old and new else 0):
            pace(i)
            if not plan.renamed:
                memcpy(new + i * size, old + i * size, size)
            elif plan.renamed[i] != BLANK:
                memcpy(new + plan.renamed[i] * size, old + i * size, size)
    finally:
        free(old)
    return 0
