from libc.stdint cimport int64_t, uint8_t, uint64_t

cdef enum:
    MAX_STATE = 255
    MAX_STATE_BITS = 8

cdef extern from *:
    # Numbers below this are machine words. The rare ones from here up are Python integers.
    const int64_t HUGE_NUMBER "100000000000000000LL"


cdef class TextCursor:
    cdef const uint8_t* at  # the text ends in a zero byte, so one byte past any other can be read
    cdef const uint8_t* start
    cdef const uint8_t* end
    cdef const uint8_t* next_poll
    cdef object source
    cdef bytes text

    cdef int poll(self) except -1 nogil  # reports progress and allows cancelling, if that is due
    cdef bint skip_spaces(self) noexcept nogil  # within a line; whether there were any
    cdef int skip_blanks(self) except -1 nogil  # line breaks too
    cdef int finish_line(self, const char* expected) except -1 nogil  # fails if more is on it
    cdef int64_t read_digits(self) except -1 nogil  # HUGE_NUMBER at most; fails if there are none
    cdef object integer_since(self, const uint8_t* first)  # the exact value, with its sign
    cdef int unexpected(self, const char* expected) except -1 with gil


cdef inline bint is_digit(uint8_t byte) noexcept nogil:
    return c"0" <= byte <= c"9"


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
