from collections.abc import Callable
from typing import Any, TypeAlias, final

from wlgol.life.dynamics import Planes
from wlgol.trees.geometry import Cell

RADIUS: int

_CellState: TypeAlias = tuple[int, int, int]

@final
class Settler:
    def __new__(
        cls,
        tables: tuple[bytes, ...],
        states: int,
        describe: Callable[[list[_CellState], int, list[Cell] | None], tuple[Any, Cell] | None],
    ) -> Settler: ...
    @property
    def proved_at(self) -> int: ...
    def settle(self, cells: Planes | tuple[int, ...], dx: int, dy: int, limit: int) -> bool: ...
    def forget_source(self) -> None: ...
    def codes(self) -> list[str]: ...
    def clusters(self) -> list[tuple[Any, Cell]]: ...
    def settles_by(self, generation: int) -> bool: ...
    def lifespan(self) -> int | None: ...

@final
class Collider:
    def __new__(
        cls,
        tables: tuple[bytes, ...],
        states: int,
        pattern: Planes,
        part: Planes,
        standing: list[_CellState],
        width: int,
        height: int,
        generations: int,
    ) -> Collider: ...
    def run(self) -> list[tuple[int, int, int, bool | None]] | None: ...
