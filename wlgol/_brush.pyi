from collections.abc import Sequence
from typing import Self, final

from wlgol._view import View

@final
class Palette:
    def __new__(
        cls, bodies: Sequence[int], lines: Sequence[int], tenth_lines: Sequence[int], weight: int
    ) -> Self: ...

@final
class Brush:
    def __new__(cls, view: View, palette: Palette) -> Self: ...
