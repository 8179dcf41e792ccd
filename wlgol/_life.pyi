from typing import final

from wlgol.kernels._tile_kernel import TileKernel
from wlgol.tiles._engine import BaseEngine
from wlgol.trees.geometry import Grid

@final
class TileEngine(BaseEngine):
    def __init__(self, kernel: TileKernel, grid: Grid | None, threads: int) -> None: ...
    @property
    def threads_started(self) -> int: ...
