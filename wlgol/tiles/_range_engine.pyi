from typing import final

from wlgol.life.dynamics import Grid
from wlgol.life.families.larger.sums import SumPlan
from wlgol.tiles._engine import BaseEngine

@final
class RangeEngine(BaseEngine):
    def __init__(self, plan: SumPlan, grid: Grid | None) -> None: ...
