"""Turns a transition table into the data that the kernels of kernels/rules.h run on.

Nothing is compiled at run time, and the spelling of a rule plays no part. Every table is read as
the outer-totalistic rule nearest to it, plus the neighbourhoods in which the two disagree. Life
has a circuit of its own, and a table with no exceptions needs only the adder. An exception comes
with all its turns and flips in an isotropic rule, and one small circuit then finds them all. Where
exceptions are many and the processor can shuffle bytes, it is quicker to look every cell up.
"""

from libc.string cimport memset

from wlgol._bits cimport bit_count
from wlgol.kernels._simd cimport use_avx2

cdef enum:
    NEIGHBOURHOODS = 512
    CENTRE = 1 << 4
    DEAD = 1  # the two bits of an outcome: what becomes of a dead cell, and of a live one
    LIVE = 2

    # What the kernels cost, where each exception that is not grouped costs 1.
    ARRANGEMENT_COST = 3
    EXCEPTIONS_SETUP_COST = 6
    LOOKUP_COST = 26

cdef int[8] CLOCKWISE_BITS = [7, 6, 3, 0, 1, 2, 5, 8]  # of a neighbourhood, from N
cdef bytes LIFE_OUTCOMES = bytes([0, 0, LIVE, DEAD | LIVE, 0, 0, 0, 0, 0])


cdef extern from "kernels/arrangements.h":
    const FlipFunction* flip_arrangements_builds  # by vector variant


cdef int compile_rule(RuleKernel* kernel, bytes table) except -1:
    if len(table) != NEIGHBOURHOODS:
        raise ValueError(f"a transition table has {NEIGHBOURHOODS} entries")
    cdef uint8_t outcomes[9]
    find_nearest_totalistic(table, outcomes)
    cdef uint8_t is_exception[NEIGHBOURHOODS]
    find_exceptions(table, outcomes, is_exception)
    group_exceptions(kernel, is_exception)
    list_exceptions(kernel, is_exception)
    expand_polynomial(outcomes, kernel.terms)
    fill_lookup(kernel, table)
    kernel.is_life = outcomes[:9] == LIFE_OUTCOMES
    kernel.flip_arrangements = flip_arrangements_builds[use_avx2()]

    cdef int cost = ARRANGEMENT_COST * kernel.arrangement_count + kernel.exception_count
    if kernel.exception_count:
        cost += EXCEPTIONS_SETUP_COST
    if cost > LOOKUP_COST and use_avx2():
        kernel.kind = RULE_LOOKUP
    elif cost:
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
        votes[bit_count(cells & ~CENTRE)][cells & CENTRE != 0] += 1 if table[cells] else -1
    for count in range(9):
        outcomes[count] = DEAD * (votes[count][0] > 0) | LIVE * (votes[count][1] > 0)


cdef void find_exceptions(
    const uint8_t* table, const uint8_t* outcomes, uint8_t* is_exception
) noexcept:
    """The outcomes are majorities, so at most half of the neighbourhoods are exceptions."""
    cdef int cells
    cdef bint predicted
    for cells in range(NEIGHBOURHOODS):
        predicted = outcomes[bit_count(cells & ~CENTRE)] & (LIVE if cells & CENTRE else DEAD) != 0
        is_exception[cells] = predicted != (table[cells] != 0)


cdef int image_of(int ring, int centre, int symmetry) noexcept:
    """The neighbourhood that one of the eight symmetries makes of a ring of neighbours."""
    cdef int place, turn = symmetry & 6, cells = centre
    for place in range(8):
        if ring >> place & 1:
            cells |= 1 << CLOCKWISE_BITS[(turn + (8 - place if symmetry & 1 else place)) % 8]
    return cells


cdef void group_exceptions(RuleKernel* kernel, uint8_t* is_exception) noexcept:
    """Take out the exceptions whose images are all exceptions too.

    Rings are tried in rising order, so a group is found by its least image, as the kernel needs.
    """
    cdef int ring, centre, symmetry
    kernel.arrangement_count = 0
    for centre in (0, CENTRE):
        for ring in range(256):
            for symmetry in range(8):
                if not is_exception[image_of(ring, centre, symmetry)]:
                    break
            else:
                kernel.arrangements[kernel.arrangement_count] = Arrangement(ring, centre != 0)
                kernel.arrangement_count += 1
                for symmetry in range(8):
                    is_exception[image_of(ring, centre, symmetry)] = False


cdef void list_exceptions(RuleKernel* kernel, const uint8_t* is_exception) noexcept:
    cdef int cells, row
    kernel.exception_count = 0
    for cells in range(NEIGHBOURHOODS):
        if is_exception[cells]:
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
