# Pixels and rectangles, shared by all that draws.

from libc.stdint cimport int64_t, uint32_t

ctypedef uint32_t Pixel  # 0xAARRGGBB; alpha is 0xFF in a buffer

cdef struct Rect:
    int left, top, right, bottom  # right and bottom are just outside

cdef struct Raster:  # rows of pixels in memory
    Pixel* pixels
    Py_ssize_t stride  # in pixels


cdef inline Pixel* pixel_at(Raster raster, int x, int y) noexcept nogil:
    return raster.pixels + y * raster.stride + x


cdef inline Rect rect_at(int x, int y, int width, int height) noexcept nogil:
    return Rect(x, y, x + width, y + height)


cdef inline bint is_empty(Rect rect) noexcept nogil:
    return rect.right <= rect.left or rect.bottom <= rect.top


cdef inline int64_t area(Rect rect) noexcept nogil:
    return <int64_t>(rect.right - rect.left) * (rect.bottom - rect.top)


cdef inline bint encloses(Rect outer, Rect inner) noexcept nogil:
    return (outer.left <= inner.left and inner.right <= outer.right
            and outer.top <= inner.top and inner.bottom <= outer.bottom)


cdef inline Rect overlap(Rect a, Rect b) noexcept nogil:
    return Rect(
        max(a.left, b.left), max(a.top, b.top), min(a.right, b.right), min(a.bottom, b.bottom)
    )


cdef inline Rect hull(Rect a, Rect b) noexcept nogil:
    return Rect(
        min(a.left, b.left), min(a.top, b.top), max(a.right, b.right), max(a.bottom, b.bottom)
    )
