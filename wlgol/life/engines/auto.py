"""The `auto` engine: tiles and HashLife take turns on one pattern, and the faster one leads.

Nothing about a pattern says which will win, and the answer changes as it evolves, so the engine
that is behind is tried again each time that the work has grown by a share. Tiles show their pace
in a few generations. HashLife starts slowly and gathers speed as it learns, so its trial goes on,
over many calls if need be, until it wins or has lost as much time as it was allowed.
"""

from contextlib import suppress
from math import inf
from time import thread_time

from wlgol._life import tiles_needed
from wlgol.errors import LimitError
from wlgol.life.dynamics import Dynamics, HashLifeStepper
from wlgol.life.engines.engines import SHORTEST_JUMP, Jumps, Tiles, as_float
from wlgol.life.planes import Planes

LOAD_SECONDS = 3e-7  # for each tile, into the engine or out of it
BEST_TILE_PACE = 2e-11  # seconds a generation for each tile, when nearly all are asleep
WORST_TILE_PACE = 3e-8  # and when all are awake
QUICK_LOAD_SECONDS = 0.01  # tiles lead from the start if they load as quickly as this
SHORTEST_SLICE = 0.0003
TRIFLING_SECONDS = 0.0001  # a few generations as quick as this are not worth improving
TRIAL_SPACING = 1.4  # a trial is due when the time spent has grown by this factor
LONG_RUN = 4096  # generations; only in as many can HashLife gain from repetition in time
GRACE_SECONDS = 0.05  # what a long run may stake on HashLife from its very start
WARM_UP_SECONDS = 0.003  # what HashLife needs to learn even a small pattern
WINNING_MARGIN = 0.8


class AutoEngine:
    def __init__(self, dynamics: Dynamics, hashlife: HashLifeStepper, threads: int) -> None:
        self._dynamics, self._threads = dynamics, threads
        self._jumps = Jumps(hashlife)
        self._tiles: Tiles | None = None  # only while they lead
        self._running: Tiles | Jumps = self._jumps  # HashLife while tiles lead: it is on trial
        self._planes: Planes = ()  # the last that were loaded or read,
        self._generation = 0  # their generation,
        self._ahead = 0  # and how far the running engine has gone since
        self._spent = 0.0  # by the leaders, since the last edit
        self._next_trial = 0.0  # in terms of `_spent`
        self._lost = 0.0  # in trials
        self._allowed = 0.0  # the most that may be lost by the end of this trial
        self._tile_pace = 0.0  # when they last ran

    def load(self, planes: Planes, generation: int) -> None:
        if self._ahead or planes != self._planes:
            self._begin(planes)
        self._planes, self._generation, self._ahead = planes, generation, 0
        try:
            return self._running.load(planes, generation)
        except LimitError:
            pass  # leaving this block lets go of the tiles
        return self._retire_tiles()

    def run(self, count: int, seconds: float, interactive: bool) -> int:
        start = self._generation + self._ahead
        if self._tiles is None:
            self._lead_with_jumps(count, seconds, interactive)
        elif not self._run_beside_tiles(self._tiles, count, seconds, interactive):
            self._retire_tiles()
        return self._generation + self._ahead - start

    def underway(self) -> int:
        return self._running.underway()

    def planes(self) -> Planes:
        try:
            return self._read()
        except LimitError:
            pass
        self._retire_tiles()
        return self._read()

    def _read(self) -> Planes:
        if self._ahead:
            self._planes = self._running.planes()
            self._generation += self._ahead
            self._ahead = 0
        return self._planes

    def _begin(self, planes: Planes) -> None:
        """Forget the measurements, which were of another pattern."""
        self._spent = self._lost = self._tile_pace = 0.0
        self._next_trial = SHORTEST_SLICE
        if self._tiles or not self._planes:
            held = self._tiles.count if self._tiles else 0
            if as_float(tiles_needed(planes) - held) * LOAD_SECONDS <= QUICK_LOAD_SECONDS:
                self._running = self._tiles = self._tiles or Tiles(self._dynamics, self._threads)
            else:
                self._running, self._tiles = self._jumps, None

    def _run(self, count: int, seconds: float, interactive: bool) -> float:
        """Returns the time that it took."""
        start = thread_time()
        self._ahead += self._running.run(count, seconds, interactive)
        return thread_time() - start

    def _lead(self, count: int, seconds: float, interactive: bool) -> None:
        until_trial = max(self._next_trial - self._spent, SHORTEST_SLICE)
        self._spent += self._run(count, min(seconds, until_trial), interactive)

    def _trial_is_due(self) -> bool:
        if self._spent < self._next_trial:
            return False
        self._next_trial = self._spent * TRIAL_SPACING
        return True

    def _allowance(self, pace: float, count: int) -> float:
        """The time that trials may have lost by now, if the leader keeps this pace."""
        whole = self._spent + pace * as_float(count)
        if count < LONG_RUN:
            return min(self._spent / 3, whole / 64)
        most = max(whole / 8, min(whole / 2, WARM_UP_SECONDS))
        return min(self._spent / 3 + GRACE_SECONDS, most)

    # While tiles lead

    def _run_beside_tiles(
        self, tiles: Tiles, count: int, seconds: float, interactive: bool
    ) -> bool:
        """Returns whether the tiles still hold the pattern."""
        try:
            if self._running is self._jumps:
                self._try_jumps(tiles, count, seconds)
            elif count < SHORTEST_JUMP and tiles.pace < TRIFLING_SECONDS:
                self._ahead += tiles.run(count, seconds, interactive)
            elif not (self._trial_is_due() and self._call_jumps(tiles, count, seconds)):
                self._lead(count, seconds, interactive)
        except LimitError:
            return False
        return True

    def _call_jumps(self, tiles: Tiles, count: int, seconds: float) -> bool:
        """Begin HashLife's trial, if that can be afforded."""
        self._tile_pace, self._allowed = tiles.pace, self._allowance(tiles.pace, count)
        if self._allowed - self._lost < 3 * tiles.count * LOAD_SECONDS + SHORTEST_SLICE:
            return False
        # Leave off where a stride would have, so that HashLife's first step is a whole one.
        if 0 < (odd := -(self._generation + self._ahead) % SHORTEST_JUMP) < count:
            self._run(odd, seconds, False)
        self._hand_over(self._jumps)
        return True

    def _try_jumps(self, tiles: Tiles, count: int, seconds: float) -> None:
        before = self._ahead
        try:
            self._lost += self._run(count, min(seconds, self._allowed - self._lost), True)
        except LimitError:
            self._lost = self._allowed
        self._lost = max(self._lost - as_float(self._ahead - before) * self._tile_pace, 0.0)
        if self._ahead > before and self._jumps.pace < self._tile_pace * WINNING_MARGIN:
            self._tiles = None
        elif self._lost >= self._allowed:
            self._lost = self._allowed  # an overrun is a one-off cost, such as fresh memory
            self._hand_over(tiles)

    def _hand_over(self, engine: Tiles | Jumps) -> None:
        start = thread_time()
        planes = self._read()
        self._running = engine
        engine.load(planes, self._generation)
        self._lost += thread_time() - start

    def _retire_tiles(self) -> None:
        """They cannot hold the pattern. HashLife makes up the generations lost with them."""
        self._running, self._tiles = self._jumps, None
        self._jumps.load(self._planes, self._generation)
        done = 0
        while done < self._ahead:
            done += self._jumps.run(self._ahead - done, inf, False)

    # While HashLife leads

    def _lead_with_jumps(self, count: int, seconds: float, interactive: bool) -> None:
        if self._trial_is_due() and self._jumps.pace > self._tile_pace:
            start = thread_time()
            with suppress(LimitError):
                self._try_tiles(count, self._jumps.pace)
            if self._tiles:
                return
            self._lost += thread_time() - start
        self._lead(count, seconds, interactive)

    def _try_tiles(self, count: int, pace: float) -> None:
        """If they lose, their generations are dropped, and HashLife goes on with its step."""
        needed = as_float(tiles_needed(self._read()))
        load_seconds = needed * LOAD_SECONDS
        is_sure = pace > needed * WORST_TILE_PACE
        stake = self._spent + pace * as_float(count) if is_sure else self._allowance(pace, count)
        if stake - self._lost < load_seconds or pace < needed * BEST_TILE_PACE:
            return
        tiles = Tiles(self._dynamics, self._threads)
        tiles.load(self._planes, self._generation)
        done = tiles.run(min(count, 3), load_seconds, False)  # until then, no tile can sleep
        if done < count:
            done += tiles.run(count - done, max(load_seconds / 4, SHORTEST_SLICE), False)
        self._tile_pace = tiles.pace
        if is_sure or tiles.pace < pace * WINNING_MARGIN:
            self._running = self._tiles = tiles
            self._ahead += done
