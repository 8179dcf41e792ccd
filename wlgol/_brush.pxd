from libc.stdint cimport uint64_t

from wlgol._pixels cimport Pixel, Rect, Surface
from wlgol._view cimport View

# The colours of one part of a cell.
cdef struct Ink:
    Pixel* colours  # by index: a dot's bit in each plane
    Pixel quads[16][4]  # four dots that use only the first plane
    Pixel pairs[256][2]  # two dots that use only the first four; a nibble for each


cdef class Palette:
    cdef Ink body, line, tenth_line
    cdef Py_ssize_t size
    cdef int weight  # of a line, in pixels; 0 for none


cdef class Brush:
    cdef View view
    cdef Palette palette
    # One row of dots, a colour for each.
    cdef Pixel* bodies
    cdef Pixel* left_lines
    cdef Pixel* top_lines
    cdef Pixel* scanline  # one row of pixels

    cdef void fill_dots(self, Surface surface, int block, int x, int y, uint64_t dots) noexcept
    cdef void fill_area(self, Surface surface, Rect pixels) noexcept
    cdef void colour_lines(self, int y, int start, int end) noexcept
    cdef void colour_row(self, const Ink* ink, int y, int start, int end, Pixel* row) noexcept
