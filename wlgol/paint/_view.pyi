from typing import Self, final

SHADES: int

@final
class View:
    def __new__(
        cls, width: int, height: int, cell_px: int, shift: int, states: int, shaded: bool
    ) -> Self: ...
    def aim(self, left: int, top: int, x: int, y: int, bounds: object) -> None: ...
