from libc.stdint cimport uint16_t, uint64_t

from wlgol._bits cimport leading_zeros

cdef enum:
    BLOCK_LEVEL = 6
    BLOCK_SIDE = 64
    BLOCK_BYTES = 8 * BLOCK_SIDE  # in one plane
    MAX_DEPTH = 16


cdef class DotPlanes:
    cdef int columns, rows  # of blocks
    cdef int block_count, depth
    cdef uint64_t* words  # by plane, then block, then row; bit 0 is the left dot
    cdef uint16_t* used  # by block, a bit for each plane; without it, the words there are garbage
    cdef uint64_t* changed_at  # by block: the clock when it last changed
    cdef uint64_t clock

    cdef void touch(self, int block, unsigned planes, bint used) noexcept
    cdef void scroll(self, int blocks) noexcept
    cdef void copy_block(self, DotPlanes source, int block) noexcept


cdef uint64_t BLANK[BLOCK_SIDE]  # never written

cdef void* allocate(size_t count, size_t size) except NULL  # zeroed; for PyMem_Free
cdef void slide(void* items, size_t size, int count, int distance) noexcept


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
