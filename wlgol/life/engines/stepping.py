"""The engines that step one generation at a time: tiles, and the flat array.

Their costs are predictable. Each is a rate times a count of tiles: those that are awake, or those
that the array covers. A rate starts as the constant below, and then follows what is measured.
"""

from abc import abstractmethod
from math import inf, sqrt
from time import thread_time
from typing import ClassVar

from wlgol.life.dynamics import Dynamics, FlatStepper, Planes, Stepper, TileStepper
from wlgol.life.engines.engine import Engine, Steppers, Workload, as_float

MEMORY_SECONDS = 0.001  # earlier measurements count for as much as a new one of this length
# After more generations than this, the tiles that are awake say little of how many have changed.
LONGEST_TIMED_READ = 1024


class Rate:
    """Seconds for a unit of work: a guess, until it has been measured."""

    def __init__(self, guess: float) -> None:
        self.value, self._weight = guess, 0.0

    def measure(self, seconds: float, units: float) -> None:
        if seconds and units:  # the mean is geometric, so that one interruption counts for little
            share = seconds / (seconds + self._weight)
            self.value *= (seconds / units / self.value) ** share
            self._weight = min(self._weight + seconds, MEMORY_SECONDS)


class Stepping(Engine):
    # Seconds for one tile, measured in Life on one thread, with a thousand to half a million tiles.
    LOAD: ClassVar[float]
    STEP: ClassVar[float]
    READ: ClassVar[float]
    stepper: Stepper

    def __init__(self, steppers: Steppers, work: Workload) -> None:
        super().__init__(steppers, work)
        self._step_rate, self._read_rate = Rate(self.STEP / sqrt(steppers.threads)), Rate(self.READ)
        self._unread = 0  # generations
        self._is_warm = False  # the first run after a full load meets cold caches and new pages

    @abstractmethod
    def _expected_tiles(self) -> float:
        """How many tiles a generation of the workload would step."""

    @abstractmethod
    def _stepped_tiles(self) -> int:
        """How many tiles the next generation of the loaded pattern steps."""

    def survey(self) -> None:
        """Bring the workload's counters up to date with the loaded pattern."""
        self._work.tiles = max(self.stepper.tile_count, 1)
        self._work.awake = max(self.stepper.awake_count, 1)

    def price(self) -> float:
        if (tiles := self._expected_tiles()) == inf:
            return inf
        pace = self._step_rate.value * tiles
        between_reads = min(as_float(self._work.count), max(self._work.within / pace, 1.0))
        return pace + self._read_rate.value * tiles / between_reads

    def read_seconds(self) -> float:
        return self._read_rate.value * self._expected_tiles()

    def load(self, planes: Planes, generation: int) -> None:
        self.stepper.load(planes, generation)

    def run(self, count: int, seconds: float) -> int:
        tiles, start = self._stepped_tiles(), thread_time()
        done = self.stepper.run(count, seconds)
        steps = as_float(done) * (tiles + self._stepped_tiles()) / 2
        if self._is_warm:
            self._step_rate.measure(thread_time() - start, steps)
        self._unread, self._is_warm = self._unread + done, True
        return done

    def planes(self) -> Planes:
        start = thread_time()
        planes = self.stepper.planes()
        if self._unread <= LONGEST_TIMED_READ:
            self._read_rate.measure(thread_time() - start, self._stepped_tiles())
        self._unread = 0
        return planes

    def release(self) -> None:
        self._is_warm = False
        if (held := self._steppers.get(type(self))) and held.tile_count:
            super().release()


class Tiles(Stepping):
    """For small and sparse activity. It runs every rule, on every grid."""

    title = "The tile engine"
    LOAD, STEP, READ = 1e-6, 3e-8, 4e-7
    stepper: TileStepper

    @staticmethod
    def new_stepper(dynamics: Dynamics, threads: int) -> TileStepper:
        return dynamics.tile_stepper(threads)

    def load_seconds(self) -> float:
        held = self._steppers.get(Tiles)
        return self.LOAD * max(self._work.tiles - (held.tile_count if held else 0), 0.0)

    def survey(self) -> None:
        super().survey()
        work = self._work
        # Finding the box visits every tile, which only a busy pattern can afford, or gain by.
        work.box = self.stepper.box if work.awake * self.STEP > work.tiles * Flat.STEP else None

    def _expected_tiles(self) -> float:
        return self._work.awake

    def _stepped_tiles(self) -> int:
        return self.stepper.awake_count


class Flat(Stepping):
    """For a region that is busy all over."""

    title = "The flat engine"
    LOAD, STEP, READ = 2e-7, 1e-8, 3.5e-7
    stepper: FlatStepper

    def __init__(self, steppers: Steppers, work: Workload) -> None:
        super().__init__(steppers, work)
        self.release()  # the array of another pattern is of no use

    @staticmethod
    def new_stepper(dynamics: Dynamics, threads: int) -> FlatStepper | None:
        fits = dynamics.grid is None or dynamics.grid.is_plain
        return dynamics.flat_stepper(threads) if fits else None

    def load_seconds(self) -> float:
        return self.LOAD * self._expected_tiles()

    def _expected_tiles(self) -> float:
        stepper, box = self.stepper, self._work.box
        return stepper.tile_count or (as_float(stepper.area_for(box)) if box else inf)

    def _stepped_tiles(self) -> int:
        return self.stepper.tile_count
