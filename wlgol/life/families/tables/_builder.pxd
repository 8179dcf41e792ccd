cimport cython
from libc.stdint cimport uint16_t, uint32_t

from wlgol.store._buffers cimport Buffer, Memo

cdef enum:
    NO_MATCH = 0
    FIRST_RESULT = 1  # the id of the new state 0; the other states follow
    FIRST_NODE = 257  # from here up, an id is the index of the node's first run
    MAX_STATES = 256

cdef struct Run:
    uint32_t child
    uint16_t last  # state
    uint16_t is_total  # in a stored node's first run: no path from it stops at NO_MATCH

cdef struct Draft:
    Run runs[MAX_STATES]
    int count


@cython.final
cdef class DiagramBuilder:
    cdef readonly int states
    cdef Buffer pool  # of runs
    cdef size_t run_count
    cdef Memo index  # finds a node by the hash of its runs
    cdef size_t steps, max_steps, next_poll

    cdef inline Run* runs(self, uint32_t node) noexcept:  # valid until the next node is made
        return <Run*>self.pool.data + node

    cdef inline bint is_total(self, uint32_t node) noexcept:
        return self.runs(node).is_total if node >= FIRST_NODE else node != NO_MATCH

    cdef int count_steps(self, size_t steps) except -1
    cdef uint32_t intern(self, Draft* draft) except 0xFFFFFFFF
    cdef uint32_t merge(self, uint32_t top, uint32_t bottom, Memo memo) except 0xFFFFFFFF
    cdef uint32_t without_last(self, uint32_t node, int state, Memo memo) except 0xFFFFFFFF
