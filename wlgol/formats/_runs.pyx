"""Reads run-length encoded cells, in RLE's dialect and in MCell's.

In a soup the next byte is a digit, `b` or `o` at random, so a loop that branches on it spends its
time on mispredictions. `short_runs` treats them all alike, by a table, and stops only when
the builder's word is full or a rarer byte comes. The general loop then takes one step.
"""

cimport cython
from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t

from wlgol.formats._cursor cimport HUGE_NUMBER, TextCursor, is_digit
from wlgol.formats._row_builder cimport WORD_CELLS, RowBuilder

from wlgol.errors import PatternError
from wlgol.formats import limits

cdef enum:
    LETTERS = 24  # A to X
    MAX_STATE = 255
    NEW_ROW = -1  # in place of a state
    NOT_A_TAG = -2

cdef int64_t MAX_RUN = limits.MAX_RUN


# What a byte does in `short_runs`. The masks are all ones or all zeros.
cdef struct ByteAction:
    int8_t times, plus  # count = count * times + plus
    int8_t is_tag, is_live
    int8_t is_other


@cython.final
cdef class RunDecoder:
    """A decoder that can be stopped at a comment and go on after it."""

    cdef RowBuilder builder
    cdef object check_state
    cdef bint mcell
    cdef ByteAction actions[256]
    cdef uint8_t checked[MAX_STATE + 1]
    cdef int64_t count  # 0 if none has been read; HUGE_NUMBER if it is in `huge_count`
    cdef object huge_count

    def __cinit__(self, RowBuilder builder not None, check_state, bint mcell=False):
        cdef uint8_t byte
        cdef int other
        self.builder = builder
        self.check_state = check_state
        self.mcell = mcell
        for other in range(256):
            self.actions[other] = ByteAction(times=0, plus=0, is_tag=0, is_live=0, is_other=-1)
        self.actions[<int>c"\n"] = ByteAction(times=1, plus=0, is_tag=0, is_live=0, is_other=0)
        for byte in b"0123456789":
            self.actions[byte] = ByteAction(
                times=10, plus=byte - c"0", is_tag=0, is_live=0, is_other=0
            )
        for byte in b"." if mcell else b".b":
            self.actions[byte] = ByteAction(times=0, plus=0, is_tag=-1, is_live=0, is_other=0)
        for byte in b"A" if mcell else b"Ao":
            self.actions[byte] = ByteAction(times=0, plus=0, is_tag=-1, is_live=-1, is_other=0)

    def read(self, source):
        """Read up to a `!`, a `#` or the end, and leave the source there."""
        cdef TextCursor cursor = TextCursor(source)
        with cursor, nogil:
            read_runs(self, cursor)


cdef int read_runs(RunDecoder runs, TextCursor cursor) except -1 nogil:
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
        if cursor.at > cursor.next_poll:
            cursor.poll()


cdef inline void short_runs(RunDecoder runs, TextCursor cursor) noexcept nogil:
    cdef const uint8_t* at = cursor.at
    cdef uint64_t word = runs.builder.words[0], filled = runs.builder.filled, count = runs.count
    cdef const ByteAction* action
    cdef uint64_t length
    while True:
        action = &runs.actions[at[0]]
        length = (count + (count == 0)) & <uint64_t>action.is_tag
        if (filled + length | count | <uint64_t>action.is_other) > WORD_CELLS:
            break
        word |= ((1ULL << length) - 1 & <uint64_t>action.is_live) << filled
        filled += length
        count = count * action.times + action.plus
        at += 1
    cursor.at = at
    runs.builder.words[0], runs.builder.filled, runs.count = word, filled, count


cdef inline int add_digit(RunDecoder runs, int digit) except -1 nogil:
    cdef int64_t count = 10 * runs.count + digit
    if count >= HUGE_NUMBER:
        add_huge_digit(runs, digit)
    runs.count = min(count, HUGE_NUMBER)
    return 0


cdef int add_huge_digit(RunDecoder runs, int digit) except -1 with gil:
    before = runs.huge_count if runs.count == HUGE_NUMBER else <object>runs.count
    runs.huge_count = 10 * before + digit
    limits.limited(runs.huge_count >> 1)  # a gap can reach from one limit to the other
    return 0


cdef inline int read_tag(RunDecoder runs, TextCursor cursor) noexcept nogil:
    """Pass a tag and give its state. From 25 up, a state is a prefix and a letter."""
    cdef uint8_t byte = cursor.at[0]
    cdef int prefix = byte - (c"a" if runs.mcell else c"p") + 1
    cdef int state
    if runs.actions[byte].is_tag:
        state = runs.actions[byte].is_live != 0
    elif byte == c"$":
        state = NEW_ROW
    elif c"A" <= byte <= c"X":
        state = byte - c"A" + 1
    elif byte == c"z" and not runs.mcell:
        state = 1
    elif not 1 <= prefix <= MAX_STATE // LETTERS:
        return NOT_A_TAG
    elif c"A" <= cursor.at[1] <= c"X":
        cursor.at += 1
        state = prefix * LETTERS + cursor.at[0] - c"A" + 1
    elif runs.mcell:
        return NOT_A_TAG
    else:
        state = 1  # old files mark some live cells with x, y or z
    cursor.at += 1
    return state


cdef inline int repeat(RunDecoder runs, int state) except -1 nogil:
    cdef int64_t count = max(runs.count, 1)
    runs.count = 0
    if state > 0 and (count > MAX_RUN or state > MAX_STATE or not runs.checked[state]):
        with gil:
            check_run(runs, count, state)
    if count == HUGE_NUMBER:
        with gil:
            skip = runs.builder.skip_rows if state == NEW_ROW else runs.builder.skip_cells
            skip(runs.huge_count)
        return 0
    if state == NEW_ROW:
        return runs.builder.next_row(count)
    return runs.builder.add_run(count, state)


cdef int check_run(RunDecoder runs, int64_t count, int state) except -1:
    if count > MAX_RUN:
        raise limits.run_too_long()
    if state > MAX_STATE:
        raise PatternError(f"there is no state {state}; the last is {MAX_STATE}")
    runs.check_state(state)
    runs.checked[state] = True
    return 0
