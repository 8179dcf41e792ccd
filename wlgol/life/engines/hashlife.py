"""The engine that jumps, by HashLife."""

from math import inf
from time import monotonic

from wlgol.life.dynamics import HashLifeStepper, Planes
from wlgol.life.engines.interface import Clock, as_float
from wlgol.store._store import Exhausted

SHORTEST_JUMP = 16  # generations; HashLife takes about as long over fewer


class HashLifeEngine:
    """Drives HashLife in strides that grow, so that there is always a recent generation to show.

    A stride is a power of two, and steps end on its multiples. A long step then meets the same
    squares that the short ones before it did, and finds their results. While steps are quick the
    stride leaps ahead; a leap that proves slow is given up, and its results serve shorter steps.
    """

    QUICK_SECONDS = 0.0005  # after a step as quick as this, the stride grows fast
    PATIENCE_SECONDS = 0.2  # for a leap, and for any step while someone is watching
    HOPELESS_STEPS = 1 << 16  # so many would be needed that memory is as good as spent

    def __init__(self, stepper: HashLifeStepper, clock: Clock) -> None:
        self.pace = 0.0  # seconds a generation, lately
        self.cautious_above = inf  # at a slower pace than this, the stride only doubles
        self._stepper, self._clock = stepper, clock
        self._planes: Planes = ()
        self._generation = 0
        self._stride = self._proven_stride = SHORTEST_JUMP
        self._step = 0  # the one in hand, or the last
        self._began = 0.0
        self._spent = 0.0  # on a step that ran out of time, and can be taken up again
        self._last_duration = inf

    def load(self, planes: Planes, generation: int) -> None:
        if planes != self._planes:
            if self._spent:
                self._back_off()
            self._proven_stride = SHORTEST_JUMP
        self._planes, self._generation = planes, generation

    def next_step(self, count: int) -> int:
        """The generations that `run` will attempt."""
        return count if count <= self._stride else self._stride - self._generation % self._stride

    def run(self, count: int, seconds: float, interactive: bool) -> int:
        stride, step = self._stride, self.next_step(count)
        self._step = step
        patient = step <= (SHORTEST_JUMP if interactive else 2 * self._proven_stride)
        if not patient:
            seconds = min(seconds, self.PATIENCE_SECONDS)
        elif self._spent > self.PATIENCE_SECONDS:
            # When memory is short, each attempt may lose the last one's results, and never end.
            seconds = max(seconds, self._spent)
        deadline = monotonic() + seconds
        self._began = self._clock() - self._spent
        try:
            planes = self._stepper.advance(self._planes, self._generation, step, deadline)
        except Exhausted:
            # A step holds several generations of the pattern at once, so a shorter one may fit.
            if step == 1 or (patient and not interactive and count > step * self.HOPELESS_STEPS):
                raise
            self._shorten(min(step // 16 or 1, self._proven_stride))
            return 0
        spent = self._clock() - self._began
        if planes is None:
            self._spent = spent
            self.pace = max(self.pace, spent / as_float(step))
            if not patient and spent > self.PATIENCE_SECONDS * 0.9:
                self._back_off()
                if interactive:  # so that a second failure in a row backs off much further
                    self._proven_stride = 1 << self._stride.bit_length() // 2
            return 0
        self._planes = planes
        self._generation += step
        self._spent, self._last_duration = 0.0, spent
        self.pace = spent / as_float(step)
        if step < count:
            self._proven_stride = stride
            self._stride *= self._growth(spent, interactive)
        return step

    def underway(self) -> int:
        """Half of the step when it has lasted as long as the one before, and never all of it."""
        elapsed = self._clock() - self._began
        step = min(self._step, 4 * self._proven_stride)  # a leap may well be given up
        return step * int(1000 * elapsed / (elapsed + self._last_duration + 1e-6)) // 1000

    def planes(self) -> Planes:
        return self._planes

    def _growth(self, spent: float, interactive: bool) -> int:
        if self.pace > self.cautious_above:
            return 2 if not interactive or spent < self.PATIENCE_SECONDS / 2 else 1
        if spent < self.QUICK_SECONDS:
            return 8 if interactive else max(8, 1 << self._stride.bit_length() // 2)
        if interactive:
            return 2 if spent < self.PATIENCE_SECONDS / 2 else 1
        return 4 if spent < self.PATIENCE_SECONDS / 4 else 2

    def _back_off(self) -> None:
        self._shorten(max(min(self._step // 2, 2 * self._proven_stride), SHORTEST_JUMP))

    def _shorten(self, longest: int) -> None:
        self._stride = self._proven_stride = 1 << (longest.bit_length() - 1)
        self._spent = 0.0
