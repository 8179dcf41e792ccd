from collections.abc import Sequence
from typing import final

from typing_extensions import disjoint_base

@disjoint_base
class TileKernel: ...

@final
class BitKernel(TileKernel):
    def __init__(self, phases: Sequence[tuple[bytes, int, str, int]]) -> None: ...

class ByteKernel(TileKernel):
    def __init__(self, states: int) -> None: ...
