/* One generation of a rule that adds states to a two-state rule, on bit planes.
 *
 * Plane i holds bit i of each state. As in rules.h, the caller supplies `count` + 2 rows of each
 * plane, and chooses which cell each bit stands for.
 */
#ifndef WLGOL_STATES_H
#define WLGOL_STATES_H

#include <stddef.h>

#include "marks.h"
#include "rules.h"

enum { STATE_MAX_PLANES = 8 };

typedef enum { GENERATIONS, HISTORY, SUPER, INVESTIGATOR } StateFamily;

typedef struct {
    RuleKernel base;
    StateFamily family;
    int planes;
    unsigned last_state;
    Diagonals diagonals;
} StateKernel;

/* Ages the cells of a Generations rule. `alive` has those in state 1. `lives` comes in as what the
 * two-state rule makes of them, and goes out without the births that a dying cell blocks. Planes
 * are `stride` vectors apart. Returns where `next` was changed, as the union of its vectors. */
KERNEL Cells age_states(int planes, unsigned last_state, const Cells *alive, Cells *lives,
                        const Cells *now, Cells *next, size_t stride, int count) {
    Cells occupied[RULE_MAX_ROWS], young[RULE_MAX_ROWS], changed = {0};
    UNROLLED for (int i = 0; i < count; i++) occupied[i] = young[i] = (Cells){0};
    for (int bit = 0; bit < planes; bit++) {
        Cells last = all_if(last_state >> bit & 1);
        UNROLLED for (int i = 0; i < count; i++) {
            occupied[i] |= now[bit * stride + i];
            young[i] |= now[bit * stride + i] ^ last;
        }
    }
    Cells ageing[RULE_MAX_ROWS], carry[RULE_MAX_ROWS], ones[RULE_MAX_ROWS];
    UNROLLED for (int i = 0; i < count; i++) {
        ones[i] = lives[i] &= alive[i] | ~occupied[i];
        carry[i] = ageing[i] = occupied[i] & young[i] & ~lives[i];
    }
    for (int bit = 0; bit < planes; bit++)
        UNROLLED for (int i = 0; i < count; i++) {
            Cells before = now[bit * stride + i];
            Cells after = ((before ^ carry[i]) & ageing[i]) | ones[i];
            carry[i] &= before;
            ones[i] = (Cells){0}; /* state 1 has only its lowest bit set */
            changed |= after ^ next[bit * stride + i];
            next[bit * stride + i] = after;
        }
    return changed;
}

/* Chooses the kind of rule at run time, so that what surrounds the call is built only once. */
KERNEL void apply_any_rule(const RuleKernel *rule, const Row *rows, Cells *next, int count) {
    if (rule->kind == RULE_LOOKUP)
        apply_rule(RULE_LOOKUP, rule, rows, next, count);
    else
        apply_rule(RULE_EXCEPTIONS, rule, rows, next, count);
}

/* `rows` and `next` are by plane. `count` is a constant, as for apply_rule. */
KERNEL void step_marks(const StateKernel *rule, const Rows *rows, Plane *next, int count) {
    Patch patch = {rows, MARKS_PLANES, count, rule->diagonals};
    int investigates = rule->family == INVESTIGATOR;
    Rows seen[2]; /* as alive, by dead cells and by live ones */
    Plane lives[2];
    if (investigates) find_seen_as_alive(patch, seen[0], seen[1]);
    ROLLED for (int alive = 0; alive <= investigates; alive++)
        apply_any_rule(&rule->base, investigates ? seen[alive] : rows[0], lives[alive], count);

    if (investigates) {
        apply_investigator(patch, lives[0], lives[1], next);
    } else if (rule->family == HISTORY || is_plain_history(patch)) {
        apply_history(patch, lives[0], next);
        for (int bit = HISTORY_PLANES; bit < rule->planes; bit++)
            for (int i = 0; i < count; i++) next[bit][i] = (Cells){0};
    } else {
        apply_super(patch, lives[0], next);
    }
}

#endif
