"""What the chooser asks of an engine, and what it tells one about the work."""

from abc import ABC, abstractmethod
from math import inf
from typing import Any, ClassVar

from wlgol.life.dynamics import Dynamics, Planes
from wlgol.trees.geometry import Box


class Workload:
    """Counters of the pattern and of the current call, from which each engine works out a price."""

    tiles = 1.0  # that the pattern occupies
    awake = 1.0  # of those, the tiles that a generation changes
    box: Box | None = None  # round the pattern, if that may matter to the flat engine
    count = 1  # the generations after which the caller wants the cells,
    within = inf  # or the seconds, if those pass sooner

    @property
    def is_watched(self) -> bool:
        """Whether the caller shows the run, so that steady progress matters more than the end."""
        return self.within < inf


class Steppers(dict[type["Engine"], Any]):
    """The stepper of each engine for one rule, or None if that engine cannot run the rule.

    Each is made on first use. They outlast a pattern, since an edit changes few of its tiles.
    """

    def __init__(self, dynamics: Dynamics, threads: int) -> None:
        self.dynamics, self.threads = dynamics, threads

    def __missing__(self, kind: type["Engine"]) -> object | None:
        stepper = self[kind] = kind.new_stepper(self.dynamics, self.threads)
        return stepper


class Engine(ABC):
    title: ClassVar[str]  # for messages

    def __init__(self, steppers: Steppers, work: Workload) -> None:
        self._steppers, self._work = steppers, work

    @staticmethod
    @abstractmethod
    def new_stepper(dynamics: Dynamics, threads: int) -> object | None: ...

    @property
    def stepper(self) -> Any:
        """Each subclass declares its type."""
        return self._steppers[type(self)]

    @abstractmethod
    def price(self) -> float:
        """The seconds that the caller pays for a generation, reading the cells back included."""

    def load_seconds(self) -> float:
        """About how long `load` takes, when another engine has been running."""
        return 0.0

    def read_seconds(self) -> float:
        """About how long `planes` takes."""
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
        self._steppers.pop(type(self), None)


def as_float(count: int) -> float:
    """A count of generations or tiles, cut down so that a product of two fits in a float."""
    return float(count) if count < 1 << 400 else 2.0**400
