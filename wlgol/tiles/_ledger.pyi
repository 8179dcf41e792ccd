from collections.abc import Iterable
from typing import final

from wlgol.tiles._rim import Rim
from wlgol.tiles._tiles import TileMap
from wlgol.trees._tree import Tree

@final
class Ledger:
    def __init__(self, tiles: TileMap, rim: Rim, plane_count: int) -> None: ...

def tiles_needed(planes: Iterable[Tree]) -> int: ...
