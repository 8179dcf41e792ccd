from typing import Self, final

from wlgol.paint._dot_planes import DotPlanes

def shade_of(share: float, shift: int) -> int: ...

@final
class Sampler:
    def __new__(
        cls,
        planes: DotPlanes,
        first_plane: int,
        depth: int,
        trees: int,
        shift: int,
        by_state: bool = False,
    ) -> Self: ...
