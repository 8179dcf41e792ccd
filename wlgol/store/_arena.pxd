from libc.stdint cimport uint16_t, uint32_t, uint64_t

cdef extern from *:
    """
    static inline uint64_t folded_product(uint64_t a, uint64_t b) {
        __uint128_t product = (__uint128_t)a * b;
        return (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    """
    uint64_t folded_product(uint64_t a, uint64_t b) noexcept nogil
    # This bit of a hash tells nodes from leaves, so that a lookup never compares the two kinds.
    const uint64_t NODE_BIT "0x80000000ULL"
    int lowest_bit "__builtin_ctzll"(uint64_t bits) noexcept nogil
    void prefetch "__builtin_prefetch"(const void* address) noexcept nogil

ctypedef uint32_t Id

cdef enum:
    FULL, PARTIAL  # HashLife's two results: of the longest step that a node allows, and of another

cdef struct Node:
    Id children[4]
    Id results[2]  # indexed by FULL and PARTIAL
    uint16_t tags[2]  # the rule and step that each result is for; 0 if there is none
    uint32_t census  # see _populations.pyx; 0 until someone asks

cdef union Square:
    Node node
    uint16_t rows[16]
    uint64_t words[4]

cdef struct Index:
    uint32_t* slots  # 0 if vacant, else an id, with bits of the square's hash in the bits above it
    size_t size
    uint32_t id_mask

cdef struct Arena:
    Square* squares  # indexed by id; square 0 is all zeros, and so is both kinds of empty square
    uint64_t* taken  # a bit for each id
    uint64_t* is_leaf  # likewise
    size_t reserved  # ids that have address space
    size_t cursor  # no word of `taken` before this one has a free bit
    size_t count  # ids that are taken
    size_t leaves  # how many of those are leaves
    size_t capacity  # the count that the index has room for
    Index index

cdef Arena arena

cdef size_t id_bound() noexcept nogil  # no id from here up is taken
cdef bint reserve(size_t ids) noexcept nogil  # may move the arena; False if the system refuses

# These two call `poll_cancel`, and change nothing if it raises.
cdef int resize_index(size_t capacity) except -1 nogil
cdef int keep_only(
    const Id* roots, size_t count, bint keep_results, size_t factor, size_t spare, size_t most
) except -1 nogil


cdef inline bint has_bit(const uint64_t* bits, Id square) noexcept nogil:
    return bits[square >> 6] >> (square & 63) & 1


cdef inline uint64_t node_hash(uint64_t north, uint64_t south) noexcept nogil:
    return folded_product(north ^ 0x9E3779B97F4A7C15ULL, south ^ 0xD1B54A32D192ED03ULL) | NODE_BIT


cdef inline uint64_t leaf_hash(const Square* leaf) noexcept nogil:
    cdef uint64_t top = node_hash(leaf.words[0], leaf.words[1])
    cdef uint64_t bottom = folded_product(
        leaf.words[2] ^ 0xA0761D6478BD642FULL, leaf.words[3] ^ 0xE7037ED1A0B428DBULL
    )
    return (top ^ bottom) & ~NODE_BIT


cdef inline uint32_t* first_slot(const Index* index, uint64_t hashed) noexcept nogil:
    return index.slots + ((hashed >> 32) * index.size >> 32)


cdef inline uint32_t* next_slot(const Index* index, uint32_t* slot) noexcept nogil:
    return slot + 1 if slot + 1 != index.slots + index.size else index.slots


cdef inline Id take_id() noexcept nogil:
    cdef uint64_t word = arena.taken[arena.cursor]
    while not ~word:
        arena.cursor += 1
        word = arena.taken[arena.cursor]
    arena.taken[arena.cursor] = word | (word + 1)
    arena.count += 1
    return <Id>(arena.cursor * 64 + lowest_bit(~word))


# The id of a square that is not empty, found or added. The caller has made sure of room.
# `north` and `south` are pairs of children, as they lie in memory.
cdef inline Id intern_node(uint64_t north, uint64_t south, uint64_t hashed) noexcept nogil:
    cdef uint32_t* slot = first_slot(&arena.index, hashed)
    cdef uint32_t check = <uint32_t>hashed & ~arena.index.id_mask
    cdef Square* square
    cdef Id found
    while slot[0]:
        found = slot[0] ^ check
        if found <= arena.index.id_mask:
            square = arena.squares + found
            if not (square.words[0] ^ north) | (square.words[1] ^ south):
                return found
        slot = next_slot(&arena.index, slot)
    found = take_id()
    square = arena.squares + found
    square.words[0] = north
    square.words[1] = south
    square.words[2] = square.words[3] = 0
    slot[0] = found | check
    return found


cdef inline Id intern_leaf(const Square* leaf, uint64_t hashed) noexcept nogil:
    cdef uint32_t* slot = first_slot(&arena.index, hashed)
    cdef uint32_t check = <uint32_t>hashed & ~arena.index.id_mask
    cdef const uint64_t* words
    cdef Id found
    while slot[0]:
        found = slot[0] ^ check
        if found <= arena.index.id_mask:
            words = arena.squares[found].words
            if not (
                (words[0] ^ leaf.words[0]) | (words[1] ^ leaf.words[1])
                | (words[2] ^ leaf.words[2]) | (words[3] ^ leaf.words[3])
            ):
                return found
        slot = next_slot(&arena.index, slot)
    found = take_id()
    arena.squares[found] = leaf[0]
    arena.is_leaf[found >> 6] |= 1ULL << (found & 63)
    arena.leaves += 1
    slot[0] = found | check
    return found


cdef inline bint is_blank(const Square* leaf) noexcept nogil:
    return not leaf.words[0] | leaf.words[1] | leaf.words[2] | leaf.words[3]
