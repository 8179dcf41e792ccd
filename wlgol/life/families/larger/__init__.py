"""Larger than Life: births and survivals by the count, or the weighted sum, of a wide area."""

from collections.abc import Hashable
from functools import cached_property

from wlgol.kernels.sum_plan import Phase, SumPlan
from wlgol.life.dynamics import Dynamics, TileStepper
from wlgol.life.families.grids import spell_grid
from wlgol.life.families.larger.notations import parse_counting, parse_wide_grid
from wlgol.life.families.larger.shapes import WideNeighbourhood
from wlgol.life.families.larger.sums import phases_of, plan_sums
from wlgol.life.orientation import Lattice, Orientation
from wlgol.trees.geometry import Grid


class LargerThanLife(Dynamics):
    """With more than two states, a cell that does not survive ages as in Generations."""

    def __init__(
        self,
        neighbourhood: WideNeighbourhood,
        phases: tuple[Phase, ...],
        states: int,
        grid: Grid | None,
    ) -> None:
        self.neighbourhood, self.phases = neighbourhood, phases
        self.states, self.grid = states, grid

    def identity(self) -> Hashable:
        return self.neighbourhood.spelling, self.reach, self.phases, self.states

    @property
    def is_generations(self) -> bool:
        return self.states > 2

    @property
    def reach(self) -> int:
        return self.neighbourhood.reach

    @property
    def phase_count(self) -> int:
        return len(self.phases)

    @property
    def lattice(self) -> Lattice:
        return self.neighbourhood.lattice

    @property
    def symmetries(self) -> tuple[Orientation, ...]:
        return self.neighbourhood.symmetries

    @cached_property
    def _plan(self) -> SumPlan:
        return plan_sums(self.neighbourhood, self.phases, self.states)

    def tile_stepper(self, threads: int) -> TileStepper:
        from wlgol.tiles._range_engine import RangeEngine

        return RangeEngine(self._plan, self.grid)


def parse(stem: str, suffix: str) -> tuple[str, LargerThanLife] | None:
    if (rule := parse_counting(stem)) is None:
        return None
    grid = parse_wide_grid(suffix, rule.neighbourhood.reach) if suffix else None
    dynamics = LargerThanLife(rule.neighbourhood, phases_of(rule), rule.states, grid)
    return rule.spelling + spell_grid(grid), dynamics
