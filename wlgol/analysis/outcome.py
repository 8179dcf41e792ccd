"""Follows a pattern until it repeats, turns to ash, or has had its time."""

from operator import index

from wlgol.analysis.ash import Ash, find_ash, simplified
from wlgol.analysis.cycles import Cycle, CycleFinder
from wlgol.analysis.growth import Growth, QuadraticGrowth, find_growth
from wlgol.analysis.trajectory import Trajectory
from wlgol.errors import LimitError
from wlgol.life.pattern import Pattern
from wlgol.life.rule import dynamics_of

DEFAULT_GENERATIONS = 100_000


def check_arguments(function: str, pattern: Pattern, max_generations: int) -> int:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"{function} takes a Pattern, not {type(pattern).__name__}")
    if index(max_generations) < 0:
        raise ValueError("max_generations cannot be negative")
    return index(max_generations)


def follow(
    trajectory: Trajectory, max_generations: int
) -> Cycle | Ash | Growth | QuadraticGrowth | None:
    """Extends the trajectory as far as it takes to tell. That may be a little past the limit."""
    grid = dynamics_of(trajectory.first.rule).grid
    cycles = CycleFinder(trajectory)
    for sample, ends_round in trajectory.extend(max_generations):
        if cycle := cycles.add(sample):
            return cycle
        try:
            if ends_round and grid is None and (ash := find_ash(trajectory)):
                return simplified(ash)
        except LimitError:  # too many cells to list, though the pattern can still be followed
            trajectory.limit = "memory"
    return None if trajectory.chaotic or (grid and grid.is_finite) else find_growth(trajectory)
