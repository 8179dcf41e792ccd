from typing import Self, final

from wlgol._tree import Tree

SHADES: int

@final
class View:
    def __new__(cls, width: int, height: int, cell_px: int, shift: int, states: int) -> Self: ...
    def aim(self, left: int, top: int, x: int, y: int, bounds: object) -> None: ...
    def sample(self, trees: tuple[Tree, ...], overlays: tuple[Tree | None, ...]) -> None: ...
