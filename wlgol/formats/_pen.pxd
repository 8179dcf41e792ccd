from libc.stdint cimport int64_t, uint64_t

cdef enum:
    MAX_PLANES = 8
    WORD_CELLS = 63  # one short of a word, so that no shift is by 64


cdef class Pen:
    # The pen is `filled` cells right of (x, y), which count from the corner of a region.
    cdef uint64_t words[MAX_PLANES]  # the cells from (x, y) up to the pen, lowest bit first
    cdef uint64_t filled  # WORD_CELLS at most
    cdef int64_t x, y
    cdef int64_t margin  # where a new row starts, unless the pen has `strayed`
    cdef int depth  # how many planes the states so far need

    cdef void* builders[MAX_PLANES]  # the Builders of this region, or NULL until needed
    cdef dict regions  # (left, top, plane) → Builder
    cdef object left, top  # of this region
    cdef object exact_margin
    cdef bint strayed  # the margin is in another region
    cdef bint central  # this region has its corner at the origin

    # Lengths and coordinates are less than 2^57 in size. For more, use the Python methods.
    cdef int run(self, int64_t length, int state) except -1 nogil
    cdef int down(self, int64_t rows) except -1 nogil  # and back to the margin
    cdef int dot(self, int64_t x, int64_t y) except -1 nogil  # state 1, at an absolute place
