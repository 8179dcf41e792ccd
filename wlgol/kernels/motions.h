/* StreamLife's test of whether all that is in a block of 64×64 cells flies one way. */
#ifndef WLGOL_MOTIONS_H
#define WLGOL_MOTIONS_H

#include "block.h"

enum { MOTION_PERIOD = 4, LONGEST_MOVE = 2 };

/* The moves of gliders and of c/2 ships, clockwise from south-east. Move k + 4 undoes move k. */
static const int MOVES[8][2] = {{1, 1},   {0, 2},  {-1, 1}, {-2, 0},
                                {-1, -1}, {0, -2}, {1, -1}, {2, 0}};

/* In vector i of a block, the cells that the unknown outside cannot reach within the period. */
KERNEL Cells inner_cells(int i) {
    uint64_t row = ~0ULL >> 2 * MOTION_PERIOD << MOTION_PERIOD;
    return (Cells){i < MOTION_PERIOD ? 0 : row, row, row,
                   i < BLOCK_VECTORS - MOTION_PERIOD ? row : 0};
}

/* Vector i of a block, where i may lie a little way before the first or after the last. */
KERNEL Cells wrapped_vector(const Cells *block, int i) {
    Cells rows = block[i & (BLOCK_VECTORS - 1)];
    if (i < 0) return (Cells){0, rows[0], rows[1], rows[2]};
    return i < BLOCK_VECTORS ? rows : (Cells){rows[1], rows[2], rows[3], 0};
}

/* Bit k is set if, four generations later, the inner cells are as if the block had made move k. */
KERNEL int block_motions(RuleKind kind, const RuleKernel *rule, const uint64_t **leaves) {
    Cells before[BLOCK_VECTORS], after[BLOCK_VECTORS];
    int motions = 0;
    load_block(leaves, before);
    UNROLLED for (int i = 0; i < BLOCK_VECTORS; i++) after[i] = before[i];
    ROLLED for (int done = 0; done < MOTION_PERIOD; done++) step_block(kind, rule, after);
    UNROLLED for (int k = 0; k < 8; k++) {
        int dx = MOVES[k][0], dy = MOVES[k][1];
        Cells wrong = {0};
        UNROLLED for (int i = 0; i < BLOCK_VECTORS; i++) {
            Cells source = wrapped_vector(before, i - dy);
            Cells moved = source >> LONGEST_MOVE << (LONGEST_MOVE + dx);
            wrong |= (moved ^ after[i]) & inner_cells(i);
        }
        motions |= !(wrong[0] | wrong[1] | wrong[2] | wrong[3]) << k;
    }
    return motions;
}

BUILD_FOR_EVERY_RULE(int, block_motions, (const RuleKernel *rule, const uint64_t **leaves), rule,
                     leaves)

#endif
