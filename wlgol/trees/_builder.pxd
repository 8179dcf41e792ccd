from libc.stdint cimport int64_t

from wlgol.trees._bitmaps cimport NEAR_BITS, Bitmaps  # no-cython-lint


cdef class Builder(Bitmaps):
    # The Python method `tree()` gives the result.
    cdef list long_runs  # (x, y, length) of runs that are cheaper as boxes than as leaves

    cdef int add_run(self, int64_t x, int64_t y, int64_t length) except -1 nogil
