"""Groups cells that lie near one another, in one generation or through several.

The cells are sorted in reading order, so those near a cell lie in a few short runs, one in each
row. One pass for each row offset finds them all, and a union-find joins them. Empty space costs
nothing, and the distance can be that of any rule.
"""

from wlgol.store._buffers cimport Buffer
from wlgol.store._store cimport yield_and_poll


cdef struct IndexRange:
    int start, end


cdef inline int leader_of(int32_t* leaders, int index) noexcept:
    while leaders[index] != index:
        leaders[index] = leaders[leaders[index]]
        index = leaders[index]
    return index


cdef inline void join(int32_t* leaders, int first, int second) noexcept:
    first, second = leader_of(leaders, first), leader_of(leaders, second)
    leaders[max(first, second)] = min(first, second)


cdef void join_rows(
    const Cell* cells, int32_t* leaders, IndexRange these, IndexRange those, int dy, int distance,
    bint hexagonal,
) noexcept:
    """Joins each of these cells to those within `distance` of it that lie `dy` rows below."""
    # Each row of hexagons lies half a cell to the left of the one above.
    cdef int west = distance - (max(dy, 0) if hexagonal else 0)
    cdef int east = distance + (min(dy, 0) if hexagonal else 0)
    cdef int index, near, nearest = those.start
    cdef Cell middle, offset = dy * cell_at(0, 1)
    for index in range(these.start, these.end):
        middle = cells[index] + offset
        while nearest < those.end and cells[nearest] < middle - west:
            nearest += 1
        near = nearest
        while near < those.end and cells[near] <= middle + east:
            join(leaders, index, near)
            near += 1


cdef void find_groups(const Cell* cells, int32_t* leaders, int count, int distance) noexcept:
    cdef int index, dy
    for index in range(count):
        leaders[index] = index
    for dy in range(distance + 1):
        join_rows(cells, leaders, IndexRange(0, count), IndexRange(0, count), dy, distance, False)
    for index in range(count):
        leaders[index] = leaders[leaders[index]]  # a leader comes first, so it is already final


def group_labels(list layers, int distance, bint hexagonal=False):
    """A label for each (x, y) of each layer: the same for cells linked by steps of `distance`.

    A layer is a list in reading order. Steps may also go from one layer to the next, and the last
    of several layers is the first again, though it may have moved. A label is the index of the
    first cell that has it.
    """
    cdef dict columns = closed_up({x for layer in layers for x, _ in layer}, distance)
    cdef dict rows = closed_up({y for layer in layers for _, y in layer}, distance)
    cdef int index = 0, dy, count = sum(map(len, layers))
    cdef Buffer buffer = Buffer()
    buffer.reserve((count + 1) * (sizeof(Cell) + sizeof(int32_t)))
    cdef Cell* cells = <Cell*>buffer.data
    cdef int32_t* leaders = <int32_t*>(cells + count)

    cdef IndexRange previous, current = IndexRange(0, 0)
    spans = []
    for layer in layers:
        previous, current = current, IndexRange(index, index + len(layer))
        spans.append(range(current.start, current.end))
        for x, y in layer:
            cells[index], leaders[index] = cell_at(columns[x], rows[y]), index
            index += 1
        for dy in range(distance + 1):
            join_rows(cells, leaders, current, current, dy, distance, hexagonal)
            yield_and_poll()
        for dy in range(-distance, distance + 1):
            join_rows(cells, leaders, previous, current, dy, distance, hexagonal)
    for index in range(current.end - current.start):
        join(leaders, index, current.start + index)
    return [[leader_of(leaders, index) for index in span] for span in spans]


cdef dict closed_up(set coordinates, int distance):
    """Small stand-ins for coordinates of any size. Gaps shrink to just beyond the distance."""
    cdef dict small = {}
    cdef int64_t place = 0
    last = None
    for coordinate in sorted(coordinates):
        if last is not None:
            place += min(coordinate - last, distance + 1)
        small[coordinate], last = place, coordinate
    return small
