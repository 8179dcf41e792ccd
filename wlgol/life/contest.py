"""The `auto` engine: tiles and HashLife take turns on one pattern, and the faster one leads.

Nothing about a pattern says which will win, and the answer changes as it evolves, so the engine
that is behind is tried again each time that the work has grown by a share. Tiles show their pace
in a few generations. HashLife starts slowly and gathers speed as it learns, so its trial goes on,
over many calls if need be, until it wins or has lost as much time as it was allowed.
"""

from contextlib import suppress
from time import monotonic

from wlgol._life import tiles_needed
from wlgol.errors import LimitError
from wlgol.life.dynamics import Dynamics
from wlgol.life.engines import SHORTEST_JUMP, Jumps, Planes, Tiles, as_float

LOAD_SECONDS = 3e-7  # for each tile, into the engine or out of it
BEST_TILE_PACE = 2e-11  # seconds a generation for each tile, when nearly all are asleep
WORST_TILE_PACE = 4e-8  # and when all are awake
QUICK_LOAD_SECONDS = 0.01  # tiles lead from the start if they load as quickly as this
SHORTEST_SLICE = 0.0003
TRIAL_SPACING = 1.4  # a trial is due when the time spent has grown by this factor
LONG_RUN = 4096  # generations; only in as many can HashLife gain from repetition in time
GRACE_SECONDS = 0.002  # enough for HashLife to learn a small pattern
WINNING_MARGIN = 0.8


class Contest:
    def __init__(self, dynamics: Dynamics, threads: int) -> None:
        self._dynamics, self._threads = dynamics, threads
        self._jumps = Jumps(dynamics)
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
        before = None if self._ahead else self._planes
        self._planes, self._generation, self._ahead = planes, generation, 0
        if planes != before:
            self._begin(first=before == ())
        self._switch_to(self._running)

    def run(self, count: int, seconds: float, hurried: bool) -> int:
        if self._tiles is None:
            return self._lead_with_jumps(count, seconds, hurried)
        try:
            if self._running is self._tiles:
                return self._lead_with_tiles(self._tiles, count, seconds, hurried)
            return self._try_jumps(self._tiles, count, seconds, hurried)
        except LimitError:
            if self._running is self._jumps:
                self._allowed = 0.0
                self._switch_to(self._tiles)
            else:
                self._retire_tiles()
            return 0

    def underway(self) -> int:
        return self._running.underway()

    def planes(self) -> Planes:
        if self._ahead:
            try:
                self._planes = self._running.planes()
            except LimitError:
                self._retire_tiles()
                self._planes = self._jumps.planes()
            self._generation += self._ahead
            self._ahead = 0
        return self._planes

    def _begin(self, first: bool) -> None:
        """Forget the measurements, which were of another pattern."""
        self._spent = self._lost = self._tile_pace = 0.0
        self._next_trial = SHORTEST_SLICE
        if first or self._tiles:
            held = self._tiles.count if self._tiles else 0
            load_seconds = as_float(tiles_needed(self._planes) - held) * LOAD_SECONDS
            if load_seconds <= QUICK_LOAD_SECONDS:
                self._running = self._tiles = self._tiles or Tiles(self._dynamics, self._threads)
            else:
                self._running, self._tiles = self._jumps, None

    def _switch_to(self, engine: Tiles | Jumps) -> None:
        planes = self.planes()
        self._running = engine
        try:
            engine.load(planes, self._generation)
        except LimitError:
            self._retire_tiles()

    def _retire_tiles(self) -> None:
        """They cannot hold the pattern. HashLife makes up the generations lost with them."""
        self._running, self._tiles = self._jumps, None
        self._jumps.load(self._planes, self._generation)
        done = 0
        while done < self._ahead:
            done += self._jumps.run(self._ahead - done, float("inf"), False)

    def _slice(self, seconds: float) -> float:
        return min(seconds, max(self._next_trial - self._spent, SHORTEST_SLICE))

    def _run(self, count: int, seconds: float, hurried: bool) -> tuple[int, float]:
        start = monotonic()
        done = self._running.run(count, seconds, hurried)
        self._ahead += done
        return done, monotonic() - start

    def _trial_is_due(self) -> bool:
        if self._spent < self._next_trial:
            return False
        self._next_trial = self._spent * TRIAL_SPACING
        return True

    def _allowance(self, pace: float, count: int) -> float:
        """The time that trials may have lost by now, if the leader keeps this pace."""
        remaining = pace * as_float(count)
        whole = self._spent + remaining
        if count < LONG_RUN:
            return min(self._spent / 3, whole / 64)
        return min(self._spent / 3, whole / 8) + min(remaining / 2, GRACE_SECONDS)

    def _lead_with_tiles(self, tiles: Tiles, count: int, seconds: float, hurried: bool) -> int:
        if count < SHORTEST_JUMP:
            return self._run(count, seconds, hurried)[0]
        if self._trial_is_due():
            self._allowed = self._allowance(tiles.pace, count)
            if self._allowed - self._lost > 8 * tiles.count * LOAD_SECONDS:
                # Leave off where a stride of HashLife would have, so that its first is a whole one.
                odd = -(self._generation + self._ahead) % SHORTEST_JUMP
                done = self._run(odd or SHORTEST_JUMP, seconds, hurried)[0]
                self._hand_over(self._jumps)
                return done
        done, duration = self._run(count, self._slice(seconds), hurried)
        self._spent += duration
        return done

    def _hand_over(self, engine: Tiles | Jumps) -> None:
        start = monotonic()
        self._switch_to(engine)
        self._lost += monotonic() - start

    def _try_jumps(self, tiles: Tiles, count: int, seconds: float, hurried: bool) -> int:
        done, duration = self._run(count, min(seconds, self._allowed - self._lost), hurried)
        self._lost += duration - as_float(done) * tiles.pace
        if done and self._jumps.pace < tiles.pace * WINNING_MARGIN:
            self._tiles, self._tile_pace = None, tiles.pace
            self._lost = max(self._lost, 0.0)
        elif self._lost >= self._allowed:
            self._lost = self._allowed  # an overrun is a one-off cost, such as fresh memory
            self._hand_over(tiles)
        return done

    def _lead_with_jumps(self, count: int, seconds: float, hurried: bool) -> int:
        if self._trial_is_due() and (done := self._try_tiles(count)):
            return done
        done, duration = self._run(count, self._slice(seconds), hurried)
        self._spent += duration
        return done

    def _try_tiles(self, count: int) -> int:
        """If they lose, their generations are dropped, and HashLife goes on with its step."""
        pace = self._jumps.pace
        if pace < self._tile_pace:
            return 0
        needed = as_float(tiles_needed(self.planes()))
        load_seconds = needed * LOAD_SECONDS
        if pace > needed * WORST_TILE_PACE:  # they are all but sure to win
            stake = self._spent + pace * as_float(count)
        else:
            stake = self._allowance(pace, count)
        if stake - self._lost < load_seconds or pace < needed * BEST_TILE_PACE:
            return 0
        start = monotonic()
        tiles = Tiles(self._dynamics, self._threads)
        with suppress(LimitError):
            tiles.load(self._planes, self._generation)
            done = tiles.run(min(count, 3), load_seconds, False)  # until then, no tile can sleep
            if done < count:
                done += tiles.run(count - done, max(load_seconds / 4, SHORTEST_SLICE), False)
            self._tile_pace = tiles.pace
            if tiles.pace < pace * WINNING_MARGIN:
                self._running = self._tiles = tiles
                self._ahead += done
                return done
        self._lost += monotonic() - start
        return 0
