"""A Tree as a grey picture in which each pixel is a square of 2^scale cells a side.

The walk stops at squares of one pixel, so its cost follows the picture and not the pattern.
"""

from libc.stdint cimport uint8_t, uint16_t

from wlgol.store._store cimport EMPTY, LEAF_LEVEL, LEAF_SIDE, SE, Id, children, density, leaf_rows
from wlgol.trees._tree cimport Tree

cdef enum:
    FAINTEST = 110  # a lone cell must show, however many empty ones share its pixel
    DARKEST = 255


cdef struct Picture:
    uint8_t* pixels
    Py_ssize_t width
    int scale


def shades(Tree tree not None, int scale, Py_ssize_t width, Py_ssize_t height):
    """One byte a pixel, 0 where there are no cells. The picture's corner is the origin."""
    cdef Tree shown = tree.crop(0, 0, <object>width << scale, <object>height << scale)
    cdef bytearray pixels = bytearray(width * height)
    cdef Picture picture = Picture(pixels, width, scale)
    shade_square(&picture, children(shown.id)[SE], shown.level - 1, 0, 0)
    return pixels


cdef void shade_square(Picture* picture, Id square, int level, Py_ssize_t x, Py_ssize_t y) noexcept:
    if square == EMPTY:
        return
    if level <= picture.scale:
        picture.pixels[y * picture.width + x] = shade(density(square, level))
        return
    if level == LEAF_LEVEL:
        shade_leaf(picture, leaf_rows(square), x, y)
        return
    cdef Py_ssize_t half = 1LL << (level - 1 - picture.scale)
    cdef int quarter
    for quarter in range(4):
        shade_square(
            picture, children(square)[quarter], level - 1,
            x + (quarter & 1) * half, y + (quarter >> 1) * half,
        )


cdef void shade_leaf(Picture* picture, const uint16_t* rows, Py_ssize_t x, Py_ssize_t y) noexcept:
    cdef int side = 1 << picture.scale
    cdef int column, row, cell, live
    for row in range(LEAF_SIDE // side):
        for column in range(LEAF_SIDE // side):
            live = 0
            for cell in range(side * side):
                live += rows[row * side + cell // side] >> (column * side + cell % side) & 1
            if live:
                picture.pixels[(y + row) * picture.width + x + column] = shade(
                    <float>live / (side * side)
                )


cdef inline uint8_t shade(float share) noexcept:
    return <uint8_t>(FAINTEST + (DARKEST - FAINTEST) * share)
