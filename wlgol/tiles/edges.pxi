# The edges of a bounded grid: Golly's plane, torus, Klein bottle, cross-surface and sphere.
#
# The grid lies in ordinary tiles, and a ring of ghost cells lies around it. Each ghost is a copy of
# the edge cell that the grid joins to that place, so the kernels need to know nothing of topology:
#
#     l i j k l i        a torus of 4 x 3 cells,
#     d A B C D a        with its ghosts in lower case
#     h E F G H e
#     l I J K L i
#     d a b c d a
#
# Whenever a tile at an edge is overwritten, what lies outside the grid is put back as it was, and
# each edge cell that flipped flips its ghost. The cost follows the activity and not the size of the
# grid, so a side may be two billion cells long, and a quiet edge sleeps like anything else.

cdef int64_t NO_LIMIT = <int64_t>1 << 62  # for a side that is unbounded

cdef enum:
    LAST = 31  # the last row or column of a tile


@cython.final
cdef class GridEdges:
    def __init__(self, TileMap tiles, grid):
        self.tiles = tiles
        self.bounded = grid is not None
        self.limits = [-NO_LIMIT, NO_LIMIT, -NO_LIMIT, NO_LIMIT]
        if self.bounded and grid.height:
            self.limits[TOP], self.limits[BOTTOM] = grid.top, grid.top + grid.height - 1
        if self.bounded and grid.width:
            self.limits[LEFT], self.limits[RIGHT] = grid.left, grid.left + grid.width - 1
        for side in range(SIDES):
            self.inner[side] = (self.limits[side] >> TILE_LEVEL) - outward(side)
        if self.bounded and grid.kind != "P":
            plan_joins(self, grid)
            plan_corners(self, grid)

    cdef bint overlaps(self, Tile tile) noexcept nogil:
        """Whether any cell of a tile is in the grid."""
        cdef Place place = self.tiles.places[tile]
        return (
            self.inner[TOP] - 1 <= place.y <= self.inner[BOTTOM] + 1
            and self.inner[LEFT] - 1 <= place.x <= self.inner[RIGHT] + 1
        )

    cdef void clip(self, Place place, BitLayer* cells) noexcept nogil:
        """Clear the cells of a tile's layer that lie outside the grid."""
        if not touches_edge(self, place):
            return
        cdef uint32_t columns = span(self.limits[LEFT], self.limits[RIGHT], place.x)
        cdef uint32_t rows = span(self.limits[TOP], self.limits[BOTTOM], place.y)
        cdef int i
        for i in range(TILE_SIDE):
            cells.words[i] &= columns
        if ~rows:
            for i in range(TILE_SIDE):
                cells.words[word_of_row(i)] &= -(rows >> i & 1)

    cdef int propagate_changes(self, Tile tile, int slot, const BitLayer* before) except -1 nogil:
        """After a tile is overwritten: restore its ghosts, flip others, and wake all who see it.

        Returns whether a cell in the grid changed. This serves for any tile, at an edge or not.
        """
        cdef BitLayer* cells = cells_of(self.tiles, tile, slot)
        cdef BitLayer flipped[MAX_LAYERS]
        cdef BitLayer inside, old, new  # copies, which the compiler knows not to overlap
        cdef uint32_t changed = 0
        cdef unsigned directions = 1 << HERE
        cdef int layer, i, side
        memset(&inside, 0xFF, sizeof(inside))
        self.clip(self.tiles.places[tile], &inside)
        for layer in range(<int>self.tiles.layers):
            old, new = before[layer], cells[layer]
            for i in range(TILE_SIDE):
                flipped[layer].words[i] = (old.words[i] ^ new.words[i]) & inside.words[i]
                new.words[i] = old.words[i] ^ flipped[layer].words[i]
                changed |= flipped[layer].words[i]
            cells[layer] = new
        if not changed:
            return False
        for layer in range(<int>self.tiles.visible_layers):
            directions |= tiles_seeing(flipped + layer)
            for side in range(SIDES):
                if self.joins[side].exists:
                    flip_ghosts(self, self.tiles.places[tile], side, flipped + layer, layer, slot)
        self.tiles.wake(tile, directions, slot)
        return True

    cdef int join_corners(self, int slot) except -1 nogil:
        """Bring the four corner ghosts up to date, after all the others."""
        cdef Place ghost, source
        cdef int64_t column
        cdef int corner, layer
        for corner in range(4 if self.has_corners else 0):
            ghost, source = self.corner_ghosts[corner], self.corner_sources[corner]
            column = ghost.x >> TILE_LEVEL
            for layer in range(<int>self.tiles.visible_layers):
                if is_set(self.tiles, ghost, layer, slot) ^ is_set(self.tiles, source, layer, slot):
                    flip_line(self.tiles, TOP, ghost.y, column, bit_of(ghost.x), layer, slot)
        return 0


cdef int plan_joins(GridEdges edges, grid) except -1:
    if grid.kind == "S":
        for side, joined in enumerate([LEFT, RIGHT, TOP, BOTTOM]):
            edges.joins[side] = Join(True, joined, 1, 0)
        return 0
    for side in range(SIDES):
        if is_row(side):
            exists, twist, shift = grid.height, grid.horizontal_twist, grid.horizontal_shift
        else:
            exists, twist, shift = grid.width, grid.vertical_twist, grid.vertical_shift
        if twist:
            edges.joins[side] = Join(exists, side ^ 1, -1, -1 - shift)
        else:
            edges.joins[side] = Join(exists, side ^ 1, 1, outward(side) * shift)
    return 0


cdef int plan_corners(GridEdges edges, grid) except -1:
    """A sphere and a cross-surface repeat the corner cell. Others wrap along their plain join."""
    cdef int corner, across, down
    cdef Place ghost, source
    edges.has_corners = grid.width and grid.height
    for corner in range(4):
        across, down = LEFT + corner % 2, TOP + corner // 2
        ghost = Place(edges.limits[across] + outward(across), edges.limits[down] + outward(down))
        if grid.kind in "SC":
            source = Place(edges.limits[across], edges.limits[down])
        elif grid.vertical_twist or grid.vertical_shift:
            source = Place(ghost.x, edges.limits[down ^ 1])
        else:
            source = Place(edges.limits[across ^ 1], ghost.y)
        edges.corner_ghosts[corner], edges.corner_sources[corner] = ghost, source
    return 0


cdef inline bint is_row(int side) noexcept nogil:
    return side < LEFT


cdef inline int outward(int side) noexcept nogil:
    return 1 if side & 1 else -1


cdef inline uint32_t bit_of(int64_t coordinate) noexcept nogil:
    return <uint32_t>1 << (coordinate & LAST)


cdef inline uint32_t span(int64_t first, int64_t last, int64_t place) noexcept nogil:
    """A bit for each row or column of the tile at `place` that lies from `first` to `last`."""
    first, last = max(first - place * TILE_SIDE, 0), min(last - place * TILE_SIDE, LAST)
    return (<uint32_t>-1 << first) & (<uint32_t>-1 >> (LAST - last)) if first <= last else 0


cdef bint is_set(TileMap tiles, Place cell, int layer, int slot) noexcept nogil:
    cdef Tile tile = tiles.find(cell.x >> TILE_LEVEL, cell.y >> TILE_LEVEL)
    if tile == BLANK:
        return False
    cdef const BitLayer* cells = cells_of(tiles, tile, slot) + layer
    return cells.words[word_of_row(cell.y & LAST)] & bit_of(cell.x) != 0


cdef int flip_ghosts(
    GridEdges edges, Place place, int side, const BitLayer* flipped, int layer, int slot
) except -1 nogil:
    """Flip the ghosts of a tile's flipped cells on one side of the grid."""
    if edges.limits[side] >> TILE_LEVEL != (place.y if is_row(side) else place.x):
        return 0
    cdef Join join = edges.joins[side]
    cdef int start = LEFT if is_row(side) else TOP  # where the side begins; it ends at the next
    cdef int64_t first = edges.limits[start], final = edges.limits[start + 1]
    cdef int64_t origin = (place.x if is_row(side) else place.y) * TILE_SIDE
    cdef int64_t beyond = edges.limits[join.side] + outward(join.side)
    cdef uint32_t line = read_line(flipped, side, edges.limits[side] & LAST), ghosts = 0
    cdef int64_t ghost, target = 0
    while line:
        ghost = origin + lowest_bit(line)
        line &= line - 1
        if final != NO_LIMIT:
            ghost = first + join.sign * (ghost - first) + join.offset
            while ghost < first:
                ghost += final - first + 1
            while ghost > final:
                ghost -= final - first + 1
        if ghosts and ghost >> TILE_LEVEL != target:
            flip_line(edges.tiles, join.side, beyond, target, ghosts, layer, slot)
            ghosts = 0
        target = ghost >> TILE_LEVEL
        ghosts |= bit_of(ghost)
    if ghosts:
        flip_line(edges.tiles, join.side, beyond, target, ghosts, layer, slot)
    return 0


cdef inline uint32_t read_line(const BitLayer* cells, int side, int at) noexcept nogil:
    """A row or a column of a layer, whichever runs along the side."""
    cdef uint32_t line = 0
    cdef int y
    if is_row(side):
        return cells.words[word_of_row(at)]
    for y in range(TILE_SIDE):
        line |= (cells.words[word_of_row(y)] >> at & 1) << y
    return line


cdef int flip_line(
    TileMap tiles, int side, int64_t at, int64_t along, uint32_t line, int layer, int slot
) except -1 nogil:
    """Flip cells in row or column `at`, in the tile that is `along` tiles along it."""
    cdef BitLayer flipped
    cdef Tile tile
    cdef int i
    for i in range(TILE_SIDE):
        flipped.words[i] = 0
    if is_row(side):
        tile = tiles.find_or_add(along, at >> TILE_LEVEL)
        flipped.words[word_of_row(at & LAST)] = line
    else:
        tile = tiles.find_or_add(at >> TILE_LEVEL, along)
        while line:
            flipped.words[word_of_row(lowest_bit(line))] = bit_of(at)
            line &= line - 1
    cdef BitLayer* cells = cells_of(tiles, tile, slot) + layer
    for i in range(TILE_SIDE):
        cells.words[i] ^= flipped.words[i]
    return tiles.wake(tile, tiles_seeing(&flipped), slot)
