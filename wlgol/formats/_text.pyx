"""Text for the compiled loops, which read and write cells without the GIL.

A TextCursor is a place in a Source:

    with TextCursor(source) as cursor, nogil:
        ... cursor.at += 1 ...

However the block ends, the source learns where the cursor stopped. So an error needs only its
cause, and a loop can stop at a line that it does not know and leave that line to Python.

A TextBuffer hands its chunk on whenever that fills, so writing takes a fixed amount of memory.
"""

cimport cython
from libc.string cimport memcpy

from wlgol.errors import PatternError
from wlgol.formats.limits import integer
from wlgol.watch import checkpoint

cdef enum:
    BYTES_PER_POLL = 1 << 16


@cython.final
cdef class TextCursor:
    def __cinit__(self, source):
        self.source = source
        self.text = source.data
        self.start = self.text
        self.end = self.start + len(self.text)
        self.at = self.start + <Py_ssize_t>min(source.position, len(self.text))
        self.next_poll = self.at + min(self.end - self.at, BYTES_PER_POLL)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.source.position = self.source.error_at = self.at - self.start

    cdef int poll(self) except -1 nogil:
        if self.at > self.next_poll:
            self.next_poll = self.at + min(self.end - self.at, BYTES_PER_POLL)
            with gil:
                checkpoint(<double>(self.at - self.start) / (self.end - self.start))
        return 0

    cdef bint skip_spaces(self) noexcept nogil:
        cdef const uint8_t* first = self.at
        while self.at[0] in b" \t\f\v":
            self.at += 1
        return self.at != first

    cdef int skip_blanks(self) except -1 nogil:
        self.skip_spaces()
        while self.at[0] == c"\n":
            self.at += 1
            self.poll()
            self.skip_spaces()
        return 0

    cdef int finish_line(self, const char* expected) except -1 nogil:
        self.skip_spaces()
        if self.at[0] == c"\n":
            self.at += 1
        elif self.at != self.end:
            self.unexpected(expected)
        return self.poll()

    cdef int64_t read_digits(self) except -1 nogil:
        cdef int64_t value = 0
        if not is_digit(self.at[0]):
            self.unexpected("a number")
        while is_digit(self.at[0]):
            value = min(10 * value + (self.at[0] - c"0"), HUGE_NUMBER)
            self.at += 1
        return value

    cdef object integer_since(self, const uint8_t* first):
        return integer(self.text[first - self.start:self.at - self.start].decode())

    cdef int unexpected(self, const char* expected) except -1 with gil:
        offset = self.at - self.start
        character = self.text[offset:offset + 4].decode("utf-8", "replace")[:1]
        found = "the end of the line" if character in "\n" else repr(character)
        raise PatternError(f"expected {expected.decode()}, not {found}")


@cython.final
cdef class TextBuffer:
    def __cinit__(self, emit):
        self.emit = emit
        self.at = self.chunk
        self.full = self.at + CHUNK_BYTES

    cdef int flush(self) except -1 nogil:
        with gil:
            self.emit(self.chunk[:self.at - self.chunk])
            checkpoint()
        self.at = self.chunk
        return 0

    cdef int put_text(self, str text) except -1:
        cdef bytes encoded = text.encode()
        assert len(encoded) < ROOM // 2
        memcpy(self.at, <char*>encoded, len(encoded))
        self.at += len(encoded)
        return 0
