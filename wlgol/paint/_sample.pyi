from typing import Self, final

from wlgol.paint._planes import Planes

def shade_of(share: float, shift: int) -> int: ...

@final
class Sampler:
    def __new__(
        cls,
        planes: Planes,
        first_plane: int,
        depth: int,
        trees: int,
        shift: int,
        by_state: bool = False,
    ) -> Self: ...
