"""A Tree as bytes, for pickles and recovery files. Each distinct square is stored once.

Those files outlive a release, so a change to this layout needs a new version of both.

The bytes are a list of records, children before parents and the root last. Records are numbered
from 1, and 0 names the empty square. All numbers are little-endian, as on every supported machine.

    leaf    level: uint16 (4)    rows: 16 × uint16
    node    level: uint16        children: 4 × uint32
"""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport uint16_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from wlgol.store._arena cimport id_bound
from wlgol.store._budget cimport SQUARE_COST
from wlgol.store._buffers cimport Buffer
from wlgol.store._store cimport (
    EMPTY, LEAF_LEVEL, LEAF_SIDE, NE, NW, SE, SW, Id, children, leaf_rows, make_leaf, make_node,
    yield_and_poll,
)
from wlgol.trees._tree cimport MAX_LEVEL, Tree, tree_of

from wlgol.errors import PatternError
from wlgol.store._store import writes

cdef enum:
    RECORDS_PER_POLL = 256


cdef union Body:
    uint16_t rows[LEAF_SIDE]
    uint32_t quarters[4]


cdef struct Unpacked:
    Id square
    int level


cdef inline size_t body_size(int level) noexcept nogil:
    return LEAF_SIDE * sizeof(uint16_t) if level == LEAF_LEVEL else 4 * sizeof(uint32_t)


@cython.final
@cython.internal
cdef class Numbering:
    """Numbers distinct squares, children before parents.

    Its table is outside the memory budget: work must be kept even when that is spent.
    """
    cdef uint32_t* numbers  # by id; 0 until a square is met
    cdef uint32_t count
    cdef uint32_t written
    cdef size_t size  # of all the records

    def __cinit__(self):
        self.numbers = <uint32_t*>calloc(id_bound(), sizeof(uint32_t))
        if self.numbers == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.numbers)

    cdef int visit(self, Id square, uint16_t level) except -1 nogil:
        cdef int quarter
        if square == EMPTY or self.numbers[square]:
            return 0
        if level > LEAF_LEVEL:
            for quarter in range(4):
                self.visit(children(square)[quarter], level - 1)
        self.count += 1
        self.numbers[square] = self.count
        self.size += sizeof(level) + body_size(level)
        return 0 if self.count % RECORDS_PER_POLL else yield_and_poll()

    cdef int write(self, Id square, uint16_t level, char** cursor) except -1 nogil:
        """Walk as `visit` did, so that the records come in the order of their numbers."""
        cdef Body body
        cdef int quarter
        if self.numbers[square] <= self.written:
            return 0
        if level == LEAF_LEVEL:
            memcpy(body.rows, leaf_rows(square), sizeof(body.rows))
        else:
            for quarter in range(4):
                self.write(children(square)[quarter], level - 1, cursor)
                body.quarters[quarter] = self.numbers[children(square)[quarter]]
        memcpy(cursor[0], &level, sizeof(level))
        memcpy(cursor[0] + sizeof(level), &body, body_size(level))
        cursor[0] += sizeof(level) + body_size(level)
        self.written += 1
        return 0 if self.written % RECORDS_PER_POLL else yield_and_poll()


# These make no squares, but only a writer may read them without the GIL.


@writes
def pack(Tree tree not None):
    cdef Numbering numbering = Numbering()
    with nogil:
        numbering.visit(tree.id, tree.level)
    records = PyBytes_FromStringAndSize(NULL, numbering.size)
    cdef char* cursor = records
    with nogil:
        numbering.write(tree.id, tree.level, &cursor)
    return records


@writes
def weigh(list groups not None):
    """For each tuple of trees, the bytes of the budget that it adds to those before it."""
    cdef Numbering numbering = Numbering()
    cdef Tree tree
    cdef size_t before
    weights = []
    for trees in groups:
        before = numbering.count
        for tree in trees:
            with nogil:
                numbering.visit(tree.id, tree.level)
        weights.append((numbering.count - before) * SQUARE_COST)
    return weights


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
