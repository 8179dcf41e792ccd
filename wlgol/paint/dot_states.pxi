# Chooses the state that a dot of several cells shows, under a rule with colours of its own.


cdef inline int rank_of(int state) noexcept:
    """Lower is shown first. Odd states are the live ones where a rule has marks."""
    return state if state & 1 else state + 256 if state else 512


cdef inline int state_in_leaf(const Id* leaves, int count, int x, int y, int shift) noexcept:
    """The state of lowest rank in dot (x, y) of a leaf."""
    cdef unsigned cells, plane, columns = ((1 << (1 << shift)) - 1) << (x << shift)
    cdef int i, row, state, best = 0
    for row in range(y << shift, (y + 1) << shift):
        cells = leaf_rows(leaves[0])[row] & columns
        state = cells != 0
        if not state:
            for i in range(1, count):
                cells |= leaf_rows(leaves[i])[row] & columns
        if not cells:
            continue
        for i in range(count - 1, 0, -1):  # keep the cells that lack each bit, while any does
            plane = leaf_rows(leaves[i])[row]
            if cells & ~plane:
                cells &= ~plane
            else:
                state |= 1 << i
        best = state if rank_of(state) < rank_of(best) else best
    return best


cdef inline int state_in_dot(const Region* squares, int count, int level) noexcept:
    """A state that occurs in a square. It goes down where the planes in use rank lowest."""
    cdef Region path[MAX_PLANES]
    cdef Id leaves[MAX_PLANES]
    cdef int i, part, used, best = 0, best_used
    copy_regions(squares, count, path)
    for _ in range(level - LEAF_LEVEL):
        best_used = 0
        for part in range(4):
            used = 0
            for i in range(count):
                used |= (quadrant(path[i], part).id != EMPTY) << i
            if rank_of(used) < rank_of(best_used):
                best, best_used = part, used
        if not best_used & (best_used - 1):  # with one plane or none, the state is known
            return best_used
        quadrants(path, count, best, path)
    for i in range(count):
        leaves[i] = path[i].id
    return state_in_leaf(leaves, count, 0, 0, LEAF_LEVEL)
