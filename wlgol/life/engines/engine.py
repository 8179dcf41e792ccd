"""What the chooser asks of an engine, and what it tells one about the work."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from math import inf
from typing import Any, ClassVar

from wlgol.life.dynamics import Dynamics, Planes
from wlgol.trees.geometry import Box

# Seconds. The default is the thread's CPU time, so that a busy machine misleads no measurement.
TimeSource = Callable[[], float]


class Workload:
    """Counters of the pattern and of the current call, from which each engine works out a price."""

    tiles = 1.0  # that the pattern occupies
    awake = 1.0  # of those, the tiles that a generation changes
    box: Box | None = None  # round the pattern, if that may matter to the flat engine
    count = 1  # the generations after which the caller wants the cells,
    within = inf  # or the seconds, if those pass sooner


class Steppers:
    """The steppers of one rule. They outlast a pattern, since an edit changes few of its tiles."""

    def __init__(self, dynamics: Dynamics, threads: int) -> None:
        self.dynamics, self.threads = dynamics, threads
        self.made: dict[type[Engine], Any] = {}

    def of(self, kind: "type[Engine]") -> Any:
        """The stepper of one engine, or None if that engine cannot run the rule on its grid."""
        if kind not in self.made:
            self.made[kind] = kind.new_stepper(self.dynamics, self.threads)
        return self.made[kind]


class Engine(ABC):
    title: ClassVar[str]  # for messages

    def __init__(self, steppers: Steppers, work: Workload, clock: TimeSource) -> None:
        self._steppers, self._work, self._clock = steppers, work, clock

    @staticmethod
    @abstractmethod
    def new_stepper(dynamics: Dynamics, threads: int) -> object | None: ...

    @abstractmethod
    def price(self) -> float:
        """The seconds that the caller pays for a generation, reading the cells back included."""

    def load_seconds(self) -> float:
        """About how long `load` takes, when another engine has been running."""
        return 0.0

    @abstractmethod
    def load(self, planes: Planes, generation: int) -> None:
        """Start from here. It costs nothing if this is where the engine is."""

    @abstractmethod
    def run(self, count: int, seconds: float) -> int:
        """Do up to `count` generations, in about `seconds` at most, and say how many, if any."""

    def underway(self) -> int:
        """A guess at how many generations the current call of `run` has done."""
        return 0

    @abstractmethod
    def planes(self) -> Planes: ...

    def release(self) -> None:
        """Return the stepper's memory. What has been measured is kept."""
        self._steppers.made.pop(type(self), None)


def as_float(count: int) -> float:
    """A count of generations or tiles, cut down so that a product of two fits in a float."""
    return float(min(count, 1 << 400))
