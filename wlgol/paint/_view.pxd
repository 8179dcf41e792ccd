from wlgol.paint._dot_planes cimport DotPlanes
from wlgol.paint._pixels cimport Rect
from wlgol.paint._sample cimport Anchors

# The planes that follow those of the cells, in the order of `scene.Overlays`.
cdef enum:
    OVERLAY_COUNT = 4
    OUTSIDE_PLANE = 4  # beyond the edge of a bounded grid
    COVER_PLANES = 5


cdef class View:
    cdef DotPlanes planes
    cdef int cell_planes  # of states, or of shades
    cdef int tree_count, shift, cell_px
    cdef list cell_samplers
    cdef list overlay_samplers  # None until that overlay is first shown
    cdef object overlays  # as last sampled

    cdef object block_x, block_y  # of the first block, in the whole universe
    cdef Anchors anchors
    cdef list anchor_bits  # owns what the anchors point to

    cdef Rect box  # the canvas, in the buffer
    cdef Rect visible  # the dots that it shows, in whole or in part
    cdef Rect whole  # those that its edges do not cut
    cdef int left, top  # the buffer pixel where the first block starts
    cdef int tenth_x, tenth_y  # the first dot's coordinates, modulo ten

    cdef int sample(self, tuple trees, overlays) except -1
    cdef int move_to(self, block_x, block_y) except -1
    cdef void mark_outside(self, Rect inside) noexcept


cdef inline Rect pixels_of(View view, Rect dots) noexcept:
    """Where some dots lie in the buffer, before clipping to the canvas."""
    cdef int size = view.cell_px
    return Rect(
        view.left + dots.left * size, view.top + dots.top * size,
        view.left + dots.right * size, view.top + dots.bottom * size,
    )


cdef inline Rect dots_of(View view, Rect pixels) noexcept:
    """The dots that some pixels of the canvas touch."""
    cdef int size = view.cell_px
    return Rect(
        (pixels.left - view.left) // size, (pixels.top - view.top) // size,
        (pixels.right - 1 - view.left) // size + 1, (pixels.bottom - 1 - view.top) // size + 1,
    )
