"""The engines that jump: HashLife and StreamLife.

They go in strides that grow, so that there is always a recent generation to show. A stride is a
power of two, and steps end on its multiples. A long step then meets the same squares that the short
ones before it did, and finds their results. While steps are quick the stride leaps ahead; a leap
that proves slow is given up, and its results serve shorter steps.
"""

from contextlib import suppress
from math import inf
from time import monotonic, thread_time

from wlgol.errors import LimitError
from wlgol.life.dynamics import Dynamics, HashLifeStepper, Planes, StreamLifeStepper
from wlgol.life.engines.engine import Engine, Steppers, Workload, as_float
from wlgol.store._budget import ThrashingError, thrashing
from wlgol.store._store import MemoryLimitError, shortage_count
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Grid

SHORTEST_JUMP = 16  # generations; HashLife takes about as long over fewer
QUICK_SECONDS = 0.0005  # after a step as quick as this, the stride leaps
LEAP_SECONDS = 0.2  # the time that a leap is given; in a watched run, any long step is a leap

# A run ends with `ThrashingError` when it passes all three of these limits.
MANY_STEPS = 1 << 16  # still to go, at the longest stride that has worked
MOST_SHORTAGES = 64  # of memory, each of which loses results
SHORTAGE_SECONDS = 3.0  # spent on the steps in which memory ran short

# Pairs of squares that passed each other, for each that had to be cut finer. It was 0.23 or more on
# the four giants on which StreamLife gains, and 0.11 or less on the thirteen on which it loses.
PAYING_PASSES = 0.15
# A sample is a small part of the pattern. Of those from eight giants, the ones that held passing
# streams gave 0.34 or more, and the others 0.13 or less.
SAMPLE_PASSES = 0.25
MOST_SAMPLES = 32  # at one time; the streams of the Orthogonoid's synthesis first meet in one of 12
SAMPLE_TILES = 1024  # enough to count passes in
SAMPLE_SECONDS = 0.005  # that counting takes


class Jumping(Engine):
    stepper: HashLifeStepper

    def __init__(self, steppers: Steppers, work: Workload) -> None:
        super().__init__(steppers, work)
        self.pace = inf  # seconds a generation, lately
        self.loss = 0.0  # seconds beyond what a simpler engine would have taken, in this trial
        self.past_loss = 0.0  # the same, in all the trials that it has failed
        self.cautious_above = inf  # at a slower pace than this, the stride only doubles
        self.patience = inf  # seconds, after which a long step is given up for shorter ones
        self._planes: Planes = ()
        self._generation = 0
        self._stride = self._proven_stride = SHORTEST_JUMP  # the next, and the last that worked
        self._step = 0  # the current one, or the last
        self._began = 0.0
        self._unfinished = 0.0  # seconds spent on a step that ran out of time, and can be resumed
        self._last_duration = inf
        self._least_duration = 0.0  # of the last shortest jump: what rebuilding the tree takes
        self._leap_failed = False
        self._shortages, self._shortage_seconds = 0, 0.0

    def price(self) -> float:
        return self.pace

    def load(self, planes: Planes, generation: int) -> None:
        if planes != self._planes and self._unfinished:
            self._back_off()
        self._planes, self._generation = planes, generation

    def take_stride(self, other: "Jumping") -> None:
        self._stride = self._proven_stride = max(self._proven_stride, other._proven_stride)

    def keeps_up(self, count: int) -> bool:
        """Whether a caller who is watching is only a few strides ahead of it."""
        return self._work.is_watched and count <= 16 * self._stride

    def outweighs_rebuilding(self) -> bool:
        """Whether the last step did much more than rebuild the tree."""
        return 2 * self._least_duration < self._last_duration < inf

    def looks_useful(self, planes: Planes, seconds: float) -> bool:
        """Whether a test that takes about so long gives a reason to try this engine."""
        return True

    def proves_useless(self) -> bool:
        """Whether its own counters say that the engine before it would do better."""
        return False

    def next_step(self, count: int) -> int:
        """The generations that `run` will attempt."""
        if self._unfinished and self._step <= count:
            return self._step
        if count > self._stride:
            return self._stride - self._generation % self._stride
        # If there is time for only one step, a power of two finds the most results of earlier ones.
        is_last = self._work.within < self._last_duration < inf
        return 1 << (count.bit_length() - 1) if is_last else count

    def run(self, count: int, seconds: float) -> int:
        is_watched = self._work.is_watched
        step = self._step = self.next_step(count)
        is_leap = step > (SHORTEST_JUMP if is_watched else 2 * self._proven_stride)
        if not is_watched and count > self._proven_stride * MANY_STEPS:
            self._check_for_thrashing()
            seconds = min(seconds, SHORTAGE_SECONDS)
        patience = self.patience if step > 16 * SHORTEST_JUMP else inf
        seconds = min(seconds, patience)
        if is_leap:
            seconds = min(seconds, self._leap_seconds())
        elif self._unfinished > LEAP_SECONDS:
            # When memory is short, each attempt may lose the last one's results, and never end.
            seconds = max(seconds, self._unfinished)
        try:
            planes, spent = self._attempt(step, seconds)
        except ThrashingError:
            raise
        except MemoryLimitError:
            # A step holds several generations of the pattern at once, so a shorter one may fit.
            if step == 1 or not (is_leap or is_watched or count <= step * MANY_STEPS):
                raise
            self._shorten(min(step // 16 or 1, self._proven_stride))
            return 0

        if planes is None:
            self._unfinished = spent
            self.pace = max(self.pace, spent / as_float(step))
            if is_leap and spent > self._leap_seconds() * 0.9:
                self._give_up_leap()
            elif spent > patience * 0.9:
                self._shorten(step // 16)
            return 0
        self._planes = planes
        self._generation += step
        self._unfinished, self._last_duration = 0.0, spent
        self.pace = spent / as_float(step)
        if step <= SHORTEST_JUMP:
            self._least_duration = spent
        if self._stride < count:
            self._proven_stride = self._stride
            self._stride *= self._stride_factor()
        return step

    def underway(self) -> int:
        """Half of the step when it has lasted as long as the one before, and never all of it."""
        elapsed = thread_time() - self._began
        step = min(self._step, 4 * self._proven_stride)  # a leap may well be given up
        return step * int(1000 * elapsed / (elapsed + self._last_duration + 1e-6)) // 1000

    def planes(self) -> Planes:
        return self._planes

    def release(self) -> None:
        super().release()
        self.load((), 0)

    def _attempt(self, step: int, seconds: float) -> tuple[Planes | None, float]:
        """The later planes unless time ran out, and the seconds of all attempts at this step."""
        stepper = self.stepper  # making one is no part of the step's time
        self._began = thread_time() - self._unfinished
        before = shortage_count()
        planes = stepper.advance(self._planes, self._generation, step, monotonic() + seconds)
        spent = thread_time() - self._began
        if shortages := shortage_count() - before:
            self._shortages += shortages
            self._shortage_seconds += spent - self._unfinished
        return planes, spent

    def _check_for_thrashing(self) -> None:
        if self._shortages > MOST_SHORTAGES and self._shortage_seconds > SHORTAGE_SECONDS:
            raise thrashing("computing lost results again")

    def _leap_seconds(self) -> float:
        """Where even the shortest step is slow, longer ones make it little worse."""
        return max(LEAP_SECONDS, 3 * self._least_duration)

    def _stride_factor(self) -> int:
        """How many times longer than the last stride the next should be."""
        spent, is_watched = self._last_duration, self._work.is_watched
        is_cautious = self.pace > self.cautious_above
        if spent < QUICK_SECONDS and not is_cautious:
            may_leap_far = not (is_watched or self._leap_failed)
            return max(8, 1 << self._stride.bit_length() // 2) if may_leap_far else 8
        if is_watched:
            return 2 if spent < self._leap_seconds() / 2 else 1
        is_cheap = spent < max(LEAP_SECONDS / 4, 1.5 * self._least_duration)
        return 4 if is_cheap and not is_cautious else 2

    def _give_up_leap(self) -> None:
        self._leap_failed = True
        self._back_off()
        if self._work.is_watched:  # so that a second failure in a row backs off much further
            self._proven_stride = 1 << self._stride.bit_length() // 2

    def _back_off(self) -> None:
        self._shorten(max(min(self._step // 2, 2 * self._proven_stride), SHORTEST_JUMP))

    def _shorten(self, longest: int) -> None:
        self._stride = self._proven_stride = 1 << (longest.bit_length() - 1)
        self._unfinished = 0.0


class HashLife(Jumping):
    """For regular patterns, on the plane or on a torus whose sides are powers of two."""

    title = "HashLife"

    @staticmethod
    def new_stepper(dynamics: Dynamics, threads: int) -> "HashLifeStepper | TiledTorus | None":
        grid = dynamics.grid
        if grid and not TiledTorus.can_hold(grid):
            return None
        stepper = dynamics.hashlife_stepper(threads)
        return TiledTorus(stepper, grid) if stepper and grid else stepper


class StreamLife(Jumping):
    """For streams of ships that pass each other. On anything else it is slower than HashLife."""

    title = "StreamLife"
    stepper: StreamLifeStepper

    def __init__(self, steppers: Steppers, work: Workload) -> None:
        super().__init__(steppers, work)
        self._samples = 0
        self.release()  # the counters of another pattern would mislead

    @staticmethod
    def new_stepper(dynamics: Dynamics, threads: int) -> StreamLifeStepper | None:
        return None if dynamics.grid else dynamics.streamlife_stepper(threads)

    def looks_useful(self, planes: Planes, seconds: float) -> bool:
        samples = min(1 + int(seconds / SAMPLE_SECONDS), MOST_SAMPLES)
        return any(self._has_passing_streams(planes) for _ in range(samples))

    def _has_passing_streams(self, planes: Planes) -> bool:
        """In a new sample."""
        stepper = self.stepper
        self._samples += 1
        halvings = int(self._work.tiles / SAMPLE_TILES).bit_length()
        with suppress(LimitError):
            sample: Planes | None = (_part_of(planes[0], halvings, self._samples),)
            for _ in range(2):  # the first step only sorts the cells
                sample = sample and stepper.advance(sample, 0, SHORTEST_JUMP, inf)
        is_useful = stepper.passes > SAMPLE_PASSES * stepper.misses
        self.release()
        return is_useful

    def proves_useless(self) -> bool:
        passes, misses = self.stepper.passes, self.stepper.misses
        return misses > SAMPLE_TILES and passes < PAYING_PASSES * misses


def _part_of(tree: Tree, halvings: int, seed: int) -> Tree:
    """Each halving cuts the box round the cells across its longer side, and keeps one half."""
    choices = seed * 0x9E3779B97F4A7C15  # bits that look random, and differ from seed to seed
    for halving in range(halvings):
        left, top, width, height = tree.bbox or (0, 0, 1, 1)
        second = choices >> halving % 64 & 1
        if width > height:
            tree = tree.crop(left + second * width // 2, top, (width + 1) // 2, height)
        else:
            tree = tree.crop(left, top + second * height // 2, width, (height + 1) // 2)
    return tree


class TiledTorus:
    """A torus evolves as a plane that is tiled with it, and a tree holds that in a few nodes."""

    def __init__(self, stepper: HashLifeStepper, grid: Grid) -> None:
        self._stepper, self._grid = stepper, grid

    @staticmethod
    def can_hold(grid: Grid) -> bool:
        return grid.is_plain and grid.kind == "T" and (grid.width * grid.height).bit_count() == 1

    def advance(
        self, planes: Planes, generation: int, count: int, deadline: float
    ) -> Planes | None:
        grid = self._grid
        # The centre of the square is the result, and its south-east quarter must hold the torus.
        level = max(grid.width, grid.height, 2 * count, 32).bit_length() + 1
        tiled = tuple(self._tiled(plane, 1 << (level - 1)) for plane in planes)
        centre = self._stepper.advance(tiled, generation, count, deadline, level)
        return centre and tuple(
            plane.crop(0, 0, grid.width, grid.height).translate(grid.left, grid.top)
            for plane in centre
        )

    def _tiled(self, tree: Tree, reach: int) -> Tree:
        """Copies out to `reach` on every side of the origin, where one of them has its corner."""
        _, width, height, *_ = grid = self._grid
        tree = tree.translate(-grid.left, -grid.top)
        while width < reach or height < reach:
            if width <= height:
                tree, width = tree | tree.translate(width, 0), 2 * width
            else:
                tree, height = tree | tree.translate(0, height), 2 * height
        tree |= tree.translate(-reach, 0)
        return tree | tree.translate(0, -reach)
