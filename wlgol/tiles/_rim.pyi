from typing import final

from wlgol.life.dynamics import Grid
from wlgol.tiles._tiles import TileMap

@final
class Rim:
    def __init__(self, tiles: TileMap, grid: Grid | None) -> None: ...
