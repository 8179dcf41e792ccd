"""The baseline for frames: clear the canvas, then draw every grid line and every live cell.

It is what a careful programmer would write without diffing. It is compiled with the same flags as
wlgol, visits only the part of the tree that is in sight, stops at the level of one pixel, and draws
the lines row by row while each row is in the cache. The benchmarks check that it gives the same
pixels as the painter. It knows two states, and cameras within reach of 64-bit integers.
"""

from libc.stdint cimport int64_t, uint8_t, uint16_t
from libc.string cimport memset

from wlgol._bits cimport lowest_bit
from wlgol._render cimport Palette
from wlgol.paint._pixels cimport Pixel, Rect, Raster, overlap, pixel_at, rect_at
from wlgol._render cimport shade_of
from wlgol.store._store cimport EMPTY, LEAF_LEVEL, LEAF_SIDE, Id, children, density, leaf_rows
from wlgol.trees._tree cimport Tree


cdef inline void fill(Raster raster, Rect rect, Pixel colour) noexcept:
    cdef Pixel* row
    cdef int x, y
    for y in range(rect.top, rect.bottom):
        row = pixel_at(raster, 0, y)
        for x in range(rect.left, rect.right):
            row[x] = colour


cdef class Redraw:
    cdef Pixel[::1] pixels
    cdef Raster raster
    cdef Rect canvas
    cdef Palette palette
    cdef int64_t x, y
    cdef int size, shift
    cdef bint lines_fade  # into the cell that owns them, which must then draw them too

    def __init__(self, pixels, int width, int height, camera, Palette palette):
        self.pixels = memoryview(pixels).cast("I")
        self.raster, self.canvas = Raster(&self.pixels[0], width), Rect(0, 0, width, height)
        self.x, self.y, self.size, self.shift = camera
        self.palette = palette
        if palette.weight > 1:
            raise ValueError("the baseline draws lines of one pixel")
        self.lines_fade = palette.weight and palette.line.colours[0] != palette.line.colours[1]

    def memset(self):
        memset(self.raster.pixels, 0x11, self.pixels.nbytes)

    def draw(self, Tree tree):
        cdef int64_t corner = -(<int64_t>1 << (tree.level - 1))
        self.clear()
        self.draw_square(tree.id, tree.level, corner, corner)
        return [(0, 0, self.canvas.right, self.canvas.bottom)]

    cdef void clear(self) noexcept:
        cdef Pixel background = self.palette.body.colours[0], line = self.palette.line.colours[0]
        cdef Pixel tenth_line = self.palette.tenth_line.colours[0]
        cdef int size = self.size, width = self.canvas.right, x, y
        cdef int first = (size - self.x % size) % size
        cdef int first_tenth = (10 * size - self.x % (10 * size)) % (10 * size)
        cdef Pixel* row
        if not self.palette.weight:
            fill(self.raster, self.canvas, background)
            return
        for y in range(self.canvas.bottom):
            row = pixel_at(self.raster, 0, y)
            if (self.y + y) % size == 0:
                fill(self.raster, rect_at(0, y, width, 1), self.line_at(self.y + y, 0))
                if (self.y + y) % (10 * size) == 0:
                    continue
            else:
                fill(self.raster, rect_at(0, y, width, 1), background)
                for x from first <= x < width by size:
                    row[x] = line
            for x from first_tenth <= x < width by 10 * size:
                row[x] = tenth_line

    cdef inline Pixel line_at(self, int64_t pixel, int state) noexcept:
        if pixel % (10 * self.size) == 0:
            return self.palette.tenth_line.colours[state]
        return self.palette.line.colours[state]

    cdef void draw_square(self, Id square, int level, int64_t x, int64_t y) noexcept:
        cdef int64_t left = (x >> self.shift) * self.size - self.x
        cdef int64_t top = (y >> self.shift) * self.size - self.y
        cdef int64_t side = (<int64_t>1 << (level - self.shift)) * self.size
        cdef int64_t half = <int64_t>1 << (level - 1)
        cdef int part
        if square == EMPTY or not (-side < left < self.canvas.right):
            return
        if not -side < top < self.canvas.bottom:
            return
        if level == self.shift:
            self.draw_dot(left, top, density(square, level))
        elif level > LEAF_LEVEL:
            for part in range(4):
                self.draw_square(
                    children(square)[part], level - 1, x + (part & 1) * half, y + (part >> 1) * half
                )
        elif self.shift:
            self.shade_leaf(leaf_rows(square), left, top)
        else:
            self.draw_leaf(leaf_rows(square), left, top)

    cdef void draw_leaf(self, const uint16_t* rows, int left, int top) noexcept:
        cdef unsigned cells
        cdef int row
        for row in range(LEAF_SIDE):
            cells = rows[row]
            while cells:
                self.draw_cell(left + lowest_bit(cells) * self.size, top + row * self.size)
                cells &= cells - 1

    cdef inline void draw_cell(self, int x, int y) noexcept:
        cdef int size = self.size, weight = self.palette.weight
        self.draw_rect(x + weight, y + weight, size - weight, size - weight,
                       self.palette.body.colours[1])
        if self.lines_fade:
            self.draw_rect(x, y, size, 1, self.line_at(self.y + y, 1))
            if (self.y + y) % (10 * size) == 0:
                y, size = y + 1, size - 1
            self.draw_rect(x, y, 1, size, self.line_at(self.x + x, 1))

    cdef void shade_leaf(self, const uint16_t* rows, int left, int top) noexcept:
        cdef uint8_t counts[8]
        cdef unsigned cells
        cdef int x, y, row, dots = LEAF_SIDE >> self.shift
        for y in range(dots):
            memset(counts, 0, sizeof(counts))
            for row in range(y << self.shift, (y + 1) << self.shift):
                cells = rows[row]
                while cells:
                    counts[lowest_bit(cells) >> self.shift] += 1
                    cells &= cells - 1
            for x in range(dots):
                if counts[x]:
                    self.draw_dot(left + x, top + y, <float>counts[x] / (1 << 2 * self.shift))

    cdef inline void draw_dot(self, int x, int y, float share) noexcept:
        cdef const Pixel* colours = self.palette.body.colours
        if 0 <= x < self.canvas.right and 0 <= y < self.canvas.bottom:
            pixel_at(self.raster, x, y)[0] = colours[shade_of(share, self.shift)]

    cdef inline void draw_rect(self, int x, int y, int width, int height, Pixel colour) noexcept:
        fill(self.raster, overlap(rect_at(x, y, width, height), self.canvas), colour)
