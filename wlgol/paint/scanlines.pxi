# Paints parts of the canvas by scanlines: after a pan, under a layer, or where much has changed.
#
# A scanline is built in the cache and then copied to each row of pixels that shows it. Dots become
# colours a word at a time, by the cheapest table that the planes in use allow. On a canvas too
# large for the cache the copy is streamed past it, which saves reading the pixels that it replaces.


cdef extern from "kernels/pixels.h" nogil:
    void widen_cells(
        Pixel* row, int count, int size, int weight, const Pixel* lines, const Pixel* bodies
    )
    void stream_pixels(Pixel* to, const Pixel* source, int count)

cdef extern from "kernels/dots.h" nogil:
    void colour_with_avx2(
        const uint8_t channels[3][16], const uint64_t* words, int planes, Pixel* row
    )

cdef enum:
    QUAD = 4  # pixels in a vector
    STREAMED_AREA = 3000000  # pixels; more than this would not stay in the cache anyway
    STREAMED_WIDTH = 256  # only whole cache lines can be streamed

cdef uint64_t HALFWORDS[16]  # bit i of a nibble, moved to bit 16 * i
HALFWORDS[:] = [sum((nibble >> i & 1) << 16 * i for i in range(4)) for nibble in range(16)]


# One row of a block.
cdef struct Word:
    int depth  # the planes from here up have no dot in this row
    uint64_t dots[MAX_DEPTH]


cdef inline void read_word(DotPlanes planes, int block, int row, Word* word) noexcept:
    cdef unsigned used = planes.used[block]
    cdef int plane = 0, depth = 0
    while used >> plane:
        word.dots[plane] = read_block(planes, plane, block)[row]
        plane += 1
        depth = plane if word.dots[plane - 1] else depth
    word.depth = depth


cdef inline unsigned index_of(const Word* word, int dot) noexcept:
    cdef unsigned index = 0
    cdef int plane
    for plane in range(word.depth):
        index |= (word.dots[plane] >> dot & 1) << plane
    return index


cdef inline bint is_plain(const Word* word) noexcept:
    cdef int plane
    for plane in range(word.depth):
        if word.dots[plane] and ~word.dots[plane]:
            return False
    return True


cdef inline void colour_singly(const ColourTable* table, const Word* word, Pixel* row) noexcept:
    cdef uint64_t indexes
    cdef int i, x
    for x in range(0, 64, 4):
        indexes = 0
        for i in range(word.depth):
            indexes |= HALFWORDS[word.dots[i] >> x & 15] << i
        for i in range(4):
            row[x + i] = table.colours[indexes >> 16 * i & 0xFFFF]


cdef inline void colour_word(
    const ColourTable* table, const Word* word, bint avx2, Pixel* row
) noexcept:
    cdef Pixel colour
    cdef uint64_t dots
    cdef int x
    if avx2 and word.depth <= 4:
        colour_with_avx2(table.channels, word.dots, word.depth, row)
    elif is_plain(word):
        colour = table.colours[index_of(word, 0)]
        for x in range(BLOCK_SIDE):
            row[x] = colour
    elif word.depth == 1:
        dots = word.dots[0]
        for x in range(0, 64, 4):
            memcpy(row + x, table.quads[dots >> x & 15], 4 * sizeof(Pixel))
    else:
        colour_singly(table, word, row)


cdef inline bint is_tenth(unsigned dot, unsigned first) noexcept:
    return (first + dot) % 10 == 0


cdef inline void copy_rows(Raster raster, Rect rect, const Pixel* scanline, bint stream) noexcept:
    cdef int y, count = rect.right - rect.left
    for y in range(rect.top, rect.bottom):
        if stream:
            stream_pixels(pixel_at(raster, rect.left, y), scanline, count)
        else:
            memcpy(pixel_at(raster, rect.left, y), scanline, count * sizeof(Pixel))


@cython.final
cdef class ScanlinePainter:
    cdef View view
    cdef Palette palette
    # One row of dots, a colour for each.
    cdef Pixel* bodies
    cdef Pixel* left_lines
    cdef Pixel* top_lines
    cdef Pixel* scanline  # one row of pixels

    def __cinit__(self, View view not None, Palette palette not None):
        if palette.size != 1 << view.planes.depth or (palette.weight and view.cell_px < QUAD):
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

    cdef void fill_area(self, Raster raster, Rect pixels) noexcept:
        """Paint a rectangle of pixels inside the canvas, by scanlines."""
        cdef Rect dots = dots_of(self.view, pixels)
        cdef bint stream = (
            area(self.view.box) > STREAMED_AREA and pixels.right - pixels.left > STREAMED_WIDTH
            and self.palette.icons is None
        )
        cdef int y, size = self.view.cell_px, weight = self.palette.weight
        cdef int start = dots.left, count = dots.right - dots.left
        cdef Pixel* bodies = self.bodies + start
        cdef Pixel* lefts = self.left_lines + start
        cdef Pixel* tops = self.top_lines + start
        cdef Pixel* shown = self.scanline + (pixels.left - pixels_of(self.view, dots).left)
        cdef Rect row
        cdef bint follows
        for y in range(dots.top, dots.bottom):
            row = pixels_of(self.view, Rect(start, y, dots.right, y + 1))
            follows = y > dots.top and y % BLOCK_SIDE != 0
            self.colour_row(&self.palette.body, y, start, dots.right, self.bodies, follows)
            if size == 1:
                copy_rows(raster, overlap(row, pixels), bodies, stream)
                continue
            if weight:
                self.colour_lines(y, start, dots.right)
                widen_cells(
                    self.scanline, count, size, weight,
                    tops if is_tenth(y, self.view.tenth_y) else lefts, tops,
                )
                row.bottom = row.top + weight
                copy_rows(raster, overlap(row, pixels), shown, stream)
                row.top, row.bottom = row.bottom, row.top + size
            widen_cells(self.scanline, count, size, weight, lefts, bodies)
            copy_rows(raster, overlap(row, pixels), shown, stream)
        if self.palette.icons is not None:
            draw_icons(self.view, self.palette, raster, pixels)

    cdef void colour_lines(self, int y, int start, int end) noexcept:
        cdef Word word
        cdef int x, first_block = y // BLOCK_SIDE * self.view.planes.columns
        self.colour_row(&self.palette.line, y, start, end, self.left_lines, False)
        if is_tenth(y, self.view.tenth_y):
            self.colour_row(&self.palette.tenth_line, y, start, end, self.top_lines, False)
        else:
            memcpy(self.top_lines + start, self.left_lines + start, (end - start) * sizeof(Pixel))
        for x in range(start + 9 - (start + self.view.tenth_x + 9) % 10, end, 10):
            read_word(self.view.planes, first_block + x // BLOCK_SIDE, y % BLOCK_SIDE, &word)
            self.left_lines[x] = self.palette.tenth_line.colours[index_of(&word, x % BLOCK_SIDE)]

    cdef void colour_row(
        self, const ColourTable* table, int y, int start, int end, Pixel* row, bint follows
    ) noexcept:
        """Colour the dots from `start` to `end`, and the rest of the words that they are in.

        If it `follows` the row above in the same blocks, the empty blocks are already coloured.
        """
        cdef Word word
        cdef bint avx2 = use_avx2()
        cdef int column, first_block = y // BLOCK_SIDE * self.view.planes.columns
        for column in range(start // BLOCK_SIDE, (end + BLOCK_SIDE - 1) // BLOCK_SIDE):
            if follows and not self.view.planes.used[first_block + column]:
                continue
            read_word(self.view.planes, first_block + column, y % BLOCK_SIDE, &word)
            colour_word(table, &word, avx2, row + column * BLOCK_SIDE)
