# A palette, laid out in the tables that painting reads. `view.palette` chooses the colours.
#
# A cell owns its top and left grid lines, so painting it whole never touches a neighbour and never
# loses a line. Each part has a colour for every index:
#
#     c t t t t t       t  the top line
#     l b b b b b       l  the left line
#     l b b b b b       c  their crossing, which is strong if either is a tenth line
#     l b b b b b       b  the body

MAX_WEIGHT = 3  # so that the fourth pixel of a sprite's row is never the left line's


cdef int fill_table(ColourTable* table, colours) except -1:
    cdef int i, dot, channel
    table.colours = <Pixel*>allocate(len(colours), sizeof(Pixel))
    for i, colour in enumerate(colours):
        table.colours[i] = 0xFF000000 | colour
    for i in range(16):
        for dot in range(4):
            table.quads[i][dot] = table.colours[i >> dot & 1]
        for channel in range(3):
            table.channels[channel][i] = table.colours[i] >> 8 * channel & 0xFF
    return 0


cdef void draw_sprite(Palette palette, int index, int kind) noexcept:
    cdef CellSprite* sprite = &palette.sprites[LINE_KINDS * index + kind]
    cdef Pixel line = palette.line.colours[index], tenth = palette.tenth_line.colours[index]
    cdef int x
    for x in range(4):
        if x < palette.weight:
            sprite.top[x] = tenth if kind else line
            sprite.body[x] = tenth if kind & TENTH_LEFT else line
        else:
            sprite.top[x] = tenth if kind & TENTH_TOP else line
            sprite.body[x] = palette.body.colours[index]


@cython.final
cdef class Palette:
    """By a dot's index, the 0xRRGGBB of its body, its grid lines, and a tenth line."""

    def __cinit__(self, bodies, lines, tenth_lines, int weight, IconSheet icons=None):
        if not (16 <= len(bodies) == len(lines) == len(tenth_lines) and 0 <= weight <= MAX_WEIGHT):
            raise ValueError("a palette needs three lists of one length, and thin lines")
        self.size, self.weight, self.icons = len(bodies), weight, icons
        fill_table(&self.body, bodies)
        fill_table(&self.line, lines)
        fill_table(&self.tenth_line, tenth_lines)
        self.sprites = <CellSprite*>allocate(self.size, LINE_KINDS * sizeof(CellSprite))
        cdef int index, kind
        for index in range(self.size):
            for kind in range(LINE_KINDS):
                draw_sprite(self, index, kind)

    def __dealloc__(self):
        PyMem_Free(self.body.colours)
        PyMem_Free(self.line.colours)
        PyMem_Free(self.tenth_line.colours)
        PyMem_Free(self.sprites)
