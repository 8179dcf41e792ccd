"""Puts many squares into a Tree at once, as an engine does with the tiles that have changed."""

from wlgol.trees._squares cimport depth_holding, with_squares
from wlgol.trees._tree cimport grown, tree_of


cdef Tree grafted(Tree tree, Placed* squares, size_t count, int level):
    cdef int depth = depth_holding(squares, count, tree.level - level)
    return tree_of(with_squares(grown(tree, level + depth), depth, squares, count), level + depth)
