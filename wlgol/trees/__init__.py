"""`Tree`, an immutable set of cells, and the ways into and out of one.

`_bands`, `_bitmaps`, `_bounds` and `_squares` work on bare squares, and `_tree` is built on them.
The other modules take and give Trees.
"""
