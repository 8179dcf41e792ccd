from libc.stdint cimport uint8_t

from wlgol.kernels._tile_kernel cimport TileKernel

cdef enum:
    BYTE_SIDE = 32  # cells along each side of a tile
    BYTE_STRIDE = 64  # bytes from one row of `source` to the next


cdef class ByteKernel(TileKernel):
    # Reads source[y * BYTE_STRIDE + x] for x and y from -1 to BYTE_SIDE, and writes every
    # target[y * BYTE_SIDE + x] of the tile. Several threads may call it at once.
    cdef void step_bytes(self, const uint8_t* source, uint8_t* target) noexcept nogil
