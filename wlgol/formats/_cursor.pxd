from libc.stdint cimport int64_t, uint8_t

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
