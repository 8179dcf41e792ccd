# What happens at each place where a part could go.
#
# The pattern and the part each run alone, once. Until a placement first differs from the two run
# apart, its cells are just theirs together. So whether it differs in the next generation depends
# only on the cells that are next to both, and needs no stepping. A placement that does differ is
# then loaded as it is at that moment, and run to the end on a third board.

cdef enum:
    NOT_MET = 0  # in place of the generation at which a placement met
    LEAPS_PER_TRIM = 6  # the cells that can still matter shrink by a tile in this time

cdef enum Survival:
    DESTROYED
    SURVIVES
    UNKNOWN  # it left the board


cdef struct Around:  # a cell and its neighbours, in the order of a rule's table
    uint16_t alive, occupied
    uint8_t state, next_state  # of the cell itself, when nothing else is near


cdef struct Site:
    int x, y
    Around around


cdef struct CellBox:
    int left, top, width, height


@cython.final
@cython.internal
cdef class Surroundings:
    """The cells within a box that are occupied or next to one that is, as a list and as a grid."""

    cdef Buffer grid_memory, site_memory
    cdef Around* grid  # row by row; zero wherever there is no site
    cdef Site* sites  # x and y count from the corner of the box
    cdef int count
    cdef CellBox box

    def __cinit__(self):
        self.grid_memory, self.site_memory = Buffer(), Buffer()

    cdef int find(self, CellList cells, CellBox box, const uint8_t* table, int states) except -1:
        cdef Site site
        for site in self.sites[:self.count]:
            self.grid[site.y * self.box.width + site.x] = Around(0, 0, 0, 0)
        self.count, self.box = 0, box
        if box.width * box.height * sizeof(Around) > self.grid_memory.capacity:
            self.grid_memory.reserve(box.width * box.height * sizeof(Around))
            self.grid = <Around*>memset(self.grid_memory.data, 0, self.grid_memory.capacity)
        self.site_memory.reserve(9 * cells.count * sizeof(Site))
        self.sites = <Site*>self.site_memory.data

        cdef int index, x, y, column, row, bit
        cdef Around* around
        for index in range(cells.count):
            column = column_of(cells.cells[index]) - box.left
            row = row_of(cells.cells[index]) - box.top
            for y in range(max(row - 1, 0), min(row + 2, box.height)):
                for x in range(max(column - 1, 0), min(column + 2, box.width)):
                    around = &self.grid[y * box.width + x]
                    if not around.occupied:
                        self.sites[self.count].x, self.sites[self.count].y = x, y
                        self.count += 1
                    bit = 1 << 4 + 3 * (y - row) + x - column
                    around.occupied |= bit
                    around.alive |= bit * (cells.states[index] == 1)
                    if x == column and y == row:
                        around.state = cells.states[index]
        for index in range(self.count):
            around = &self.grid[self.sites[index].y * box.width + self.sites[index].x]
            around.next_state = state_after(around.state, table[around.alive], states)
            self.sites[index].around = around[0]
        return 0


@cython.final
cdef class Collider:
    """Tries the part at each offset from (0, 0) up to (width, height). All of it, at every offset,
    and all of the pattern must lie within RADIUS of the origin.

    `standing` is each (x, y, state) that must hold at the end for the part at (0, 0) to survive.
    """

    cdef Board pattern, part, trial
    cdef CellList pattern_cells, part_cells, standing
    cdef Surroundings near_pattern, near_part
    cdef tuple tables
    cdef const uint8_t* table  # for the present generation
    cdef int states, width, height, generations
    cdef CellBox target  # round `standing`
    cdef Buffer memory
    cdef int* met_at  # for each placement, row by row
    cdef int* newly_met  # a list of placements
    cdef int newly_met_count, unmet_count
    cdef list hits

    def __cinit__(
        self, tuple tables not None, int states, tuple pattern not None, tuple part not None,
        list standing not None, int width, int height, int generations,
    ):
        self.tables, self.states, self.generations = tables, states, generations
        self.pattern, self.part = Board(tables, states), Board(tables, states)
        self.trial = Board(tables, states)
        self.pattern.add_planes(pattern, 0, 0)
        self.part.add_planes(part, 0, 0)
        self.pattern_cells, self.part_cells = CellList(), CellList()
        self.standing = listed([(x + ORIGIN, y + ORIGIN, state) for x, y, state in standing])
        self.near_pattern, self.near_part = Surroundings(), Surroundings()
        self.width, self.height, self.unmet_count = width, height, width * height
        self.memory = Buffer()
        self.memory.reserve(2 * width * height * sizeof(int))
        self.met_at = <int*>memset(self.memory.data, NOT_MET, width * height * sizeof(int))
        self.newly_met = self.met_at + width * height
        self.hits = []

    def run(self):
        """(y, x, meets_at, survives) for each placement that meets, in reading order.

        `survives` is None if that placement left the board, and so is the whole answer if the
        pattern or the part does so alone.
        """
        cdef int placement
        cdef Survival survival
        self.target = box_round(self.standing)
        while self.pattern.generation < self.generations and self.unmet_count:
            self.pattern.read(self.pattern_cells)
            self.part.read(self.part_cells)
            if not self.pattern_cells.count or not self.part_cells.count:
                break
            self.find_meetings()
            if not self.pattern.generation:  # these share a cell, or differ at once
                self.newly_met_count = 0
            for placement in self.newly_met[:self.newly_met_count]:
                x, y = placement % self.width, placement // self.width
                survival = self.try_at(x, y)
                survives = None if survival == UNKNOWN else survival == SURVIVES
                self.hits.append((y, x, self.met_at[placement], survives))
                poll_cancel()
            if not self.pattern.step() or not self.part.step():
                return None
            poll_cancel()
        return sorted(self.hits)

    cdef int find_meetings(self) except -1:
        """Lists the placements that will first differ in the next generation."""
        cdef bytes table = self.tables[self.pattern.generation % len(self.tables)]
        self.table, self.newly_met_count = <const uint8_t*>table, 0
        cdef Surroundings pattern = self.near_pattern, part = self.near_part
        cdef CellBox box = box_round(self.part_cells)
        box = CellBox(box.left - 1, box.top - 1, box.width + 2, box.height + 2)
        part.find(self.part_cells, box, self.table, self.states)
        box.width, box.height = box.width + self.width - 1, box.height + self.height - 1
        pattern.find(self.pattern_cells, box, self.table, self.states)

        # Each site of the part is tried against the pattern's sites or the placements that are
        # left, whichever are fewer.
        cdef Site ours, theirs
        cdef int placement
        cdef unsigned x, y
        cdef const Around* corner
        if pattern.count < self.unmet_count:
            for theirs in pattern.sites[:pattern.count]:
                for ours in part.sites[:part.count]:
                    x, y = theirs.x - ours.x, theirs.y - ours.y
                    if x < <unsigned>self.width and y < <unsigned>self.height:
                        placement = y * self.width + x
                        if not self.met_at[placement] and self.clash(theirs.around, ours.around):
                            self.add_meeting(placement)
            return 0
        for placement in range(self.width * self.height):
            if not self.met_at[placement]:
                corner = pattern.grid + placement // self.width * box.width + placement % self.width
                for ours in part.sites[:part.count]:
                    theirs.around = corner[ours.y * box.width + ours.x]
                    if theirs.around.occupied and self.clash(theirs.around, ours.around):
                        self.add_meeting(placement)
                        break
        return 0

    cdef inline bint clash(self, Around pattern, Around part) noexcept:
        """Whether the cell comes out otherwise than in the two run apart. As in `pattern | part`,
        a cell that both have is in the pattern's state."""
        if pattern.state and part.state and not self.pattern.generation:
            return True
        cdef bint lives = self.table[pattern.alive | part.alive & ~pattern.occupied]
        cdef int together = state_after(pattern.state or part.state, lives, self.states)
        return together != (pattern.next_state or part.next_state)

    cdef inline void add_meeting(self, int placement) noexcept:
        self.met_at[placement] = self.pattern.generation + 1
        self.newly_met[self.newly_met_count] = placement
        self.newly_met_count += 1
        self.unmet_count -= 1

    cdef Survival try_at(self, int dx, int dy) except *:
        if not self.standing.count:
            return DESTROYED
        cdef Board board = self.trial
        cdef int index, x, y, left = self.generations - self.pattern.generation
        cdef Cell cell, offset = offset_of(dx, dy)
        board.clear()
        board.generation = self.pattern.generation
        cdef TileBox near = self.tiles_that_matter(dx, dy)
        for index in range(self.pattern_cells.count):
            cell = self.pattern_cells.cells[index]
            x, y = column_of(cell), row_of(cell)
            if near.left <= tile_of(x) <= near.right and near.top <= tile_of(y) <= near.bottom:
                board.add_row(x, y, 1, self.pattern_cells.states[index])
        for index in range(self.part_cells.count):
            cell = self.part_cells.cells[index] + offset
            if not is_inside(column_of(cell), row_of(cell)):
                return UNKNOWN
            if not board.state_at(cell, False):
                board.add_row(column_of(cell), row_of(cell), 1, self.part_cells.states[index])

        for index in range(left % LEAP):
            if not board.step():
                return UNKNOWN
        while board.generation < self.generations:
            left = self.generations - board.generation
            if not board.leap(min(left // LEAP, <int>LEAPS_PER_TRIM), False):
                return UNKNOWN
            board.keep_only(self.tiles_that_matter(dx, dy))
            poll_cancel()
        for index in range(self.standing.count):
            cell = self.standing.cells[index] + offset
            if board.state_at(cell, False) != self.standing.states[index]:
                return DESTROYED
        return SURVIVES

    cdef TileBox tiles_that_matter(self, int dx, int dy) noexcept:
        """Other cells are too far to reach the part in the time that the trial has left."""
        cdef int left = min(self.generations - self.trial.generation, 8 * BOARD_CELLS)
        cdef int x = self.target.left + dx, y = self.target.top + dy
        return TileBox(
            tile_of(x - left), tile_of(y - left),
            tile_of(x + self.target.width + left), tile_of(y + self.target.height + left),
        )


cdef inline int state_after(int state, bint lives, int states) noexcept:
    """`lives` is what the rule's table says of the cell."""
    if lives and state <= 1:
        return 1
    return state + 1 if 0 < state < states - 1 else 0


cdef CellBox box_round(CellList cells) noexcept:
    if not cells.count:
        return CellBox(0, 0, 0, 0)
    cdef int left = column_of(cells.cells[0]), right = left, top = row_of(cells.cells[0])
    cdef Cell cell
    for cell in cells.cells[:cells.count]:
        left, right = min(left, column_of(cell)), max(right, column_of(cell))
    return CellBox(left, top, right - left + 1, row_of(cells.cells[cells.count - 1]) - top + 1)
