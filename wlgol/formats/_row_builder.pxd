from libc.stdint cimport int64_t, uint64_t

cdef enum:
    MAX_STATE_BITS = 8
    WORD_CELLS = 63  # one short of a word, so that no shift is by 64


cdef class RowBuilder:
    # The next cell is `filled` cells right of (x, y), which count from the corner of a region.
    cdef uint64_t words[MAX_STATE_BITS]  # those `filled` cells, lowest bit first
    cdef uint64_t filled  # WORD_CELLS at most
    cdef int64_t x, y
    cdef int64_t margin  # where a new row starts, unless `margin_is_far`
    cdef int depth  # how many planes the states so far need

    cdef void* tree_builders[MAX_STATE_BITS]  # this region's Builders, or NULL until needed
    cdef dict regions  # (left, top, plane) → Builder
    cdef object left, top  # of this region
    cdef object exact_margin
    cdef bint margin_is_far  # the margin is in another region
    cdef bint is_central  # this region has its corner at the origin

    # Lengths and coordinates are less than 2^57 in size. For more, use the Python methods.
    cdef int add_run(self, int64_t length, int state) except -1 nogil
    cdef int next_row(self, int64_t rows) except -1 nogil  # and back to the margin
    cdef int add_cell(self, int64_t x, int64_t y) except -1 nogil  # state 1, at an absolute place
