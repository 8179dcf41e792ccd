from libc.stdint cimport uint32_t, uint64_t

from wlgol.store._buffers cimport Buffer
from wlgol.store._store cimport Id, Root


cdef struct Piece:
    # The left edge, modulo 2^64. `x - <uint64_t>(left & (2**64 - 1))`, read as signed, is exact for
    # any `left` within 2^63 cells.
    uint64_t x
    Id square  # never EMPTY
    uint32_t descent  # twice the index of its parent in the strip above, plus 1 in the east half


cdef struct Strip:
    size_t start, count  # within `Bands.pieces`
    int halves_taken


cdef class Bands:
    # Walks a tree from top to bottom in bands one leaf high, skipping the empty ones. It only
    # reads, so use it with the GIL or inside a `writes` function.
    #
    #     bands = Bands(tree)
    #     while bands.advance():
    #         ... leaf_rows(bands.leaves[i].square) for i in range(bands.count) ...
    cdef const Piece* leaves  # of the current band, from left to right
    cdef size_t count
    cdef object top  # the y of the band's first row

    cdef Root tree
    cdef Buffer pieces
    cdef Buffer strips  # a Strip for each level
    cdef int level  # of the lowest strip in use

    cdef bint advance(self) except -1
    cdef object left_of(self, size_t index)  # the exact x of a leaf, at any distance
