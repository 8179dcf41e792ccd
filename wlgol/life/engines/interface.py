"""What the runner asks of an engine."""

from collections.abc import Callable
from typing import Protocol

from wlgol.life.dynamics import Planes

# Seconds. The default is the thread's CPU time, so that a busy machine misleads no measurement.
TimeSource = Callable[[], float]


class Engine(Protocol):
    def load(self, planes: Planes, generation: int) -> None:
        """Start from here. It costs nothing if this is where the engine is."""

    def run(self, count: int, seconds: float, interactive: bool) -> int:
        """Do up to `count` generations, in about `seconds` at most, and say how many; maybe none.

        An `interactive` run prefers steady progress to having the last generation soonest.
        """

    def underway(self) -> int:
        """A guess at how many generations the current call of `run` has done."""

    def planes(self) -> Planes: ...


def as_float(count: int) -> float:
    """A count of generations or tiles, cut down so that a product of two fits in a float."""
    return float(min(count, 1 << 400))
