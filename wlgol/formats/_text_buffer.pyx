"""Where the compiled writers put their text: a chunk that is handed on whenever it fills.

A file of any size is thus written in a fixed amount of memory.
"""

cimport cython
from libc.string cimport memcpy

from wlgol.watch import checkpoint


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
