from wlgol.store._store cimport Id, Root
from wlgol.trees._squares cimport Placed

cdef enum:
    MAX_LEVEL = 1025  # coordinates run from -2^1024 up to 2^1024


cdef class Tree(Root):
    # An immutable set of cells. The root is centred on the origin: level n covers the coordinates
    # from -2^(n-1) up to 2^(n-1). It has the lowest level, from MIN_ROOT_LEVEL up, that holds
    # every cell, so equal sets have equal ids.
    cdef object known_bbox  # memoised


# The Tree of a square centred on the origin, of any level from LEAF_LEVEL up. For writers.
# Raises LimitError if a cell lies beyond MAX_LEVEL.
cdef Tree tree_of(Id square, int level)

# The square of a level, no lower than the tree's, that holds the tree at its centre. For writers.
cdef Id grown(Tree tree, int level) except 0xFFFFFFFF

# The tree with squares of one level, at distinct places, put in instead of what was there. The tree
# must be less than 2^63 such squares wide. This reorders the array. For writers.
cdef Tree grafted(Tree tree, Placed* squares, size_t count, int level)
