# What the benchmarks' full redraw shares with the renderer, so that both draw the same pixels.

from libc.stdint cimport uint8_t

from wlgol.paint._pixels cimport Pixel

cdef extern from "kernels/pixels.h":
    ctypedef struct CellSprite:
        Pixel top[4]
        Pixel body[4]

# Which of a cell's own lines are tenth lines.
cdef enum:
    TENTH_LEFT = 1
    TENTH_TOP = 2
    LINE_KINDS = 4

# The colours of one part of a cell.
cdef struct ColourTable:
    Pixel* colours  # by index: a dot's bit in each plane
    Pixel quads[16][4]  # four dots that use only the first plane
    uint8_t channels[3][16]  # blue, green and red, for dots that use only the first four


cdef class Palette:
    cdef ColourTable body, line, tenth_line
    cdef CellSprite* sprites  # by index, then kind of lines
    cdef object icons  # an IconSheet, or None
    cdef Py_ssize_t size
    cdef int weight  # of a line, in pixels; 0 for none


cpdef int shade_of(float share, int shift) noexcept
