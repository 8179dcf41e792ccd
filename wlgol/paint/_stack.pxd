from cpython.ref cimport PyObject

from wlgol.paint._pixels cimport Rect, Surface

# The references are borrowed from the tuple that the stack holds.
cdef struct Item:
    Rect box
    PyObject* source  # a Sprite, or the Glyphs of a readout
    PyObject* text  # NULL for a layer
    bint opaque

ctypedef void (*Report)(void* context, Rect changed) noexcept


cdef class Stack:
    cdef tuple entries  # of `scene.Layer` or `scene.Readout`, bottom first
    cdef Item* items
    cdef int count

    cdef int hiding(self, Rect rect) noexcept
    cdef bint touches(self, Rect rect) noexcept
    cdef void draw(self, Surface surface, Rect clip, int first) noexcept
    cdef void compare(self, Stack old, Report report, void* context) noexcept


cdef Stack stack_of(tuple entries)
