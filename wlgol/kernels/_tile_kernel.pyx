"""What the tile engine asks of a rule over 3×3 cells, and its two answers.

The engine decides which tiles to step, and a `TileKernel` steps them. `BitKernel` serves every rule
that is built on a two-state table. `ByteKernel` serves a rule that wants a byte for each cell, such
as a rule table.

Tiles always hold bit planes, so that grids, sleeping and trees work alike for every rule. For a
`ByteKernel` a tile and the ring of cells around it are unpacked, a subclass steps the bytes, and
they are packed again. One multiplication moves eight cells between bits and bytes.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memset

from wlgol.kernels._layer cimport (
    TILE_SIDE, BitLayer, bits_to_bytes, bytes_to_bits, tiles_seeing, word_of_row,
)
from wlgol.kernels._simd cimport use_avx2
from wlgol.kernels._states cimport GENERATIONS, HISTORY, StateKernel, compile_states


cdef extern from "kernels/tile.h" nogil:
    ctypedef void (*BatchFunction)(
        const StateKernel* rule, const TileStep* step, const uint32_t* tiles, size_t count
    ) noexcept nogil
    const BatchFunction** step_life_like_builds  # by vector variant, then by kind of rule
    const BatchFunction* step_marked_builds  # by vector variant


cdef class TileKernel:
    cdef void step_tiles(
        self, const TileStep* step, const uint32_t* tiles, size_t count
    ) noexcept nogil:
        pass  # abstract


@cython.final
cdef class BitKernel(TileKernel):
    cdef StateKernel rules[2]  # by parity
    cdef BatchFunction functions[2]

    def __init__(self, phases):
        """`phases` has the `StateRule` of even generations, and of odd ones if that differs."""
        cdef StateKernel* rule
        for parity in range(2):
            rule = &self.rules[parity]
            compile_states(rule, phases[parity % len(phases)])
            if rule.family == GENERATIONS:
                self.functions[parity] = step_life_like_builds[use_avx2()][<int>rule.base.kind]
            else:
                self.functions[parity] = step_marked_builds[use_avx2()]
        self.planes = rule.planes
        self.has_live_layer = rule.family == GENERATIONS and rule.planes > 1
        self.has_two_phases = len(phases) > 1
        self.cost = 1 if rule.family == GENERATIONS else 4 if rule.family == HISTORY else 16

    cdef void step_tiles(
        self, const TileStep* step, const uint32_t* tiles, size_t count
    ) noexcept nogil:
        self.functions[step.parity](&self.rules[step.parity], step, tiles, count)


cdef enum:
    GROUPS = 4  # of eight cells, in a row of a tile
    STRIDE_GROUPS = BYTE_STRIDE // 8
    MARGIN = 8  # bytes before the first cell of a row, of which the last is the cell to its west


cdef class ByteKernel(TileKernel):
    def __init__(self, states):
        self.planes = (states - 1).bit_length()
        self.cost = 64

    cdef void step_bytes(self, const uint8_t* source, uint8_t* target) noexcept nogil:
        pass  # abstract

    cdef void step_tiles(
        self, const TileStep* step, const uint32_t* tiles, size_t count
    ) noexcept nogil:
        cdef uint64_t source[(BYTE_SIDE + 2) * STRIDE_GROUPS]
        cdef uint64_t target[BYTE_SIDE * GROUPS]
        cdef size_t i
        for i in range(count):
            unpack(step, step.links[tiles[i]].around, source)
            self.step_bytes(<uint8_t*>source + BYTE_STRIDE + MARGIN, <uint8_t*>target)
            step.wakes[tiles[i]] = pack(target, step.target + tiles[i] * step.layers, step.layers)


cdef void unpack(const TileStep* step, const uint32_t* around, uint64_t* groups) noexcept nogil:
    """Unpack the rows from -1 to 32 of the tile in the middle of the nine."""
    cdef const BitLayer* west
    cdef const BitLayer* here
    cdef const BitLayer* east
    cdef const uint32_t* three
    cdef uint64_t* row
    cdef size_t plane
    cdef int y, word, i
    memset(groups, 0, (BYTE_SIDE + 2) * BYTE_STRIDE)
    for y in range(-1, BYTE_SIDE + 1):
        three = around + 3 * ((y + TILE_SIDE) // TILE_SIDE)
        west = step.source + three[0] * step.layers
        here = step.source + three[1] * step.layers
        east = step.source + three[2] * step.layers
        row, word = groups + (y + 1) * STRIDE_GROUPS, word_of_row((y + TILE_SIDE) % TILE_SIDE)
        for plane in range(step.layers):
            row[0] |= <uint64_t>(west[plane].words[word] >> 31) << (56 + plane)
            row[1 + GROUPS] |= (east[plane].words[word] & 1) << plane
            for i in range(GROUPS):
                row[1 + i] |= bits_to_bytes(here[plane].words[word] >> 8 * i) << plane


cdef unsigned pack(const uint64_t* groups, BitLayer* layers, size_t planes) noexcept nogil:
    """Overwrite a tile. Returns the directions that can see a change."""
    cdef BitLayer flipped
    cdef uint32_t bits
    cdef size_t plane
    cdef int y, word, i
    memset(&flipped, 0, sizeof(flipped))
    for y in range(BYTE_SIDE):
        word = word_of_row(y)
        for plane in range(planes):
            bits = 0
            for i in range(GROUPS):
                bits |= bytes_to_bits(groups[y * GROUPS + i] >> plane) << 8 * i
            flipped.words[word] |= layers[plane].words[word] ^ bits
            layers[plane].words[word] = bits
    return tiles_seeing(&flipped)
