from array import array

from typing_extensions import disjoint_base

from wlgol.kernels._tile_kernel import ByteKernel

CORNERS: tuple[tuple[int, int], ...]
SIDES: tuple[tuple[int, int], ...]

@disjoint_base
class Diagram:
    @property
    def states(self) -> int: ...
    @property
    def offsets(self) -> tuple[tuple[int, int], ...]: ...
    def next_state(self, cells: bytes) -> int: ...
    def digest(self) -> bytes: ...
    def weighted_sum(self, weights: list[array[int]]) -> int: ...

@disjoint_base
class DiagramTiles(ByteKernel):
    def __init__(self, diagram: Diagram) -> None: ...
