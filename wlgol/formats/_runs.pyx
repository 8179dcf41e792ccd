"""Reads run-length encoded cells, in RLE's dialect and in MCell's.

In a soup the next byte is a digit, `b` or `o` at random, so a loop that branches on it spends its
time on mispredictions. `short_runs` treats them all alike, by a table, and leaves off only when
the pen's word is full or something rarer comes. The general loop then takes one step.
"""

cimport cython
from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t

from wlgol.formats._cursor cimport HUGE_NUMBER, Cursor, is_digit
from wlgol.formats._pen cimport WORD_CELLS, Pen

from wlgol.errors import PatternError
from wlgol.formats import limits

cdef enum:
    LETTERS = 24  # A to X
    MAX_STATE = 255
    NEW_ROW = -1  # in place of a state
    NOT_A_TAG = -2

cdef int64_t MAX_RUN = limits.MAX_RUN


# What a byte does in `short_runs`. The masks are all ones or all zeros.
cdef struct Effect:
    int8_t times, plus  # count = count * times + plus
    int8_t is_tag, is_live
    int8_t is_other


@cython.final
cdef class Runs:
    """A decoder that can be stopped at a comment and go on after it."""

    cdef Pen pen
    cdef object check_state
    cdef bint mcell
    cdef Effect effects[256]
    cdef uint8_t checked[MAX_STATE + 1]
    cdef int64_t count  # 0 if none has been read; HUGE_NUMBER if it is in `huge_count`
    cdef object huge_count

    def __cinit__(self, Pen pen not None, check_state, bint mcell=False):
        cdef uint8_t byte
        cdef int other
        self.pen = pen
        self.check_state = check_state
        self.mcell = mcell
        for other in range(256):
            self.effects[other] = Effect(times=0, plus=0, is_tag=0, is_live=0, is_other=-1)
        self.effects[<int>c"\n"] = Effect(times=1, plus=0, is_tag=0, is_live=0, is_other=0)
        for byte in b"0123456789":
            self.effects[byte] = Effect(times=10, plus=byte - c"0", is_tag=0, is_live=0, is_other=0)
        for byte in b"." if mcell else b".b":
            self.effects[byte] = Effect(times=0, plus=0, is_tag=-1, is_live=0, is_other=0)
        for byte in b"A" if mcell else b"Ao":
            self.effects[byte] = Effect(times=0, plus=0, is_tag=-1, is_live=-1, is_other=0)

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
    cdef const Effect* effect
    cdef uint64_t length
    while True:
        effect = &runs.effects[at[0]]
        length = (count + (count == 0)) & <uint64_t>effect.is_tag
        if (filled + length | count | <uint64_t>effect.is_other) > WORD_CELLS:
            break
        word |= ((1ULL << length) - 1 & <uint64_t>effect.is_live) << filled
        filled += length
        count = count * effect.times + effect.plus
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
    if runs.effects[byte].is_tag:
        state = runs.effects[byte].is_live != 0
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
