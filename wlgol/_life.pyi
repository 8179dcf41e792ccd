from typing import final

from wlgol.kernels._tile_kernel import TileKernel
from wlgol.life.dynamics import Grid
from wlgol.tiles._engine import BaseEngine
from wlgol.tiles._sync import tiles_needed as tiles_needed

@final
class TileEngine(BaseEngine):
    def __init__(self, kernel: TileKernel, grid: Grid | None, threads: int) -> None: ...
    @property
    def threads_started(self) -> int: ...
