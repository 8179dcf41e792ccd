"""Finds a bounding box by a walk along its four edges. It only reads."""

from libc.stdint cimport uint16_t

from wlgol.store._buffers cimport MISSING, Buffer, Memo
from wlgol.store._store cimport (
    EMPTY, LEAF_LEVEL, LEAF_SIDE, NE, NW, SE, SW, Id, children, leaf_rows, poll_cancel,
)

cdef enum:
    NODES_PER_POLL = 1 << 12


cdef tuple bounding_box(Root root):
    half = <object>1 << (root.level - 1)
    left, right = margin(root, NW, SW), margin(root, NE, SE)
    top, bottom = margin(root, NW, NE), margin(root, SW, SE)
    return left - half, top - half, 2 * half - left - right, 2 * half - top - bottom


cdef object margin(Root root, int corner, int next_corner):
    """The number of empty lines along the side of a root that runs between two corners.

    The front is the set of distinct squares nearest to that side. At each level it moves to their
    near children or, if those are all empty, to their far children.
    """
    cdef Buffer front = Buffer(charged=False), following = Buffer(charged=False)
    cdef Memo seen = Memo(charged=False)
    front.reserve(sizeof(Id))
    (<Id*>front.data)[0] = root.id
    cdef size_t count = 1, found
    lines = 0
    for _ in range(LEAF_LEVEL, root.level):
        lines *= 2
        found = gather(<Id*>front.data, count, corner, next_corner, seen, following)
        if not found:
            lines += 1
            found = gather(<Id*>front.data, count, SE - corner, SE - next_corner, seen, following)
        front, following, count = following, front, found
    return lines * LEAF_SIDE + leaf_margin(<Id*>front.data, count, corner, next_corner)


cdef Py_ssize_t gather(
    const Id* nodes, size_t count, int corner, int next_corner, Memo seen, Buffer found
) except -1:
    """Lists the distinct children in two corners of the nodes, and returns their number."""
    found.reserve(2 * count * sizeof(Id))
    cdef size_t index, total = 0
    cdef Id child
    for index in range(2 * count):
        if index % NODES_PER_POLL == NODES_PER_POLL - 1:
            poll_cancel()
        child = children(nodes[index >> 1])[next_corner if index & 1 else corner]
        if child != EMPTY and seen.get(child, 0) == MISSING:
            seen.put(child, 0, True)
            (<Id*>found.data)[total] = child
            total += 1
    return total


cdef int leaf_margin(const Id* leaves, size_t count, int corner, int next_corner) noexcept:
    cdef bint side_is_horizontal = next_corner - corner == 1
    cdef unsigned used_lines = 0
    cdef const uint16_t* rows
    cdef size_t index
    cdef int y, lines = 0
    for index in range(count):
        rows = leaf_rows(leaves[index])
        for y in range(LEAF_SIDE):
            used_lines |= (rows[y] != 0) << y if side_is_horizontal else rows[y]
    while not used_lines >> (lines if corner == NW else LEAF_SIDE - 1 - lines) & 1:
        lines += 1
    return lines
