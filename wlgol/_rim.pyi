from typing import final

from wlgol._tiles import TileMap
from wlgol.life.dynamics import Grid

@final
class Rim:
    def __init__(self, tiles: TileMap, grid: Grid | None) -> None: ...
