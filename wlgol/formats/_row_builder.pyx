"""Builds bit planes from runs of cells, which the readers give from left to right, row by row.

Cells gather in one word for each bit plane, and go to a Builder a word at a time. A Builder's
coordinates are machine words, but a file's can have a thousand bits. So the plane is cut into
regions 2^60 cells wide, each with its own Builders. Nearly every file stays in the central one.
"""

cimport cython

from wlgol.trees._builder cimport Builder

from wlgol.trees._tree import Tree
from wlgol.formats.limits import limited
from wlgol.watch import checkpoint

cdef enum:
    REGION_BITS = 60


@cython.final
cdef class RowBuilder:
    def __cinit__(self):
        self.depth = 1
        self.regions = {}
        self.left = self.top = self.exact_margin = 0
        self.is_central = True

    cdef int add_run(self, int64_t length, int state) except -1 nogil:
        cdef int plane
        while state >> self.depth:
            self.depth += 1
        if self.filled + length > WORD_CELLS:
            flush(self)
        if length <= WORD_CELLS:
            for plane in range(self.depth):
                self.words[plane] |= (state >> plane & 1) * ((1ULL << length) - 1) << self.filled
            self.filled += length
            return 0
        for plane in range(self.depth):
            if state >> plane & 1:
                (<Builder>builder_for(self, plane)).add_run(self.x, self.y, length)
        self.x += length
        if self.x > 1LL << REGION_BITS:
            with gil:
                self.skip_cells(0)
        return 0

    cdef int next_row(self, int64_t rows) except -1 nogil:
        if self.margin_is_far or self.y > 1LL << REGION_BITS:
            with gil:
                self.skip_rows(rows)
            return 0
        flush(self)
        self.x = self.margin
        self.y += rows
        return 0

    cdef int add_cell(self, int64_t x, int64_t y) except -1 nogil:
        if not self.is_central:
            with gil:
                move(self, 0, 0)
        return (<Builder>builder_for(self, 0)).add_bits(x, y, 1)

    def start_at(self, x, y):
        """Go to a cell, and make its column the margin."""
        self.exact_margin = x
        move(self, x, y)

    def skip_cells(self, length):
        move(self, self.left + self.x + self.filled + length, self.top + self.y)

    def skip_rows(self, rows):
        move(self, self.exact_margin, self.top + self.y + rows)

    @property
    def row(self):
        return self.top + self.y

    def planes(self):
        """A Tree for each bit of the highest state so far."""
        flush(self)
        planes = [Tree()] * self.depth
        for (left, top, plane), builder in self.regions.items():
            planes[plane] |= Tree.from_builder(builder).translate(left, top)
            checkpoint()
        return tuple(planes)


cdef int flush(RowBuilder rows) except -1 nogil:
    cdef int plane
    for plane in range(rows.depth):
        if rows.words[plane]:
            (<Builder>builder_for(rows, plane)).add_bits(rows.x, rows.y, rows.words[plane])
            rows.words[plane] = 0
    rows.x += rows.filled
    rows.filled = 0
    return 0


cdef inline void* builder_for(RowBuilder rows, int plane) except NULL nogil:
    if rows.tree_builders[plane] == NULL:
        rows.tree_builders[plane] = find_builder(rows, plane)
    return rows.tree_builders[plane]


cdef void* find_builder(RowBuilder rows, int plane) except NULL with gil:
    key = rows.left, rows.top, plane
    if key not in rows.regions:
        rows.regions[key] = Builder()
    builder = rows.regions[key]
    return <void*>builder


cdef int move(RowBuilder rows, x, y) except -1:
    cdef int plane
    flush(rows)
    rows.left, rows.top = region_of(limited(x)), region_of(limited(y))
    rows.x, rows.y = x - rows.left, y - rows.top
    rows.is_central = rows.left == rows.top == 0
    rows.margin_is_far = region_of(rows.exact_margin) != rows.left
    if not rows.margin_is_far:
        rows.margin = rows.exact_margin - rows.left
    for plane in range(MAX_STATE_BITS):
        rows.tree_builders[plane] = NULL
    return 0


cdef object region_of(coordinate):
    """The nearest multiple of a region's side."""
    return (coordinate + (1LL << (REGION_BITS - 1))) >> REGION_BITS << REGION_BITS
