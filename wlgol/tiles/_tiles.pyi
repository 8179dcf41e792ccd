from typing import final

@final
class TileMap:
    def __new__(cls, planes: int, has_live_layer: bool) -> TileMap: ...
