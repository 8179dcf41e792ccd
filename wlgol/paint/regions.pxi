# Finding and walking the squares of several trees side by side.


cdef enum:
    MAX_PLANES = 8  # the bit planes of 256 states

# A node as a walk meets it. Far enough out, the whole tree is smaller than the square being
# walked: the node is then `gap` levels lower than that square, and sits in one corner of it.
cdef struct Region:
    Id id
    uint16_t gap
    uint16_t corner

# One coordinate of a square, in squares of its own size, however far from the origin.
cdef struct Coordinate:
    const uint8_t* bits  # two's complement, lowest byte first
    int length  # the bits from here up all repeat the sign
    bint negative


cdef inline Region quadrant(Region square, int which) noexcept:
    if square.gap == 0:
        return Region(children(square.id)[which], 0, 0)
    if which != square.corner:
        return Region(EMPTY, 0, 0)
    return Region(square.id, square.gap - 1, square.corner if square.gap > 1 else 0)


# These take a square from each tree. There is seldom more than one, so it is handled apart.
cdef inline void quadrants(const Region* squares, int count, int which, Region* result) noexcept:
    cdef int i
    result[0] = quadrant(squares[0], which)
    for i in range(1, count):
        result[i] = quadrant(squares[i], which)


cdef inline void copy_regions(const Region* squares, int count, Region* result) noexcept:
    result[0] = squares[0]
    if count > 1:
        memcpy(result + 1, squares + 1, (count - 1) * sizeof(Region))


cdef inline bint same_regions(const Region* a, const Region* b, int count) noexcept:
    if memcmp(a, b, sizeof(Region)):
        return False
    return count == 1 or not memcmp(a + 1, b + 1, (count - 1) * sizeof(Region))


cdef inline bint all_empty(const Region* squares, int count) noexcept:
    cdef int i
    for i in range(count):
        if squares[i].id != EMPTY:
            return False
    return True


cdef inline int bit_of(const Coordinate* coordinate, int bit) noexcept:
    if bit >= coordinate.length:
        return coordinate.negative
    return coordinate.bits[bit >> 3] >> (bit & 7) & 1


cdef inline Region square_at(
    Tree tree, const Coordinate* x, const Coordinate* y, int level
) noexcept:
    """Find one square of a level, starting in the quarter of the tree that the signs pick."""
    cdef int steps = tree.level - 1 - level
    cdef int quarter = (not x.negative) + 2 * (not y.negative)
    cdef Id node = children(tree.id)[quarter]
    if node == EMPTY or max(x.length, y.length) > max(steps, 0):
        return Region(EMPTY, 0, 0)
    if steps < 0:
        return Region(node, -steps, 3 - quarter)  # in the corner that touches the origin
    while steps and node != EMPTY:
        steps -= 1
        node = children(node)[bit_of(x, steps) + 2 * bit_of(y, steps)]
    return Region(node, 0, 0)
