"""Where squares live: one array, a hash index over it, and the collector.

A leaf (16×16 cells) and an inner node (four children, HashLife's results, a census) both take 32
bytes, so they share one array, and an id is a place in it. The index is an open-addressed table,
at most half full. A slot is four bytes: the id, and as many bits of the hash as fit above it, so
a lookup seldom visits a square that is not the one it wants.

Collection marks what the roots reach, and indexes that afresh. There is no sweep: the marks
become the bitmap from which ids are taken, lowest first. So its cost follows what lives, however
much garbage there is. Marks and indexes are built aside, which lets the work be cancelled.

Nothing here locks or knows of the budget; that is the business of _store.pyx.
"""

from libc.stdlib cimport calloc, free
from libc.string cimport memcpy
from posix.mman cimport (
    MADV_DONTNEED, MADV_HUGEPAGE, MAP_ANONYMOUS, MAP_FAILED, MAP_NORESERVE, MAP_PRIVATE,
    PROT_READ, PROT_WRITE, madvise, mmap, mremap, munmap,
)

from wlgol.store._turn cimport poll_cancel

cdef extern from *:
    int bit_count "__builtin_popcountll"(uint64_t bits) noexcept nogil
    const int MREMAP_MAYMOVE

cdef enum:
    MIN_CAPACITY = 1 << 12
    BLOCK_IDS = 1 << 11  # memory goes back to the system in blocks of a page or more
    BLOCK_WORDS = BLOCK_IDS // 64
    PAGE_SLOTS = 1 << 19  # in a huge page
    CHECK_IN_MASK = (1 << 14) - 1

cdef struct Marking:
    uint64_t* marks
    size_t count
    bint keep_results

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
    return max(kept_words, arena.cursor + 1)


cdef size_t id_bound() noexcept nogil:
    return used_words() * 64


cdef bint reserve(size_t ids) noexcept nogil:
    ids = (max(ids, id_bound()) // BLOCK_IDS + 1) * BLOCK_IDS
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
    arena.squares = <Square*>squares
    arena.taken = bitmaps
    arena.is_leaf = bitmaps + ids // 64
    arena.reserved = ids
    return True


cdef void index_word(Index* index, size_t word, uint64_t members) noexcept nogil:
    """Add up to 64 squares, hashing all before any is placed so that the cache misses overlap."""
    cdef uint32_t entries[64]
    cdef uint32_t* slots[64]
    cdef uint32_t* slot
    cdef uint64_t bits, hashed
    cdef int is_leaf, i, count = 0
    cdef Id member
    for is_leaf in range(2):
        bits = members & (arena.is_leaf[word] if is_leaf else ~arena.is_leaf[word])
        while bits:
            member = <Id>(word * 64 + lowest_bit(bits))
            bits &= bits - 1
            if is_leaf:
                hashed = leaf_hash(arena.squares + member)
            else:
                hashed = node_hash(arena.squares[member].words[0], arena.squares[member].words[1])
            entries[count] = member | (<uint32_t>hashed & ~index.id_mask)
            slots[count] = first_slot(index, hashed)
            prefetch(slots[count])
            count += 1
    for i in range(count):
        slot = slots[i]
        while slot[0]:
            slot = next_slot(index, slot)
        slot[0] = entries[i]


cdef int touch(Index* index) except -1 nogil:
    """Fault the pages in, or the first few insertions would, with no chance to cancel."""
    cdef size_t page
    for page in range(index.size // PAGE_SLOTS):
        index.slots[page * PAGE_SLOTS] = 0
        poll_cancel()
    return 0


cdef int replace_index(const uint64_t* members, size_t capacity) except -1 nogil:
    cdef Index index
    cdef size_t word
    index.size = 2 * capacity
    index.id_mask = 1
    while index.id_mask < max(capacity, id_bound()):
        index.id_mask = index.id_mask * 2 + 1
    index.slots = <uint32_t*>map_zeros(index.size * sizeof(uint32_t))
    if not index.slots:
        raise MemoryError
    try:
        touch(&index)
        for word in range(used_words()):
            if members[word]:
                index_word(&index, word, members[word])
            if not (word + 1) * 64 & CHECK_IN_MASK:
                poll_cancel()
        index, arena.index = arena.index, index
        arena.capacity = capacity
    finally:
        if index.slots:
            munmap(index.slots, index.size * sizeof(uint32_t))
    return 0


cdef int resize_index(size_t capacity) except -1 nogil:
    return replace_index(arena.taken, max(capacity, <size_t>MIN_CAPACITY))


cdef int mark(Marking* marking, const Id* squares, size_t count) except -1 nogil:
    """Mark up to six squares, and all that they reach."""
    cdef Id fresh[6]
    cdef Id reached[6]
    cdef size_t i, kind, fresh_count = 0
    cdef Node* node
    for i in range(count):
        if not has_bit(marking.marks, squares[i]):
            marking.marks[squares[i] >> 6] |= 1ULL << (squares[i] & 63)
            marking.count += 1
            if not marking.count & CHECK_IN_MASK:
                poll_cancel()
            if not has_bit(arena.is_leaf, squares[i]):
                prefetch(arena.squares + squares[i])
                fresh[fresh_count] = squares[i]
                fresh_count += 1
    for i in range(fresh_count):
        node = &arena.squares[fresh[i]].node
        memcpy(reached, node.children, sizeof(node.children))
        for kind in range(2):
            if not marking.keep_results:
                node.tags[kind] = 0
            reached[4 + kind] = node.results[kind] if node.tags[kind] else 0
        mark(marking, reached, 6)
    return 0


cdef int keep_only(
    const Id* roots, size_t count, bint keep_results, size_t factor, size_t spare, size_t most
) except -1 nogil:
    """Free all that the roots do not reach.

    The new capacity is `factor` times what is kept, plus `spare`, but no more than `most` if that
    is enough for what is kept.
    """
    cdef Marking marking = Marking(<uint64_t*>calloc(used_words(), 8), 1, keep_results)
    cdef size_t i
    if not marking.marks:
        raise MemoryError
    try:
        marking.marks[0] = 1
        for i in range(count):
            mark(&marking, roots + i, 1)
        most = min(most, factor * marking.count + spare)
        replace_index(marking.marks, max(most, marking.count, <size_t>MIN_CAPACITY))
        adopt(&marking)
    finally:
        free(marking.marks)
    return 0


cdef void adopt(const Marking* marking) noexcept nogil:
    global kept_words
    cdef size_t word, words = used_words()
    arena.leaves = 0
    for word in range(words):
        arena.taken[word] = marking.marks[word]
        arena.is_leaf[word] &= marking.marks[word]
        arena.leaves += bit_count(arena.is_leaf[word])
        if marking.marks[word]:
            kept_words = word + 1
    arena.count = marking.count
    arena.cursor = 0
    release_blocks(arena.capacity // BLOCK_IDS + 1, (words + BLOCK_WORDS - 1) // BLOCK_WORDS)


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
