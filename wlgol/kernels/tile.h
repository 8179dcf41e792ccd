/* One generation of one tile of 32 x 32 cells.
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
 * A tile's first layer holds its live cells. With more than two states, one more layer follows for
 * each bit of the state.
 */
#ifndef WLGOL_TILE_H
#define WLGOL_TILE_H

#include <stddef.h>
#include <string.h>

#include "rules.h"

enum { TILE_LEVEL = 5, TILE_SIDE = 32, TILE_VECTORS = 4, TILE_LANES = 8 };

/* A tile's surroundings, in reading order. As bits, they say which tiles can see a change. */
enum { NORTH_WEST, NORTH, NORTH_EAST, WEST, HERE, EAST, SOUTH_WEST, SOUTH, SOUTH_EAST, AROUND };

typedef uint32_t Words __attribute__((vector_size(32)));
typedef union { uint32_t words[TILE_SIDE]; Words vectors[TILE_VECTORS]; } Layer;

/* What all the tiles of one pass share. */
typedef struct {
    const RuleKernel *rule;
    const Layer *source;
    Layer *target; /* holds the generation before `source`, until it is overwritten */
    size_t layers; /* in each tile */
    unsigned last_state;
} Step;

KERNEL int word_of_row(int y) { return y % TILE_VECTORS * TILE_LANES + y / TILE_VECTORS; }

KERNEL Words words_from(const Layer *layer, int first) {
    Words words;
    memcpy(&words, layer->words + first, sizeof words);
    return words;
}

KERNEL Words rows_above(const Layer *layer, const Layer *north) {
    Words rows = words_from(layer, TILE_SIDE - TILE_LANES - 1);
    rows[0] = north->words[TILE_SIDE - 1];
    return rows;
}

KERNEL Words rows_below(const Layer *layer, const Layer *south) {
    Words rows = words_from(layer, 1);
    rows[TILE_LANES - 1] = south->words[0];
    return rows;
}

/* Lines up each cell with its neighbours to either side, given the same rows of three tiles. */
KERNEL Row line_up(Words west, Words here, Words east) {
    return (Row){(Cells)(here << 1 | west >> 31), (Cells)here, (Cells)(here >> 1 | east << 31)};
}

KERNEL uint32_t union_of_lanes(Words words) {
    Cells pairs = (Cells)words;
    uint64_t pair = pairs[0] | pairs[1] | pairs[2] | pairs[3];
    return (uint32_t)(pair | pair >> 32);
}

/* Three bits for the cells in a word: is one at its west end, is there any, is one at its east. */
KERNEL unsigned reach_of_row(uint32_t row) { return (row & 1) | (row != 0) << 1 | row >> 31 << 2; }

/* Which of the nine tiles can see these cells. */
KERNEL unsigned reach_of(const Layer *cells) {
    const Words *v = cells->vectors;
    return reach_of_row(v[0][0]) << NORTH_WEST |
           reach_of_row(union_of_lanes(v[0] | v[1] | v[2] | v[3])) << WEST |
           reach_of_row(v[TILE_VECTORS - 1][TILE_LANES - 1]) << SOUTH_WEST;
}

/* Steps the state layers, and takes out of `live` the births that a dying cell blocks. Returns
 * whether the states differ from those that were overwritten. */
KERNEL int age(const Step *step, const Layer *source, Layer *target, Cells *live) {
    Words occupied[TILE_VECTORS] = {0}, young[TILE_VECTORS] = {0}, differs = {0};
    for (size_t bit = 0; bit < step->layers - 1; bit++) {
        uint32_t last = -(step->last_state >> bit & 1);
        UNROLLED for (int i = 0; i < TILE_VECTORS; i++) {
            occupied[i] |= source[1 + bit].vectors[i];
            young[i] |= source[1 + bit].vectors[i] ^ last;
        }
    }
    Words ageing[TILE_VECTORS], carry[TILE_VECTORS], born[TILE_VECTORS];
    UNROLLED for (int i = 0; i < TILE_VECTORS; i++) {
        born[i] = (Words)live[i] & (source->vectors[i] | ~occupied[i]);
        carry[i] = ageing[i] = occupied[i] & young[i] & ~born[i];
        live[i] = (Cells)born[i];
    }
    for (size_t layer = 1; layer < step->layers; layer++)
        UNROLLED for (int i = 0; i < TILE_VECTORS; i++) {
            Words before = source[layer].vectors[i];
            Words after = ((before ^ carry[i]) & ageing[i]) | born[i];
            carry[i] &= before;
            born[i] = (Words){0}; /* state 1 has only its lowest bit set */
            differs |= after ^ target[layer].vectors[i];
            target[layer].vectors[i] = after;
        }
    return union_of_lanes(differs) != 0;
}

/* Steps the tile in the middle of the nine. Returns which of them can see a cell that differs from
 * two generations ago. */
KERNEL unsigned step_tile(RuleKind kind, const Step *step, const uint32_t *around) {
    const Layer *at[AROUND];
    UNROLLED for (int i = 0; i < AROUND; i++) at[i] = step->source + around[i] * step->layers;
    Layer *target = step->target + around[HERE] * step->layers;

    Row rows[TILE_VECTORS + 2];
    rows[0] = line_up(rows_above(at[WEST], at[NORTH_WEST]), rows_above(at[HERE], at[NORTH]),
                      rows_above(at[EAST], at[NORTH_EAST]));
    UNROLLED for (int i = 0; i < TILE_VECTORS; i++)
        rows[1 + i] = line_up(at[WEST]->vectors[i], at[HERE]->vectors[i], at[EAST]->vectors[i]);
    rows[TILE_VECTORS + 1] =
        line_up(rows_below(at[WEST], at[SOUTH_WEST]), rows_below(at[HERE], at[SOUTH]),
                rows_below(at[EAST], at[SOUTH_EAST]));

    Cells live[TILE_VECTORS];
    apply_rule(kind, step->rule, rows, live, TILE_VECTORS);
    unsigned aged = step->layers > 1 && age(step, at[HERE], target, live);

    Layer flipped;
    UNROLLED for (int i = 0; i < TILE_VECTORS; i++) {
        flipped.vectors[i] = target->vectors[i] ^ (Words)live[i];
        target->vectors[i] = (Words)live[i];
    }
    return reach_of(&flipped) | aged << HERE;
}

typedef unsigned (*TileKernel)(const Step *step, const uint32_t *around);
BUILD_FOR_EVERY_RULE(unsigned, step_tile, (const Step *step, const uint32_t *around), step, around)

#endif
