from typing import final

from wlgol.tiles._tiles import TileMap
from wlgol.trees.geometry import Grid

@final
class GridEdges:
    def __init__(self, tiles: TileMap, grid: Grid | None) -> None: ...
