from libc.stdint cimport uint32_t

from wlgol.paint._pixels cimport Pixel, Rect, Raster


cdef class Sprite:
    cdef readonly int width, height
    cdef Pixel* pixels  # straight alpha, row by row
    cdef bint opaque

    cdef void draw(self, Raster raster, int x, int y, Rect clip) noexcept


cdef class Glyphs:
    cdef readonly int width, height  # of one glyph
    cdef Sprite sheet
    cdef uint32_t* places  # by code point: which glyph of the sheet
    cdef uint32_t place_count

    cdef void draw(self, Raster raster, str text, int x, int y, Rect clip) noexcept
