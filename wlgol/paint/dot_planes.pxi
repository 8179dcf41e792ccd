# Bit planes of dots: what the camera sees, and what a buffer holds.
#
# A dot is a cell, or one pixel's worth of cells when zoomed out. It has a bit in each plane, and
# those bits together index the palette. Dots are stored in blocks of 64 by 64, one word to a row:
#
#     block 0   block 1   block 2        Blocks are aligned with the nodes of the tree, not with the
#     +---------+---------+---------+    canvas, so a node is sampled without shifting, and a pan
#     |    .....|.........|...      |    keeps every block that stays in sight.
#     |    :    | canvas  |  :      |
#     +----:----+---------+--:------+    A block records which planes it uses and when it last
#     |    :....|.........|..:      |    changed. So a plane that is empty costs nothing, and
#     +---------+---------+---------+    neither does a block that stands still.

cdef enum:
    BLOCK_LEVEL = 6
    BLOCK_SIDE = 64
    BLOCK_BYTES = 8 * BLOCK_SIDE  # in one plane
    MAX_DEPTH = 16


cdef uint64_t BLANK[BLOCK_SIDE]  # never written


cdef inline uint64_t* block_words(DotPlanes planes, int plane, int block) noexcept:
    return planes.words + (<size_t>plane * planes.block_count + block) * BLOCK_SIDE


cdef inline const uint64_t* read_block(DotPlanes planes, int plane, int block) noexcept:
    return block_words(planes, plane, block) if planes.used[block] >> plane & 1 else &BLANK[0]


cdef inline int bit_length(uint64_t word) noexcept nogil:
    return 64 - leading_zeros(word)


cdef inline uint64_t bits_below(int end) noexcept nogil:
    return 0 if end <= 0 else ~<uint64_t>0 >> (64 - min(end, 64))


cdef inline uint64_t bits_between(int start, int end) noexcept nogil:
    """The bits from `start` up to `end`; either may lie outside the word."""
    return bits_below(end) & ~bits_below(start)


cdef void* allocate(size_t count, size_t size) except NULL:
    """Zeroed memory, for PyMem_Free."""
    cdef void* memory = PyMem_Calloc(count, size)
    if not memory:
        raise MemoryError
    return memory


cdef void slide(void* items, size_t size, int count, int distance) noexcept:
    """Move item i + distance to place i. Places that nothing moves to keep their item."""
    cdef size_t kept = max(0, count - abs(distance))
    if kept:
        memmove(
            <char*>items + max(0, -distance) * size,
            <char*>items + max(0, distance) * size,
            kept * size,
        )


@cython.final
cdef class DotPlanes:
    cdef int columns, rows  # of blocks
    cdef int block_count, depth
    cdef uint64_t* words  # by plane, then block, then row; bit 0 is the left dot
    cdef uint16_t* used  # by block, a bit for each plane; without it, the words there are garbage
    cdef uint64_t* changed_at  # by block: the clock when it last changed
    cdef uint64_t clock

    def __cinit__(self, int columns, int rows, int depth):
        if not (columns > 0 and rows > 0 and 0 < depth <= MAX_DEPTH):
            raise ValueError(f"cannot hold {depth} planes of {columns}x{rows} blocks")
        self.columns, self.rows, self.depth = columns, rows, depth
        self.block_count = columns * rows
        self.words = <uint64_t*>PyMem_Malloc(<size_t>BLOCK_BYTES * self.block_count * depth)
        if not self.words:
            raise MemoryError
        self.used = <uint16_t*>allocate(self.block_count, sizeof(uint16_t))
        self.changed_at = <uint64_t*>allocate(self.block_count, sizeof(uint64_t))

    def __dealloc__(self):
        PyMem_Free(self.words)
        PyMem_Free(self.used)
        PyMem_Free(self.changed_at)

    cdef void touch(self, int block, unsigned planes, bint used) noexcept:
        """Record that some planes of a block were rewritten, and whether they hold anything."""
        self.used[block] = self.used[block] | planes if used else self.used[block] & ~planes
        self.clock += 1
        self.changed_at[block] = self.clock

    cdef void scroll(self, int blocks) noexcept:
        """`slide` the blocks. Their times stay, since no snapshot outlives a move of the camera."""
        cdef unsigned in_use = 0
        cdef int block, plane
        for block in range(self.block_count):
            in_use |= self.used[block]
        for plane in range(self.depth):
            if in_use >> plane & 1:
                slide(block_words(self, plane, 0), BLOCK_BYTES, self.block_count, blocks)
        slide(self.used, sizeof(uint16_t), self.block_count, blocks)

    cdef void copy_block(self, DotPlanes source, int block) noexcept:
        cdef unsigned planes = source.used[block]
        cdef uint64_t* copy
        cdef const uint64_t* original
        cdef int row
        self.used[block] = planes
        while planes:
            copy = block_words(self, lowest_bit(planes), block)
            original = block_words(source, lowest_bit(planes), block)
            planes &= planes - 1
            for row in range(BLOCK_SIDE):  # a memcpy of this size is slow to start
                copy[row] = original[row]
