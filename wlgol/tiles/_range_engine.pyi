from typing import final

from wlgol.kernels.sum_plan import SumPlan
from wlgol.tiles._engine import BaseEngine
from wlgol.trees.geometry import Grid

@final
class RangeEngine(BaseEngine):
    def __init__(self, plan: SumPlan, grid: Grid | None) -> None: ...
