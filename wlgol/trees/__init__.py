"""`Tree`, an immutable set of cells, and the ways into and out of one.

_packing  a Tree as bytes
_tree     the Tree itself, which is built on the three below
_builder  the way in: cells in any order
_bands    the way out: cells row by row, boxes and counts
_squares  operations that make one square from others
"""
