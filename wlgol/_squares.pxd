from wlgol._store cimport Id

cdef enum Operation:
    UNION, INTERSECTION, SYMMETRIC_DIFFERENCE, DIFFERENCE

cdef enum Mirror:
    LEFT_RIGHT, TOP_BOTTOM, DIAGONAL


# Offsets are Python integers that count cells from the top-left corner of the square. These
# functions are for writers. They are called with the GIL, and release it while they work.
cdef Id combined(Id first, Id second, int level, Operation operation) except 0xFFFFFFFF
cdef Id mirrored(Id square, int level, Mirror mirror) except 0xFFFFFFFF
cdef Id filled(int level) except 0xFFFFFFFF

# The square of the next level down whose corner is at an offset within the north-west quarter.
cdef Id window(Id square, int level, left, top) except 0xFFFFFFFF

# The square without the cells beyond four offsets, which lie within it and are inclusive.
cdef Id cropped(Id square, int level, left, top, right, bottom) except 0xFFFFFFFF
