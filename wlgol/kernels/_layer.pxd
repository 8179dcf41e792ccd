# Declarations only: kernels/layer.h describes them.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t


cdef extern from "kernels/layer.h" nogil:
    enum:
        TILE_LEVEL, TILE_SIDE, TILE_BATCH, MAX_LAYERS, WEST, HERE, EAST, AROUND

    ctypedef union BitLayer:
        uint32_t words[TILE_SIDE]

    ctypedef struct Links:
        uint32_t around[AROUND]

    ctypedef struct TileStep:
        const Links* links
        const BitLayer* source
        BitLayer* target
        uint16_t* wakes
        size_t layers
        int parity

    int word_of_row(int y)
    bint is_blank_layer(const BitLayer* layer)
    unsigned tiles_seeing(const BitLayer* layer)
    uint64_t bits_to_bytes(uint8_t bits)
    uint32_t bytes_to_bits(uint64_t eight)
    unsigned count_cells(const BitLayer* layer)
