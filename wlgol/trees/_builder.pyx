"""Builds a Tree from cells that come in any order, from a file or an array."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t

from wlgol.store._store cimport poll_cancel

from wlgol.trees._tree import Tree, from_bitmaps

cdef enum:
    LONG_RUN = 4096
    CELLS_PER_POLL = 1 << 16


@cython.final
cdef class Builder(Bitmaps):
    def __cinit__(self):
        self.long_runs = []

    cdef int add_run(self, int64_t x, int64_t y, int64_t length) except -1 nogil:
        if length >= LONG_RUN:
            with gil:
                self.long_runs.append((x, y, length))
            return 0
        while length > 0:
            self.add_bits(x, y, ~0ULL >> (64 - min(length, 64)))
            x += 64
            length -= 64
        return 0

    def tree(self):
        """The cells added so far."""
        tree = from_bitmaps(self)
        for x, y, length in self.long_runs:
            tree |= Tree.box(x, y, length, 1)
        return tree


def from_states(const uint8_t[:, ::1] states not None, int plane):
    """The Tree of the elements that have bit `plane` set. Element [0, 0] is at the origin."""
    cdef Builder builder = Builder()
    cdef Py_ssize_t x, y, left, width = states.shape[1]
    cdef uint64_t bits
    cdef size_t words = 0
    with nogil:
        for y in range(states.shape[0]):
            for left in range(0, width, 64):
                bits = 0
                for x in range(min(64, width - left)):
                    bits |= <uint64_t>(states[y, left + x] >> plane & 1) << x
                builder.add_bits(left, y, bits)
                words += 1
                if words % (CELLS_PER_POLL // 64) == 0:
                    poll_cancel()
    return builder.tree()
