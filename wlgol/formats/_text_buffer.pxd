from libc.stdint cimport uint64_t

cdef enum:
    CHUNK_BYTES = 1 << 18
    ROOM = 1024  # more than any one token or line of cells needs


cdef class TextBuffer:
    cdef char* at  # call `make_room`, then write up to ROOM bytes here and move it past them
    cdef char* full
    cdef char chunk[CHUNK_BYTES + ROOM]
    cdef object emit

    cdef int flush(self) except -1 nogil
    cdef int put_text(self, str text) except -1


cdef inline int make_room(TextBuffer output) except -1 nogil:
    return output.flush() if output.at >= output.full else 0


cdef inline void put(TextBuffer output, char character) noexcept nogil:
    output.at[0] = character
    output.at += 1


cdef inline int digit_count(uint64_t number) noexcept nogil:
    cdef int count = 1
    while number >= 10:
        number //= 10
        count += 1
    return count


cdef inline void put_number(TextBuffer output, uint64_t number) noexcept nogil:
    cdef int count = digit_count(number), place
    for place in reversed(range(count)):
        output.at[place] = c"0" + number % 10
        number //= 10
    output.at += count
