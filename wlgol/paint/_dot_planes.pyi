from typing import Self, final

@final
class DotPlanes:
    def __new__(cls, columns: int, rows: int, depth: int) -> Self: ...
