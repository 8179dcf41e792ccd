"""Follows a pattern until it repeats, turns to ash, or has had its time."""

from operator import index

from wlgol.analysis.ash import Ash, as_cycle, find_ash
from wlgol.analysis.cycles import Cycle, CycleFinder
from wlgol.analysis.growth import Growth, QuadraticGrowth, find_growth
from wlgol.analysis.trajectory import Trajectory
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
        if ends_round and grid is None and (ash := find_ash(trajectory)):
            return as_cycle(ash) or ash
    can_grow = grid is None or not (grid.width and grid.height)
    return find_growth(trajectory) if can_grow and not trajectory.chaotic else None
