"""Builds a decision diagram out of smaller ones.

A diagram is named by the id of its root. Every path from a root reads the same cells in the same
order, and ends in a new state, or stops early at NO_MATCH. One transition is a single path; a table
is all of its transitions laid over one another, the first on top.

Nodes are hash-consed. A rule may have 256 states, of which a node tells few apart, so a node is
stored as runs of states that lead to the same child:

    last state     3          4          255
    child       NO_MATCH    node 812   NO_MATCH        matches state 4 alone

Some short tables have no small diagram, so the builder counts its steps, and gives up when they
pass a limit.
"""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp, memcpy

from wlgol.store._buffers cimport MISSING

from wlgol.watch import checkpoint

cdef enum:
    STEPS_PER_NODE = 8  # beside one for each run
    STEPS_PER_POLL = 1 << 16


class TooComplexError(Exception):
    """The diagram would take too long to build, or be too large to use."""


cdef inline void extend(Draft* draft, int last, uint32_t child) noexcept:
    """Send the states up to `last`, that the draft does not cover yet, to a child."""
    if not draft.count or draft.runs[draft.count - 1].child != child:
        draft.count += 1
    draft.runs[draft.count - 1] = Run(child, last, False)


@cython.final
cdef class DiagramBuilder:
    def __cinit__(self, int states, size_t max_steps):
        self.states, self.max_steps = states, max_steps
        self.pool, self.index = Buffer(), Memo()
        self.run_count = FIRST_NODE

    def result(self, uint8_t state):
        """The diagram that reads no more cells, and gives this state."""
        return FIRST_RESULT + state

    def path(self, sets, uint32_t rest):
        """Reads a cell for each set of states (as sorted bytes), and goes on if all are in them."""
        cdef Draft draft
        cdef uint8_t state
        cdef int covered
        cdef bytes members
        for members in reversed(sets):
            draft.count = covered = 0
            for state in members:
                if state > covered:
                    extend(&draft, state - 1, NO_MATCH)
                extend(&draft, state, rest)
                covered = state + 1
            if covered < self.states:
                extend(&draft, self.states - 1, NO_MATCH)
            rest = self.intern(&draft)
        return rest

    def branch(self, list children):
        """Reads one cell, and goes on to the child for its state."""
        cdef Draft draft
        cdef int state
        draft.count = 0
        for state in range(self.states):
            extend(&draft, state, children[state])
        return self.intern(&draft)

    def overlay(self, uint32_t top, uint32_t bottom):
        """What `top` gives or, where it does not match, what `bottom` gives."""
        return self.merge(top, bottom, Memo())

    def restrict(self, uint32_t node, int state):
        """The diagram without its last cell, which is taken to be in this state."""
        return self.without_last(node, state, Memo())

    cdef int count_steps(self, size_t steps) except -1:
        self.steps += steps
        if self.steps > self.max_steps:
            raise TooComplexError
        if self.steps > self.next_poll:
            self.next_poll = self.steps + STEPS_PER_POLL
            checkpoint()
        return 0

    cdef uint32_t intern(self, Draft* draft) except 0xFFFFFFFF:
        cdef uint64_t hashed = 0, collisions = 0
        cdef size_t size = draft.count * sizeof(Run)
        cdef uint32_t node
        cdef int i
        self.count_steps(STEPS_PER_NODE + draft.count)
        if draft.count == 1 and draft.runs[0].child == NO_MATCH:
            return NO_MATCH
        draft.runs[0].is_total = True
        for i in range(draft.count):
            draft.runs[0].is_total &= self.is_total(draft.runs[i].child)
            hashed = (hashed + draft.runs[i].child) * 0x9E3779B97F4A7C15ULL + draft.runs[i].last
            hashed ^= hashed >> 29
        self.pool.reserve(self.run_count * sizeof(Run) + size)
        while (node := self.index.get(hashed, collisions)) != MISSING:
            if not memcmp(self.runs(node), draft.runs, size):
                return node
            collisions += 1
        node = self.run_count
        self.index.put(hashed, collisions, node)
        memcpy(self.runs(node), draft.runs, size)
        self.run_count += draft.count
        return node

    cdef uint32_t merge(self, uint32_t top, uint32_t bottom, Memo memo) except 0xFFFFFFFF:
        if top == NO_MATCH:
            return bottom
        if bottom == NO_MATCH or bottom == top or self.is_total(top):
            return top
        cdef uint32_t node = memo.get(top, bottom)
        if node != MISSING:
            return node
        cdef Draft draft
        cdef Run upper, lower
        cdef int i = 0, j = 0, last = -1
        draft.count = 0
        while last < self.states - 1:
            upper, lower = self.runs(top)[i], self.runs(bottom)[j]
            last = min(upper.last, lower.last)
            extend(&draft, last, self.merge(upper.child, lower.child, memo))
            i += upper.last == last
            j += lower.last == last
        self.count_steps(i + j)
        node = self.intern(&draft)
        memo.put(top, bottom, node)
        return node

    cdef uint32_t without_last(self, uint32_t node, int state, Memo memo) except 0xFFFFFFFF:
        cdef Run run = self.runs(node)[0]
        cdef int i = 0
        if run.child < FIRST_NODE:
            while self.runs(node)[i].last < state:
                i += 1
            return self.runs(node)[i].child
        cdef uint32_t restricted = memo.get(node, 0)
        if restricted != MISSING:
            return restricted
        cdef Draft draft
        draft.count = 0
        while not i or run.last < self.states - 1:
            run = self.runs(node)[i]
            extend(&draft, run.last, self.without_last(run.child, state, memo))
            i += 1
        self.count_steps(i)
        restricted = self.intern(&draft)
        memo.put(node, 0, restricted)
        return restricted
