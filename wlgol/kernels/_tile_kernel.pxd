from libc.stdint cimport uint32_t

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
