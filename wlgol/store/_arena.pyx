"""The array of squares, and the hash index that finds a square by its contents.

A leaf (16×16 cells) and an inner node (four children, HashLife's results, a population) both take
32 bytes, so they share one array, and an id is a place in it. The array is address space that the
system fills with memory as it is touched.

A bitmap says which ids are taken. Each thread claims a run of the bitmap at a time and takes the
free ids in it, lowest first. There is no free list and no sweep: the collector's marks become the
new bitmap.

The index is an open-addressed table, at most two thirds full. A slot is four bytes: the id, and as
many bits of the hash as fit above it, so a lookup seldom visits a square that it does not want.

A lookup costs two cache misses, one for the slot and one for the square, and little else. So a
batch takes three passes: prefetch all the slots, prefetch all the squares, compare.

Threads share the index without a lock. A new square is written first and then published, by a
compare-and-swap on a vacant slot. A thread that loses the swap examines the winner's square.
"""

from libc.stdlib cimport calloc, free
from libc.string cimport memcpy
from posix.mman cimport (
    MADV_DONTNEED, MADV_HUGEPAGE, MAP_ANONYMOUS, MAP_FAILED, MAP_NORESERVE, MAP_PRIVATE,
    PROT_READ, PROT_WRITE, madvise, mmap, mremap, munmap,
)

from wlgol._bits cimport bit_count, lowest_bit
from wlgol.store._atomics cimport atomic_replace, atomic_set

cdef extern from * nogil:
    """
    static inline uint64_t folded_product(uint64_t a, uint64_t b) {
        __uint128_t product = (__uint128_t)a * b;
        return (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    """
    uint64_t folded_product(uint64_t a, uint64_t b)
    # This bit of a hash tells nodes from leaves, so that a lookup never compares the two kinds.
    const uint64_t NODE_BIT "0x80000000ULL"
    const int MREMAP_MAYMOVE

cdef enum:
    BLOCK_IDS = 1 << 11  # memory goes back to the system in blocks of a page or more
    BLOCK_WORDS = BLOCK_IDS // 64
    MIN_CAPACITY = 1 << 12
    GROUP = 4  # slots, in one cache line. A probe starts at the first of a group
    PASS = 128  # lookups in flight
    NODE_WORDS = 2  # the length of a key
    LEAF_WORDS = 4

cdef size_t kept_words = 1  # words of `taken` that were in use after the last collection


# The array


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


cdef inline Id next_id(Allocator* allocator) noexcept nogil:
    """A free id, which stays free until `take_id`. The caller has made sure of room."""
    while not allocator.free:
        allocator.word += 1
        if allocator.word % RUN_WORDS == 0:
            allocator.word = atomic_add(&arena.cursor, RUN_WORDS)
        allocator.free = ~arena.taken[allocator.word]
    return <Id>(allocator.word * 64 + lowest_bit(allocator.free))


cdef inline void take_id(Allocator* allocator, bint is_leaf) noexcept nogil:
    if is_leaf:
        arena.is_leaf[allocator.word] |= allocator.free & -allocator.free
        allocator.leaves += 1
    allocator.free &= allocator.free - 1
    arena.taken[allocator.word] = ~allocator.free
    allocator.made += 1


# The index


cdef inline uint64_t word_of(const void* key, int i) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, <const char*>key + 8 * i, 8)
    return word


cdef inline bint is_blank(const void* key, int words) noexcept nogil:
    cdef uint64_t bits = 0
    cdef int i
    for i in range(words):
        bits |= word_of(key, i)
    return not bits


cdef inline bint matches(Id square, const void* key, int words) noexcept nogil:
    cdef uint64_t difference = 0
    cdef int i
    for i in range(words):
        difference |= arena.squares[square].words[i] ^ word_of(key, i)
    return not difference


cdef inline uint64_t hash_of(const void* key, int words) noexcept nogil:
    cdef uint64_t hashed = folded_product(
        word_of(key, 0) ^ 0x9E3779B97F4A7C15ULL, word_of(key, 1) ^ 0xD1B54A32D192ED03ULL
    )
    if words == NODE_WORDS:
        return hashed | NODE_BIT
    hashed ^= folded_product(
        word_of(key, 2) ^ 0xA0761D6478BD642FULL, word_of(key, 3) ^ 0xE7037ED1A0B428DBULL
    )
    return hashed & ~NODE_BIT


cdef inline uint32_t* first_slot(const Index* index, uint64_t hashed) noexcept nogil:
    return index.slots + ((hashed >> 32) * index.size >> 32 & -GROUP)


cdef inline uint32_t* next_slot(const Index* index, uint32_t* slot) noexcept nogil:
    return slot + 1 if slot + 1 != index.slots + index.size else index.slots


cdef inline Id intern(
    const Index* index, Allocator* allocator, const void* key, int words, uint64_t hashed
) noexcept nogil:
    cdef uint32_t* slot = first_slot(index, hashed)
    cdef uint32_t entry, check = <uint32_t>hashed & ~index.id_mask
    cdef Id square
    cdef int i
    while True:
        entry = atomic_get(slot)
        if entry:
            square = entry ^ check
            if square <= index.id_mask and matches(square, key, words):
                return square
            slot = next_slot(index, slot)
        else:
            square = next_id(allocator)
            for i in range(LEAF_WORDS):
                arena.squares[square].words[i] = word_of(key, i) if i < words else 0
            if atomic_replace(slot, 0, square | check):
                take_id(allocator, words == LEAF_WORDS)
                return square


cdef inline Id likely_square(const Index* index, uint64_t hashed) noexcept nogil:
    """The square that a lookup will probably find, or EMPTY. It has no branch to mispredict."""
    cdef uint32_t* slot = first_slot(index, hashed)
    cdef uint32_t check = <uint32_t>hashed & ~index.id_mask
    cdef Id entry, square = 0xFFFFFFFFU
    cdef int i
    for i in range(GROUP):
        entry = atomic_get(slot + i)
        square = min(square, entry ^ check)  # a match has no high bits left, so it is the least
    return square & -<Id>(square <= index.id_mask)


cdef inline void intern_pass(
    Allocator* allocator, const char* keys, int words, Id* ids, size_t count
) noexcept nogil:
    cdef Index index = live_index  # a copy can stay in registers
    cdef uint64_t hashes[PASS]
    cdef unsigned places[PASS]  # of the keys that are not blank
    cdef Id guesses[PASS]
    cdef const char* key
    cdef size_t i, wanted = 0
    for i in range(count):
        ids[i] = EMPTY
        places[wanted] = i
        hashes[wanted] = hash_of(keys + 8 * words * i, words)
        prefetch(first_slot(&index, hashes[wanted]))
        wanted += not is_blank(keys + 8 * words * i, words)
    for i in range(wanted):
        guesses[i] = likely_square(&index, hashes[i])
        prefetch(arena.squares + guesses[i])
    for i in range(wanted):
        key = keys + 8 * words * places[i]
        if matches(guesses[i], key, words):
            ids[places[i]] = guesses[i]
        else:
            ids[places[i]] = intern(&index, allocator, key, words, hashes[i])


cdef Id intern_node(Allocator* allocator, const Id* quarters) noexcept nogil:
    if is_blank(quarters, NODE_WORDS):
        return EMPTY
    return intern(&live_index, allocator, quarters, NODE_WORDS, hash_of(quarters, NODE_WORDS))


cdef Id intern_leaf(Allocator* allocator, const Square* leaf) noexcept nogil:
    if is_blank(leaf, LEAF_WORDS):
        return EMPTY
    return intern(&live_index, allocator, leaf, LEAF_WORDS, hash_of(leaf, LEAF_WORDS))


cdef void intern_nodes(
    Allocator* allocator, const Id* quarters, Id* ids, size_t count
) noexcept nogil:
    while count > PASS:
        intern_nodes(allocator, quarters, ids, PASS)
        quarters, ids, count = quarters + 4 * PASS, ids + PASS, count - PASS
    intern_pass(allocator, <char*>quarters, NODE_WORDS, ids, count)


cdef void intern_leaves(
    Allocator* allocator, const Square* leaves, Id* ids, size_t count
) noexcept nogil:
    while count > PASS:
        intern_leaves(allocator, leaves, ids, PASS)
        leaves, ids, count = leaves + PASS, ids + PASS, count - PASS
    intern_pass(allocator, <char*>leaves, LEAF_WORDS, ids, count)


cdef int open_index(Index* index, size_t capacity) except -1 nogil:
    index.capacity = max(capacity, <size_t>MIN_CAPACITY)
    index.size = index.capacity * 3 // 2 & -GROUP
    index.id_mask = 1
    while index.id_mask < max(index.capacity, id_bound()) + HELD_IDS:
        index.id_mask = index.id_mask * 2 + 1
    index.slots = <uint32_t*>map_zeros(index.size * sizeof(uint32_t))
    if not index.slots:
        raise MemoryError
    return 0


cdef void add_word(Index* index, size_t word, uint64_t members) noexcept nogil:
    """Hash all the squares before any is placed, so that the cache misses overlap."""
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
            hashed = hash_of(arena.squares + member, LEAF_WORDS if is_leaf else NODE_WORDS)
            entries[count] = member | (<uint32_t>hashed & ~index.id_mask)
            slots[count] = first_slot(index, hashed)
            prefetch(slots[count])
            count += 1
    for i in range(count):
        slot = slots[i]
        while slot[0]:
            slot = next_slot(index, slot)
        slot[0] = entries[i]


cdef void swap_with_live(Index* index) noexcept nogil:
    global live_index
    index[0], live_index = live_index, index[0]


cdef void close_index(Index* index) noexcept nogil:
    if index.slots:
        munmap(index.slots, index.size * sizeof(uint32_t))
