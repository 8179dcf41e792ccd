/* Circuits that find one arrangement of neighbours, however it is turned or flipped.
 *
 * The ring of neighbours is two sets of four, the sides and the corners. An arrangement is a shape
 * of each set, and at most one relation between the two. That takes about 15 gates, where testing
 * each image in turn would take up to 60.
 *
 *     b3  a0  b0        A relation may need the corners as `a` and the sides as `b`,
 *     a3      a1        so the ring can also be read from NE instead of from N.
 *     b2  a2  b1
 *
 * Each function takes an example of what to find: a bit for each neighbour, clockwise from N. It is
 * a constant, so the compiler keeps only the gates that this example needs.
 */
#ifndef WLGOL_ARRANGEMENTS_H
#define WLGOL_ARRANGEMENTS_H

#include "rules.h"

/* One example for each of Hensel's letters, and for no neighbours and all: its least image. */
#define EACH_EXAMPLE(F)                                                                          \
    F(0) F(1) F(2) F(3) F(5) F(7) F(9) F(10) F(11) F(13) F(14) F(15) F(17) F(19) F(21) F(23)     \
    F(27) F(31) F(34) F(35) F(37) F(39) F(41) F(42) F(43) F(45) F(46) F(47) F(51) F(53) F(54)    \
    F(55) F(57) F(59) F(61) F(62) F(63) F(85) F(87) F(91) F(95) F(107) F(111) F(119) F(127)      \
    F(170) F(171) F(175) F(187) F(191) F(255)

typedef enum { NONE_LIVE, ONE_LIVE, TWO_ADJACENT, THREE_LIVE, ALL_LIVE, TWO_OPPOSITE } FourShape;

typedef struct { Cells a[4], b[4]; } Ring;

/* Of bits 0, 2, 4 and 6. */
KERNEL FourShape shape_of(int example) {
    example &= 0x55;
    return example == 0x11 || example == 0x44 ? TWO_OPPOSITE : __builtin_popcount(example);
}

KERNEL Cells has_shape(const Cells *four, FourShape shape) {
    Cells p = four[0], q = four[1], r = four[2], s = four[3];
    switch (shape) {
    case NONE_LIVE: return ~(p | q | r | s);
    case ONE_LIVE: return ((p | q) ^ (r | s)) & ((p | r) ^ (q | s));
    case TWO_ADJACENT: return (p ^ r) & (q ^ s);
    case TWO_OPPOSITE: return (p ^ q) & (q ^ r) & (r ^ s);
    case THREE_LIVE: return ((p & q) ^ (r & s)) & ((p & r) ^ (q & s));
    default: return p & q & r & s;
    }
}

/* A lone cell is the one live cell of four, or the one dead. These two tell whether `a` and the
 * lone cell of `b` are on the same side of the centre, or on opposite sides. */
KERNEL Cells up_or_down(Ring ring) { return ring.a[0] ^ ring.b[0] ^ ring.b[3]; }
KERNEL Cells left_or_right(Ring ring) { return ring.a[1] ^ ring.b[0] ^ ring.b[1]; }

/* A bit that tells apart the arrangements with these shapes, and is the same for all images. */
KERNEL Cells relation_of(Ring ring, FourShape a, FourShape b) {
    int a_is_lone = a == ONE_LIVE || a == THREE_LIVE, b_is_lone = b == ONE_LIVE || b == THREE_LIVE;
    if (a == TWO_ADJACENT && b == TWO_OPPOSITE) return ring.a[0] ^ ring.a[1] ^ ring.b[0];
    if (a == TWO_ADJACENT && b == TWO_ADJACENT)
        return choose(ring.b[0] ^ ring.b[1], ring.a[0], ring.a[1]) ^ ring.b[0];
    if (a == TWO_ADJACENT && b_is_lone) return up_or_down(ring) ^ left_or_right(ring);
    if (a_is_lone && b_is_lone)
        return choose(ring.a[0] ^ ring.a[2], up_or_down(ring), left_or_right(ring));
    return (Cells){0};
}

KERNEL Cells has_arrangement(const Row *rows, int example) {
    const Cells clockwise[8] = {rows[0].centre, rows[0].east, rows[1].east, rows[2].east,
                                rows[2].centre, rows[2].west, rows[1].west, rows[0].west};
    int start = shape_of(example >> 1) == TWO_ADJACENT;
    Ring ring, model;
    UNROLLED for (int i = 0; i < 4; i++) {
        int a = start + 2 * i, b = (a + 1) % 8;
        ring.a[i] = clockwise[a], model.a[i] = all_if(example >> a & 1);
        ring.b[i] = clockwise[b], model.b[i] = all_if(example >> b & 1);
    }
    FourShape a = shape_of(example >> start), b = shape_of(example >> (1 - start));
    Cells differs = relation_of(ring, a, b) ^ relation_of(model, a, b);
    /* A lone cell that is not beside a pair is either between the two or opposite them. */
    if (a == TWO_ADJACENT && (b == ONE_LIVE || b == THREE_LIVE))
        differs |= ~relation_of(model, a, b) & (up_or_down(ring) ^ up_or_down(model));
    return has_shape(ring.a, a) & has_shape(ring.b, b) & ~differs;
}

/* Four rows at a time, and all read before any is written, so that each vector is loaded once. */
KERNEL void flip_arrangement(int example, Cells dead, const Row *rows, int stride, Cells *next,
                             int count) {
    ROLLED for (; count > 0; count -= 4, rows += stride, next += 4) {
        Cells found[4];
        UNROLLED for (int i = 0; i < 4; i++)
            found[i] = has_arrangement(rows + i, example) & (rows[i + 1].centre ^ dead);
        UNROLLED for (int i = 0; i < 4; i++) next[i] ^= found[i];
    }
}

KERNEL void flip_arrangements(int avx2, const RuleKernel *rule, const Row *rows, int stride,
                              Cells *next, int count) {
    for (int i = 0; i < rule->arrangement_count; i++) {
        Cells dead = all_if(!rule->arrangements[i].is_alive);
        switch (rule->arrangements[i].example) {
#define CASE(ring) case ring: flip_arrangement(ring, dead, rows, stride, next, count); break;
            EACH_EXAMPLE(CASE)
#undef CASE
        default: __builtin_unreachable();
        }
    }
}

BUILD_FOR_EVERY_VARIANT(void, flip_arrangements,
                        (const RuleKernel *rule, const Row *rows, int stride, Cells *next,
                         int count),
                        rule, rows, stride, next, count)

#endif
