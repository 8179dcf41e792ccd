"""Reads the formats that spell out every cell: pictures, lists of coordinates and apgcodes.

Each loop stops at the first line that is not its own, such as a comment, and leaves the source
there for its reader to go on from.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from wlgol.formats._cursor cimport HUGE_NUMBER, TextCursor, is_digit
from wlgol.formats._row_builder cimport WORD_CELLS, RowBuilder

from wlgol.formats import limits

cdef enum:
    STRIP_HEIGHT = 5  # of an apgcode

cdef int64_t MAX_RUN = limits.MAX_RUN


def read_picture(source, RowBuilder builder not None, bint blank_rows):
    """Read rows of dots and stars, with dblife's counts. A blank line is a row if `blank_rows`."""
    cdef TextCursor cursor = TextCursor(source)
    cdef const uint8_t* first
    with cursor, nogil:
        while True:
            cursor.skip_spaces()
            if cursor.at == cursor.end or cursor.at[0] in b"!#":
                break
            first = cursor.at
            read_row(cursor, builder)
            while is_digit(cursor.at[0]):
                read_counted_cell(cursor, builder)
                read_row(cursor, builder)
            if blank_rows or cursor.at != first:
                builder.next_row(1)
            cursor.finish_line("a row of . and O or *")


cdef int read_row(TextCursor cursor, RowBuilder builder) except -1 nogil:
    cdef uint64_t live
    while True:
        live = (cursor.at[0] == c"O") | (cursor.at[0] == c"*") | (cursor.at[0] == c"o")
        if not live | (cursor.at[0] == c"."):
            return 0
        if builder.filled < WORD_CELLS:
            builder.words[0] |= live << builder.filled
            builder.filled += 1
        else:
            builder.add_run(1, live)
            cursor.poll()
        cursor.at += 1


cdef int read_counted_cell(TextCursor cursor, RowBuilder builder) except -1 nogil:
    cdef int64_t count = cursor.read_digits()
    if cursor.at[0] not in b".O*o":
        cursor.unexpected("a cell after the count")
    if count > MAX_RUN:
        with gil:
            raise limits.run_too_long()
    builder.add_run(count, cursor.at[0] != c".")
    cursor.at += 1
    return cursor.poll()


def read_coordinates(source, RowBuilder builder not None, left, top):
    """Read lines of `x y`, which count from (left, top)."""
    cdef TextCursor cursor = TextCursor(source)
    cdef const uint8_t* first
    cdef int64_t x, y
    cdef bint absolute = left == top == 0
    with cursor, nogil:
        cursor.skip_blanks()
        while cursor.at != cursor.end and cursor.at[0] != c"#":
            first = cursor.at
            x = read_signed(cursor)
            if not cursor.skip_spaces():
                cursor.unexpected("a space between x and y")
            y = read_signed(cursor)
            if absolute and max(x, -x, y, -y) < HUGE_NUMBER:
                builder.add_cell(x, y)
            else:
                with gil:
                    read_exact_cell(cursor, first, builder, left, top)
            cursor.finish_line("one x and y on each line")
            cursor.skip_blanks()


cdef int64_t read_signed(TextCursor cursor) except? -1 nogil:
    cdef bint negative = cursor.at[0] == c"-"
    cursor.at += negative or cursor.at[0] == c"+"
    return -cursor.read_digits() if negative else cursor.read_digits()


cdef int read_exact_cell(
    TextCursor cursor, const uint8_t* first, RowBuilder builder, left, top
) except -1:
    """Read a line again, in Python integers."""
    cursor.at = first
    read_signed(cursor)
    x = cursor.integer_since(first)
    cursor.skip_spaces()
    first = cursor.at
    read_signed(cursor)
    builder.start_at(left + x, top + cursor.integer_since(first))
    return builder.add_run(1, 1)


def read_strips(source, RowBuilder builder not None):
    """Read what follows the underscore of an apgcode, to the end of the line."""
    cdef TextCursor cursor = TextCursor(source)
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
                        builder.add_cell(x, top + row)
                x += 1
            cursor.at += 1
            cursor.poll()
        cursor.finish_line("only digits and small letters in an apgcode")


cdef inline int base36(uint8_t byte) noexcept nogil:
    if is_digit(byte):
        return byte - c"0"
    return byte - c"a" + 10 if c"a" <= byte <= c"z" else -1
