from libc.stdint cimport uint16_t, uint64_t

from wlgol.paint._dot_planes cimport DotPlanes
from wlgol.paint._regions cimport MAX_PLANES, Coordinate, Region

cdef enum:
    SHADE_PLANES = 4
    DUPLICATE_BITS = 10

# Four squares, two by two, that together cover the grid of blocks.
cdef struct Anchors:
    Coordinate x[2]
    Coordinate y[2]
    int level
    int side  # in blocks
    int left, top  # of the first, in blocks; never above zero


cpdef int shade_of(float share, int shift) noexcept


cdef class Sampler:
    cdef DotPlanes planes
    cdef int first_plane, depth  # the planes that this sampler writes
    cdef int tree_count, shift
    cdef bint by_state  # a dot shows bits of one cell's state, from `first_plane` up, not a shade
    cdef uint64_t lanes_by_count[65]  # a dot's value, by its population
    cdef uint64_t lanes_by_pair[256]  # two dots of 2x2 cells, by their top and bottom nibbles
    cdef tuple trees  # last sampled; holding them keeps every id below from being reused
    cdef Region anchored[4][MAX_PLANES]  # their squares at the anchors
    cdef Region* drawn  # by block, then tree: what the block shows
    cdef bint moved  # whether blocks have changed places since the last sample
    # By a hash of a node: a block that may already show it.
    cdef int duplicates[1 << DUPLICATE_BITS]

    cdef void scroll(self, int blocks) noexcept
    cdef int sample(self, tuple trees, const Anchors* anchors) except -1
    cdef void visit(self, const Region* new, const Region* old, int side, int x, int y) noexcept
    cdef void walk(self, const Region* new, const Region* old, int side, int x, int y) noexcept
    cdef void draw_block(self, const Region* squares, int block) noexcept
    cdef void fill_block(self, const Region* new, const Region* old, int block) noexcept
    cdef bint copy_duplicate(self, const Region* squares, int block) noexcept
    cdef void shade(
        self, const Region* new, const Region* old, int level, uint64_t* rows, int x
    ) noexcept
    cdef void shade_leaf(self, const Region* leaves, uint64_t* rows, int x) noexcept
    cdef void pick_states(self, const Region* leaves, uint64_t* rows, int x) noexcept
    cdef void halve_leaf(self, const uint16_t* cells, uint64_t* rows, int x) noexcept
    cdef uint64_t dot_value(self, const Region* squares) noexcept
    cdef void put(self, uint64_t* row, int x, int width, uint64_t lanes) noexcept
