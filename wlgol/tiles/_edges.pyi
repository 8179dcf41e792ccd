from typing import final

from wlgol.life.dynamics import Grid
from wlgol.tiles._tiles import TileMap

@final
class GridEdges:
    def __init__(self, tiles: TileMap, grid: Grid | None) -> None: ...
