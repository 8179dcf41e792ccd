"""The `auto` engine, which chooses between tiles and HashLife by measuring.

Tiles are predictable: a generation costs about what the last did. HashLife is not: it starts
slowly and gains speed as it learns, so its early pace says little. It is therefore judged by its
*loss*: the time that it has taken, less what tiles would have taken over the same generations.

One rule decides. HashLife runs while its loss is within an allowance, which is a small share of
what the whole run would take on tiles. It is tried again whenever the allowance has doubled.
"""

from collections.abc import Callable
from math import inf, sqrt

from wlgol.errors import LimitError
from wlgol.life.dynamics import Planes, TileStepper
from wlgol.life.engines.hashlife import SHORTEST_JUMP, HashLifeEngine
from wlgol.life.engines.interface import TimeSource, as_float

TRIAL_SHARE = 1 / 12  # of a run's time, spent on finding out which engine is faster
# Seconds for each tile, as measured on patterns of a thousand to half a million tiles.
TILE_LOAD = 1.5e-6
BUSY_TILE_PACE = 4.5e-8  # for a generation on one thread; assumed until tiles have run
IDLE_TILE_PACE = 1e-9  # with one in fifty awake; HashLife that beats this is left alone
FEW_TILES = 1 << 14  # so few load quickly enough for tiles to go first
SHORTEST_SLICE = 0.0003  # seconds; anything shorter cannot be measured
WARM_UP = 0.05  # seconds that HashLife may lose on a small pattern before it has learnt it
MAX_TILE_SECONDS = 86_400.0  # if tiles need longer, HashLife's lack of memory ends the run


class AutoEngine:
    def __init__(
        self,
        hashlife: HashLifeEngine,
        new_tiles: Callable[[], TileStepper],
        count_tiles: Callable[[Planes], int],
        threads: int,
        clock: TimeSource,
    ) -> None:
        self._hashlife, self._new_tiles, self._count_tiles = hashlife, new_tiles, count_tiles
        self._clock = clock
        self._tiles: TileStepper | None = None  # kept while HashLife has a loss to make up
        self._active: TileStepper | HashLifeEngine = hashlife
        self._planes: Planes = ()  # the last that were loaded or read,
        self._generation = 0  # their generation,
        self._ahead = 0  # and how far the active engine has gone since
        self._tile_count = self._first_tile_count = 0.0
        self._done = 0  # generations since the first count
        self._tile_pace = BUSY_TILE_PACE / sqrt(threads)  # seconds for one tile's generation
        self._tiles_fit = True
        self._spent = self._loss = self._next_probe = 0.0

    def load(self, planes: Planes, generation: int) -> None:
        if self._ahead or planes != self._planes:
            self._begin(planes)
        self._planes, self._generation, self._ahead = planes, generation, 0
        if not self._fits(self._active.load, planes, generation):
            self._give_up_tiles()

    def run(self, count: int, seconds: float, interactive: bool) -> int:
        start = self._generation + self._ahead
        if self._active is self._hashlife:
            self._run_hashlife(count, seconds, interactive)
        elif not self._fits(self._run_tiles, count, seconds):
            self._give_up_tiles()
        done = self._generation + self._ahead - start
        self._done += done
        return done

    def underway(self) -> int:
        return self._hashlife.underway() if self._active is self._hashlife else 0

    def planes(self) -> Planes:
        if not self._fits(self._read):
            self._give_up_tiles()
        return self._read()

    def _begin(self, planes: Planes) -> None:
        """Forget the last pattern's measurements, and choose the first engine for this one."""
        self._spent = self._loss = self._next_probe = 0.0
        self._tiles_fit, self._done = True, 0
        self._tile_count = self._first_tile_count = as_float(self._count_tiles(planes))
        held = self._tiles.tile_count if self._tiles else 0
        if self._tile_count - held <= FEW_TILES:
            self._active = self._tiles = self._tiles or self._new_tiles()
        else:
            self._active, self._tiles = self._hashlife, None

    def _read(self) -> Planes:
        if self._ahead:
            self._planes = self._active.planes()
            self._generation += self._ahead
            self._ahead = 0
        return self._planes

    def _tile_seconds(self, count: int) -> float:
        """The seconds that tiles would take, if the pattern goes on growing for a while."""
        grown = max(self._tile_count - self._first_tile_count, 0)
        to_grow = grown * (min(count, 8 * self._done) / (self._done or 1))
        return self._tile_pace * (self._tile_count + to_grow / 2) * as_float(count)

    def _allowance(self, count: int) -> float:
        # The second limit keeps a very long run from wasting much on a soup's early chaos.
        learning = WARM_UP + 8 * TILE_LOAD * self._tile_count
        return min(
            TRIAL_SHARE * (self._spent + self._tile_seconds(count)), learning + self._spent / 3
        )

    # On tiles

    def _run_tiles(self, count: int, seconds: float) -> None:
        assert self._tiles is not None
        # Reading the tiles out, HashLife's first step and coming back each cost about a load.
        least_loss = 3 * (TILE_LOAD * self._tile_count + SHORTEST_SLICE)
        # The first generations, with cold caches and no tile asleep, make tiles look slow.
        can_jump = min(self._done, count) > SHORTEST_JUMP
        if can_jump and self._allowance(count) > 2 * max(self._loss, least_loss):
            # Stop where a stride would, so that HashLife's first step is a whole one.
            if odd := -(self._generation + self._ahead) % SHORTEST_JUMP:
                self._ahead += self._tiles.run(odd, seconds)
            self._switch_to(self._hashlife)
            self._recount_keeping_pace()
            return
        self._ahead += self._measure(self._tiles, count, min(seconds, self._slice()))
        if not self._done:
            self._first_tile_count = self._tile_count

    def _recount_keeping_pace(self) -> None:
        """Tiles count their empty border too, and a tree does not."""
        count = as_float(self._count_tiles(self._planes)) or 1.0
        self._tile_pace *= self._tile_count / count
        self._tile_count = count

    def _slice(self) -> float:
        """Seconds to run tiles for. Short at first, so that HashLife gets an early trial."""
        return min(max(self._spent / 2, SHORTEST_SLICE), WARM_UP)

    def _measure(self, tiles: TileStepper, count: int, seconds: float) -> int:
        start = self._clock()
        done = tiles.run(count, seconds)
        took = self._clock() - start
        self._spent += took
        self._tile_count = max(tiles.tile_count, 1)
        self._tile_pace = took / (as_float(done) * self._tile_count)
        return done

    # On HashLife

    def _run_hashlife(self, count: int, seconds: float, interactive: bool) -> None:
        if not self._tiles_fit:
            self._ahead += self._hashlife.run(count, seconds, interactive)
            return
        step, done, failed = self._hashlife.next_step(count), 0, False
        # A step may be abandoned for tiles, so keep it short unless HashLife is well ahead.
        self._hashlife.cautious_above = self._tile_seconds(1) / 4
        start = self._clock()
        try:
            done = self._hashlife.run(count, min(seconds, self._slack(count, step)), interactive)
        except LimitError:
            if not interactive and self._tile_seconds(count) > MAX_TILE_SECONDS:
                raise
            failed = True
        took = self._clock() - start
        self._ahead += done
        self._spent += took
        self._loss = max(self._loss + took - self._tile_seconds(done), 0.0)
        if done == count and not interactive:
            return
        if not self._loss:
            self._tiles = None
        if done and self._spent > self._next_probe and not self._tiles:
            self._probe_tiles(count)
        if self._slack(count, step - done) <= 0:  # recount, as growth slows tiles too
            self._tile_count = as_float(self._count_tiles(self._read()))
        if failed or self._slack(count, step - done) <= 0:
            self._move_to_tiles(count)

    def _slack(self, count: int, step: int) -> float:
        """How much longer HashLife may take over a step. A loss must also pay for loading tiles."""
        load = 0 if self._tiles else TILE_LOAD * self._tile_count
        return max(self._allowance(count), load) + self._tile_seconds(step) - self._loss

    def _probe_tiles(self, count: int) -> None:
        """Measure tiles afresh, as most may now be asleep. Their generations are dropped."""
        self._tile_count = as_float(self._count_tiles(self._read()))
        load = TILE_LOAD * self._tile_count + SHORTEST_SLICE
        affordable = load <= TRIAL_SHARE * self._spent
        self._next_probe = 4 * self._spent if affordable else load / TRIAL_SHARE
        if affordable and self._hashlife.pace > IDLE_TILE_PACE * self._tile_count:
            tiles = self._new_tiles()
            self._tiles_fit = (
                self._fits(tiles.load, self._planes, self._generation)
                and self._fits(tiles.run, 3, inf)  # until then, no tile can sleep
                and self._fits(self._measure, tiles, SHORTEST_JUMP * count, load / 8)
            )
            self._recount_keeping_pace()

    # From one to the other

    def _switch_to(self, engine: TileStepper | HashLifeEngine) -> None:
        start = self._clock()
        planes = self._read()
        self._active = engine
        engine.load(planes, self._generation)
        self._loss += self._clock() - start

    def _move_to_tiles(self, count: int) -> None:
        self._loss = max(self._loss, self._allowance(count))
        self._tiles = self._tiles or self._new_tiles()
        if not self._fits(self._switch_to, self._tiles):
            self._give_up_tiles()

    def _give_up_tiles(self) -> None:
        """Tiles exceed the memory budget: switch to HashLife, and redo the lost generations."""
        self._active, self._tiles, self._tiles_fit = self._hashlife, None, False
        self._hashlife.load(self._planes, self._generation)
        done = 0
        while done < self._ahead:
            done += self._hashlife.run(self._ahead - done, inf, False)

    @staticmethod
    def _fits(call: Callable[..., object], *arguments: object) -> bool:
        """Whether a call stayed within the limits. Dropping the error frees what it refers to."""
        try:
            call(*arguments)
        except LimitError:
            return False
        return True
