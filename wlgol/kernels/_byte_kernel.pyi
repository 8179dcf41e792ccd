from wlgol.kernels._tile_kernel import TileKernel

class ByteKernel(TileKernel):
    def __init__(self, states: int) -> None: ...
