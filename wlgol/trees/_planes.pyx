"""Reads the union of several Trees, such as the bit planes of a pattern, without making it.

The trees are walked side by side, a *stack* of one square from each. Their roots may differ in
level, but all meet at the origin. So each quadrant of the plane is walked apart, and a smaller
square stays in the corner that touches the origin until the walk has come down to its level.
"""

from libc.stdint cimport uint64_t

from wlgol.store._arena cimport arena
from wlgol.store._populations cimport count_cells, population as square_population
from wlgol.store._store cimport EMPTY, LEAF_LEVEL, SE, Id, children, poll_cancel
from wlgol.trees._tree cimport Tree

from wlgol.trees._bands import cells  # no-cython-lint

cdef enum:
    MAX_TREES = 16
    UNREMEMBERED_LEVEL = 7  # a stack of this level is quicker to count than to look up

cdef struct Stack:
    int count
    Id squares[MAX_TREES]  # none is EMPTY
    int levels[MAX_TREES]


def population(tuple planes not None):
    """The number of cells that are in any of the trees."""
    if len(planes) == 1:
        return planes[0].population
    if len(planes) > MAX_TREES:
        raise ValueError(f"at most {MAX_TREES} trees can be counted together")
    cdef int quarter, level = max([tree.level for tree in planes])
    cdef Stack stack
    cdef dict known = {}
    total = 0
    for quarter in range(4):
        stack.count = 0
        for plane in planes:
            push(&stack, children((<Tree?>plane).id)[quarter], plane.level - 1)
        total += count_large(&stack, level - 1, SE - quarter, known)
    return total


cdef inline void push(Stack* stack, Id square, int level) noexcept:
    stack.squares[stack.count], stack.levels[stack.count] = square, level
    stack.count += square != EMPTY


cdef inline void take_quarter(
    const Stack* stack, int level, int corner, int quarter, Stack* part
) noexcept:
    cdef int i
    part.count = 0
    for i in range(stack.count):
        if stack.levels[i] == level:
            push(part, children(stack.squares[i])[quarter], level - 1)
        elif quarter == corner:
            push(part, stack.squares[i], stack.levels[i])


cdef object count_large(const Stack* stack, int level, int corner, dict known):
    cdef Stack part
    cdef int quarter
    if stack.count <= 1:
        return square_population(stack.squares[0], stack.levels[0]) if stack.count else 0
    if level <= UNREMEMBERED_LEVEL:
        return count_small(stack, level, corner)
    key = corner, (<char*>stack.squares)[:stack.count * sizeof(Id)]
    total = known.get(key)
    if total is None:
        poll_cancel()
        total = 0
        for quarter in range(4):
            take_quarter(stack, level, corner, quarter, &part)
            total += count_large(&part, level - 1, corner, known)
        known[key] = total
    return total


cdef unsigned count_small(const Stack* stack, int level, int corner) noexcept:
    cdef uint64_t[4] either = [0, 0, 0, 0]
    cdef unsigned total = 0
    cdef Stack part
    cdef int i, word
    if level == LEAF_LEVEL:
        for i in range(stack.count):
            for word in range(4):
                either[word] |= arena.squares[stack.squares[i]].words[word]
        return count_cells(either)
    for i in range(4):
        take_quarter(stack, level, corner, i, &part)
        if part.count:
            total += count_small(&part, level - 1, corner)
    return total
