from typing import final

@final
class CellList: ...

@final
class Board:
    def __new__(cls, tables: tuple[bytes, ...]) -> Board: ...
