"""The array of squares, and the allocation of ids.

A leaf (16×16 cells) and an inner node (four children, HashLife's results, a population) both take
32 bytes, so they share one array, and an id is a place in it. The array is address space that the
system fills with memory as it is touched.

A bitmap says which ids are taken. Each thread claims a run of the bitmap at a time and takes the
free ids in it, lowest first. There is no free list and no sweep: the collector's marks become the
new bitmap.
"""

from libc.stdlib cimport calloc, free
from libc.string cimport memcpy
from posix.mman cimport (
    MADV_DONTNEED, MADV_HUGEPAGE, MAP_ANONYMOUS, MAP_FAILED, MAP_NORESERVE, MAP_PRIVATE,
    PROT_READ, PROT_WRITE, madvise, mmap, mremap,
)

from wlgol._bits cimport bit_count
from wlgol.store._atomics cimport atomic_set

cdef extern from * nogil:
    const int MREMAP_MAYMOVE

cdef enum:
    BLOCK_IDS = 1 << 11  # memory goes back to the system in blocks of a page or more
    BLOCK_WORDS = BLOCK_IDS // 64

cdef size_t kept_words = 1  # words of `taken` that were in use after the last collection


cdef void* map_zeros(size_t size) noexcept nogil:
    cdef void* memory = mmap(
        NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0
    )
    if memory == MAP_FAILED:
        return NULL
    madvise(memory, size, MADV_HUGEPAGE)  # lookups are random, so small pages thrash the TLB
    return memory


cdef size_t used_words() noexcept nogil:
    return max(kept_words, arena.cursor)


cdef size_t id_bound() noexcept nogil:
    return used_words() * 64


cdef bint reserve(size_t ids) noexcept nogil:
    ids = (max(ids + HELD_IDS, id_bound()) // BLOCK_IDS + 1) * BLOCK_IDS
    cdef uint64_t* bitmaps = <uint64_t*>calloc(2, ids // 8)
    cdef void* squares = NULL
    if bitmaps and arena.squares:
        squares = mremap(
            arena.squares, arena.reserved * sizeof(Square), ids * sizeof(Square), MREMAP_MAYMOVE
        )
    elif bitmaps:
        squares = map_zeros(ids * sizeof(Square))
    if not squares or squares == MAP_FAILED:
        free(bitmaps)
        return False
    if arena.squares:
        memcpy(bitmaps, arena.taken, used_words() * 8)
        memcpy(bitmaps + ids // 64, arena.is_leaf, used_words() * 8)
        free(arena.taken)
    else:
        bitmaps[0] = arena.count = 1  # the empty square
        restart_allocators()
    arena.squares = <Square*>squares
    arena.taken = bitmaps
    arena.is_leaf = bitmaps + ids // 64
    arena.reserved = ids
    return True


cdef void restart_allocators() noexcept nogil:
    cdef int i
    arena.cursor = 0
    for i in range(MAX_THREADS):
        arena.allocators[i].word = RUN_WORDS - 1  # at the end of a run, so it will claim another
        arena.allocators[i].free = 0


cdef void keep_only(const uint64_t* marks, size_t capacity) noexcept nogil:
    global kept_words
    cdef size_t word, words = used_words(), count = 0, leaves = 0
    for word in range(words):
        arena.taken[word] = marks[word]
        arena.is_leaf[word] &= marks[word]
        if marks[word]:
            count += bit_count(marks[word])
            leaves += bit_count(arena.is_leaf[word])
            kept_words = word + 1
    atomic_set(&arena.count, count)
    atomic_set(&arena.leaves, leaves)
    arena.collections += 1
    restart_allocators()
    release_blocks(capacity // BLOCK_IDS + 1, (words + BLOCK_WORDS - 1) // BLOCK_WORDS)


cdef void release_blocks(size_t start, size_t end) noexcept nogil:
    """Give back the memory of each run of unused blocks in a range."""
    cdef size_t block, block_size = BLOCK_IDS * sizeof(Square)
    for block in range(start, end + 1):
        if block == end or block_is_used(block):
            if block > start:
                madvise(
                    arena.squares + start * BLOCK_IDS, (block - start) * block_size, MADV_DONTNEED
                )
            start = block + 1


cdef bint block_is_used(size_t block) noexcept nogil:
    cdef size_t word
    for word in range(block * BLOCK_WORDS, (block + 1) * BLOCK_WORDS):
        if arena.taken[word]:
            return True
    return False
