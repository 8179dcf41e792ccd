"""Turns a transition table into the data that the kernels of kernels/rules.h run on.

Nothing is compiled at run time, and the spelling of a rule plays no part. Every table is read as
the outer-totalistic rule nearest to it, plus the neighbourhoods in which the two disagree. Life
has a circuit of its own, and a table with no exceptions needs only the adder. Where exceptions are
many and the processor can shuffle bytes, it is quicker to look every cell up in the table.
"""

from libc.string cimport memset

from wlgol.kernels._simd cimport use_avx2

cdef enum:
    NEIGHBOURHOODS = 512
    CENTRE = 1 << 4
    FEW_EXCEPTIONS = 20  # cost as much as a lookup
    DEAD = 1  # the two bits of an outcome: what becomes of a dead cell, and of a live one
    LIVE = 2

cdef bytes LIFE_OUTCOMES = bytes([0, 0, LIVE, DEAD | LIVE, 0, 0, 0, 0, 0])


cdef extern from *:
    int popcount "__builtin_popcount"(unsigned)


cdef int compile_rule(RuleKernel* kernel, bytes table) except -1:
    if len(table) != NEIGHBOURHOODS:
        raise ValueError(f"a transition table has {NEIGHBOURHOODS} entries")
    cdef uint8_t outcomes[9]
    find_nearest_totalistic(table, outcomes)
    list_exceptions(kernel, table, outcomes)
    expand_polynomial(outcomes, kernel.terms)
    fill_lookup(kernel, table)
    kernel.is_life = outcomes[:9] == LIFE_OUTCOMES
    if kernel.exception_count > FEW_EXCEPTIONS and use_avx2():
        kernel.kind = RULE_LOOKUP
    elif kernel.exception_count:
        kernel.kind = RULE_EXCEPTIONS
    else:
        kernel.kind = RULE_LIFE if kernel.is_life else RULE_TOTALISTIC
    return 0


cdef void find_nearest_totalistic(const uint8_t* table, uint8_t* outcomes) noexcept:
    """For each neighbour count and centre, the answer that most of its arrangements give."""
    cdef int votes[9][2]
    cdef int count, cells
    for count in range(9):
        votes[count][0] = votes[count][1] = 0
    for cells in range(NEIGHBOURHOODS):
        votes[popcount(cells & ~CENTRE)][cells & CENTRE != 0] += 1 if table[cells] else -1
    for count in range(9):
        outcomes[count] = DEAD * (votes[count][0] > 0) | LIVE * (votes[count][1] > 0)


cdef void list_exceptions(
    RuleKernel* kernel, const uint8_t* table, const uint8_t* outcomes
) noexcept:
    """The outcomes are majorities, so at most half of the neighbourhoods are listed."""
    cdef int cells, row
    cdef bint predicted
    kernel.exception_count = 0
    for cells in range(NEIGHBOURHOODS):
        predicted = outcomes[popcount(cells & ~CENTRE)] & (LIVE if cells & CENTRE else DEAD) != 0
        if predicted != (table[cells] != 0):
            for row in range(3):
                kernel.exceptions[kernel.exception_count][row] = cells >> 3 * (2 - row) & 7
            kernel.exception_count += 1


cdef void expand_polynomial(const uint8_t* outcomes, uint8_t* terms) noexcept:
    """The algebraic normal form: a term is the XOR of the outcomes at every subset of its bits."""
    cdef int term, count
    for term in range(9):
        terms[term] = 0
        for count in range(term + 1):
            if count & term == count:
                terms[term] ^= outcomes[count]


cdef void fill_lookup(RuleKernel* kernel, const uint8_t* table) noexcept:
    cdef int cells, sides, low
    memset(kernel.lookup, 0, sizeof(kernel.lookup))
    for cells in range(NEIGHBOURHOODS):
        sides = (cells >> 4 & 2) | (cells >> 3 & 1)
        low = (cells & CENTRE) >> 1 | (cells & 7)
        kernel.lookup[sides][low] |= (table[cells] != 0) << (cells >> 6)
