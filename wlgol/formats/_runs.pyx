"""Reads run-length encoded cells, in RLE's dialect and in MCell's.

In a soup the next byte is a digit, `b` or `o` at random, so a loop that branches on it spends its
time on mispredictions. `short_runs` treats all three alike, with masks, and leaves off only when
the pen's word is full or something rarer comes. The general loop then takes one step.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

from wlgol.formats._cursor cimport HUGE_NUMBER, Cursor, is_digit
from wlgol.formats._pen cimport WORD_CELLS, Pen

from wlgol.errors import PatternError
from wlgol.formats import limits

# What a byte is to `short_runs`. A digit is its own value.
cdef enum:
    TAG = 16
    LIVE = 32
    OTHER = 64

cdef enum:
    LETTERS = 24  # A to X
    MAX_STATE = 255
    NEW_ROW = -1  # in place of a state
    NOT_A_TAG = -2

cdef int64_t MAX_RUN = limits.MAX_RUN


@cython.final
cdef class Runs:
    """A decoder that can be stopped at a comment and go on after it."""

    cdef Pen pen
    cdef object check_state
    cdef bint mcell
    cdef uint8_t kinds[256]
    cdef uint8_t checked[MAX_STATE + 1]
    cdef int64_t count  # 0 if none has been read; HUGE_NUMBER if it is in `huge_count`
    cdef object huge_count

    def __cinit__(self, Pen pen not None, check_state, bint mcell=False):
        cdef uint8_t byte
        self.pen = pen
        self.check_state = check_state
        self.mcell = mcell
        memset(self.kinds, OTHER, sizeof(self.kinds))
        for byte in b"0123456789":
            self.kinds[byte] = byte - c"0"
        for byte in b"." if mcell else b".b":
            self.kinds[byte] = TAG
        for byte in b"A" if mcell else b"Ao":
            self.kinds[byte] = TAG | LIVE

    def read(self, source):
        """Read up to a `!`, a `#` or the end, and leave the source there."""
        cdef Cursor cursor = Cursor(source)
        with cursor, nogil:
            read_runs(self, cursor)


cdef int read_runs(Runs runs, Cursor cursor) except -1 nogil:
    cdef int state
    while True:
        short_runs(runs, cursor)
        if cursor.at[0] == c"\n":
            cursor.at += 1
        elif is_digit(cursor.at[0]):
            add_digit(runs, cursor.at[0] - c"0")
            cursor.at += 1
        elif runs.mcell and cursor.at[0] == c"#" and cursor.at[1] == c"L":
            cursor.at += 2
        elif cursor.at == cursor.end or cursor.at[0] in b"!#":
            return 0
        else:
            state = read_tag(runs, cursor)
            if state != NOT_A_TAG:
                repeat(runs, state)
            elif not cursor.skip_spaces():
                cursor.unexpected("a count, a cell, $ or !")
        if cursor.at > cursor.next_pause:
            cursor.pause()


cdef inline void short_runs(Runs runs, Cursor cursor) noexcept nogil:
    cdef const uint8_t* at = cursor.at
    cdef uint64_t word = runs.pen.words[0], filled = runs.pen.filled, count = runs.count
    cdef uint64_t kind, if_tag, if_live, length
    while True:
        kind = runs.kinds[at[0]]
        if_tag = -(kind // TAG & 1)  # all ones or all zeros
        if_live = -(kind // LIVE & 1)
        length = (count + (count == 0)) & if_tag
        if (filled + length | count | kind) > WORD_CELLS:
            break
        word |= ((1ULL << length) - 1 & if_live) << filled
        filled += length
        count = (10 * count + kind) & ~if_tag
        at += 1
    cursor.at = at
    runs.pen.words[0], runs.pen.filled, runs.count = word, filled, count


cdef inline int add_digit(Runs runs, int digit) except -1 nogil:
    cdef int64_t count = 10 * runs.count + digit
    if count >= HUGE_NUMBER:
        add_huge_digit(runs, digit)
    runs.count = min(count, HUGE_NUMBER)
    return 0


cdef int add_huge_digit(Runs runs, int digit) except -1 with gil:
    before = runs.huge_count if runs.count == HUGE_NUMBER else <object>runs.count
    runs.huge_count = 10 * before + digit
    limits.limited(runs.huge_count >> 1)  # a gap can reach from one limit to the other
    return 0


cdef inline int read_tag(Runs runs, Cursor cursor) noexcept nogil:
    """Pass a tag and give its state. From 25 up, a state is a prefix and a letter."""
    cdef uint8_t byte = cursor.at[0]
    cdef int prefix = byte - (c"a" if runs.mcell else c"p") + 1
    cdef int state
    if runs.kinds[byte] & TAG:
        state = runs.kinds[byte] // LIVE
    elif byte == c"$":
        state = NEW_ROW
    elif c"A" <= byte <= c"X":
        state = byte - c"A" + 1
    elif not 1 <= prefix <= MAX_STATE // LETTERS:
        return NOT_A_TAG
    elif c"A" <= cursor.at[1] <= c"X":
        cursor.at += 1
        state = prefix * LETTERS + cursor.at[0] - c"A" + 1
    elif runs.mcell:
        return NOT_A_TAG
    else:
        state = 1  # old files mark some live cells with x or y
    cursor.at += 1
    return state


cdef inline int repeat(Runs runs, int state) except -1 nogil:
    cdef int64_t count = max(runs.count, 1)
    runs.count = 0
    if state > 0 and (count > MAX_RUN or state > MAX_STATE or not runs.checked[state]):
        with gil:
            check_run(runs, count, state)
    if count == HUGE_NUMBER:
        with gil:
            (runs.pen.descend if state == NEW_ROW else runs.pen.skip)(runs.huge_count)
        return 0
    return runs.pen.down(count) if state == NEW_ROW else runs.pen.run(count, state)


cdef int check_run(Runs runs, int64_t count, int state) except -1:
    if count > MAX_RUN:
        raise limits.run_too_long()
    if state > MAX_STATE:
        raise PatternError(f"there is no state {state}; the last is {MAX_STATE}")
    runs.check_state(state)
    runs.checked[state] = True
    return 0
