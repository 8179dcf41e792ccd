from typing_extensions import disjoint_base

from wlgol.kernels._tile_kernel import TileKernel

@disjoint_base
class ByteKernel(TileKernel):
    def __init__(self, states: int) -> None: ...
