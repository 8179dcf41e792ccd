"""Spells cells in the extended Wechsler format, the part of an apgcode after its underscore.

The pattern is cut into strips five rows high, with `z` between them. Each column of a strip is one
digit in base 32, with its top cell as the lowest bit. Empty columns are dropped at the end of a
strip and abbreviated elsewhere. Cells are sorted, not drawn, so empty space costs little.

A pattern with more states has several layers. They share one corner, and `_` stands between them.
"""

from libc.stdint cimport INT32_MAX, int32_t
from libc.stdlib cimport qsort

from wlgol.store._buffers cimport Buffer

cdef enum:
    STRIP_ROWS = 5
    LONGEST_GAP = 39  # "yz"

cdef bytes DIGITS = b"0123456789abcdefghijklmnopqrstuvwxyz"


cdef struct Position:
    int32_t x, y


def spellings(layers, origin, orientations, bint chequered=False):
    """The code in each orientation, of trees whose cells lie within 2^29 of the origin.

    On a chequered lattice, a blank first column keeps each cell on the colour that it has when
    seen from the origin.
    """
    left, top = origin
    cdef size_t start, end, index = 0, count = sum([layer.population for layer in layers])
    cdef Buffer buffer = Buffer()
    buffer.reserve(2 * count * sizeof(Position))
    cdef Position* cells = <Position*>buffer.data
    cdef Position* turned = cells + count
    spans = []
    for layer in layers:
        start = index
        for x, y in layer.cells():
            cells[index] = Position(x - left, y - top)
            index += 1
        spans.append((start, index))

    cdef Position cell, corner
    cdef int xx, xy, yx, yy, dy
    codes = []
    for xx, xy, yx, yy, dy in orientations:
        corner = Position(INT32_MAX, INT32_MAX)
        for index in range(count):
            cell = cells[index]
            turned[index] = cell = Position(
                xx * cell.x + xy * cell.y, yx * cell.x + yy * cell.y + dy
            )
            corner = Position(min(corner.x, cell.x), min(corner.y, cell.y))
        if chequered:
            corner.x -= (corner.x + corner.y) & 1
        for index in range(count):
            turned[index] = Position(turned[index].x - corner.x, turned[index].y - corner.y)
        codes.append("_".join([spell(turned + start, turned + end) for start, end in spans]))
    return codes


cdef int by_strip_and_column(const void* first, const void* second) noexcept nogil:
    cdef const Position* a = <const Position*>first
    cdef const Position* b = <const Position*>second
    return a.y // STRIP_ROWS - b.y // STRIP_ROWS or a.x - b.x


cdef str spell(Position* cell, Position* end):
    """Sorts the cells of one layer, and spells them."""
    qsort(cell, end - cell, sizeof(Position), by_strip_and_column)
    cdef bytearray code = bytearray()
    cdef int strip = 0, column = 0, digit
    while cell < end:
        while strip < cell.y // STRIP_ROWS:
            code.append(b"z")
            strip, column = strip + 1, 0
        spell_gap(code, cell.x - column)
        column, digit = cell.x, 0
        while cell < end and cell.x == column and cell.y // STRIP_ROWS == strip:
            digit |= 1 << cell.y % STRIP_ROWS
            cell += 1
        code.append(DIGITS[digit])
        column += 1
    return code.decode() or "0"


cdef int spell_gap(bytearray code, int gap) except -1:
    cdef int part
    while gap:
        part = min(gap, <int>LONGEST_GAP)
        if part < 4:
            code.append(b"0wx"[part - 1])
        else:
            code.append(b"y")
            code.append(DIGITS[part - 4])
        gap -= part
    return 0
