"""Reads the formats that spell out every cell: pictures, lists of coordinates and apgcodes.

Each loop stops at the first line that is not its own, such as a comment, and leaves the source
there for its reader to go on from.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from wlgol.formats._cursor cimport HUGE_NUMBER, Cursor, is_digit
from wlgol.formats._pen cimport WORD_CELLS, Pen

cdef enum:
    STRIP_HEIGHT = 5  # of an apgcode


def read_picture(source, Pen pen not None, bint blank_rows):
    """Read rows of dots and stars. A blank line is an empty row if `blank_rows`."""
    cdef Cursor cursor = Cursor(source)
    cdef const uint8_t* first
    with cursor, nogil:
        while True:
            cursor.skip_spaces()
            if cursor.at == cursor.end or cursor.at[0] in b"!#":
                break
            first = cursor.at
            read_row(cursor, pen)
            if blank_rows or cursor.at != first:
                pen.down(1)
            cursor.finish_line("a row of . and O or *")


cdef int read_row(Cursor cursor, Pen pen) except -1 nogil:
    cdef uint64_t live
    while True:
        live = (cursor.at[0] == c"O") | (cursor.at[0] == c"*") | (cursor.at[0] == c"o")
        if not live | (cursor.at[0] == c"."):
            return 0
        if pen.filled < WORD_CELLS:
            pen.words[0] |= live << pen.filled
            pen.filled += 1
        else:
            pen.run(1, live)
            cursor.pause()
        cursor.at += 1


def read_coordinates(source, Pen pen not None):
    """Read lines of `x y`."""
    cdef Cursor cursor = Cursor(source)
    cdef const uint8_t* first
    cdef int64_t x, y
    with cursor, nogil:
        cursor.skip_blanks()
        while cursor.at != cursor.end and cursor.at[0] != c"#":
            first = cursor.at
            x = read_signed(cursor)
            if not cursor.skip_spaces():
                cursor.unexpected("a space between x and y")
            y = read_signed(cursor)
            if max(x, -x, y, -y) < HUGE_NUMBER:
                pen.dot(x, y)
            else:
                with gil:
                    read_far_cell(cursor, first, pen)
            cursor.finish_line("one x and y on each line")
            cursor.skip_blanks()


cdef int64_t read_signed(Cursor cursor) except? -1 nogil:
    cdef bint negative = cursor.at[0] == c"-"
    cursor.at += negative or cursor.at[0] == c"+"
    return -cursor.read_digits() if negative else cursor.read_digits()


cdef int read_far_cell(Cursor cursor, const uint8_t* first, Pen pen) except -1:
    cursor.at = first
    read_signed(cursor)
    x = cursor.integer_since(first)
    cursor.skip_spaces()
    first = cursor.at
    read_signed(cursor)
    pen.start_at(x, cursor.integer_since(first))
    return pen.run(1, 1)


def read_strips(source, Pen pen not None):
    """Read what follows the underscore of an apgcode, to the end of the line."""
    cdef Cursor cursor = Cursor(source)
    cdef int64_t x = 0, top = 0
    cdef int column, row
    with cursor, nogil:
        while base36(cursor.at[0]) >= 0:
            column = base36(cursor.at[0])
            if cursor.at[0] == c"z":
                x, top = 0, top + STRIP_HEIGHT
            elif cursor.at[0] == c"y":
                cursor.at += 1
                if base36(cursor.at[0]) < 0:
                    cursor.unexpected("a digit or a letter after y")
                x += 4 + base36(cursor.at[0])
            elif cursor.at[0] in b"wx":
                x += 2 + cursor.at[0] - c"w"
            else:
                for row in range(STRIP_HEIGHT):
                    if column >> row & 1:
                        pen.dot(x, top + row)
                x += 1
            cursor.at += 1
            cursor.pause()
        cursor.finish_line("only digits and small letters in an apgcode")


cdef inline int base36(uint8_t byte) noexcept nogil:
    if is_digit(byte):
        return byte - c"0"
    return byte - c"a" + 10 if c"a" <= byte <= c"z" else -1
