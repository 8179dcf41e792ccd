from libc.stdint cimport uint16_t, uint32_t, uint64_t

from wlgol.store._atomics cimport atomic_add, atomic_get

cdef extern from * nogil:
    void prefetch "__builtin_prefetch"(const void* address)

# Names a square of cells. Equal squares have equal ids, and an id never names both a leaf and an
# inner node. The level is not stored: a walker counts it down from the root.
ctypedef uint32_t Id

cdef enum:
    EMPTY = 0  # the empty square of every level
    LEAF_LEVEL = 4  # a square of level n is 2^n cells wide
    LEAF_SIDE = 16

cdef enum:
    NW, NE, SW, SE

cdef enum:
    FULL, PARTIAL  # HashLife's two results: of the longest step that a node allows, and of another

cdef enum:
    NO_RESULT = 0  # as a tag
    CLAIMED = 0xFFFF  # as a tag: there is no result, but some thread has set out to compute it

cdef enum:
    MAX_THREADS = 64  # that add squares at once
    RUN_WORDS = 8  # an allocator takes 512 ids at a time, which is a cache line of each bitmap
    HELD_IDS = (MAX_THREADS + 1) * RUN_WORDS * 64  # free ids that allocators can hold back

cdef struct Node:
    Id children[4]
    Id results[2]  # indexed by FULL and PARTIAL
    uint16_t tags[2]  # the rule and step that each result is for
    uint32_t population  # see _roots.pyx; 0 until someone asks

cdef union Square:
    Node node
    uint16_t rows[LEAF_SIDE]
    uint64_t words[4]

# One thread's supply of ids.
cdef struct Allocator:
    size_t word  # of `taken`; the rest of its run belongs to this allocator too
    uint64_t free  # the bits of that word that are not taken
    size_t made, leaves  # squares, and the leaves among them, that the arena has yet to count
    char padding[96]  # keeps each allocator off the cache lines of the others

cdef struct Arena:
    Square* squares  # indexed by id; square 0 is all zeros, and so is both kinds of empty square
    uint64_t* taken  # a bit for each id
    uint64_t* is_leaf  # likewise
    size_t reserved  # ids that have address space
    size_t collections  # so far. An id that is not rooted is valid until this changes
    char padding[88]  # keeps the fields above, which are read constantly, apart from the counts
    size_t cursor  # the first word of `taken` that no allocator has had since the last collection
    size_t count  # ids that are taken
    size_t leaves  # how many of those are leaves
    char more_padding[104]
    Allocator allocators[MAX_THREADS]  # the first is for the holder of the writer's lock

cdef struct Index:
    uint32_t* slots  # 0 if vacant, else an id, with bits of the square's hash in the bits above it
    size_t size  # slots
    size_t capacity  # the count of squares that it has room for
    uint32_t id_mask

cdef Arena arena
cdef Index live_index

cdef size_t id_bound() noexcept nogil  # no id from here up is taken
cdef void* map_zeros(size_t size) noexcept nogil  # NULL if the system refuses
cdef bint reserve(size_t ids) noexcept nogil  # may move the arena; False if the system refuses

# Frees each square whose bit is not set, and returns the memory of unused ids from `capacity` up.
cdef void keep_only(const uint64_t* marks, size_t capacity) noexcept nogil

# These find or add squares, and give EMPTY for those that are all zeros. The caller has made sure
# of room. Several threads may call them at once, each with its own allocator.
cdef Id intern_node(Allocator* allocator, const Id* quarters) noexcept nogil
cdef Id intern_leaf(Allocator* allocator, const Square* leaf) noexcept nogil

# The same for many squares, with their cache misses overlapped. Each node is four ids of
# `quarters`, which must not overlap `ids`.
cdef void intern_nodes(
    Allocator* allocator, const Id* quarters, Id* ids, size_t count
) noexcept nogil
cdef void intern_leaves(
    Allocator* allocator, const Square* leaves, Id* ids, size_t count
) noexcept nogil

# For building an index aside, to replace the live one.
cdef int open_index(Index* index, size_t capacity) except -1 nogil
cdef void add_word(Index* index, size_t word, uint64_t members) noexcept nogil  # of a bitmap of ids
cdef void swap_with_live(Index* index) noexcept nogil
cdef void close_index(Index* index) noexcept nogil


cdef inline const Id* children(Id node) noexcept nogil:  # indexed by NW, NE, SW, SE
    return arena.squares[node].node.children


cdef inline const uint16_t* leaf_rows(Id leaf) noexcept nogil:  # from the top; bit 0 is leftmost
    return arena.squares[leaf].rows


cdef inline size_t square_count() noexcept nogil:
    return atomic_get(&arena.count)


cdef inline bint has_bit(const uint64_t* bits, Id square) noexcept nogil:
    return bits[square >> 6] >> (square & 63) & 1


cdef inline void update_counts(Allocator* allocator) noexcept nogil:
    if allocator.made:
        atomic_add(&arena.count, allocator.made)
    if allocator.leaves:
        atomic_add(&arena.leaves, allocator.leaves)
    allocator.made = allocator.leaves = 0
