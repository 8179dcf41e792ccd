"""Runs a soup until it is ash, and gives the apgcodes of its objects.

When the population has repeated for a while, the soup is run on for a window of generations while
every live cell is marked, and the marks are cut into clusters. The proof is that of ash.py: each
cluster repeats within the window, and no two tracks cross in the future. If it fails, the soup runs
on. Python is asked about a cluster only the first time that its cells are seen.

Neighbouring objects combine in endless ways, so the marks are first cut finer, wherever they do not
touch. That is sound if each piece, run alone, stays within its own marks: those cells have no
neighbours in another piece, so the piece then does in the soup just what it does alone.
"""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memset

from wlgol.analysis._board cimport BOARD_TILES, LEAP, TILE_CELLS, Board, CellList
from wlgol.analysis._escapes cimport MAX_LEAPS, Convoy, Escapes
from wlgol.life._groups cimport Cell, column_of, find_groups, row_of
from wlgol.analysis._tracks cimport TimeSpan, Track, encounter
from wlgol.store._buffers cimport Buffer

from math import lcm

cdef enum:
    ORIGIN = BOARD_TILES // 2 * TILE_CELLS + LEAP  # a 16×16 soup starts in the middle of a tile
    CHECK_INTERVAL = MAX_LEAPS * LEAP  # generations
    MAX_LAG = 32  # checks; the longest period of the population that is looked for
    LONG_LIVED = 40  # checks before which only a constant population is looked for
    REPEATS = 4  # checks at which the population must repeat, beyond its period

    # A soup that passes either of these has exploded.
    MAX_POPULATION = 30_000
    MAX_AWAKE = 800  # tiles
    # A soup that passes either of these is left to the general census.
    MAX_SOUP_AGE = 100_000
    MAX_WINDOW = 4096

    MAX_KNOWN = 10_000  # clusters; the cache is then emptied
    TOUCHING = 1
    NEAR = 2  # cells this close have a neighbour in common
    NEAR_IN_CONVOY = NEAR + 2 * LEAP  # the same, when judged by one phase of a leap
    END = -1

cdef enum Verdict:
    SETTLED
    WILL_MEET  # each cluster repeats, but some have yet to meet
    NOT_PERIODIC
    TOO_LARGE  # for the board, or for MAX_WINDOW


@cython.final
@cython.internal
cdef class KnownCluster:
    cdef int period  # 0 if it does not repeat
    cdef Track track  # with the cluster's first mark at the origin
    cdef tuple codes


@cython.final
cdef class SoupRunner:
    """`describe(cells, window, bounds)` gives a cluster's (period, track, apgcodes).

    It gives None if the cells do not repeat, or if there are bounds and, run alone for the window,
    the cells leave them.
    """

    cdef Board board
    cdef Escapes escapes
    cdef object describe
    cdef dict known
    cdef CellList live, marks
    cdef Buffer indices, key, tracks
    cdef int window
    cdef int track_count
    cdef list codes
    cdef readonly bint exploded

    def __cinit__(self, tuple tables not None, describe):
        self.board = Board(tables)
        self.escapes = Escapes(self.board)
        self.describe, self.known = describe, {}
        self.live, self.marks = CellList(), CellList()
        self.indices, self.key, self.tracks = Buffer(), Buffer(), Buffer()

    def census(self, int left, int top, tuple rows not None):
        """The apgcode of each object, or None if the soup exploded or outgrew this engine."""
        self.board.clear()
        self.escapes.clear()
        self.load(ORIGIN + left, ORIGIN + top, rows)
        cdef bint settled = self.settle()
        self.exploded = not settled and self.explodes()
        return self.codes if settled else None

    cdef int load(self, int left, int top, tuple rows) except -1:
        cdef int x, y, width
        for y, row in enumerate(rows):
            x = left
            while row:
                width = TILE_CELLS - x % TILE_CELLS
                self.board.add_cells(x, top + y, row & ((1 << width) - 1))
                row >>= width
                x += width
        return 0

    cdef bint explodes(self) noexcept:
        return (
            self.board.state.population > MAX_POPULATION
            or self.board.state.awake_count > MAX_AWAKE
        )

    cdef int settle(self) except -1:
        cdef int populations[2 * MAX_LAG]  # of the latest checks, in a ring
        cdef int streaks[MAX_LAG + 1]  # for each lag, the checks in a row at which it has held
        cdef int lag, period, population, checks = 0, failures = 0, wait = 0
        cdef Verdict outcome
        memset(streaks, 0, sizeof(streaks))
        while self.board.generation < MAX_SOUP_AGE and not self.explodes():
            if not self.board.run(MAX_LEAPS, False) or self.escapes.put_back() < 0:
                return False
            self.escapes.take_off()
            population = self.board.state.population + self.escapes.population
            populations[checks % (2 * MAX_LAG)] = population
            period = 0
            for lag in reversed(range(1, 1 + (MAX_LAG if checks > LONG_LIVED else min(checks, 1)))):
                if populations[(checks - lag) % (2 * MAX_LAG)] != population:
                    streaks[lag] = 0
                    continue
                streaks[lag] += 1
                if streaks[lag] >= REPEATS + 2 * (lag - 1):
                    period = lag
            checks += 1
            if checks < wait or (self.board.state.awake_count and not period):
                continue

            if not self.board.state.awake_count:
                self.window = LEAP
            else:  # the first guess covers the commonest periods: 3, 4 and 6
                self.window = (period * CHECK_INTERVAL << failures) // (2 if period == 1 else 1)
            outcome = self.separate()
            if outcome == SETTLED or outcome == TOO_LARGE:
                return outcome == SETTLED
            failures += outcome == NOT_PERIODIC
            memset(streaks, 0, sizeof(streaks))
            wait = checks + REPEATS
        return False

    cdef Verdict separate(self) except *:
        """Tries to prove that the soup is ash. It widens the window to fit the periods it finds."""
        cdef int tried = 0
        cdef Verdict outcome = TOO_LARGE
        while tried < self.window <= MAX_WINDOW:
            tried = self.window
            outcome = self.separate_once()
            if outcome == NOT_PERIODIC or outcome == TOO_LARGE:
                return outcome
        return outcome if tried == self.window else TOO_LARGE

    cdef Verdict separate_once(self) except *:
        cdef int returned = 0, start = self.board.generation, end = start + self.window
        self.board.read(self.live)
        self.board.wake_all()
        while self.board.generation < end and not returned:
            if not self.board.run(min(MAX_LEAPS, (end - self.board.generation) // LEAP), True):
                return TOO_LARGE
            returned = self.escapes.put_back()
        self.board.take_marks(self.marks)
        if returned:
            return WILL_MEET if returned > 0 else TOO_LARGE

        cdef CellList live = self.live, marks = self.marks
        cdef int near
        for near in range(TOUCHING if self.window <= CHECK_INTERVAL else NEAR, NEAR + 1):
            self.codes, self.track_count = [], 0
            if self.add_clusters(live.cells, live.count, marks.cells, marks.count, near, 0):
                break
        else:
            return NOT_PERIODIC
        cdef int index
        cdef Convoy* convoy
        for index in range(self.escapes.count):
            convoy = &self.escapes.convoys[index]
            self.add_clusters(
                convoy.cells, convoy.count, convoy.cells, convoy.count, NEAR_IN_CONVOY,
                start - convoy.generation,
            )
        return WILL_MEET if will_meet(<Track*>self.tracks.data, self.track_count) else SETTLED

    cdef int add_clusters(
        self, const Cell* live, int count, const Cell* marks, int mark_count, int near, int age
    ) except -1:
        """Groups the cells as their marks group. False if some cluster does not repeat."""
        self.indices.reserve((3 * mark_count + 1) * sizeof(int32_t))
        self.key.reserve((mark_count + 1) * sizeof(Cell))
        cdef int32_t* leaders = <int32_t*>self.indices.data
        cdef int32_t* following = leaders + mark_count  # a list for each group, from its leader
        cdef int32_t* alive = following + mark_count
        find_groups(marks, leaders, mark_count, near)

        cdef int mark, size, index = count - 1
        memset(following, END, mark_count * sizeof(int32_t))
        for mark in reversed(range(mark_count)):
            alive[mark] = index >= 0 and marks[mark] == live[index]
            index -= alive[mark]
            if leaders[mark] != mark:
                following[mark], following[leaders[mark]] = following[leaders[mark]], mark

        # A key is each mark with its state, after the window for which the marks are bounds, or 0.
        cdef Cell* key = <Cell*>self.key.data
        for mark in range(mark_count):
            if leaders[mark] == mark:
                key[0], index, size = self.window if near == TOUCHING else 0, mark, 1
                while index != END:
                    key[size] = 2 * (marks[index] - marks[mark]) + alive[index]
                    index, size = following[index], size + 1
                if not self.add_cluster(key, size, marks[mark], age):
                    return False
        return True

    cdef int add_cluster(self, const Cell* key, int size, Cell first, int age) except -1:
        """The key is of the cluster as it was `age` generations ago, with its first mark there."""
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
        self.codes.extend(cluster.codes)

        cdef Track track = cluster.track
        cdef double x = column_of(first) + age * track.vx, y = row_of(first) + age * track.vy
        self.tracks.reserve((self.track_count + 1) * sizeof(Track))
        (<Track*>self.tracks.data)[self.track_count] = Track(
            track.left + x, track.top + y, track.right + x, track.bottom + y, track.vx, track.vy
        )
        self.track_count += 1
        return True

    cdef KnownCluster learn(self, const Cell* key, int size):
        cdef Cell entry, cell
        marks, live = [], []
        for entry in key[1:size]:
            cell = entry >> 1
            marks.append((column_of(cell), row_of(cell - column_of(cell))))
            if entry & 1:
                live.append(marks[len(marks) - 1])
        cdef KnownCluster cluster = KnownCluster()
        if facts := self.describe(live, self.window, marks if key[0] else None):
            cluster.period, (left, top, right, bottom, vx, vy), cluster.codes = facts
            cluster.track = Track(left, top, right, bottom, vx, vy)
        return cluster


cdef bint will_meet(const Track* tracks, int count) noexcept:
    cdef int mover, other
    cdef TimeSpan time
    for mover in range(count):
        if tracks[mover].vx or tracks[mover].vy:
            for other in range(count):
                time = encounter(&tracks[mover], &tracks[other], NEAR)
                if max(time.start, 0) <= time.end:
                    return True
    return False
