from wlgol.trees._squares cimport Placed
from wlgol.trees._tree cimport Tree


# The tree with squares of one level, at distinct places, put in instead of what was there. The tree
# must be less than 2^63 such squares wide. This reorders the array. For writers.
cdef Tree grafted(Tree tree, Placed* squares, size_t count, int level)
