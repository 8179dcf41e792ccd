from typing import final

@final
class TileMap:
    def __new__(cls, layers: int) -> TileMap: ...
