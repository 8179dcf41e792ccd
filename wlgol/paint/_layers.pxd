from cpython.ref cimport PyObject

from wlgol.paint._pixels cimport Rect, Raster

# The references are borrowed from the tuple that the list holds.
cdef struct LayerRef:
    Rect box
    PyObject* source  # a Sprite, or the Glyphs of a readout
    PyObject* text  # NULL for a layer
    bint opaque

ctypedef void (*Report)(void* context, Rect changed) noexcept


cdef class LayerList:
    cdef tuple entries  # of `scene.Layer` or `scene.Readout`, bottom first
    cdef LayerRef* items
    cdef int count

    cdef int top_opaque(self, Rect rect) noexcept
    cdef bint touches(self, Rect rect) noexcept
    cdef void draw(self, Raster raster, Rect clip, int first) noexcept
    cdef void compare(self, LayerList old, Report report, void* context) noexcept


cdef LayerList layer_list(tuple entries)
