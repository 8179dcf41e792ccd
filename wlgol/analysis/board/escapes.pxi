# Takes escaping spaceships off the board, and puts them back if anything comes near.
#
# Gliders would otherwise cost more than the soup that made them, and reach the edge of the board
# long before a lasting soup settles. Nothing is guessed. A convoy is taken off only if it has moved
# in the last leap without changing, and has two empty tiles all round it. Across that gap nothing
# can affect it for MAX_LEAPS, even at the speed of light, and by then the gap is checked again.

from wlgol.analysis._tracks cimport TimeSpan, Track, encounter

cdef enum:
    MAX_LEAPS = 6  # between calls of `put_back`
    MAX_CONVOY_CELLS = 96
    MAX_CONVOYS = 512
    GAP = 2  # tiles
    MAX_SIDE = 8  # of a convoy, in tiles
    FAR = 1 << 20  # tiles; added so that dividing a negative coordinate rounds down


cdef struct Convoy:
    # Spaceships of one velocity, as they were when they were taken off the board.
    int generation
    int dx, dy  # in each leap
    int left, top, right, bottom
    int count
    Cell cells[MAX_CONVOY_CELLS]
    uint8_t states[MAX_CONVOY_CELLS]


@cython.final
@cython.internal
cdef class Escapes:
    cdef Board board
    cdef Convoy convoys[MAX_CONVOYS]
    cdef int count
    cdef int population
    cdef CellList now, before

    def __cinit__(self, Board board not None):
        self.board, self.now, self.before = board, CellList(), CellList()

    cdef void clear(self) noexcept:
        self.count = self.population = 0

    cdef int take_off(self) except -1:
        cdef BoardState* state = self.board.state
        cdef uint64_t columns, rows = state.awake.used
        cdef int x, y
        cdef TileBox box, tried = TileBox(0, 0, -1, -1)
        while rows:
            y = take_lowest(&rows)
            columns = state.awake.rows[y] & state.filled.rows[y]
            while columns:
                x = take_lowest(&columns)
                if not (tried.left <= x <= tried.right and tried.top <= y <= tried.bottom):
                    tried = box = group_around(self.board, TileBox(x, y, x, y))
                    if is_small_part(state, box):
                        self.take_off_box(box)
        return 0

    cdef int take_off_box(self, TileBox box) except -1:
        self.board.read_box(box, False, self.now)
        self.board.read_box(widened(box, 1), True, self.before)
        cdef const Cell* cells = self.now.cells
        cdef int index, count = self.now.count
        if count != self.before.count or self.count == MAX_CONVOYS:
            return 0
        cdef Cell move = cells[0] - self.before.cells[0]
        for index in range(count):
            if cells[index] - self.before.cells[index] != move or not move:
                return 0
            if self.now.states[index] != self.before.states[index]:
                return 0

        cdef Convoy* convoy = &self.convoys[self.count]
        convoy.generation, convoy.count = self.board.generation, count
        convoy.dx, convoy.dy = column_of(move), row_of(cells[0]) - row_of(self.before.cells[0])
        convoy.top, convoy.bottom = row_of(cells[0]), row_of(cells[count - 1])
        convoy.left = convoy.right = column_of(cells[0])
        for index in range(count):
            convoy.cells[index], convoy.states[index] = cells[index], self.now.states[index]
            convoy.left = min(convoy.left, column_of(cells[index]))
            convoy.right = max(convoy.right, column_of(cells[index]))

        # A convoy that may meet one already taken off stays, and the other is later put back.
        cdef Track other, track = self.track_of(convoy)
        cdef TimeSpan time
        for index in range(self.count):
            other = self.track_of(&self.convoys[index])
            time = encounter(&track, &other, 2)
            if max(time.start, 0) <= time.end:
                return 0
        self.board.erase(widened(box, 1))
        self.count += 1
        self.population += count
        return 0

    cdef int put_back(self) noexcept:
        """Gives how many came back, or -1 if one is needed beyond the edge of the board."""
        cdef int index, cell, dx, dy, before = self.count
        cdef Convoy* convoy
        cdef TileBox box, near
        for index in reversed(range(self.count)):
            convoy = &self.convoys[index]
            dx = convoy.dx * ((self.board.generation - convoy.generation) // LEAP)
            dy = convoy.dy * ((self.board.generation - convoy.generation) // LEAP)
            box = TileBox(
                tile_of(convoy.left + dx), tile_of(convoy.top + dy),
                tile_of(convoy.right + dx), tile_of(convoy.bottom + dy),
            )
            near = self.board.filled_within(widened(box, GAP))
            if near.left > near.right:
                continue
            if min(box.left, box.top) < 1 or max(box.right, box.bottom) > BOARD_TILES - 2:
                return -1
            for cell in range(convoy.count):
                self.board.add_row(
                    column_of(convoy.cells[cell]) + dx, row_of(convoy.cells[cell]) + dy,
                    1, convoy.states[cell],
                )
            self.population -= convoy.count
            self.count -= 1
            convoy[0] = self.convoys[self.count]
        if self.count < before:
            count_stepped(self.board.state)
        return before - self.count

    cdef Track track_of(self, const Convoy* convoy) noexcept:
        """From the board's generation. The phases within a leap are at most LEAP cells out."""
        cdef double vx = convoy.dx / <double>LEAP, vy = convoy.dy / <double>LEAP
        cdef double x = vx * (self.board.generation - convoy.generation)
        cdef double y = vy * (self.board.generation - convoy.generation)
        return Track(
            convoy.left + x - LEAP, convoy.top + y - LEAP,
            convoy.right + x + LEAP, convoy.bottom + y + LEAP, vx, vy,
        )


cdef inline Cell move_of(const Convoy* convoy, int generation) noexcept:
    """How far it has flown by a generation that is a whole number of leaps on."""
    return offset_of(convoy.dx, convoy.dy) * ((generation - convoy.generation) // LEAP)


cdef inline int tile_of(int coordinate) noexcept:
    return (coordinate + FAR * TILE_CELLS) // TILE_CELLS - FAR


cdef inline TileBox widened(TileBox box, int tiles) noexcept:
    return TileBox(box.left - tiles, box.top - tiles, box.right + tiles, box.bottom + tiles)


cdef TileBox group_around(Board board, TileBox box) noexcept:
    """Grows a box until it has a gap all round it."""
    cdef TileBox grown
    while True:
        grown = board.filled_within(widened(box, GAP))
        if grown.right - grown.left + grown.bottom - grown.top <= (
            box.right - box.left + box.bottom - box.top
        ):
            return grown
        box = grown


cdef bint is_small_part(const BoardState* state, TileBox box) noexcept:
    if box.left > box.right or max(box.right - box.left, box.bottom - box.top) >= MAX_SIDE:
        return False
    cdef int x, y, population = 0
    for y in range(box.top, box.bottom + 1):
        for x in range(box.left, box.right + 1):
            population += state.populations[y][x]
    return population <= MAX_CONVOY_CELLS and population < state.population
