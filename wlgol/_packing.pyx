"""A Tree as bytes, for pickles and recovery files. Each distinct square is stored once.

Those files outlive a release, so a change to this layout needs a new version of both.

The bytes are a list of records, children before parents and the root last. Records are numbered
from 1, and 0 names the empty square. All numbers are little-endian, as on every supported machine.

    leaf    level: uint16 (4)    rows: 16 × uint16
    node    level: uint16        children: 4 × uint32
"""

from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memcpy

from wlgol._scratch cimport MISSING, Buffer, Memo
from wlgol._store cimport (
    EMPTY, LEAF_LEVEL, LEAF_SIDE, NE, NW, SE, SW, Id, breathe, children, leaf_rows, make_leaf,
    make_node,
)
from wlgol._tree cimport MAX_LEVEL, Tree, tree_of

from wlgol._store import writes
from wlgol.errors import PatternError

cdef enum:
    RECORDS_PER_BREATH = 256


cdef union Body:
    uint16_t rows[LEAF_SIDE]
    uint32_t quarters[4]


cdef struct Unpacked:
    Id square
    int level


cdef inline size_t body_size(int level) noexcept nogil:
    return LEAF_SIDE * sizeof(uint16_t) if level == LEAF_LEVEL else 4 * sizeof(uint32_t)


@writes  # it makes no squares, but only a writer may read them without the GIL
def pack(Tree tree not None):
    cdef Buffer records = Buffer()
    cdef size_t size = 0
    cdef Memo numbers = Memo()
    with nogil:
        pack_square(tree.id, tree.level, numbers, records, &size)
    return records.data[:size]


cdef uint32_t pack_square(
    Id square, uint16_t level, Memo numbers, Buffer records, size_t* size
) except 0xFFFFFFFF nogil:
    if square == EMPTY:
        return 0
    cdef uint32_t number = numbers.get(square, 0)
    if number != MISSING:
        return number
    cdef Body body
    cdef int quarter
    if level == LEAF_LEVEL:
        memcpy(body.rows, leaf_rows(square), sizeof(body.rows))
    else:
        for quarter in range(4):
            body.quarters[quarter] = pack_square(
                children(square)[quarter], level - 1, numbers, records, size
            )
    records.reserve(size[0] + sizeof(level) + sizeof(body))
    memcpy(records.data + size[0], &level, sizeof(level))
    memcpy(records.data + size[0] + sizeof(level), &body, body_size(level))
    size[0] += sizeof(level) + body_size(level)
    numbers.put(square, 0, numbers.count + 1)
    if numbers.count % RECORDS_PER_BREATH == 0:
        breathe()
    return numbers.count


@writes
def unpack(bytes records not None):
    cdef const char* cursor = records
    cdef const char* end = cursor + len(records)
    cdef Buffer table = Buffer()
    table.reserve((len(records) // body_size(MAX_LEVEL) + 1) * sizeof(Unpacked))
    cdef Unpacked* squares = <Unpacked*>table.data
    squares[0] = Unpacked(EMPTY, LEAF_LEVEL)
    cdef size_t count = 0
    cdef uint16_t level
    cdef Body body
    with nogil:
        while cursor < end:
            take(&level, sizeof(level), &cursor, end)
            expect(LEAF_LEVEL <= level <= MAX_LEVEL)
            take(&body, body_size(level), &cursor, end)
            squares[count + 1] = Unpacked(unpack_square(&body, level, squares, count), level)
            count += 1
    return tree_of(squares[count].square, squares[count].level)


cdef Id unpack_square(
    const Body* body, int level, const Unpacked* squares, size_t count
) except 0xFFFFFFFF nogil:
    if level == LEAF_LEVEL:
        return make_leaf(body.rows)
    cdef Id quarters[4]
    cdef uint32_t number
    cdef int quarter
    for quarter in range(4):
        number = body.quarters[quarter]
        expect(number == 0 or (number <= count and squares[number].level == level - 1))
        quarters[quarter] = squares[number].square
    return make_node(quarters[NW], quarters[NE], quarters[SW], quarters[SE])


cdef int take(void* target, size_t size, const char** cursor, const char* end) except -1 nogil:
    expect(size <= <size_t>(end - cursor[0]))
    memcpy(target, cursor[0], size)
    cursor[0] += size
    return 0


cdef int expect(bint condition) except -1 nogil:
    if not condition:
        with gil:
            raise PatternError("the stored pattern is damaged")
    return 0
