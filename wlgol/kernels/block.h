/* HashLife's base case: a block of 64×64 cells, advanced up to 16 generations in vectors.
 *
 * A row of the block is one 64-bit lane. Vector i holds rows i, i + 16, i + 32 and i + 48, so the
 * rows above and below it are simply vectors i - 1 and i + 1, and a lane is a row of four leaves:
 *
 *                  bits 0-15  16-31  32-47  48-63
 *         lane 0    leaf  0     1      2      3
 *         lane 1          4    [5]    [6]     7         [ ] the result
 *         lane 2          8    [9]   [10]    11
 *         lane 3         12    13     14     15
 *
 * Cells outside the block are unknown. The error spreads in from each edge by a cell a generation,
 * and stops just short of the result. The block may instead be four unrelated squares of 32×32,
 * each of which keeps a true centre for 8 generations.
 */
#ifndef WLGOL_BLOCK_H
#define WLGOL_BLOCK_H

#include "rules.h"

enum { BLOCK_VECTORS = 16 };

/* Transposes 4×4 fields of 16 bits in each lane: four rows of each of four leaves side by side
 * become four whole rows, and back. */
KERNEL void transpose_fields(Cells *four) {
    swap_bits(four + 0, four + 1, 16, 0x0000FFFF0000FFFF);
    swap_bits(four + 2, four + 3, 16, 0x0000FFFF0000FFFF);
    swap_bits(four + 0, four + 2, 32, 0x00000000FFFFFFFF);
    swap_bits(four + 1, four + 3, 32, 0x00000000FFFFFFFF);
}

KERNEL void load_block(const uint64_t **leaves, Cells *block) {
    UNROLLED for (int word = 0; word < 4; word++) {
        UNROLLED for (int x = 0; x < 4; x++)
            block[4 * word + x] = (Cells){leaves[x][word], leaves[4 + x][word],
                                          leaves[8 + x][word], leaves[12 + x][word]};
        transpose_fields(block + 4 * word);
    }
}

KERNEL void store_centre(Cells *block, uint64_t *centre) {
    UNROLLED for (int word = 0; word < 4; word++) {
        transpose_fields(block + 4 * word);
        UNROLLED for (int leaf = 0; leaf < 4; leaf++)
            centre[4 * leaf + word] = block[4 * word + 1 + leaf % 2][1 + leaf / 2];
    }
}

/* Writes the centre of each quarter as a leaf. */
KERNEL void store_quarter_centres(const Cells *block, uint64_t *centres) {
    Cells moved[BLOCK_VECTORS]; /* up and left by 8 cells, so that the centres are leaves */
    UNROLLED for (int i = 0; i < 8; i++) {
        moved[i] = block[i + 8] >> 8;
        moved[i + 8] = (Cells){block[i][1], 0, block[i][3], 0} >> 8;
    }
    UNROLLED for (int word = 0; word < 4; word++) {
        transpose_fields(moved + 4 * word);
        UNROLLED for (int quarter = 0; quarter < 4; quarter++)
            centres[4 * quarter + word] = moved[4 * word + 2 * (quarter % 2)][2 * (quarter / 2)];
    }
}

KERNEL Row row_of(Cells cells) { return (Row){cells << 1, cells, cells >> 1}; }

/* Fills BLOCK_VECTORS + 2 rows: the block's, and those above and below. */
KERNEL void block_rows(const Cells *block, Row *rows) {
    Cells first = block[0], last = block[BLOCK_VECTORS - 1];
    rows[0] = row_of((Cells){last[3], last[0], last[1], last[2]});
    UNROLLED for (int i = 0; i < BLOCK_VECTORS; i++) rows[i + 1] = row_of(block[i]);
    rows[BLOCK_VECTORS + 1] = row_of((Cells){first[1], first[2], first[3], first[0]});
}

KERNEL void step_block(RuleKind kind, const RuleKernel *rule, Cells *block) {
    Row rows[BLOCK_VECTORS + 2];
    block_rows(block, rows);
    apply_rule(kind, rule, rows, block, BLOCK_VECTORS);
}

/* Reads 16 leaves of four words each, and writes four. The two rules alternate, and `kind` must
 * be able to run both. With `in_quarters`, each quarter of the block is a square of its own. */
KERNEL void advance_block(RuleKind kind, const RuleKernel *rules, const uint64_t **leaves,
                          int generations, int in_quarters, uint64_t *centre) {
    Cells block[BLOCK_VECTORS];
    load_block(leaves, block);
    for (int done = 0; done < generations; done++) step_block(kind, rules + done % 2, block);
    if (in_quarters)
        store_quarter_centres(block, centre);
    else
        store_centre(block, centre);
}

BUILD_FOR_EVERY_RULE(void, advance_block,
                     (const RuleKernel *rules, const uint64_t **leaves, int generations,
                      int in_quarters, uint64_t *centre),
                     rules, leaves, generations, in_quarters, centre)

#endif
