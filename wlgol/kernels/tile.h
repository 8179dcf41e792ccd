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

enum { TILE_LEVEL = 5, TILE_SIDE = 32, TILE_VECTORS = 4, TILE_LANES = 8, TILE_BATCH = 64 };

/* A tile's surroundings, in reading order. As bits, they say which tiles can see a change. */
enum { NORTH_WEST, NORTH, NORTH_EAST, WEST, HERE, EAST, SOUTH_WEST, SOUTH, SOUTH_EAST, AROUND };

typedef uint32_t Words __attribute__((vector_size(32)));
typedef union { uint32_t words[TILE_SIDE]; Words vectors[TILE_VECTORS]; } Layer;

typedef struct { uint32_t around[AROUND]; } Links;

/* What all the tiles of one pass share. The arrays are by tile. */
typedef struct {
    const RuleKernel *rule;
    const Links *links;
    const Layer *source;
    Layer *target;     /* holds the generation before `source`, until it is overwritten */
    uint16_t *reaches; /* receives which of the nine tiles can see what the overwriting changed */
    size_t layers;     /* in each tile */
    unsigned last_state;
} Step;

/* All that the neighbours need to know of the changes in a batch of tiles: for each, the union of
 * its rows, its first row and its last. */
typedef struct { Cells any[TILE_BATCH]; uint32_t top[TILE_BATCH], bottom[TILE_BATCH]; } Outlines;

KERNEL int word_of_row(int y) { return y % TILE_VECTORS * TILE_LANES + y / TILE_VECTORS; }

KERNEL Words words_from(const Layer *layer, int first) {
    Words words;
    memcpy(&words, layer->words + first, sizeof words);
    return words;
}

/* Masks, since a shuffle of two vectors would fall apart into scalars on the baseline. */
KERNEL Words rows_above(const Layer *layer, const Layer *north) {
    Words own = words_from(layer, TILE_SIDE - TILE_LANES - 1) & ~(Words){UINT32_MAX};
    return own | (Words){north->words[TILE_SIDE - 1]};
}

KERNEL Words rows_below(const Layer *layer, const Layer *south) {
    const Words last = {0, 0, 0, 0, 0, 0, 0, UINT32_MAX};
    return (words_from(layer, 1) & ~last) | (south->words[0] & last);
}

/* Lines up each cell with its neighbours to either side, given the same rows of three tiles. */
KERNEL Row line_up(Words west, Words here, Words east) {
    return (Row){(Cells)(here << 1 | west >> 31), (Cells)here, (Cells)(here >> 1 | east << 31)};
}

KERNEL uint32_t union_of_lanes(const Cells *pairs) {
    uint64_t pair = (*pairs)[0] | (*pairs)[1] | (*pairs)[2] | (*pairs)[3];
    return (uint32_t)(pair | pair >> 32);
}

KERNEL Cells union_of_vectors(const Layer *cells) {
    return (Cells)(cells->vectors[0] | cells->vectors[1] | cells->vectors[2] | cells->vectors[3]);
}

/* Three bits for the cells in a word: is one at its west end, is there any, is one at its east. */
KERNEL unsigned reach_of_row(uint32_t row) { return (row & 1) | (row != 0) << 1 | row >> 31 << 2; }

KERNEL unsigned reach_of_outline(uint32_t top, uint32_t any, uint32_t bottom) {
    return reach_of_row(top) << NORTH_WEST | reach_of_row(any) << WEST |
           reach_of_row(bottom) << SOUTH_WEST;
}

/* Which of the nine tiles can see these cells. */
KERNEL unsigned reach_of(const Layer *cells) {
    Cells any = union_of_vectors(cells);
    return reach_of_outline(cells->words[0], union_of_lanes(&any), cells->words[TILE_SIDE - 1]);
}

/* Steps the state layers, and takes out of `live` the births that a dying cell blocks. Returns
 * where the states differ from those that were overwritten, as the union of the rows. */
KERNEL Words age(const Step *step, const Layer *source, Layer *target, Cells *live) {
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
    return differs;
}

/* Steps the tile in the middle of the nine, and outlines what differs from two generations ago. */
KERNEL void step_tile(RuleKind kind, const Step *step, const uint32_t *around, Outlines *changes,
                      size_t index) {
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
    Words aged = step->layers > 1 ? age(step, at[HERE], target, live) : (Words){0};

    Layer flipped;
    UNROLLED for (int i = 0; i < TILE_VECTORS; i++) {
        flipped.vectors[i] = target->vectors[i] ^ (Words)live[i];
        target->vectors[i] = (Words)live[i];
    }
    /* A cell that only ages may wake the tile beside it for nothing, which is harmless. */
    changes->any[index] = union_of_vectors(&flipped) | (Cells)aged;
    changes->top[index] = flipped.vectors[0][0];
    changes->bottom[index] = flipped.vectors[TILE_VECTORS - 1][TILE_LANES - 1];
}

/* The outlines are read back in loops of their own. Taken apart at once, each would wait for the
 * whole of the rule's circuit, and keep the processor from starting on the next tile. */
KERNEL void step_batch(RuleKind kind, Step step, const uint32_t *tiles, size_t count) {
    Outlines changes;
    uint32_t any[TILE_BATCH], reaches[TILE_BATCH];
    for (size_t i = 0; i < count; i++)
        step_tile(kind, &step, step.links[tiles[i]].around, &changes, i);
    for (size_t i = 0; i < count; i++) any[i] = union_of_lanes(changes.any + i);
    for (size_t i = 0; i < count; i++)
        reaches[i] = reach_of_outline(changes.top[i], any[i], changes.bottom[i]);
    for (size_t i = 0; i < count; i++) step.reaches[tiles[i]] = reaches[i];
}

/* Steps TILE_BATCH tiles at most. */
KERNEL void step_tiles(RuleKind kind, const Step *step, const uint32_t *tiles, size_t count) {
    Step two_states = *step;
    two_states.layers = 1; /* a constant, which takes ageing and multiplying out of that copy */
    if (step->layers == 1)
        step_batch(kind, two_states, tiles, count);
    else
        step_batch(kind, *step, tiles, count);
}

typedef void (*TileKernel)(const Step *step, const uint32_t *tiles, size_t count);
BUILD_FOR_EVERY_RULE(void, step_tiles, (const Step *step, const uint32_t *tiles, size_t count),
                     step, tiles, count)

#endif
