/* Steps cells of one byte each through a rule table's decision diagram.
 *
 * The diagram is one array. A node is a run of entries, one for each state, and the root comes
 * first. An entry is the offset of the node that reads the next cell or, after the last cell, the
 * new state. Cells are read in this order, leaving out the corners if the rule ignores them:
 *
 *     1  5  2
 *     6  0  7
 *     3  8  4
 *
 * A rule with many states seldom tells them all apart in its neighbours. Its nodes, but for the
 * root, then have an entry for each class of states.
 *
 * Each lookup waits for the one before, so callers step many cells at a time, and the processor
 * overlaps them.
 */
#ifndef WLGOL_DIAGRAM_H
#define WLGOL_DIAGRAM_H

#include <stddef.h>

#include "rules.h"

typedef struct {
    const uint32_t *entries;
    int reads_corners, has_classes;
    uint8_t classes[256]; /* by state */
} DiagramKernel;

/* The last two arguments repeat the rule's fields, so that a caller can make them constant. */
KERNEL uint8_t look_up(const DiagramKernel *rule, const uint8_t *cell, ptrdiff_t stride,
                       int reads_corners, int has_classes) {
    const ptrdiff_t offsets[8] = {-stride - 1, -stride + 1, stride - 1, stride + 1,
                                  -stride,     -1,          1,          stride};
    size_t node = rule->entries[*cell];
    UNROLLED for (int i = 0; i < 8; i++)
        if (reads_corners || i >= 4) {
            uint8_t state = cell[offsets[i]];
            node = rule->entries[node + (has_classes ? rule->classes[state] : state)];
        }
    return node;
}

KERNEL uint8_t next_state(const DiagramKernel *rule, const uint8_t *cell, ptrdiff_t stride) {
    return look_up(rule, cell, stride, rule->reads_corners, rule->has_classes);
}

/* Steps a rectangle. It reads one cell beyond each edge. The sizes should be constants. */
KERNEL void step_cells(const DiagramKernel *rule, const uint8_t *source, ptrdiff_t stride,
                       uint8_t *restrict target, int width, int height) {
#define STEP(reads_corners, has_classes)         \
    for (int y = 0; y < height; y++)             \
        UNROLLED for (int x = 0; x < width; x++) \
            target[y * stride + x] =             \
                look_up(rule, source + y * stride + x, stride, reads_corners, has_classes)
    if (rule->has_classes)
        STEP(rule->reads_corners, 1);
    else if (rule->reads_corners)
        STEP(1, 0);
    else
        STEP(0, 0);
#undef STEP
}

KERNEL uint64_t eight_cells(const uint8_t *cells) {
    uint64_t word;
    __builtin_memcpy(&word, cells, sizeof word);
    return word;
}

/* Whether eight cells in a row, and all their neighbours, are in state 0. */
KERNEL int is_quiet(const uint8_t *cells, ptrdiff_t stride) {
    uint64_t any = 0;
    UNROLLED for (int y = -1; y <= 1; y++)
        any |= eight_cells(cells + y * stride - 1) | eight_cells(cells + y * stride + 1);
    return !any;
}

/* Steps a square, whose side is a multiple of 8. It reads one cell beyond each edge. */
KERNEL void step_square(const DiagramKernel *rule, const uint8_t *source, ptrdiff_t stride,
                        uint8_t *restrict target, int side) {
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x += 8, target += 8) {
            const uint8_t *cells = source + y * stride + x;
            if (is_quiet(cells, stride))
                __builtin_memset(target, 0, 8);
            else
                step_cells(rule, cells, stride, target, 8, 1);
        }
}

/* HashLife's base case: four leaves of 4×4 cells give their centre, from 0 to 2 generations on. */
static inline void advance_leaves(const DiagramKernel *rule, const void **leaves, int generations,
                                  void *centre) {
    uint8_t cells[3][64]; /* 8×8 each, with fewer of them known after each step */
    UNROLLED for (int leaf = 0; leaf < 4; leaf++)
        UNROLLED for (int y = 0; y < 4; y++)
            __builtin_memcpy(cells[0] + 32 * (leaf / 2) + 4 * (leaf % 2) + 8 * y,
                             (const uint8_t *)leaves[leaf] + 4 * y, 4);
    if (generations == 2) step_cells(rule, cells[0] + 9, 8, cells[1] + 9, 6, 6);
    if (generations) step_cells(rule, cells[generations - 1] + 18, 8, cells[2] + 18, 4, 4);
    UNROLLED for (int y = 0; y < 4; y++)
        __builtin_memcpy((uint8_t *)centre + 4 * y, cells[generations ? 2 : 0] + 18 + 8 * y, 4);
}

#endif
