from collections.abc import Iterable
from typing import final

from wlgol._tree import Tree
from wlgol.tiles._rim import Rim
from wlgol.tiles._tiles import TileMap

@final
class Ledger:
    def __init__(self, tiles: TileMap, rim: Rim, plane_count: int) -> None: ...

def tiles_needed(planes: Iterable[Tree]) -> int: ...
