/* HashLife's base case for the rules of states.h: the block of block.h, in several planes.
 *
 * These rules cost several times what two states do, so it pays to remember smaller squares. Each
 * quarter of the block is a square of its own, 32×32, which decides its centre for 8 generations.
 * What one quarter does to the next stops just short of that centre.
 */
#ifndef WLGOL_STATE_BLOCK_H
#define WLGOL_STATE_BLOCK_H

#include "block.h"
#include "states.h"

/* Only the cells in state 1 have to be shifted to meet their neighbours. */
KERNEL void step_generations_block(const StateKernel *rule, Plane *block) {
    Plane alive, lives;
    Rows rows;
    UNROLLED for (int i = 0; i < BLOCK_VECTORS; i++) alive[i] = block[0][i];
    for (int bit = 1; bit < rule->planes; bit++)
        UNROLLED for (int i = 0; i < BLOCK_VECTORS; i++) alive[i] &= ~block[bit][i];
    block_rows(alive, rows);
    apply_any_rule(&rule->base, rows, lives, BLOCK_VECTORS);
    age_states(rule->planes, rule->last_state, alive, lives, (Cells *)block, (Cells *)block,
               BLOCK_VECTORS, BLOCK_VECTORS);
}

KERNEL void step_marks_block(const StateKernel *rule, Plane *block) {
    Rows rows[MARKS_PLANES];
    for (int bit = 0; bit < rule->planes; bit++) block_rows(block[bit], rows[bit]);
    step_marks(rule, rows, block, BLOCK_VECTORS);
}

/* Reads 16 leaves for each plane, and writes four. */
KERNEL void advance_state_block(int avx2, const StateKernel *rule, const uint64_t **leaves,
                                int generations, uint64_t *centres) {
    Plane block[STATE_MAX_PLANES];
    for (int bit = 0; bit < rule->planes; bit++) load_block(leaves + 16 * bit, block[bit]);
    for (int done = 0; done < generations; done++) {
        if (rule->family == GENERATIONS)
            step_generations_block(rule, block);
        else
            step_marks_block(rule, block);
    }
    for (int bit = 0; bit < rule->planes; bit++)
        store_quarter_centres(block[bit], centres + 16 * bit);
}

BUILD_FOR_EVERY_VARIANT(void, advance_state_block,
                        (const StateKernel *rule, const uint64_t **leaves, int generations,
                         uint64_t *centres),
                        rule, leaves, generations, centres)

#endif
