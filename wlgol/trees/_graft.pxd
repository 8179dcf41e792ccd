from libc.stdint cimport int64_t

from wlgol.trees._tree cimport Tree
from wlgol.store._store cimport Id


cdef struct Placed:
    int64_t column, row  # counted in squares of its own size, from the origin
    Id square


# The tree with squares of one level, at distinct places, put in instead of what was there. The tree
# must be less than 2^63 such squares wide. This reorders the array. For writers.
cdef Tree grafted(Tree tree, Placed* squares, size_t count, int level)
