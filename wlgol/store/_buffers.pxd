from libc.stdint cimport uint32_t, uint64_t

cdef extern from *:
    const uint32_t MISSING "UINT32_MAX"


cdef class Buffer:
    cdef char* data  # moves when the buffer grows
    cdef size_t capacity
    cdef bint charged  # to the memory budget

    # Makes room for at least `size` bytes. Old bytes are kept and new ones are undefined.
    cdef int reserve(self, size_t size) except -1 nogil


cdef struct Slot:
    uint64_t first, second
    uint32_t value  # MISSING in a free slot


cdef class Memo:
    # Maps a pair of words to any value but MISSING.
    cdef Slot* slots
    cdef size_t capacity  # a power of two, at least twice the count
    cdef size_t count
    cdef bint charged

    cdef uint32_t get(self, uint64_t first, uint64_t second) noexcept nogil
    cdef int put(self, uint64_t first, uint64_t second, uint32_t value) except -1 nogil
