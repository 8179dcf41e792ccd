from wlgol.paint._palette cimport ColourTable, Palette
from wlgol.paint._pixels cimport Pixel, Rect, Raster
from wlgol.paint._view cimport View


cdef class ScanlinePainter:
    cdef View view
    cdef Palette palette
    # One row of dots, a colour for each.
    cdef Pixel* bodies
    cdef Pixel* left_lines
    cdef Pixel* top_lines
    cdef Pixel* scanline  # one row of pixels

    cdef void fill_area(self, Raster raster, Rect pixels) noexcept
    cdef void colour_lines(self, int y, int start, int end) noexcept
    cdef void colour_row(
        self, const ColourTable* table, int y, int start, int end, Pixel* row, bint follows
    ) noexcept
