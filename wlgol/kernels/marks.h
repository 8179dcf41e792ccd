/* History, Super and Investigator: the states that they add to a two-state base rule.
 *
 * States are bit-sliced as in rules.h, with one vector for each bit of the state. A test such as
 * "is in state 3 or 5" is a few gates, and so is "has such a neighbour". docs/rules.md describes
 * the transitions. Here the later `put` wins, so the cases come in rising order of priority.
 */
#ifndef WLGOL_MARKS_H
#define WLGOL_MARKS_H

#include "cells.h"

enum { HISTORY_PLANES = 3, MARKS_PLANES = 5, WALL = 6 };

typedef Row Rows[RULE_MAX_ROWS + 2]; /* of one plane */
typedef Cells Plane[RULE_MAX_ROWS];

/* An array and not a struct: GCC copies a struct in small pieces, which stalls the next load. */
typedef Cells States[MARKS_PLANES];

/* Which diagonal cells are neighbours: each field is all ones or all zeros. */
typedef struct { uint64_t falling /* NW and SE */, rising /* NE and SW */; } Diagonals;

/* A set of states has a bit for each. */
#define S(state) (UINT32_C(1) << (state))
#define FROM(state) (UINT32_MAX << (state))
#define ODD UINT32_C(0xAAAAAAAA)

/* A tree of choices, one level for each bit. With a constant set, most of it folds away. */
KERNEL Cells is_in(const States states, uint32_t set) {
    Cells answers[16];
    UNROLLED for (int i = 0; i < 16; i++)
        answers[i] = choose(states[0], all_if(set & S(2 * i + 1)), all_if(set & S(2 * i)));
    UNROLLED for (int bit = 1; bit < MARKS_PLANES; bit++)
        UNROLLED for (int i = 0, count = 16 >> bit; i < count; i++)
            answers[i] = choose(states[bit], answers[2 * i + 1], answers[2 * i]);
    return answers[0];
}

KERNEL void put(States states, Cells where, int state) {
    UNROLLED for (int bit = 0; bit < MARKS_PLANES; bit++)
        states[bit] = choose(where, all_if(state >> bit & 1), states[bit]);
}

/* The states around the inner rows. Planes from `planes` on are taken to be empty. */
typedef struct {
    const Rows *rows;
    int planes, count;
    Diagonals diagonals;
} Patch;

KERNEL Row row_in(Patch patch, int i, uint32_t set) {
    States west, centre, east;
    UNROLLED for (int bit = 0; bit < MARKS_PLANES; bit++) {
        west[bit] = bit < patch.planes ? patch.rows[bit][i].west : all_if(0);
        centre[bit] = bit < patch.planes ? patch.rows[bit][i].centre : all_if(0);
        east[bit] = bit < patch.planes ? patch.rows[bit][i].east : all_if(0);
    }
    return (Row){is_in(west, set), is_in(centre, set), is_in(east, set)};
}

/* Two copies of the states of an inner row: one to test, and one to change. */
KERNEL void load_states(Patch patch, int i, States now, States after) {
    UNROLLED for (int bit = 0; bit < MARKS_PLANES; bit++)
        now[bit] = after[bit] = bit < patch.planes ? patch.rows[bit][i + 1].centre : all_if(0);
}

KERNEL void store_states(Patch patch, const States states, Plane *next, int i) {
    UNROLLED for (int bit = 0; bit < patch.planes; bit++) next[bit][i] = states[bit];
}

/* Finds the cells that have a neighbour in one of a set of states. It keeps no array of rows,
 * since GCC 12 miscompiles that here: it gives the array's stack slot to another that is in use. */
KERNEL void find_beside(Patch patch, uint32_t set, Cells *found) {
    uint64_t falling = patch.diagonals.falling, rising = patch.diagonals.rising;
    Cells for_previous = {0}, for_this = {0}; /* what the rows so far give to these two rows */
    ROLLED for (int i = 0; i < patch.count + 2; i++) {
        Row row = row_in(patch, i, set);
        if (i >= 2)
            found[i - 2] = for_previous | row.centre | (row.east & falling) | (row.west & rising);
        for_previous = for_this | row.west | row.east;
        for_this = row.centre | (row.west & falling) | (row.east & rising);
    }
}

/* History and Super. `lives` is what the base rule makes of the odd states. */

KERNEL void apply_history(Patch patch, const Cells *lives, Plane *next) {
    Plane wall;
    patch.planes = HISTORY_PLANES;
    find_beside(patch, S(WALL) | S(7), wall); /* there is no 7, and allowing it saves a gate */
    ROLLED for (int i = 0; i < patch.count; i++) {
        States now, after;
        load_states(patch, i, now, after);
        Cells born = lives[i] & is_in(now, S(0) | S(2) | S(4));
        Cells dies = now[0] & (~lives[i] | wall[i]);
        put(after, born, 1);
        put(after, born & is_in(now, S(4)), 3);
        put(after, dies, 4);
        put(after, dies & is_in(now, S(1)), 2);
        store_states(patch, after, next, i);
    }
}

/* Whether a patch of Super has only the states of History, as most have. */
KERNEL int is_plain_history(Patch patch) {
    Cells others = {0};
    for (int i = 0; i < patch.count + 2; i++) {
        Row row = row_in(patch, i, FROM(7));
        others |= row.west | row.centre | row.east;
    }
    return !(others[0] | others[1] | others[2] | others[3]);
}

/* Finds the state that each cell of Super would be born in, from its live neighbours' states. */
KERNEL void find_inherited(Patch patch, States *inherited) {
    const uint32_t with_bit[MARKS_PLANES] = {ODD, 0xCCCCCCCC, 0xF0F0F0F0, 0xFF00FF00, 0xFFFF0000};
    Plane plain, three, seven, middle, high, ones[MARKS_PLANES], zeros[MARKS_PLANES];
    find_beside(patch, S(1) | S(5), plain);
    find_beside(patch, S(3), three);
    find_beside(patch, S(7), seven);
    find_beside(patch, S(9) | S(11), middle);
    find_beside(patch, ODD & FROM(13), high);
    UNROLLED for (int bit = 1; bit < MARKS_PLANES; bit++) {
        find_beside(patch, ODD & FROM(9) & with_bit[bit], ones[bit]);
        find_beside(patch, ODD & FROM(9) & ~with_bit[bit], zeros[bit]);
    }
    ROLLED for (int i = 0; i < patch.count; i++) {
        /* The neighbours from state 9 up agree if no bit is seen both set and clear. */
        Cells agree = ~plain[i] & ((high[i] & ~seven[i]) | (middle[i] & ~three[i]));
        UNROLLED for (int bit = 1; bit < MARKS_PLANES; bit++)
            agree &= ~(ones[bit][i] & zeros[bit][i]);
        Cells *state = inherited[i];
        UNROLLED for (int bit = 0; bit < MARKS_PLANES; bit++) state[bit] = all_if(bit == 0);
        put(state, (seven[i] | high[i]) & ~(plain[i] | three[i] | middle[i]), 13);
        UNROLLED for (int bit = 1; bit < MARKS_PLANES; bit++)
            state[bit] = choose(agree, ones[bit][i], state[bit]);
    }
}

KERNEL void apply_super(Patch patch, const Cells *lives, Plane *next) {
    States inherited[RULE_MAX_ROWS];
    Plane wall, live_or_14, by_18, by_20, by_22;
    find_inherited(patch, inherited);
    find_beside(patch, S(WALL), wall);
    find_beside(patch, ODD | S(14), live_or_14);
    find_beside(patch, S(18), by_18);
    find_beside(patch, S(20), by_20);
    find_beside(patch, S(22), by_22);
    ROLLED for (int i = 0; i < patch.count; i++) {
        States now, after;
        load_states(patch, i, now, after);
        put(after, is_in(now, S(14)), 0);
        put(after, is_in(now, S(16)) & live_or_14[i], 14);
        put(after, is_in(now, S(24)) & (live_or_14[i] | by_18[i]), 18);
        put(after, is_in(now, S(18)) & by_22[i], 22);
        put(after, is_in(now, S(20)) & by_18[i], 18);
        put(after, is_in(now, S(22)) & by_20[i], 20);

        Cells born = lives[i] & is_in(now, ~ODD & ~S(WALL));
        UNROLLED for (int bit = 0; bit < MARKS_PLANES; bit++)
            after[bit] = choose(born, inherited[i][bit], after[bit]);
        put(after, born & is_in(now, S(4)), 3);
        put(after, born & is_in(now, S(8)), 7);

        Cells dies = now[0] & (~lives[i] | wall[i]);
        put(after, dies, 0);
        put(after, dies & is_in(now, S(1)), 2);
        put(after, dies & is_in(now, S(3) | S(5)), 4);
        put(after, dies & is_in(now, S(7)), 8);
        put(after, dies & is_in(now, S(9)), 10);
        put(after, dies & is_in(now, S(11)), 12);

        put(after, wall[i] & is_in(now, S(7) | S(8) | FROM(13)), 0);
        store_states(patch, after, next, i);
    }
}

/* Investigator. Its base rule is applied twice, as dead and live cells see different states. */

KERNEL void find_seen_as_alive(Patch patch, Row *by_dead, Row *by_live) {
    const uint32_t always = S(1) | S(2) | S(4) | S(6) | S(8) | S(10) | S(12) | S(15) | S(16);
    ROLLED for (int i = 0; i < patch.count + 2; i++) {
        by_dead[i] = row_in(patch, i, always | S(17) | S(19));
        by_live[i] = row_in(patch, i, always | S(18) | S(20));
    }
}

KERNEL void apply_investigator(Patch patch, const Cells *births, const Cells *survivals,
                               Plane *next) {
    Plane killed, forced, inhibited, beside_live;
    find_beside(patch, S(2) | S(3) | S(6) | S(7) | S(14) | S(16), killed);
    find_beside(patch, S(8) | S(9) | S(12) | S(13) | S(14), forced);
    find_beside(patch, S(15) | S(16), inhibited);
    find_beside(patch, S(1), beside_live);
    ROLLED for (int i = 0; i < patch.count; i++) {
        States now, after;
        load_states(patch, i, now, after);
        Cells born = forced[i] | (births[i] & (beside_live[i] | ~inhibited[i]));
        put(after, is_in(now, S(0)) & born, 1);
        put(after, is_in(now, S(1)) & (killed[i] | ~survivals[i]), 0);
        put(after, is_in(now, S(19)), 20);
        put(after, is_in(now, S(20)), 19);
        after[0] ^= is_in(now, S(6) | S(7) | S(10) | S(11) | S(12) | S(13));
        store_states(patch, after, next, i);
    }
}

#undef S
#undef FROM
#undef ODD

#endif
