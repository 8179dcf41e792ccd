"""Where the readers put their cells: a pen that writes runs along rows, as on a page.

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
cdef class Pen:
    def __cinit__(self):
        self.depth = 1
        self.regions = {}
        self.left = self.top = self.exact_margin = 0
        self.central = True

    cdef int run(self, int64_t length, int state) except -1 nogil:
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
                self.skip(0)
        return 0

    cdef int down(self, int64_t rows) except -1 nogil:
        if self.strayed or self.y > 1LL << REGION_BITS:
            with gil:
                self.descend(rows)
            return 0
        flush(self)
        self.x = self.margin
        self.y += rows
        return 0

    cdef int dot(self, int64_t x, int64_t y) except -1 nogil:
        if not self.central:
            with gil:
                move(self, 0, 0)
        return (<Builder>builder_for(self, 0)).add_bits(x, y, 1)

    def start_at(self, x, y):
        """Go to a cell, and make its column the margin."""
        self.exact_margin = x
        move(self, x, y)

    def skip(self, length):
        move(self, self.left + self.x + self.filled + length, self.top + self.y)

    def descend(self, rows):
        move(self, self.exact_margin, self.top + self.y + rows)

    @property
    def row(self):
        return self.top + self.y

    def planes(self):
        """A Tree for each bit of the highest state so far."""
        flush(self)
        planes = [Tree()] * self.depth
        for (left, top, plane), builder in self.regions.items():
            planes[plane] |= builder.tree().translate(left, top)
            checkpoint()
        return tuple(planes)


cdef int flush(Pen pen) except -1 nogil:
    cdef int plane
    for plane in range(pen.depth):
        if pen.words[plane]:
            (<Builder>builder_for(pen, plane)).add_bits(pen.x, pen.y, pen.words[plane])
            pen.words[plane] = 0
    pen.x += pen.filled
    pen.filled = 0
    return 0


cdef inline void* builder_for(Pen pen, int plane) except NULL nogil:
    if pen.builders[plane] == NULL:
        pen.builders[plane] = find_builder(pen, plane)
    return pen.builders[plane]


cdef void* find_builder(Pen pen, int plane) except NULL with gil:
    key = pen.left, pen.top, plane
    if key not in pen.regions:
        pen.regions[key] = Builder()
    builder = pen.regions[key]
    return <void*>builder


cdef int move(Pen pen, x, y) except -1:
    cdef int plane
    flush(pen)
    pen.left, pen.top = region_of(limited(x)), region_of(limited(y))
    pen.x, pen.y = x - pen.left, y - pen.top
    pen.central = pen.left == pen.top == 0
    pen.strayed = region_of(pen.exact_margin) != pen.left
    if not pen.strayed:
        pen.margin = pen.exact_margin - pen.left
    for plane in range(MAX_PLANES):
        pen.builders[plane] = NULL
    return 0


cdef object region_of(coordinate):
    """The nearest multiple of a region's side."""
    return (coordinate + (1LL << (REGION_BITS - 1))) >> REGION_BITS << REGION_BITS
