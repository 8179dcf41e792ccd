from libc.stdint cimport uint32_t

from wlgol.paint._pixels cimport Pixel, Rect, Surface


cdef class Sprite:
    cdef readonly int width, height
    cdef Pixel* pixels  # straight alpha, row by row
    cdef bint opaque

    cdef void draw(self, Surface surface, int x, int y, Rect clip) noexcept


cdef class Glyphs:
    cdef readonly int width, height  # of one glyph
    cdef Sprite sheet
    cdef uint32_t* places  # by code point: which glyph of the sheet
    cdef uint32_t place_count

    cdef void draw(self, Surface surface, str text, int x, int y, Rect clip) noexcept
