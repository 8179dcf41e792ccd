# The tiles of one engine: where they are, who their neighbours are, and which are awake.
#
# A tile is a number that indexes parallel arrays, so a pass streams through cells and links and
# touches nothing else. It has two slots of cells, for the even and the odd generations. Its links
# name the eight tiles around it, so a pass over 3×3 cells uses the hash index only to add tiles.
#
# Tiles are never freed one by one. Once enough work has been done to pay for it, `compact` copies
# those that are still needed to new arrays, row by row, which is the order that memory serves
# fastest. So there is no free list, the index needs no deletion, and a tile on the fringe of some
# activity is not freed and remade every few generations.

cdef extern from "<stdlib.h>" nogil:
    void* aligned_alloc(size_t alignment, size_t size)

cdef enum:
    CACHE_LINE = 64
    CAPACITY_UNIT = 64  # capacities are multiples of this, and so arrays are whole cache lines
    INDEX_SLOTS = 4  # for each tile, at most
    TILES_PER_POLL = 1 << 12


@cython.final
cdef class TileMap:
    def __cinit__(self, size_t planes, bint has_live_layer):
        self.planes = planes
        self.layers = planes + has_live_layer
        self.visible_layers = 1 if has_live_layer else planes
        self.clear()

    def __dealloc__(self):
        self.clear()

    cdef size_t tile_size(self) noexcept nogil:
        cdef size_t slot = self.layers * sizeof(BitLayer) + 2 * (sizeof(uint8_t) + sizeof(Tile))
        cdef size_t lookup = sizeof(Place) + sizeof(Links) + INDEX_SLOTS * sizeof(Tile)
        return 2 * slot + lookup + 4 * sizeof(uint16_t) + sizeof(uint8_t) + sizeof(uint32_t)

    cdef Tile find(self, int64_t x, int64_t y) noexcept nogil:
        return entry_for(self, x, y)[0] if self.capacity else BLANK

    cdef Tile find_or_add(self, int64_t x, int64_t y) except BLANK nogil:
        cdef Tile neighbour, tile = self.find(x, y)
        cdef int direction
        if tile != BLANK:
            return tile
        if self.end + 1 >= self.capacity:  # `add_if` writes one past the last member
            self.reserve(self.end + self.end // 4 + 1)
        tile = self.end
        self.end += 1
        self.places[tile] = Place(x, y)
        entry_for(self, x, y)[0] = tile
        for direction in range(AROUND):
            neighbour = self.find(x + direction % 3 - 1, y + direction // 3 - 1)
            self.links[tile].around[direction] = neighbour
            self.missing[tile] |= (neighbour == BLANK) << direction
            if neighbour != BLANK:
                self.links[neighbour].around[opposite(direction)] = tile
                self.missing[neighbour] &= ~(1 << opposite(direction))
        return tile

    cdef int wake(self, Tile tile, unsigned directions, int slot) except -1 nogil:
        """Wake the tiles in some directions from this one, and add any that are missing."""
        cdef int direction
        cdef Tile neighbour
        while directions:
            direction = lowest_bit(directions)
            directions &= directions - 1
            neighbour = self.links[tile].around[direction]
            if neighbour == BLANK:
                neighbour = self.find_or_add(
                    self.places[tile].x + direction % 3 - 1,
                    self.places[tile].y + direction // 3 - 1,
                )
            add_if(&self.awake[slot], neighbour, True)
        return 0

    cdef int wake_few(self, size_t count, int slot) except -1 nogil:
        """Wake the tiles that can see a change in the first `count` of those just stepped."""
        cdef const Tile* stepped = self.awake[1 - slot].members
        cdef uint16_t* wakes = self.wakes
        cdef Tile* spreading = self.scratch
        cdef TileSet awake = self.awake[slot], changed = self.changed[slot]  # into registers
        cdef size_t i, spread = 0
        cdef unsigned directions
        cdef Tile tile
        for i in range(count):
            tile = stepped[i]
            directions = wakes[tile]
            add_if(&awake, tile, directions != 0)
            add_if(&changed, tile, directions != 0)
            wakes[tile] = directions = directions & ~(1 << HERE)
            spreading[spread] = tile
            spread += directions != 0
        self.awake[slot], self.changed[slot] = awake, changed
        for i in range(spread):
            tile = self.scratch[i]
            self.wake(tile, self.wakes[tile], slot)
            self.wakes[tile] = 0
        return 0

    cdef int wake_all(self, int slot) except -1 nogil:
        """Wake the tiles that can see a change, by a sweep of a few cycles for every tile.

        Most tiles of a busy pattern have changed, and so stay awake whatever their neighbours did.
        So it is cheapest for each unchanged tile to check its neighbours.
        """
        cdef const uint16_t* wakes = self.wakes
        cdef const uint16_t* missing = self.missing
        cdef uint8_t* awake = self.awake[slot].has
        cdef uint8_t* changed = self.changed[slot].has
        cdef uint8_t* needs_check = self.flags
        cdef size_t i, tile, end = self.end
        for tile in range(end):
            awake[tile] |= wakes[tile] != 0
            changed[tile] |= wakes[tile] != 0
        self.awake[slot].list_is_stale = self.changed[slot].list_is_stale = True

        for tile in range(1, end):
            needs_check[tile] = (wakes[tile] == 0) | (wakes[tile] & missing[tile] != 0)
        for i in range(list_flagged(needs_check, end, self.scratch)):
            tile = self.scratch[i]
            if self.wakes[tile]:
                self.wake(tile, self.wakes[tile] & self.missing[tile], slot)
            else:
                self.awake[slot].has[tile] |= sees_change(self, tile)
        memset(self.wakes, 0, end * sizeof(uint16_t))
        return 0

    cdef size_t count(self, TileSet* tiles) noexcept nogil:
        if tiles.list_is_stale:
            tiles.count = list_flagged(tiles.has, self.end, tiles.members)
            tiles.list_is_stale = False
        return tiles.count

    cdef void empty(self, TileSet* tiles) noexcept nogil:
        cdef size_t i
        if tiles.list_is_stale or tiles.count * CACHE_LINE > self.end:
            memset(tiles.has, 0, self.end)
        else:
            for i in range(tiles.count):
                tiles.has[tiles.members[i]] = 0
        tiles.count, tiles.list_is_stale = 0, False

    cdef void mark_all_changed(self, int slot) noexcept nogil:
        self.needs_rebuild[slot] = True
        if self.end > 1:  # a map without tiles may have no arrays
            self.changed[slot].list_is_stale = True
            memset(self.changed[slot].has + 1, 1, self.end - 1)

    cdef int reserve(self, size_t count) except -1 nogil:
        if count + 1 >= self.capacity:
            with nogil:
                rebuild(self, count, NULL, self.end)
        return 0

    cdef int compact(self, size_t steps_per_tile) except -1 nogil:
        """Drop the empty tiles that sleep, if so much work is done or the tiles have doubled."""
        cdef bint has_doubled = self.end >= 2 * self.compacted_end + CAPACITY_UNIT
        if not has_doubled and self.steps < steps_per_tile * self.end:
            return 0
        cdef size_t kept
        with nogil:
            kept = choose_order(self)
            if kept < self.end or self.end != self.compacted_end:
                renumber(self, kept)
        self.steps, self.compacted_end = 0, self.end
        return 0

    cdef void clear(self) noexcept nogil:
        self.end = self.compacted_end = 1
        move_arrays(self, 0, NULL)
        refund(self.capacity * self.tile_size())
        self.capacity = self.steps = 0
        cdef int slot
        for slot in range(2):
            self.awake[slot].count = self.changed[slot].count = 0
            self.awake[slot].list_is_stale = self.changed[slot].list_is_stale = False
            self.needs_rebuild[slot] = False


cdef inline int poll_sometimes(size_t tile) except -1 nogil:
    """Lets a loop over all tiles, which may be millions, be cancelled."""
    return yield_and_poll() if tile % TILES_PER_POLL == TILES_PER_POLL - 1 else 0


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


cdef inline bint sees_change(TileMap tiles, Tile tile) noexcept nogil:
    cdef unsigned seen = 0
    cdef int direction
    for direction in range(AROUND):
        seen |= tiles.wakes[tiles.links[tile].around[direction]] & 1 << opposite(direction)
    return seen != 0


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


# Compaction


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
    cdef Tile* new_numbers = tiles.scratch
    cdef Tile start, tile, end = 1
    memset(new_numbers, 0xFF, tiles.end * sizeof(Tile))
    new_numbers[BLANK] = BLANK
    for start in range(1, tiles.end):
        if new_numbers[start] != <Tile>-1:
            continue
        tile = start
        while tiles.links[tile].around[WEST] != BLANK:
            tile = tiles.links[tile].around[WEST]
        while tile != BLANK:
            poll_sometimes(tile)
            new_numbers[tile] = end if is_needed(tiles, tile) else BLANK
            end += new_numbers[tile] != BLANK
            tile = tiles.links[tile].around[EAST]
    return end


cdef int renumber(TileMap tiles, size_t end) except -1 nogil:
    cdef Tile* new_numbers = tiles.scratch
    cdef Tile tile, neighbour
    cdef int slot, direction
    for tile in range(1, tiles.end):
        poll_sometimes(tile)
        for direction in range(AROUND):
            neighbour = new_numbers[tiles.links[tile].around[direction]]
            tiles.links[tile].around[direction] = neighbour
            tiles.missing[tile] |= (neighbour == BLANK) << direction
        for slot in range(2):
            if new_numbers[tile] == BLANK and tiles.changed[slot].has[tile]:
                tiles.needs_rebuild[slot] = True
    rebuild(tiles, min(end + end // 4, tiles.capacity - 2), new_numbers, end)
    for slot in range(2):
        if tiles.needs_rebuild[slot]:
            tiles.mark_all_changed(slot)
        tiles.awake[slot].list_is_stale = tiles.changed[slot].list_is_stale = True
        tiles.count(&tiles.awake[slot])
        tiles.count(&tiles.changed[slot])
    return 0


# Memory


cdef struct Move:
    size_t used  # items in the old arrays
    size_t capacity  # of the new
    const Tile* new_numbers  # where each item goes, or NULL if it keeps its place


cdef int rebuild(TileMap tiles, size_t room, const Tile* new_numbers, size_t end) except -1 nogil:
    """Move to new arrays with room for this many tiles. After a failure, only `clear` is safe."""
    cdef size_t capacity = (room + 1) // CAPACITY_UNIT * CAPACITY_UNIT + CAPACITY_UNIT
    cdef Tile tile
    if capacity > tiles.capacity:
        charge((capacity - tiles.capacity) * tiles.tile_size())
    else:
        refund((tiles.capacity - capacity) * tiles.tile_size())
    tiles.capacity = capacity
    move_arrays(tiles, capacity, new_numbers)
    tiles.end = end
    for tile in range(1, end):
        poll_sometimes(tile)
        entry_for(tiles, tiles.places[tile].x, tiles.places[tile].y)[0] = tile
    return 0


cdef int move_arrays(TileMap tiles, size_t capacity, const Tile* new_numbers) except -1 nogil:
    """Leaves the index empty. With no capacity it frees everything, and cannot fail."""
    cdef Move by_tile = Move(tiles.end, capacity, new_numbers)
    cdef Move in_order = Move(0 if new_numbers else tiles.end, capacity, NULL)
    cdef Move emptied = Move(0, INDEX_SLOTS * capacity, NULL)
    cdef int slot
    for slot in range(2):
        move(&tiles.cells[slot], tiles.layers * sizeof(BitLayer), &by_tile)
        move(&tiles.populations[slot], sizeof(uint16_t), &by_tile)
        move(&tiles.awake[slot].has, sizeof(uint8_t), &by_tile)
        move(&tiles.changed[slot].has, sizeof(uint8_t), &by_tile)
        move(&tiles.awake[slot].members, sizeof(Tile), &in_order)
        move(&tiles.changed[slot].members, sizeof(Tile), &in_order)
    move(&tiles.places, sizeof(Place), &by_tile)
    move(&tiles.links, sizeof(Links), &by_tile)
    move(&tiles.missing, sizeof(uint16_t), &by_tile)
    move(&tiles.wakes, sizeof(uint16_t), &by_tile)
    move(&tiles.flags, sizeof(uint8_t), &in_order)
    move(&tiles.scratch, sizeof(uint32_t), &in_order)  # last, since it may be `new_numbers`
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
        for i in range(plan.capacity // CAPACITY_UNIT):
            poll_sometimes((i + 1) * CAPACITY_UNIT - 1)
            memset(new + i * CAPACITY_UNIT * size, 0, CAPACITY_UNIT * size)
        for i in range(plan.used if old and new else 0):
            poll_sometimes(i)
            if not plan.new_numbers:
                memcpy(new + i * size, old + i * size, size)
            elif plan.new_numbers[i] != BLANK:
                memcpy(new + plan.new_numbers[i] * size, old + i * size, size)
    finally:
        free(old)
    return 0
