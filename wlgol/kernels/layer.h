/* How a tile of 32 x 32 cells lies in memory: as layers, each with one bit for every cell.
 *
 * A row is one word, and bit 0 is its leftmost cell. The rows are dealt out over four vectors, so
 * that the row below is the same lane of the next vector, and only two vectors need a lane moved:
 *
 *     lane         0   1   2  ...   7
 *     above      (31)  3   7  ...  27     vector 3, one lane along; (31) is from the tile above
 *     vector 0     0   4   8  ...  28
 *     vector 1     1   5   9  ...  29
 *     vector 2     2   6  10  ...  30
 *     vector 3     3   7  11  ...  31
 *     below        4   8  12  ...  (0)    vector 0, one lane back; (0) is from the tile below
 *
 * A tile has a layer for each bit of the state. Where cells age, as in Generations, one more layer
 * comes first: the cells in state 1, which are all that a neighbour needs to read.
 */
#ifndef WLGOL_LAYER_H
#define WLGOL_LAYER_H

#include <stddef.h>
#include <string.h>

#include "rules.h"

enum { TILE_LEVEL = 5, TILE_SIDE = 32, TILE_VECTORS = 4, TILE_LANES = 8, MAX_LAYERS = 9 };
enum { TILE_BATCH = 64 }; /* the most tiles that a kernel is given at once */

/* A tile's surroundings, in reading order. A set of directions has a bit for each. */
enum { NORTH_WEST, NORTH, NORTH_EAST, WEST, HERE, EAST, SOUTH_WEST, SOUTH, SOUTH_EAST, AROUND };

typedef uint32_t Words __attribute__((vector_size(32)));
typedef union {
    uint32_t words[TILE_SIDE];
    Words vectors[TILE_VECTORS];
    Cells cells[TILE_VECTORS];
} BitLayer;

typedef struct { uint32_t around[AROUND]; } Links;

/* What all the tiles of one pass share. The arrays are by tile. */
typedef struct {
    const Links *links;
    const BitLayer *source;
    BitLayer *target;   /* holds the generation before `source`, until it is overwritten */
    uint16_t *wakes; /* receives the directions that can see what the overwriting changed */
    size_t layers;   /* in each tile */
    int parity;      /* of the generation in `source`, if the rule has two phases */
} TileStep;

KERNEL int word_of_row(int y) { return y % TILE_VECTORS * TILE_LANES + y / TILE_VECTORS; }

KERNEL uint32_t union_of_lanes(const Cells *pairs) {
    uint64_t pair = (*pairs)[0] | (*pairs)[1] | (*pairs)[2] | (*pairs)[3];
    return (uint32_t)(pair | pair >> 32);
}

KERNEL Cells union_of_vectors(const BitLayer *layer) {
    return layer->cells[0] | layer->cells[1] | layer->cells[2] | layer->cells[3];
}

KERNEL int is_blank_layer(const BitLayer *layer) {
    Cells any = union_of_vectors(layer);
    return !union_of_lanes(&any);
}

/* Three bits for the cells in a word: is one at its west end, is there any, is one at its east. */
KERNEL unsigned ends_of_row(uint32_t row) { return (row & 1) | (row != 0) << 1 | row >> 31 << 2; }

/* `any` is the union of all the rows. */
KERNEL unsigned tiles_seeing_outline(uint32_t top, uint32_t any, uint32_t bottom) {
    return ends_of_row(top) << NORTH_WEST | ends_of_row(any) << WEST |
           ends_of_row(bottom) << SOUTH_WEST;
}

/* The directions of the tiles that have one of these cells in a neighbourhood. */
KERNEL unsigned tiles_seeing(const BitLayer *layer) {
    Cells any = union_of_vectors(layer);
    return tiles_seeing_outline(layer->words[0], union_of_lanes(&any), layer->words[TILE_SIDE - 1]);
}

/* Overwrites one layer of a tile, and adds the cells that this changes to `flipped`. */
KERNEL void replace_layer(BitLayer *layer, const Cells *cells, BitLayer *flipped) {
    UNROLLED for (int i = 0; i < TILE_VECTORS; i++) {
        flipped->cells[i] |= layer->cells[i] ^ cells[i];
        layer->cells[i] = cells[i];
    }
}

/* Makes a byte, 0 or 1, of each of eight bits. The product has bit i at the top of byte 7 - i. */
KERNEL uint64_t bits_to_bytes(uint8_t bits) {
    return __builtin_bswap64(bits * 0x8040201008040201 & 0x8080808080808080) >> 7;
}

/* Gathers the lowest bit of each byte. */
KERNEL uint32_t bytes_to_bits(uint64_t bytes) {
    return (bytes & 0x0101010101010101) * 0x0102040810204080 >> 56;
}

/* Adds up pairs of bits, then nibbles, then bytes, which needs no special instruction. */
KERNEL unsigned count_cells(const BitLayer *layer) {
    Cells bytes = {0};
    UNROLLED for (int i = 0; i < TILE_VECTORS; i++) {
        Cells pairs = layer->cells[i] - (layer->cells[i] >> 1 & 0x5555555555555555);
        Cells nibbles = (pairs & 0x3333333333333333) + (pairs >> 2 & 0x3333333333333333);
        bytes += (nibbles + (nibbles >> 4)) & 0x0F0F0F0F0F0F0F0F;
    }
    uint64_t eight = bytes[0] + bytes[1] + bytes[2] + bytes[3];
    uint64_t four = (eight & 0x00FF00FF00FF00FF) + (eight >> 8 & 0x00FF00FF00FF00FF);
    return four * 0x0001000100010001 >> 48;
}

#endif
