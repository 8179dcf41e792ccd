from libc.stdint cimport uint64_t

from wlgol.paint._damage cimport Damage
from wlgol.paint._dot_planes cimport BLOCK_SIDE, DotPlanes
from wlgol.paint._pixels cimport Rect, Raster
from wlgol.paint._scanlines cimport ScanlinePainter
from wlgol.paint._view cimport View

# The visible dots of one block that differ from a snapshot.
cdef struct Change:
    int block
    int x, y  # of the block's first dot
    uint64_t rows, columns  # a bit for each that has any
    uint64_t dots[BLOCK_SIDE]

# Called for each rectangle of pixels once it is painted, to put back what lies over it.
ctypedef void (*DrawLayers)(void* context, Rect painted) noexcept


cdef class Changes:
    cdef View view
    cdef Change* blocks  # in reading order
    cdef int count

    cdef void find(self, DotPlanes snapshot) noexcept
    cdef void outline(self, Damage* damage) noexcept
    cdef Py_ssize_t repaint(
        self, ScanlinePainter scanlines, Raster raster, DrawLayers cover, void* context
    ) noexcept
    cdef void record(self, DotPlanes snapshot) noexcept
