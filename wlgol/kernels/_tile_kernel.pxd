from libc.stdint cimport uint8_t, uint32_t

from wlgol.kernels._layer cimport TileStep


cdef class TileKernel:
    cdef int planes  # the bits of a state
    cdef bint has_live_layer  # the planes follow a layer of the cells in state 1
    cdef bint has_two_phases  # odd and even generations step differently
    cdef int cost  # of stepping a tile, roughly, where Life's is 1

    # Overwrites TILE_BATCH tiles at most in `step.target`, and sets their `step.wakes`. Several
    # threads may call it at once, for different tiles.
    cdef void step_tiles(
        self, const TileStep* step, const uint32_t* tiles, size_t count
    ) noexcept nogil


cdef enum:
    BYTE_SIDE = 32  # cells along each side of a tile
    BYTE_STRIDE = 64  # bytes from one row of `source` to the next


cdef class ByteKernel(TileKernel):
    # Reads source[y * BYTE_STRIDE + x] for x and y from -1 to BYTE_SIDE, and writes every
    # target[y * BYTE_SIDE + x] of the tile. Several threads may call it at once.
    cdef void step_bytes(self, const uint8_t* source, uint8_t* target) noexcept nogil
