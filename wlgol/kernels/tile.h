/* One generation of a batch of tiles, for the rules that are bit-sliced. See layer.h. */
#ifndef WLGOL_TILE_H
#define WLGOL_TILE_H

#include "layer.h"
#include "states.h"

KERNEL Words words_from(const BitLayer *layer, int first) {
    Words words;
    memcpy(&words, layer->words + first, sizeof words);
    return words;
}

/* These two use masks, since a shuffle of two vectors becomes scalar code on the baseline. */
KERNEL Words rows_above(const BitLayer *layer, const BitLayer *north) {
    Words own = words_from(layer, TILE_SIDE - TILE_LANES - 1) & ~(Words){UINT32_MAX};
    return own | (Words){north->words[TILE_SIDE - 1]};
}

KERNEL Words rows_below(const BitLayer *layer, const BitLayer *south) {
    const Words last = {0, 0, 0, 0, 0, 0, 0, UINT32_MAX};
    return (words_from(layer, 1) & ~last) | (south->words[0] & last);
}

/* Lines up each cell with its neighbours to either side, given the same rows of three tiles. */
KERNEL Row line_up(Words west, Words here, Words east) {
    return (Row){(Cells)(here << 1 | west >> 31), (Cells)here, (Cells)(here >> 1 | east << 31)};
}

/* Reads one layer of the tile in the middle of the nine, as TILE_VECTORS + 2 rows. */
KERNEL void read_rows(const TileStep *step, const uint32_t *around, int layer, Row *rows) {
    const BitLayer *at[AROUND];
    UNROLLED for (int i = 0; i < AROUND; i++)
        at[i] = step->source + around[i] * step->layers + layer;
    rows[0] = line_up(rows_above(at[WEST], at[NORTH_WEST]), rows_above(at[HERE], at[NORTH]),
                      rows_above(at[EAST], at[NORTH_EAST]));
    UNROLLED for (int i = 0; i < TILE_VECTORS; i++)
        rows[1 + i] = line_up(at[WEST]->vectors[i], at[HERE]->vectors[i], at[EAST]->vectors[i]);
    rows[TILE_VECTORS + 1] =
        line_up(rows_below(at[WEST], at[SOUTH_WEST]), rows_below(at[HERE], at[SOUTH]),
                rows_below(at[EAST], at[SOUTH_EAST]));
}

/* Two states, and Generations */

/* All that the neighbours need to know of the changes in a batch of tiles: for each, the union of
 * its rows, its first row and its last. */
typedef struct { Cells any[TILE_BATCH]; uint32_t top[TILE_BATCH], bottom[TILE_BATCH]; } Outlines;

/* Overwrites a tile with the cells that live, and outlines what that changes. */
KERNEL void write_tile(const StateKernel *rule, const TileStep *step, uint32_t tile, Cells *lives,
                       Outlines *changes, size_t index) {
    const BitLayer *source = step->source + tile * step->layers;
    BitLayer *target = step->target + tile * step->layers;
    Cells aged = {0};
    if (step->layers > 1)
        aged = age_states(step->layers - 1, rule->last_state, source->cells, lives,
                          (const Cells *)(source + 1), (Cells *)(target + 1), TILE_VECTORS,
                          TILE_VECTORS);

    BitLayer flipped = {0};
    replace_layer(target, lives, &flipped);
    /* A cell that only ages may wake the tile beside it for nothing, which is harmless. */
    changes->any[index] = union_of_vectors(&flipped) | aged;
    changes->top[index] = flipped.vectors[0][0];
    changes->bottom[index] = flipped.vectors[TILE_VECTORS - 1][TILE_LANES - 1];
}

KERNEL void step_each(RuleKind kind, const StateKernel *rule, const TileStep *step,
                      const uint32_t *tiles, size_t count, Outlines *changes) {
    for (size_t i = 0; i < count; i++) {
        Row rows[TILE_VECTORS + 2];
        Cells lives[TILE_VECTORS];
        read_rows(step, step->links[tiles[i]].around, 0, rows);
        apply_rule(kind, &rule->base, rows, lives, TILE_VECTORS);
        write_tile(rule, step, tiles[i], lives, changes, i);
    }
}

/* Each circuit for an arrangement is run over a group of tiles, which is cheaper than choosing it
 * again for every tile. A group fits the first-level cache. */
KERNEL void step_in_groups(const StateKernel *rule, const TileStep *step, const uint32_t *tiles,
                           size_t count, Outlines *changes) {
    enum { GROUP = 16, ROWS = TILE_VECTORS + 2 };
    const RuleKernel *base = &rule->base;
    Row rows[GROUP * ROWS];
    Cells lives[GROUP * TILE_VECTORS];
    for (size_t first = 0; first < count; first += GROUP) {
        size_t size = count - first < GROUP ? count - first : GROUP;
        for (size_t i = 0; i < size; i++) {
            read_rows(step, step->links[tiles[first + i]].around, 0, rows + i * ROWS);
            apply_nearest_totalistic(base, rows + i * ROWS, lives + i * TILE_VECTORS, TILE_VECTORS);
        }
        base->flip_arrangements(base, rows, ROWS, lives, size * TILE_VECTORS);
        for (size_t i = 0; i < size; i++) {
            Cells *own = lives + i * TILE_VECTORS;
            if (base->exception_count) flip_ungrouped(base, rows + i * ROWS, own, TILE_VECTORS);
            write_tile(rule, step, tiles[first + i], own, changes, first + i);
        }
    }
}

/* The outlines are read back in loops of their own. Taken apart at once, each would wait for the
 * whole of the rule's circuit, and keep the processor from starting on the next tile. */
KERNEL void step_batch(RuleKind kind, const StateKernel *rule, TileStep step, const uint32_t *tiles,
                       size_t count) {
    Outlines changes;
    uint32_t any[TILE_BATCH], wakes[TILE_BATCH];
    if (kind == RULE_EXCEPTIONS)
        step_in_groups(rule, &step, tiles, count, &changes);
    else
        step_each(kind, rule, &step, tiles, count, &changes);
    for (size_t i = 0; i < count; i++) any[i] = union_of_lanes(changes.any + i);
    for (size_t i = 0; i < count; i++)
        wakes[i] = tiles_seeing_outline(changes.top[i], any[i], changes.bottom[i]);
    for (size_t i = 0; i < count; i++) step.wakes[tiles[i]] = wakes[i];
}

KERNEL void step_life_like(RuleKind kind, const StateKernel *rule, const TileStep *step,
                           const uint32_t *tiles, size_t count) {
    TileStep two_states = *step;
    two_states.layers = 1; /* a constant, which takes ageing and multiplying out of that copy */
    if (step->layers == 1)
        step_batch(kind, rule, two_states, tiles, count);
    else
        step_batch(kind, rule, *step, tiles, count);
}

/* History, Super and Investigator */

KERNEL void step_marked(int avx2, const StateKernel *rule, const TileStep *step,
                        const uint32_t *tiles, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Rows rows[MARKS_PLANES];
        Plane next[MARKS_PLANES];
        BitLayer *target = step->target + tiles[i] * step->layers, flipped;
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++) flipped.cells[v] = (Cells){0};
        for (int plane = 0; plane < rule->planes; plane++)
            read_rows(step, step->links[tiles[i]].around, plane, rows[plane]);
        step_marks(rule, rows, next, TILE_VECTORS);
        for (int plane = 0; plane < rule->planes; plane++)
            replace_layer(target + plane, next[plane], &flipped);
        step->wakes[tiles[i]] = tiles_seeing(&flipped);
    }
}

typedef void (*BatchFunction)(const StateKernel *, const TileStep *, const uint32_t *, size_t);

#define PARAMETERS \
    (const StateKernel *rule, const TileStep *step, const uint32_t *tiles, size_t count)
BUILD_FOR_EVERY_RULE(void, step_life_like, PARAMETERS, rule, step, tiles, count)
BUILD_FOR_EVERY_VARIANT(void, step_marked, PARAMETERS, rule, step, tiles, count)
#undef PARAMETERS

#endif
