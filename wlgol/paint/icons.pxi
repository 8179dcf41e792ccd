# Icons: a picture for each state, in place of a cell's plain body.
#
# An icon changes how a cell is filled, and nothing about which cells are. It is drawn after the
# plain fill, over the colour that the cell would have if it were empty, and within its grid lines.
# A stencil lends only its alpha, and takes the body's colour, so overlays tint it as they would
# tint the body. Any other icon has colours of its own, which an overlay tints by half.


@cython.final
cdef class IconSheet:
    """Square icons for states 1 and up, stacked in one sprite. They are stretched to the cells."""

    cdef Sprite sheet
    cdef bint is_stencil

    def __cinit__(self, Sprite sheet not None, bint is_stencil):
        if not sheet.width or sheet.height % sheet.width:
            raise ValueError("a sheet of icons is a stack of squares")
        self.sheet, self.is_stencil = sheet, is_stencil


cdef void draw_icon(
    IconSheet icons, Raster raster, Rect body, Rect clip, int state, Pixel colour, Pixel ground,
    uint32_t tint,
) noexcept:
    """Paint the part of one cell's body that is within `clip`. `tint` is the colour's share."""
    cdef int x, y, side = icons.sheet.width, size = body.right - body.left
    cdef const Pixel* icon = icons.sheet.pixels + <size_t>(state - 1) * side * side
    cdef const Pixel* source
    cdef Pixel* row
    cdef Pixel pixel
    clip = overlap(body, clip)
    for y in range(clip.top, clip.bottom):
        row, source = pixel_at(raster, 0, y), icon + (y - body.top) * side // size * side
        for x in range(clip.left, clip.right):
            pixel = source[x - body.left if side == size else (x - body.left) * side // size]
            if pixel >> 24:
                row[x] = blended(blended(colour, pixel, tint), ground, pixel >> 24)
            else:
                row[x] = ground


cdef void draw_icons(View view, Palette palette, Raster raster, Rect pixels) noexcept:
    """Put the icons over some pixels of the canvas that have just been filled plainly."""
    cdef IconSheet icons = <IconSheet>palette.icons
    cdef int icon_count = icons.sheet.height // icons.sheet.width
    cdef Rect body, dots = dots_of(view, pixels)
    cdef unsigned index, state
    cdef Word word
    cdef int x, y
    word.depth = 0
    for y in range(dots.top, dots.bottom):
        for x in range(dots.left, dots.right):
            if x == dots.left or x % BLOCK_SIDE == 0:
                read_word(
                    view.planes, y // BLOCK_SIDE * view.planes.columns + x // BLOCK_SIDE,
                    y % BLOCK_SIDE, &word,
                )
            index = index_of(&word, x % BLOCK_SIDE)
            state = index & (1 << view.cell_planes) - 1
            if 0 < state <= <unsigned>icon_count:
                body = pixels_of(view, rect_at(x, y, 1, 1))
                body.left += palette.weight
                body.top += palette.weight
                draw_icon(
                    icons, raster, body, pixels, state, palette.body.colours[index],
                    palette.body.colours[index - state],
                    255 if icons.is_stencil else 128 if index != state else 0,
                )
