# Runs a pattern until it is ash, and gives its clusters.
#
# When the population has repeated for a while, the pattern is run on for a window of generations
# while every live cell is marked, and the marks are cut into clusters. The proof is that of ash.py:
# each cluster repeats within the window, and no two tracks cross in the future. If it fails, the
# pattern runs on. Python is asked about a cluster only the first time that its cells are seen.
#
# Neighbouring objects combine in endless ways, so the marks are first cut finer, wherever they do
# not touch. That is sound if each piece, run alone, stays within its own marks: those cells have no
# neighbours in another piece, so the piece then does in the pattern just what it does alone.
#
# The proof comes some time after the pattern has settled. To find when it did, the pattern is run
# again, and its last stretch is compared, a generation at a time, with the clusters run backwards.

from libc.stdint cimport int32_t

from wlgol.life._groups cimport find_groups
from wlgol.store._store cimport poll_cancel

from math import lcm

cdef enum:
    CHECK_INTERVAL = MAX_LEAPS * LEAP  # generations
    REPEATS = 4  # checks at which the population must repeat, beyond its period
    LONG_LIVED = 40  # checks before which only a constant population is looked for
    LAG_INTERVAL = 8  # checks between searches for a longer period of the population
    ESCAPE_INTERVAL = 2  # checks between searches for escaping ships
    POLL_INTERVAL = 32  # checks
    FIRST_STRETCH = 8 * CHECK_INTERVAL  # the proof usually comes within this time of the settling

    # A pattern that passes any of these is left to the general census, which skips ahead.
    MAX_POPULATION = 30_000
    MAX_AWAKE = 800  # tiles
    MAX_AGE = 100_000
    MAX_CHECKS = 4200  # enough for that age
    MAX_WINDOW = 4096

    MAX_KNOWN = 10_000  # clusters; the cache is then emptied
    TOUCHING = 1
    NEAR = 2  # cells this close have a neighbour in common
    NEAR_IN_CONVOY = NEAR + 2 * LEAP  # the same, when judged by one phase of a leap
    STATE_BITS = 8
    END = -1

cdef enum Verdict:
    SETTLED
    WILL_MEET  # each cluster repeats, but some have yet to meet
    NOT_PERIODIC
    TOO_LARGE  # for the board, or for MAX_WINDOW


@cython.final
@cython.internal
cdef class KnownCluster:
    """What Python said of some cells. Places count from the cluster's first mark."""

    cdef object shape
    cdef int period  # 0 if it does not repeat
    cdef int dx, dy  # in each period
    cdef Cell corner  # where the shape's own origin is
    cdef Track track
    cdef tuple codes  # None until they are needed, and so is each of the phases
    cdef list phases  # a CellList for each generation of the period, from the corner

    cdef CellList phase_at(self, int age, Cell* offset):
        """The cells `age` generations on, or back. `offset` is moved to where they count from."""
        if self.phases is None:
            self.phases = [None] * self.period
        cdef int phase = (age % self.period + self.period) % self.period
        cdef int periods = (age - phase) // self.period
        offset[0] += self.corner + offset_of(periods * self.dx, periods * self.dy)
        if self.phases[phase] is None:
            self.phases[phase] = listed(self.shape.cells_at(phase))
        return self.phases[phase]


cdef struct Place:
    Cell first  # of a cluster's marks, at the generation of the proof
    bint is_away  # in a convoy, while the pattern is run again


@cython.final
cdef class Settler:
    """`describe(cells, window, bounds)` gives a cluster's shape, and the (x, y) of its origin.

    It gives None if the cells do not repeat, or if there are bounds and, run alone for the window,
    the cells leave them. Each cell is (x, y, state). It raises OverflowError for a cluster that is
    better left to the general census.
    """

    cdef Board board
    cdef Escapes escapes
    cdef object describe
    cdef dict known
    cdef CellList live, marks
    cdef Buffer indices, key, tracks, places
    cdef int window
    cdef tuple source  # what was loaded: planes or rows, and two offsets
    cdef list found  # a KnownCluster for each of the tracks and places
    cdef readonly int proved_at  # the generation at which the clusters were found

    def __cinit__(self, tuple tables not None, int states, describe):
        self.board = Board(tables, states)
        self.escapes = Escapes(self.board)
        self.describe, self.known, self.found = describe, {}, []
        self.live, self.marks = CellList(), CellList()
        self.indices, self.key = Buffer(charged=False), Buffer(charged=False)
        self.tracks, self.places = Buffer(charged=False), Buffer(charged=False)

    def settle(self, tuple cells not None, int64_t dx, int64_t dy, limit):
        """Whether the cells, moved by (dx, dy), were proved to be ash within `limit` generations.

        They are planes, or rows of bits from the origin down, and must come within RADIUS of it.
        """
        self.source = cells, dx, dy
        self.window = 0
        self.load()
        try:
            return self.run_to_ash(min(limit, MAX_AGE)) and self.proved_at <= limit
        except OverflowError:
            return False

    def forget_source(self):
        """Lets the collector have the trees."""
        self.source = None

    def codes(self):
        """The apgcode of each object."""
        cdef KnownCluster cluster
        cdef list codes = []
        for cluster in self.found:
            if cluster.codes is None:
                cluster.codes = cluster.shape.codes
            for code in cluster.codes:
                codes.append(code)
        return codes

    def clusters(self):
        """Each shape, and the (x, y) of its origin at the generation `proved_at`."""
        cdef KnownCluster cluster
        cdef Cell origin
        cdef int index
        found = []
        for index, cluster in enumerate(self.found):
            origin = (<Place*>self.places.data)[index].first + cluster.corner
            found.append((cluster.shape, point_of(origin - cell_at(ORIGIN, ORIGIN))))
        return found

    def settles_by(self, generation):
        """Whether the lifespan is plainly no more than this, which is far quicker to tell."""
        if generation >= self.proved_at or generation < 0:
            return generation >= 0
        cdef int start = generation // CHECK_INTERVAL * CHECK_INTERVAL
        # Once the clusters are all that there is, only an encounter could change that.
        return (
            not meet_after(<Track*>self.tracks.data, len(self.found), start - self.proved_at)
            and self.run_again_to(start)
            and self.find_clusters_in_convoys()
            and self.board_has_other_clusters()
        )

    def lifespan(self):
        """The first generation from which the clusters are all that there is.

        None if a ship would have to be followed beyond the board to tell.
        """
        cdef int start, first = 0, end = self.proved_at, stretch = FIRST_STRETCH
        while end and not first:
            start = max(end - stretch, 0) // CHECK_INTERVAL * CHECK_INTERVAL
            first = self.after_last_difference(end) if self.run_again_to(start) else -1
            end, stretch = start, 4 * stretch
        return None if first < 0 else first

    # Running

    cdef int load(self) except -1:
        self.board.clear()
        self.escapes.clear()
        cdef int x, y
        cells, dx, dy = self.source
        if cells and isinstance(cells[0], Tree):
            return self.board.add_planes(cells, dx, dy)
        y = ORIGIN + dy
        for row in <tuple>cells:
            x = ORIGIN + dx
            while row > 0xFFFFFF:
                self.board.add_row(x, y, row & 0xFFFFFF, 1)
                row, x = row >> 24, x + 24
            self.board.add_row(x, y, row, 1)
            y += 1
        count_stepped(self.board.state)
        return 0

    cdef bint run_again_to(self, int generation) except -1:
        self.load()
        while self.board.generation < generation:
            if not self.run_to_check():
                return False
        return True

    cdef int run_to_check(self) except -1:
        """False if the pattern has outgrown the board."""
        cdef BoardState* state = self.board.state
        if not self.board.leap(MAX_LEAPS, False) or self.escapes.put_back() < 0:
            return False
        cdef int checks = self.board.generation // CHECK_INTERVAL
        if checks % ESCAPE_INTERVAL == 0:
            self.escapes.take_off()
        if checks % POLL_INTERVAL == 0:
            poll_cancel()
        return state.population <= MAX_POPULATION and state.awake_count <= MAX_AWAKE

    cdef int run_to_ash(self, int limit) except -1:
        cdef int populations[MAX_CHECKS]  # at each check since the last attempt
        cdef int period, checks = 0, failures = 0
        cdef Verdict outcome
        while self.board.generation < limit and self.run_to_check():
            populations[checks] = self.board.state.population + self.escapes.population
            checks += 1
            # After a failed attempt, which left a window, it waits for ships to fly further.
            if not self.board.state.awake_count and (checks >= REPEATS or not self.window):
                self.window = LEAP
            elif period := self.period_of(populations, checks):
                # The first guess covers the commonest periods: 3, 4 and 6.
                self.window = (period * CHECK_INTERVAL << failures) // (2 if period == 1 else 1)
            else:
                continue
            outcome = self.separate()
            if outcome == SETTLED or outcome == TOO_LARGE:
                return outcome == SETTLED
            failures += outcome == NOT_PERIODIC
            checks = 0
        return False

    cdef int period_of(self, const int* populations, int count) noexcept:
        """The period, in checks, with which the population has lately repeated, or else 0."""
        cdef int lag, run, longest = 1
        if count % LAG_INTERVAL == 0 and self.board.generation > LONG_LIVED * CHECK_INTERVAL:
            longest = MAX_WINDOW // CHECK_INTERVAL
        for lag in range(1, longest + 1):
            run = REPEATS + lag - 1
            if run + lag > count:
                break
            while run and populations[count - run] == populations[count - run - lag]:
                run -= 1
            if not run:
                return lag
        return 0

    # The proof

    cdef Verdict separate(self) except *:
        """Tries to prove that the cells are ash. It widens the window to fit their periods."""
        cdef int tried = 0
        cdef Verdict outcome = TOO_LARGE
        while tried < self.window <= MAX_WINDOW:
            tried = self.window
            outcome = self.separate_once()
            if outcome == NOT_PERIODIC or outcome == TOO_LARGE:
                return outcome
        return outcome if tried == self.window else TOO_LARGE

    cdef Verdict separate_once(self) except *:
        self.proved_at = self.board.generation
        cdef int returned = 0, end = self.proved_at + self.window
        self.board.read(self.live)
        self.board.wake_all()
        while self.board.generation < end and not returned:
            if not self.board.leap(min(MAX_LEAPS, (end - self.board.generation) // LEAP), True):
                return TOO_LARGE
            returned = self.escapes.put_back()
        self.board.take_marks(self.marks)
        if returned:
            return WILL_MEET if returned > 0 else TOO_LARGE

        cdef CellList live = self.live, marks = self.marks
        cdef int near
        for near in range(TOUCHING if self.window <= CHECK_INTERVAL else NEAR, NEAR + 1):
            del self.found[:]
            if self.add_clusters(
                live.cells, live.states, live.count, marks.cells, marks.count, near, 0
            ):
                break
        else:
            return NOT_PERIODIC
        cdef int index
        cdef Convoy* convoy
        for index in range(self.escapes.count):
            convoy = &self.escapes.convoys[index]
            if not self.add_clusters(
                convoy.cells, convoy.states, convoy.count, convoy.cells, convoy.count,
                NEAR_IN_CONVOY, move_of(convoy, self.proved_at),
            ):
                return NOT_PERIODIC
        return WILL_MEET if meet_after(<Track*>self.tracks.data, len(self.found), 0) else SETTLED

    cdef int add_clusters(
        self, const Cell* live, const uint8_t* live_states, int count,
        const Cell* marks, int mark_count, int near, Cell move,
    ) except -1:
        """Groups the cells as their marks group. False if some cluster does not repeat."""
        self.indices.reserve((3 * mark_count + 1) * sizeof(int32_t))
        self.key.reserve((mark_count + 1) * sizeof(Cell))
        cdef int32_t* leaders = <int32_t*>self.indices.data
        cdef int32_t* following = leaders + mark_count  # a list for each group, from its leader
        cdef int32_t* states = following + mark_count
        find_groups(marks, leaders, mark_count, near)

        cdef int mark, size, index = count - 1
        memset(following, END, mark_count * sizeof(int32_t))
        for mark in reversed(range(mark_count)):
            states[mark] = live_states[index] if index >= 0 and marks[mark] == live[index] else 0
            index -= states[mark] != 0
            if leaders[mark] != mark:
                following[mark], following[leaders[mark]] = following[leaders[mark]], mark

        # A key is each mark with its state, after the window for which the marks are bounds, or 0.
        cdef Cell* key = <Cell*>self.key.data
        for mark in range(mark_count):
            if leaders[mark] == mark:
                key[0], index, size = self.window if near == TOUCHING else 0, mark, 1
                while index != END:
                    key[size] = (marks[index] - marks[mark] << STATE_BITS) + states[index]
                    size += states[index] != 0 or near == TOUCHING
                    index = following[index]
                if not self.add_cluster(key, size, marks[mark] + move):
                    return False
        return True

    cdef int add_cluster(self, const Cell* key, int size, Cell first) except -1:
        cdef bytes packed = (<const char*>key)[:size * sizeof(Cell)]
        cdef KnownCluster cluster = self.known.get(packed)
        if cluster is None:
            if len(self.known) == MAX_KNOWN:
                self.known.clear()
            cluster = self.learn(key, size)
            if cluster.period or key[0]:  # otherwise a wider window may yet find a period
                self.known[packed] = cluster
        if not cluster.period:
            return False
        if self.window % cluster.period:
            self.window = min(lcm(self.window, cluster.period), MAX_WINDOW + 1)

        cdef int index = len(self.found)
        self.found.append(cluster)
        self.tracks.reserve((index + 1) * sizeof(Track))
        self.places.reserve((index + 1) * sizeof(Place))
        (<Place*>self.places.data)[index].first = first
        cdef Track track = cluster.track
        cdef Cell origin = first + cluster.corner
        cdef double x = column_of(origin), y = row_of(origin - column_of(origin))
        (<Track*>self.tracks.data)[index] = Track(
            track.left + x, track.top + y, track.right + x, track.bottom + y, track.vx, track.vy
        )
        return True

    cdef KnownCluster learn(self, const Cell* key, int size):
        cdef Cell entry
        cdef int state
        marks, live = [], []
        for entry in key[1:size]:
            x, y = point_of(entry >> STATE_BITS)
            marks.append((x, y))
            if state := entry & (1 << STATE_BITS) - 1:
                live.append((x, y, state))
        cdef KnownCluster cluster = KnownCluster()
        if described := self.describe(live, self.window, marks if key[0] else None):
            cluster.shape, (x, y) = described
            cluster.corner, cluster.period = offset_of(x, y), cluster.shape.period
            cluster.dx, cluster.dy = cluster.shape.displacement
            left, top, right, bottom, vx, vy = cluster.shape.track
            cluster.track = Track(left, top, right, bottom, vx, vy)
        return cluster

    # The lifespan

    cdef int after_last_difference(self, int end) except -2:
        """Steps up to `end`. Gives 0 if the clusters are all that there is throughout, and -1 at
        the edge of the board."""
        cdef int first = 0
        cdef bint convoys_are_clusters = False
        while self.board.generation < end:
            if self.board.generation % CHECK_INTERVAL == 0:
                if self.escapes.put_back() < 0:
                    return -1
                convoys_are_clusters = self.find_clusters_in_convoys()
                poll_cancel()
            if not (convoys_are_clusters and self.board_has_other_clusters()):
                first = self.board.generation + 1
            if not self.board.step():
                return -1
        return first

    cdef bint find_clusters_in_convoys(self) except -1:
        """Sets `is_away`. False if the convoys hold anything else."""
        cdef KnownCluster cluster
        cdef CellList phase
        cdef Place* place = <Place*>self.places.data
        cdef Convoy* convoy
        cdef Cell offset
        cdef int index, away = 0, generation = self.board.generation
        for cluster in self.found:
            place.is_away, offset = False, place.first
            if cluster.dx or cluster.dy:
                phase = cluster.phase_at(generation - self.proved_at, &offset)
                for index in range(self.escapes.count):
                    convoy = &self.escapes.convoys[index]
                    place.is_away |= holds(convoy, phase, offset - move_of(convoy, generation))
                away += phase.count * place.is_away
            place += 1
        return away == self.escapes.population

    cdef bint board_has_other_clusters(self) except -1:
        """Whether the board holds the clusters that are not away, and nothing else."""
        cdef KnownCluster cluster
        cdef CellList phase
        cdef Place* place = <Place*>self.places.data
        cdef Cell offset
        cdef int index, state, population = 0
        for cluster in self.found:
            if not place.is_away:
                offset = place.first
                phase = cluster.phase_at(self.board.generation - self.proved_at, &offset)
                population += phase.count
                for index in range(phase.count):
                    state = self.board.state_at(phase.cells[index] + offset, False)
                    if state != phase.states[index]:
                        return False
            place += 1
        return population == self.board.state.population


cdef inline tuple point_of(Cell offset):
    return column_of(offset), row_of(offset - column_of(offset))


cdef CellList listed(list cells):
    """From (x, y, state), in reading order. The coordinates may be negative."""
    cdef CellList found = CellList()
    found.reserve(len(cells))
    for x, y, state in cells:
        found.cells[found.count], found.states[found.count] = offset_of(x, y), state
        found.count += 1
    return found


cdef bint holds(const Convoy* convoy, CellList part, Cell offset) noexcept:
    cdef int index, matched = 0
    for index in range(convoy.count):
        if matched < part.count and convoy.cells[index] == part.cells[matched] + offset:
            matched += convoy.states[index] == part.states[matched]
    return matched == part.count


cdef bint meet_after(const Track* tracks, int count, int since) noexcept:
    cdef int mover, other
    cdef TimeSpan time
    for mover in range(count):
        if tracks[mover].vx or tracks[mover].vy:
            for other in range(count):
                time = encounter(&tracks[mover], &tracks[other], NEAR)
                if max(time.start, since) <= time.end:
                    return True
    return False
