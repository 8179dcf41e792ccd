"""The engine that jumps, by HashLife.

It goes in strides that grow, so that there is always a recent generation to show. A stride is a
power of two, and steps end on its multiples. A long step then meets the same squares that the short
ones before it did, and finds their results. While steps are quick the stride leaps ahead; a leap
that proves slow is given up, and its results serve shorter steps.
"""

from math import inf
from time import monotonic

from wlgol.life.dynamics import HashLifeStepper, Planes
from wlgol.life.engines.interface import TimeSource, as_float
from wlgol.store._budget import ThrashingError, thrashing
from wlgol.store._store import MemoryLimitError, shortage_count

SHORTEST_JUMP = 16  # generations; HashLife takes about as long over fewer
QUICK_SECONDS = 0.0005  # after a step as quick as this, the stride leaps
LEAP_SECONDS = 0.2  # the time that a leap is given; in an interactive run, any long step is a leap

# A run with so many steps to go is given up once memory has run short so often, and for so long.
MANY_STEPS = 1 << 16
MOST_SHORTAGES, SHORTAGE_SECONDS = 64, 3.0


class HashLifeEngine:
    def __init__(self, stepper: HashLifeStepper, clock: TimeSource) -> None:
        self.pace = 0.0  # seconds a generation, lately
        self.cautious_above = inf  # at a slower pace than this, the stride only doubles
        self._stepper, self._clock = stepper, clock
        self._planes: Planes = ()
        self._generation = 0
        self._stride = self._proven_stride = SHORTEST_JUMP  # the next, and the last that worked
        self._step = 0  # the current one, or the last
        self._began = 0.0
        self._unfinished = 0.0  # seconds spent on a step that ran out of time, and can be resumed
        self._last_duration = inf
        self._leap_failed = False
        self._shortages, self._shortage_seconds = 0, 0.0

    def load(self, planes: Planes, generation: int) -> None:
        if planes != self._planes:
            if self._unfinished:
                self._back_off()
            self._proven_stride, self._leap_failed = SHORTEST_JUMP, False
            self._shortages, self._shortage_seconds = 0, 0.0
        self._planes, self._generation = planes, generation

    def next_step(self, count: int) -> int:
        """The generations that `run` will attempt."""
        return count if count <= self._stride else self._stride - self._generation % self._stride

    def run(self, count: int, seconds: float, interactive: bool) -> int:
        step = self._step = self.next_step(count)
        is_leap = step > (SHORTEST_JUMP if interactive else 2 * self._proven_stride)
        if not interactive and count > self._proven_stride * MANY_STEPS:
            self._check_for_thrashing()
            seconds = min(seconds, SHORTAGE_SECONDS)
        if is_leap:
            seconds = min(seconds, LEAP_SECONDS)
        elif self._unfinished > LEAP_SECONDS:
            # When memory is short, each attempt may lose the last one's results, and never end.
            seconds = max(seconds, self._unfinished)
        try:
            planes, spent = self._attempt(step, seconds)
        except ThrashingError:
            raise
        except MemoryLimitError:
            # A step holds several generations of the pattern at once, so a shorter one may fit.
            if step == 1 or not (is_leap or interactive or count <= step * MANY_STEPS):
                raise
            self._shorten(min(step // 16 or 1, self._proven_stride))
            return 0

        if planes is None:
            self._unfinished = spent
            self.pace = max(self.pace, spent / as_float(step))
            if is_leap and spent > LEAP_SECONDS * 0.9:
                self._give_up_leap(interactive)
            return 0
        self._planes = planes
        self._generation += step
        self._unfinished, self._last_duration = 0.0, spent
        self.pace = spent / as_float(step)
        if step < count:
            self._proven_stride = self._stride
            self._stride *= self._growth(spent, interactive)
        return step

    def underway(self) -> int:
        """Half of the step when it has lasted as long as the one before, and never all of it."""
        elapsed = self._clock() - self._began
        step = min(self._step, 4 * self._proven_stride)  # a leap may well be given up
        return step * int(1000 * elapsed / (elapsed + self._last_duration + 1e-6)) // 1000

    def planes(self) -> Planes:
        return self._planes

    def _attempt(self, step: int, seconds: float) -> tuple[Planes | None, float]:
        """The later planes unless time ran out, and the seconds of all attempts at this step."""
        self._began = self._clock() - self._unfinished
        before = shortage_count()
        planes = self._stepper.advance(self._planes, self._generation, step, monotonic() + seconds)
        spent = self._clock() - self._began
        if shortages := shortage_count() - before:
            self._shortages += shortages
            self._shortage_seconds += spent - self._unfinished
        return planes, spent

    def _check_for_thrashing(self) -> None:
        if self._shortages > MOST_SHORTAGES and self._shortage_seconds > SHORTAGE_SECONDS:
            raise thrashing("computing lost results again")

    def _growth(self, spent: float, interactive: bool) -> int:
        is_cautious = self.pace > self.cautious_above
        if spent < QUICK_SECONDS and not is_cautious:
            may_leap_far = not (interactive or self._leap_failed)
            return max(8, 1 << self._stride.bit_length() // 2) if may_leap_far else 8
        if interactive:
            return 2 if spent < LEAP_SECONDS / 2 else 1
        return 4 if spent < LEAP_SECONDS / 4 and not is_cautious else 2

    def _give_up_leap(self, interactive: bool) -> None:
        self._leap_failed = True
        self._back_off()
        if interactive:  # so that a second failure in a row backs off much further
            self._proven_stride = 1 << self._stride.bit_length() // 2

    def _back_off(self) -> None:
        self._shorten(max(min(self._step // 2, 2 * self._proven_stride), SHORTEST_JUMP))

    def _shorten(self, longest: int) -> None:
        self._stride = self._proven_stride = 1 << (longest.bit_length() - 1)
        self._unfinished = 0.0
