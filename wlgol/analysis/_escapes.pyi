from typing import final

from wlgol.analysis._board import Board

@final
class Escapes:
    def __new__(cls, board: Board) -> Escapes: ...
