"""Operations that make one square of the node store from others.

Each is a recursion that ends at empty squares and at leaves, and remembers its answer for every
node on the way. Its cost therefore follows the number of distinct nodes, never the area or the
population. A node that is not empty has only one level, so the level is no part of a memo's key.

An offset may have a thousand bits, but a walker needs few at a time: at level n, bit n - 1 says
which half of the square the offset falls in, and the lowest four bits place it within a leaf.
"""

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from wlgol.store._buffers cimport MISSING, Memo
from wlgol.store._store cimport (
    EMPTY, LEAF_LEVEL, LEAF_SIDE, NE, NW, SE, SW, children, leaf_rows, make_leaf, make_node,
    yield_and_poll,
)

cdef enum:
    POLLING_LEVEL = 8  # a square of this level is some microseconds of work
    MANY_PLACED = 1024  # squares that take long enough to be worth releasing the GIL


cdef inline Id remember(
    Memo memo, uint64_t first, uint64_t second, const Id* quarters, int level
) except 0xFFFFFFFF nogil:
    cdef Id node = make_node(quarters[NW], quarters[NE], quarters[SW], quarters[SE])
    memo.put(first, second, node)
    if level >= POLLING_LEVEL:
        yield_and_poll()
    return node


cdef bytes bits_of(offset, int level):
    return offset.to_bytes(level // 8 + 1, "little")


cdef inline int half_of(const uint8_t* offset, int level) noexcept nogil:
    return offset[(level - 1) >> 3] >> ((level - 1) & 7) & 1


cdef inline int within_leaf(const uint8_t* offset) noexcept nogil:
    return offset[0] & (LEAF_SIDE - 1)


# Set operations

cdef Id combined(Id first, Id second, int level, Operation operation) except 0xFFFFFFFF:
    cdef Memo memo = Memo()
    with nogil:
        return combine(memo, first, second, level, operation)


cdef Id combine(
    Memo memo, Id first, Id second, int level, Operation operation
) except 0xFFFFFFFF nogil:
    if first == second:
        return first if operation in (UNION, INTERSECTION) else EMPTY
    if first == EMPTY:
        return second if operation in (UNION, SYMMETRIC_DIFFERENCE) else EMPTY
    if second == EMPTY:
        return EMPTY if operation == INTERSECTION else first
    if level == LEAF_LEVEL:
        return combine_leaves(leaf_rows(first), leaf_rows(second), operation)
    cdef Id known = memo.get(first, second)
    if known != MISSING:
        return known
    cdef Id quarters[4]
    cdef const Id* firsts = children(first)
    cdef const Id* seconds = children(second)
    cdef int quarter
    for quarter in range(4):
        quarters[quarter] = combine(memo, firsts[quarter], seconds[quarter], level - 1, operation)
    return remember(memo, first, second, quarters, level)


cdef Id combine_leaves(
    const uint16_t* first, const uint16_t* second, Operation operation
) except 0xFFFFFFFF nogil:
    cdef uint16_t rows[LEAF_SIDE]
    cdef int y
    for y in range(LEAF_SIDE):
        if operation == UNION:
            rows[y] = first[y] | second[y]
        elif operation == INTERSECTION:
            rows[y] = first[y] & second[y]
        elif operation == SYMMETRIC_DIFFERENCE:
            rows[y] = first[y] ^ second[y]
        else:
            rows[y] = first[y] & ~second[y]
    return make_leaf(rows)


# Reflections

cdef Id mirrored(Id square, int level, Mirror mirror) except 0xFFFFFFFF:
    cdef Memo memo = Memo()
    with nogil:
        return reflect(memo, square, level, mirror)


cdef Id reflect(Memo memo, Id square, int level, Mirror mirror) except 0xFFFFFFFF nogil:
    if square == EMPTY:
        return EMPTY
    if level == LEAF_LEVEL:
        return reflect_leaf(leaf_rows(square), mirror)
    cdef Id known = memo.get(square, 0)
    if known != MISSING:
        return known
    cdef Id quarters[4]
    cdef int column, row, image
    for row in range(2):
        for column in range(2):
            if mirror == LEFT_RIGHT:
                image = 2 * row + 1 - column
            elif mirror == TOP_BOTTOM:
                image = 2 * (1 - row) + column
            else:
                image = 2 * column + row
            quarters[image] = reflect(memo, children(square)[2 * row + column], level - 1, mirror)
    return remember(memo, square, 0, quarters, level)


cdef Id reflect_leaf(const uint16_t* source, Mirror mirror) except 0xFFFFFFFF nogil:
    cdef uint16_t rows[LEAF_SIDE]
    cdef int x, y
    for y in range(LEAF_SIDE):
        if mirror == LEFT_RIGHT:
            rows[y] = reversed_row(source[y])
        elif mirror == TOP_BOTTOM:
            rows[y] = source[LEAF_SIDE - 1 - y]
        else:
            rows[y] = 0
            for x in range(LEAF_SIDE):
                rows[y] |= (source[x] >> y & 1) << x
    return make_leaf(rows)


cdef inline uint16_t reversed_row(uint16_t row) noexcept nogil:
    row = (row & 0x5555) << 1 | row >> 1 & 0x5555
    row = (row & 0x3333) << 2 | row >> 2 & 0x3333
    row = (row & 0x0F0F) << 4 | row >> 4 & 0x0F0F
    return row << 8 | row >> 8


# Translation

cdef struct Offset:
    const uint8_t* x
    const uint8_t* y
    int aligned_level  # both are multiples of the side of this level


cdef Id window(Id square, int level, left, top) except 0xFFFFFFFF:
    cdef bytes x = bits_of(left, level), y = bits_of(top, level)
    either = left | top
    cdef Offset offset = Offset(x, y, (either & -either).bit_length() - 1 if either else level)
    cdef Memo memo = Memo()
    with nogil:
        return cut_window(memo, children(square), level - 1, &offset)


cdef Id cut_window(
    Memo memo, const Id* block, int level, const Offset* offset
) except 0xFFFFFFFF nogil:
    """The square of a level that lies at an offset within a 2×2 block of that level."""
    if level <= offset.aligned_level:
        return block[NW]
    cdef uint64_t north = side_by_side(block), south = side_by_side(block + SW)
    if north == south == EMPTY:
        return EMPTY
    if level == LEAF_LEVEL:
        return cut_leaf(block, within_leaf(offset.x), within_leaf(offset.y))
    cdef Id known = memo.get(north, south)
    if known != MISSING:
        return known
    cdef int column = half_of(offset.x, level), row = half_of(offset.y, level)
    cdef Id smaller[4]
    cdef Id quarters[4]
    cdef int quarter
    for quarter in range(4):
        inner_block(block, column + (quarter & 1), row + (quarter >> 1), smaller)
        quarters[quarter] = cut_window(memo, smaller, level - 1, offset)
    return remember(memo, north, south, quarters, level)


cdef Id cut_leaf(const Id* block, int left, int top) except 0xFFFFFFFF nogil:
    cdef uint16_t rows[2 * LEAF_SIDE]
    cdef const uint16_t* west
    cdef const uint16_t* east
    cdef int half, y
    for half in range(2):
        west, east = leaf_rows(block[2 * half]), leaf_rows(block[2 * half + 1])
        for y in range(LEAF_SIDE):
            rows[half * LEAF_SIDE + y] = west[y] >> left | <unsigned>east[y] << (LEAF_SIDE - left)
    return make_leaf(&rows[top])


# Rectangles

cdef enum:
    # The edges of a rectangle that pass through a square. Along one axis these are bits; the
    # vertical axis has its pair two places higher.
    FIRST_EDGE = 1
    LAST_EDGE = 2
    ALL_EDGES = 15
    OUTSIDE = -1


cdef struct Span:
    const uint8_t* first
    const uint8_t* last


cdef Id filled(int level) except 0xFFFFFFFF:
    cdef uint16_t rows[LEAF_SIDE]
    memset(rows, 0xFF, sizeof(rows))
    cdef Id square = make_leaf(rows)
    for _ in range(LEAF_LEVEL, level):
        square = make_node(square, square, square, square)
    return square


cdef Id cropped(Id square, int level, left, top, right, bottom) except 0xFFFFFFFF:
    cdef bytes x_first = bits_of(left, level), x_last = bits_of(right, level)
    cdef bytes y_first = bits_of(top, level), y_last = bits_of(bottom, level)
    cdef Span columns = Span(x_first, x_last), rows = Span(y_first, y_last)
    cdef Memo memo = Memo()
    with nogil:
        return crop(memo, square, level, columns, rows, ALL_EDGES)


cdef Id crop(
    Memo memo, Id square, int level, Span columns, Span rows, int edges
) except 0xFFFFFFFF nogil:
    if square == EMPTY or not edges:
        return square
    if level == LEAF_LEVEL:
        return mask_leaf(leaf_rows(square), span_mask(columns, edges), span_mask(rows, edges >> 2))
    cdef Id known = memo.get(square, edges)
    if known != MISSING:
        return known
    cdef Id quarters[4]
    cdef int quarter, across, down
    for quarter in range(4):
        across = edges_in_half(columns, edges, level, quarter & 1)
        down = edges_in_half(rows, edges >> 2, level, quarter >> 1)
        quarters[quarter] = EMPTY if across == OUTSIDE or down == OUTSIDE else crop(
            memo, children(square)[quarter], level - 1, columns, rows, across | down << 2
        )
    return remember(memo, square, edges, quarters, level)


cdef inline int edges_in_half(Span span, int edges, int level, int half) noexcept nogil:
    cdef int first = half_of(span.first, level) if edges & FIRST_EDGE else -1
    cdef int last = half_of(span.last, level) if edges & LAST_EDGE else 2
    if not first <= half <= last:
        return OUTSIDE
    return (FIRST_EDGE if half == first else 0) | (LAST_EDGE if half == last else 0)


cdef inline uint16_t span_mask(Span span, int edges) noexcept nogil:
    cdef int first = within_leaf(span.first) if edges & FIRST_EDGE else 0
    cdef int last = within_leaf(span.last) if edges & LAST_EDGE else LEAF_SIDE - 1
    return (2 << last) - (1 << first)


cdef Id mask_leaf(
    const uint16_t* source, uint16_t column_mask, uint16_t row_mask
) except 0xFFFFFFFF nogil:
    cdef uint16_t rows[LEAF_SIDE]
    cdef int y
    for y in range(LEAF_SIDE):
        rows[y] = source[y] & column_mask if row_mask >> y & 1 else 0
    return make_leaf(rows)


# Many squares at once

cdef int depth_holding(const Placed* squares, size_t count, int least) noexcept:
    cdef int64_t reach = 0, column, row
    cdef size_t i
    for i in range(count):
        column, row = squares[i].column, squares[i].row
        reach |= max(column, ~column) | max(row, ~row)
    while reach >> (least - 1):
        least += 1
    return least


cdef Id with_squares(Id node, int depth, Placed* squares, size_t count) except 0xFFFFFFFF:
    cdef int64_t corner = -(1LL << (depth - 1))
    if count < MANY_PLACED:
        return graft(node, depth, corner, corner, squares, count)
    with nogil:
        return graft(node, depth, corner, corner, squares, count)


cdef Id graft(
    Id node, int depth, int64_t left, int64_t top, Placed* squares, size_t count
) except 0xFFFFFFFF nogil:
    """Sorts the squares into quarters, so a node above them is made once and others are kept."""
    if count == 0:
        return node
    if depth == 0:
        return squares.square
    cdef int64_t half = 1LL << (depth - 1)
    cdef size_t north = partition(squares, count, top + half, by_row=True)
    cdef size_t north_west = partition(squares, north, left + half, by_row=False)
    cdef size_t south_west = partition(squares + north, count - north, left + half, by_row=False)
    cdef size_t[5] starts = [0, north_west, north, north + south_west, count]
    cdef Id parts[4]
    cdef int i
    for i in range(4):
        parts[i] = graft(
            children(node)[i], depth - 1, left + i % 2 * half, top + i // 2 * half,
            squares + starts[i], starts[i + 1] - starts[i],
        )
    return make_node(parts[0], parts[1], parts[2], parts[3])


cdef inline size_t partition(
    Placed* squares, size_t count, int64_t line, bint by_row
) noexcept nogil:
    """Moves the squares that lie before a line to the front, and counts them."""
    cdef size_t i, before = 0
    for i in range(count):
        if (squares[i].row if by_row else squares[i].column) < line:
            squares[i], squares[before] = squares[before], squares[i]
            before += 1
    return before
