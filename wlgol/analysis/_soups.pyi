from collections.abc import Callable
from typing import final

from wlgol.analysis.clusters import Track
from wlgol.trees.geometry import Cell

@final
class SoupRunner:
    def __new__(
        cls,
        tables: tuple[bytes, ...],
        describe: Callable[
            [list[Cell], int, list[Cell] | None], tuple[int, Track, tuple[str, ...]] | None
        ],
    ) -> SoupRunner: ...
    @property
    def exploded(self) -> bool: ...
    def census(self, left: int, top: int, rows: tuple[int, ...]) -> list[str] | None: ...
