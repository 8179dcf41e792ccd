"""A rule table, compiled: a decision diagram that reads a cell's neighbours one at a time.

kernels/diagram.h has the layout. Diagrams are made in life/families/tables, in such a way that
tables that do the same have the same bytes, however they were written.
"""

from cpython cimport array
from cpython.buffer cimport PyBUF_READ
from cpython.memoryview cimport PyMemoryView_FromMemory
from libc.stdint cimport uint64_t
from libc.string cimport memset

from wlgol.kernels._tile_kernel cimport BYTE_SIDE, BYTE_STRIDE, ByteKernel

import array
from importlib.util import source_hash

cdef extern from "kernels/diagram.h" nogil:
    uint8_t next_state(const DiagramKernel*, const uint8_t* cell, ptrdiff_t stride)
    void step_square(const DiagramKernel*, const uint8_t*, ptrdiff_t stride, uint8_t*, int side)

CORNERS = (-1, -1), (1, -1), (-1, 1), (1, 1)
SIDES = (0, -1), (-1, 0), (1, 0), (0, 1)


cdef class Diagram:
    @property
    def offsets(self):
        """The (x, y) of each cell that is read, in order."""
        return (0, 0), *(CORNERS if self.kernel.reads_corners else ()), *SIDES

    def next_state(self, bytes cells):
        """What becomes of the centre of 3×3 states, given row by row."""
        if len(cells) != 9 or max(cells) >= self.states:
            raise ValueError("expected nine states of this rule")
        cdef const uint8_t* first = cells
        return next_state(&self.kernel, first + 4, 3)

    def digest(self):
        """A hash of the transitions. It is SipHash, since hashlib would load 4 MB of OpenSSL."""
        cdef size_t size = self.levels[len(self.levels) - 1][1] * sizeof(uint32_t)
        entries = PyMemoryView_FromMemory(<char*>self.kernel.entries, size, PyBUF_READ)
        return source_hash(entries) + source_hash(self.kernel.classes[:self.states])

    def weighted_sum(self, list weights):
        """The sum, modulo 2^64, of the new state times the weight of every neighbourhood.

        That weight is the product of `weights[i][state]` over the cells, ordered as `offsets`.
        """
        cdef array.array sums, below = array.array("Q", range(self.states))
        cdef uint64_t weight[256]  # of each class
        cdef uint32_t start, end, width, start_below = 0, width_below = 1
        cdef size_t node, child, i
        cdef const uint32_t* entry
        for level, (start, end, width) in reversed(list(enumerate(self.levels))):
            memset(weight, 0, sizeof(weight))
            for i in range(self.states):
                weight[self.kernel.classes[i] if level else i] += <uint64_t>weights[level][i]
            sums = array.clone(below, (end - start) // width, zero=True)
            entry = self.kernel.entries + start
            for node in range(len(sums)):
                for i in range(width):
                    child = (entry[i] - start_below) // width_below
                    sums.data.as_ulonglongs[node] += weight[i] * below.data.as_ulonglongs[child]
                entry += width
            below, start_below, width_below = sums, start, width
        return below[0]


cdef class DiagramTiles(ByteKernel):
    """Runs a diagram in the tile engine."""

    cdef Diagram diagram

    def __init__(self, Diagram diagram not None):
        ByteKernel.__init__(self, diagram.states)
        self.diagram = diagram

    cdef void step_bytes(self, const uint8_t* source, uint8_t* target) noexcept nogil:
        step_square(&self.diagram.kernel, source, BYTE_STRIDE, target, BYTE_SIDE)
