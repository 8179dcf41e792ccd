from collections.abc import Sequence
from typing import Self, final

MAX_WEIGHT: int

@final
class Palette:
    def __new__(
        cls, bodies: Sequence[int], lines: Sequence[int], tenth_lines: Sequence[int], weight: int
    ) -> Self: ...
