from collections.abc import Iterable
from typing import final

from wlgol.tiles._edges import GridEdges
from wlgol.tiles._tiles import TileMap
from wlgol.trees._tree import Tree

@final
class TreeSync:
    def __init__(self, tiles: TileMap, edges: GridEdges) -> None: ...

def tiles_needed(planes: Iterable[Tree]) -> int: ...
