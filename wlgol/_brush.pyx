"""Turns dots into pixels, one cell at a time or by scanlines. Both give the same pixels.

A cell owns its top and left grid lines, so painting it whole never touches a neighbour and never
loses a line. The palette has a colour for each part:

    c t t t t t       t  the top line
    l b b b b b       l  the left line
    l b b b b b       c  their crossing, which is strong if either is a tenth line
    l b b b b b       b  the body

A scanline is built in the cache and then copied to each row of pixels that shows it. Dots become
colours a word at a time, by the cheapest table that the planes in use allow.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.stddef cimport ptrdiff_t
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from wlgol._pixels cimport Pixel, Rect, Surface, area, encloses, overlap, pixel_at, rect_at
from wlgol._planes cimport BLOCK_SIDE, MAX_PLANES, Planes, allocate, block_words, lowest_bit
from wlgol._view cimport View, dots_of, pixels_of

cdef extern from "kernels/pixels.h" nogil:
    void fill_cell_rows(
        Pixel* row, ptrdiff_t stride, int count, int size, int weight, Pixel line, Pixel body
    )
    void widen_cells(
        Pixel* row, int count, int size, int weight, const Pixel* lines, const Pixel* bodies
    )
    void stream_pixels(Pixel* to, const Pixel* source, int count)

cdef enum:
    QUAD = 4  # pixels in a vector
    STREAMED_AREA = 3000000  # pixels; more than this would not stay in the cache anyway

cdef uint32_t NIBBLES[256]  # bit i of a byte, moved to bit 4 * i
cdef uint64_t HALFWORDS[16]  # bit i of a nibble, moved to bit 16 * i
NIBBLES[:] = [int(f"{byte:b}", 16) for byte in range(256)]
HALFWORDS[:] = [sum((nibble >> i & 1) << 16 * i for i in range(4)) for nibble in range(16)]


cdef int mix_ink(Ink* ink, colours) except -1:
    cdef int i, dot
    ink.colours = <Pixel*>allocate(len(colours), sizeof(Pixel))
    for i, colour in enumerate(colours):
        ink.colours[i] = 0xFF000000 | colour
    for i in range(16):
        for dot in range(4):
            ink.quads[i][dot] = ink.colours[i >> dot & 1]
    for i in range(256):
        ink.pairs[i][0], ink.pairs[i][1] = ink.colours[i & 15], ink.colours[i >> 4]
    return 0


@cython.final
cdef class Palette:
    """By a dot's index, the 0xRRGGBB of its body, its grid lines, and a tenth line."""

    def __cinit__(self, bodies, lines, tenth_lines, int weight):
        if not (16 <= len(bodies) == len(lines) == len(tenth_lines) and 0 <= weight <= QUAD):
            raise ValueError("a palette needs three lists of one length, and lines of 0 to 4 px")
        self.size, self.weight = len(bodies), weight
        mix_ink(&self.body, bodies)
        mix_ink(&self.line, lines)
        mix_ink(&self.tenth_line, tenth_lines)

    def __dealloc__(self):
        PyMem_Free(self.body.colours)
        PyMem_Free(self.line.colours)
        PyMem_Free(self.tenth_line.colours)


# One row of a block, in the planes that have any dot in that row.
cdef struct Word:
    int count
    int planes[MAX_PLANES]  # ascending
    uint64_t dots[MAX_PLANES]


cdef inline void read_word(Planes planes, int block, int row, Word* word) noexcept:
    cdef unsigned used = planes.used[block]
    cdef int count = 0
    while used:
        word.planes[count] = lowest_bit(used)
        word.dots[count] = block_words(planes, word.planes[count], block)[row]
        count += word.dots[count] != 0
        used &= used - 1
    word.count = count


cdef inline unsigned index_of(const Word* word, int dot) noexcept:
    cdef unsigned index = 0
    cdef int i
    for i in range(word.count):
        index |= (word.dots[i] >> dot & 1) << word.planes[i]
    return index


cdef inline bint is_plain(const Word* word) noexcept:
    cdef int i
    for i in range(word.count):
        if ~word.dots[i]:
            return False
    return True


cdef inline void colour_by_pairs(const Ink* ink, const Word* word, Pixel* row) noexcept:
    cdef uint64_t dots[4]
    cdef uint32_t indexes
    cdef int i, x
    dots[0] = dots[1] = dots[2] = dots[3] = 0
    for i in range(word.count):
        dots[word.planes[i]] = word.dots[i]
    for x in range(0, 64, 8):
        indexes = 0
        for i in range(4):
            indexes += NIBBLES[dots[i] >> x & 0xFF] << i
        for i in range(4):
            memcpy(row + x + 2 * i, ink.pairs[indexes >> 8 * i & 0xFF], 2 * sizeof(Pixel))


cdef inline void colour_singly(const Ink* ink, const Word* word, Pixel* row) noexcept:
    cdef uint64_t indexes
    cdef int i, x
    for x in range(0, 64, 4):
        indexes = 0
        for i in range(word.count):
            indexes |= HALFWORDS[word.dots[i] >> x & 15] << word.planes[i]
        for i in range(4):
            row[x + i] = ink.colours[indexes >> 16 * i & 0xFFFF]


cdef inline void colour_word(const Ink* ink, const Word* word, Pixel* row) noexcept:
    cdef Pixel colour
    cdef uint64_t dots
    cdef int x
    if is_plain(word):
        colour = ink.colours[index_of(word, 0)]
        for x in range(BLOCK_SIDE):
            row[x] = colour
    elif word.planes[word.count - 1] == 0:
        dots = word.dots[0]
        for x in range(0, 64, 4):
            memcpy(row + x, ink.quads[dots >> x & 15], 4 * sizeof(Pixel))
    elif word.planes[word.count - 1] < 4:
        colour_by_pairs(ink, word, row)
    else:
        colour_singly(ink, word, row)


cdef inline bint is_tenth(unsigned dot, unsigned first) noexcept:
    return (first + dot) % 10 == 0


cdef inline void fill_rect(Surface surface, Rect rect, Rect clip, Pixel colour) noexcept:
    cdef int x, y
    rect = overlap(rect, clip)
    for y in range(rect.top, rect.bottom):
        for x in range(rect.left, rect.right):
            pixel_at(surface, x, y)[0] = colour


cdef inline void copy_rows(Surface surface, Rect rect, const Pixel* scanline, bint stream) noexcept:
    cdef int y, count = rect.right - rect.left
    for y in range(rect.top, rect.bottom):
        if stream:
            stream_pixels(pixel_at(surface, rect.left, y), scanline, count)
        else:
            memcpy(pixel_at(surface, rect.left, y), scanline, count * sizeof(Pixel))


@cython.final
cdef class Brush:
    def __cinit__(self, View view not None, Palette palette not None):
        if palette.size != 1 << view.planes.depth or palette.weight >= view.cell_px:
            raise ValueError("the palette is not for this view")
        self.view, self.palette = view, palette
        cdef int dots = view.planes.columns * BLOCK_SIDE
        cdef int pixels = view.box.right - view.box.left + 2 * view.cell_px + QUAD
        self.bodies = <Pixel*>allocate(3 * dots + pixels, sizeof(Pixel))
        self.left_lines = self.bodies + dots
        self.top_lines = self.left_lines + dots
        self.scanline = self.top_lines + dots

    def __dealloc__(self):
        PyMem_Free(self.bodies)

    cdef void fill_dots(self, Surface surface, int block, int x, int y, uint64_t dots) noexcept:
        """Paint some cells of one row of a block, which starts at dot (x, y)."""
        cdef Word word
        read_word(self.view.planes, block, y % BLOCK_SIDE, &word)
        cdef int size = self.view.cell_px, weight = self.palette.weight
        cdef bint tenth_row = is_tenth(y, self.view.tenth_y)
        cdef const Pixel* bodies = self.palette.body.colours
        cdef const Pixel* lines = self.palette.line.colours
        cdef const Pixel* tenth_lines = self.palette.tenth_line.colours
        cdef Pixel body, left, top, crossing
        cdef Pixel* corner
        cdef Rect cell, canvas = self.view.box
        cdef unsigned index
        cdef int dot
        while dots:
            dot = lowest_bit(dots)
            dots &= dots - 1
            index = index_of(&word, dot)
            cell = pixels_of(self.view, Rect(x + dot, y, x + dot + 1, y + 1))
            body = bodies[index]
            if size == 1:
                pixel_at(surface, cell.left, cell.top)[0] = body
                continue

            left = (tenth_lines if is_tenth(x + dot, self.view.tenth_x) else lines)[index]
            top = (tenth_lines if tenth_row else lines)[index]
            crossing = top if tenth_row else left
            if size >= QUAD and encloses(canvas, cell):
                corner = pixel_at(surface, cell.left, cell.top)
                fill_cell_rows(corner, surface.stride, weight, size, weight, crossing, top)
                corner += weight * surface.stride
                fill_cell_rows(corner, surface.stride, size - weight, size, weight, left, body)
                continue

            fill_rect(surface, cell, canvas, body)
            if weight:
                fill_rect(surface, rect_at(cell.left, cell.top, size, weight), canvas, top)
                fill_rect(surface, rect_at(cell.left, cell.top, weight, size), canvas, left)
                fill_rect(surface, rect_at(cell.left, cell.top, weight, weight), canvas, crossing)

    cdef void fill_area(self, Surface surface, Rect pixels) noexcept:
        """Paint a rectangle of pixels inside the canvas, by scanlines."""
        cdef Rect dots = dots_of(self.view, pixels)
        cdef bint stream = area(self.view.box) > STREAMED_AREA and pixels.right - pixels.left > 256
        cdef int y, size = self.view.cell_px, weight = self.palette.weight
        cdef int start = dots.left, count = dots.right - dots.left
        cdef Pixel* bodies = self.bodies + start
        cdef Pixel* lefts = self.left_lines + start
        cdef Pixel* tops = self.top_lines + start
        cdef Pixel* shown = self.scanline + (pixels.left - pixels_of(self.view, dots).left)
        cdef Rect row
        for y in range(dots.top, dots.bottom):
            row = pixels_of(self.view, Rect(start, y, dots.right, y + 1))
            self.colour_row(&self.palette.body, y, start, dots.right, self.bodies)
            if size == 1:
                copy_rows(surface, overlap(row, pixels), bodies, stream)
                continue
            if weight:
                self.colour_lines(y, start, dots.right)
                widen_cells(
                    self.scanline, count, size, weight,
                    tops if is_tenth(y, self.view.tenth_y) else lefts, tops,
                )
                row.bottom = row.top + weight
                copy_rows(surface, overlap(row, pixels), shown, stream)
                row.top, row.bottom = row.bottom, row.top + size
            widen_cells(self.scanline, count, size, weight, lefts, bodies)
            copy_rows(surface, overlap(row, pixels), shown, stream)

    cdef void colour_lines(self, int y, int start, int end) noexcept:
        cdef Word word
        cdef int x, first_block = y // BLOCK_SIDE * self.view.planes.columns
        self.colour_row(&self.palette.line, y, start, end, self.left_lines)
        if is_tenth(y, self.view.tenth_y):
            self.colour_row(&self.palette.tenth_line, y, start, end, self.top_lines)
        else:
            memcpy(self.top_lines + start, self.left_lines + start, (end - start) * sizeof(Pixel))
        for x in range(start + 9 - (start + self.view.tenth_x + 9) % 10, end, 10):
            read_word(self.view.planes, first_block + x // BLOCK_SIDE, y % BLOCK_SIDE, &word)
            self.left_lines[x] = self.palette.tenth_line.colours[index_of(&word, x % BLOCK_SIDE)]

    cdef void colour_row(self, const Ink* ink, int y, int start, int end, Pixel* row) noexcept:
        """Colour the dots from `start` to `end`, and the rest of the words that they are in."""
        cdef Word word
        cdef int column, first_block = y // BLOCK_SIDE * self.view.planes.columns
        for column in range(start // BLOCK_SIDE, (end + BLOCK_SIDE - 1) // BLOCK_SIDE):
            read_word(self.view.planes, first_block + column, y % BLOCK_SIDE, &word)
            colour_word(ink, &word, row + column * BLOCK_SIDE)
