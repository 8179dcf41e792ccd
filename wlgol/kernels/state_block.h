/* HashLife's base case for the rules of states.h: the block of block.h, in several planes. */
#ifndef WLGOL_STATE_BLOCK_H
#define WLGOL_STATE_BLOCK_H

#include "block.h"
#include "states.h"

/* Reads 16 leaves for each plane, and writes four. */
KERNEL int advance_state_block(int avx2, const StateKernel *rule, const uint64_t **leaves,
                               int generations, uint64_t *centre) {
    Plane block[STATE_MAX_PLANES];
    Rows rows[STATE_MAX_PLANES];
    for (int bit = 0; bit < rule->planes; bit++) load_block(leaves + 16 * bit, block[bit]);
    for (int done = 0; done < generations; done++) {
        for (int bit = 0; bit < rule->planes; bit++) block_rows(block[bit], rows[bit]);
        step_states(rule, rows, block, BLOCK_VECTORS);
    }
    for (int bit = 0; bit < rule->planes; bit++) store_centre(block[bit], centre + 16 * bit);
    return 0;
}

BUILD_FOR_EVERY_VARIANT(int, advance_state_block,
                        (const StateKernel *rule, const uint64_t **leaves, int generations,
                         uint64_t *centre),
                        rule, leaves, generations, centre)

#endif
