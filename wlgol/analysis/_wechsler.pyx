"""Spells cells in the extended Wechsler format, the part of an apgcode after its underscore.

The pattern is cut into strips five rows high, with `z` between them. Each column of a strip is one
digit in base 32, with its top cell as the lowest bit. Empty columns are dropped at the end of a
strip and abbreviated elsewhere. Cells are sorted, not drawn, so empty space costs little.
"""

from libc.stdint cimport uint32_t
from libc.stdlib cimport qsort

from wlgol.store._buffers cimport Buffer
from wlgol.trees._tree cimport Tree

cdef enum:
    STRIP_ROWS = 5
    LONGEST_GAP = 39  # "yz"

cdef bytes DIGITS = b"0123456789abcdefghijklmnopqrstuvwxyz"


cdef struct Position:
    uint32_t x, y


def spellings(Tree tree not None, orientations):
    """The code in each orientation: (transpose, then flip_x, flip_y). Sides must be below 2^31."""
    left, top, width, height = tree.bbox
    cdef size_t index, count = tree.population
    cdef Buffer buffer = Buffer()
    buffer.reserve(2 * count * sizeof(Position))
    cdef Position* cells = <Position*>buffer.data
    cdef Position* turned = cells + count
    for index, (x, y) in enumerate(tree.cells()):
        cells[index] = Position(x - left, y - top)

    cdef Position cell, last
    cdef bint transpose, flip_x, flip_y
    codes = []
    for transpose, flip_x, flip_y in orientations:
        last = Position(height - 1, width - 1) if transpose else Position(width - 1, height - 1)
        for index in range(count):
            cell = Position(cells[index].y, cells[index].x) if transpose else cells[index]
            turned[index].x = last.x - cell.x if flip_x else cell.x
            turned[index].y = last.y - cell.y if flip_y else cell.y
        qsort(turned, count, sizeof(Position), by_strip_and_column)
        codes.append(spell(turned, turned + count))
    return codes


cdef int by_strip_and_column(const void* first, const void* second) noexcept nogil:
    cdef const Position* a = <const Position*>first
    cdef const Position* b = <const Position*>second
    return <int>(a.y // STRIP_ROWS) - <int>(b.y // STRIP_ROWS) or <int>a.x - <int>b.x


cdef str spell(const Position* cell, const Position* end):
    cdef bytearray code = bytearray()
    cdef uint32_t strip = 0, column = 0, digit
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
    return code.decode()


cdef int spell_gap(bytearray code, uint32_t gap) except -1:
    cdef uint32_t part
    while gap:
        part = min(gap, <uint32_t>LONGEST_GAP)
        if part < 4:
            code.append(b"0wx"[part - 1])
        else:
            code.append(b"y")
            code.append(DIGITS[part - 4])
        gap -= part
    return 0
