/* Bit-sliced rule kernels: one bit is one cell, so each gate serves 256 cells at once.
 *
 * A kernel takes `count` + 2 rows and gives the next generation of the inner `count`. A row is
 * three vectors whose bits line up, so the kernels never move a bit sideways, and the caller is
 * free to choose which cell each bit stands for:
 *
 *     rows[i]       .west  .centre  .east
 *     rows[i + 1]   .west  .centre  .east     ->   next[i]
 *     rows[i + 2]   .west  .centre  .east
 */
#ifndef WLGOL_RULES_H
#define WLGOL_RULES_H

#include "cells.h"

/* Each kind can run the rules of those before it. */
typedef enum {
    RULE_LIFE,
    RULE_TOTALISTIC,
    RULE_EXCEPTIONS, /* a totalistic rule, and the neighbourhoods in which it is wrong */
    RULE_LOOKUP,     /* byte shuffles, whose cost does not depend on the rule; for AVX2 only */
    RULE_KINDS
} RuleKind;

/* A neighbourhood with all its turns and flips. See arrangements.h. */
typedef struct { uint8_t example, is_alive; } Arrangement;

typedef struct RuleKernel RuleKernel;
/* Each four vectors of `next` have their rows `stride` further on than the last four. */
typedef void (*FlipFunction)(const RuleKernel *rule, const Row *rows, int stride, Cells *next,
                             int count);

struct RuleKernel {
    RuleKind kind;
    /* The totalistic rule as a polynomial in the bits of the neighbour count, added by XOR. Term i
     * multiplies the bits set in i. Bit 0 of its coefficient is for dead cells, bit 1 for live. */
    uint8_t terms[9];
    int is_life; /* whether that totalistic rule is Life */
    /* The exceptions: first those that can be grouped, and then the rest one by one. */
    int arrangement_count, exception_count;
    Arrangement arrangements[2 * 51]; /* see EACH_EXAMPLE */
    FlipFunction flip_arrangements; /* too large to inline into every kernel */
    uint8_t exceptions[256][3]; /* three cells each of the top, middle and bottom rows */
    uint8_t lookup[4][16];      /* by W E, then by C SW S SE; NW N NE pick a bit of the entry */
};

/* A number from 0 to 3 for each cell. */
typedef struct { Cells ones, twos; } Sum;

KERNEL Sum add_two(Cells a, Cells b) { return (Sum){a ^ b, a & b}; }

KERNEL Sum add_three(Cells a, Cells b, Cells c) {
    Sum pair = add_two(a, b);
    return (Sum){pair.ones ^ c, pair.twos | (pair.ones & c)};
}

/* In an unrolled loop the compiler adds up each row once, and uses that sum three times. */
KERNEL Sum add_row(Row row) { return add_three(row.west, row.east, row.centre); }

/* A cell is live next if its block of nine holds 3, or holds 4 and it is live now. With the three
 * rows added up, these are the only ways to get there:
 *
 *     rows with ones    rows with twos    total
 *           1                 1             3       the ones differ, and the twos are odd
 *           2                 1             4
 *           3                 0             3       the ones agree, and the twos are even
 *           0                 2             4
 *
 * Two rows of the block, `a` and `b`, also serve the cell above or below, so the four gates that
 * need only them are shared. The circuit came from a search; it takes 12 gates a cell against the
 * 14 of an adder. */
KERNEL Cells life_of(Sum a, Sum b, Sum outer, Cells centre) {
    Cells ones_apart = a.ones ^ b.ones, twos_apart = a.twos ^ b.twos;
    Cells ones_differ = ones_apart | (b.ones ^ outer.ones);
    Cells twos_odd = twos_apart ^ outer.twos;
    /* With odd twos: there are not three. With even: there are twos or ones, but not both. */
    Cells in_range = (a.twos & b.twos) ^ (twos_odd | (b.ones ^ twos_apart));
    Cells three_or_four = in_range & ~(ones_differ ^ twos_odd);
    return three_or_four & ((ones_apart ^ outer.ones) | centre);
}

KERNEL void apply_life(const Row *rows, Cells *next, int count) {
    UNROLLED for (int i = 0; i < count; i += 2) {
        Sum a = add_row(rows[i + 1]), b = add_row(rows[i + 2]);
        next[i] = life_of(a, b, add_row(rows[i]), rows[i + 1].centre);
        next[i + 1] = life_of(a, b, add_row(rows[i + 3]), rows[i + 2].centre);
    }
}

/* The bits of the number of live neighbours. */
typedef struct { Cells ones, twos, fours, eights; } Count;

KERNEL Count count_neighbours(const Row *rows) {
    Sum above = add_row(rows[0]), below = add_row(rows[2]);
    Sum beside = add_two(rows[1].west, rows[1].east);
    Sum low = add_three(above.ones, beside.ones, below.ones);
    Sum high = add_three(above.twos, beside.twos, below.twos);
    Sum middle = add_two(high.ones, low.twos);
    Sum top = add_two(high.twos, middle.twos);
    return (Count){low.ones, middle.ones, top.ones, top.twos};
}

KERNEL void apply_totalistic(const RuleKernel *rule, const Row *rows, Cells *next, int count) {
    Cells coefficients[4][RULE_MAX_ROWS];
    UNROLLED for (int i = 0; i < count; i++) {
        coefficients[0][i] = (Cells){0};
        coefficients[1][i] = ~rows[i + 1].centre;
        coefficients[2][i] = rows[i + 1].centre;
        coefficients[3][i] = ~(Cells){0};
    }
    UNROLLED for (int i = 0; i < count; i++) {
        Count n = count_neighbours(rows + i);
#define TERM(index) coefficients[rule->terms[index]][i]
#define PAIR(index) (TERM(index) ^ (n.ones & TERM(index + 1)))
#define QUAD(index) (PAIR(index) ^ (n.twos & PAIR(index + 2)))
        next[i] = QUAD(0) ^ (n.fours & QUAD(4)) ^ (n.eights & TERM(8));
#undef TERM
#undef PAIR
#undef QUAD
    }
}

KERNEL void flip_ungrouped(const RuleKernel *rule, const Row *rows, Cells *next, int count) {
    /* reads[v][i]: where the three cells of row i spell the number v, with west as its top bit. */
    Cells reads[8][RULE_MAX_ROWS + 2];
    UNROLLED for (int i = 0; i < count + 2; i++)
        UNROLLED for (int v = 0; v < 8; v++)
            reads[v][i] = (v & 4 ? rows[i].west : ~rows[i].west) &
                          (v & 1 ? rows[i].east : ~rows[i].east) &
                          (v & 2 ? rows[i].centre : ~rows[i].centre);
    for (int e = 0; e < rule->exception_count; e++) {
        const uint8_t *spelling = rule->exceptions[e];
        const Cells *top = reads[spelling[0]], *middle = reads[spelling[1]];
        const Cells *bottom = reads[spelling[2]];
        UNROLLED for (int i = 0; i < count; i++) next[i] ^= top[i] & middle[i + 1] & bottom[i + 2];
    }
}

KERNEL void flip_exceptions(const RuleKernel *rule, const Row *rows, Cells *next, int count) {
    if (rule->arrangement_count) rule->flip_arrangements(rule, rows, 4, next, count);
    if (rule->exception_count) flip_ungrouped(rule, rows, next, count);
}

/* Exchanges the fields of `a` outside `mask` with the fields of `b` inside it. */
KERNEL void swap_bits(Cells *a, Cells *b, int width, uint64_t mask) {
    Cells difference = ((*a >> width) ^ *b) & mask;
    *a ^= difference << width;
    *b ^= difference;
}

#ifdef __x86_64__
typedef char Bytes __attribute__((vector_size(32)));

/* Turns four vectors of bits into four of numbers: in each nibble, bit i of vector j becomes bit j
 * of vector i. */
KERNEL void transpose_nibbles(Cells *four) {
    swap_bits(four + 0, four + 1, 1, 0x5555555555555555);
    swap_bits(four + 2, four + 3, 1, 0x5555555555555555);
    swap_bits(four + 0, four + 2, 2, 0x3333333333333333);
    swap_bits(four + 1, four + 3, 2, 0x3333333333333333);
}

/* The number of the cell that was at this bit of each byte. It is built for AVX2, since clang lets
 * no vector pass by value between functions that are built for different instruction sets. */
FOR_AVX2 KERNEL Bytes nibble_at(const Cells *four, int bit) {
    return (Bytes)(four[bit % 4] >> (bit & 4)) & 15;
}

/* Looks up one cell of every byte at a time, from the top bit down. */
FOR_AVX2 static inline void apply_lookup(const RuleKernel *rule, const Row *rows, Cells *next,
                                         int count) {
#define LOOK_UP __builtin_ia32_pshufb256
#define CHOOSE __builtin_ia32_pblendvb256 /* by the top bit of each byte of the third argument */
    const Bytes powers = (Bytes)((Cells){0} + 0x8040201008040201);
    Bytes tables[4];
    UNROLLED for (int i = 0; i < 4; i++) {
        uint64_t halves[2];
        __builtin_memcpy(halves, rule->lookup[i], sizeof halves);
        tables[i] = (Bytes)(Cells){halves[0], halves[1], halves[0], halves[1]};
    }
    for (int i = 0; i < count; i++) {
        Cells top[4] = {rows[i].east, rows[i].centre, rows[i].west, {0}};
        Cells low[4] = {rows[i + 2].east, rows[i + 2].centre, rows[i + 2].west, rows[i + 1].centre};
        transpose_nibbles(top);
        transpose_nibbles(low);
        Cells west = rows[i + 1].west, east = rows[i + 1].east, live = {0};
        UNROLLED for (int bit = 7; bit >= 0; bit--, west += west, east += east) {
            Bytes index = nibble_at(low, bit), e = (Bytes)east;
            Bytes entry = CHOOSE(CHOOSE(LOOK_UP(tables[0], index), LOOK_UP(tables[1], index), e),
                                 CHOOSE(LOOK_UP(tables[2], index), LOOK_UP(tables[3], index), e),
                                 (Bytes)west);
            Bytes dies = (entry & LOOK_UP(powers, nibble_at(top, bit))) == 0;
            live |= (Cells)(~dies & (char)(1 << bit));
        }
        next[i] = live;
    }
#undef LOOK_UP
#undef CHOOSE
}
#else
#define apply_lookup(...) __builtin_unreachable()
#endif

KERNEL void apply_nearest_totalistic(const RuleKernel *rule, const Row *rows, Cells *next,
                                     int count) {
    if (rule->is_life)
        apply_life(rows, next, count);
    else
        apply_totalistic(rule, reloaded(rows), next, count);
}

/* `kind` is rule->kind or a later one, and `count` is a multiple of 4, at most RULE_MAX_ROWS.
 * Both should be constants. */
KERNEL void apply_rule(RuleKind kind, const RuleKernel *rule, const Row *rows, Cells *next,
                       int count) {
    if (kind == RULE_LIFE) {
        apply_life(rows, next, count);
    } else if (kind == RULE_TOTALISTIC) {
        apply_totalistic(rule, rows, next, count);
    } else if (kind == RULE_EXCEPTIONS) {
        apply_nearest_totalistic(rule, rows, next, count);
        flip_exceptions(rule, rows, next, count);
    } else {
        apply_lookup(rule, rows, next, count);
    }
}

/* Builds `KERNEL type name(RuleKind kind, parameters...)` for each kind of rule and each vector
 * variant, as the table of functions name_builds[avx2][kind]. `parameters` is the list in
 * brackets, without `kind`, and the remaining arguments are their names. */
#define BUILD_FOR_EVERY_RULE(type, name, parameters, ...)                              \
    BUILD_FOR_RULE(RULE_LIFE, type, name, parameters, __VA_ARGS__)                     \
    BUILD_FOR_RULE(RULE_TOTALISTIC, type, name, parameters, __VA_ARGS__)               \
    BUILD_FOR_RULE(RULE_EXCEPTIONS, type, name, parameters, __VA_ARGS__)               \
    BUILD_FOR_RULE(RULE_LOOKUP, type, name, parameters, __VA_ARGS__)                   \
    static type(*const name##_builds[2][RULE_KINDS]) parameters = {BUILDS(name##_baseline), \
                                                                   BUILDS(name##_avx2)};
#define BUILD_FOR_RULE(kind, type, name, parameters, ...)                              \
    static type name##_baseline_##kind parameters { return name(kind, __VA_ARGS__); }  \
    FOR_AVX2 static type name##_avx2_##kind parameters { return name(kind, __VA_ARGS__); }
#define BUILDS(name) \
    {name##_RULE_LIFE, name##_RULE_TOTALISTIC, name##_RULE_EXCEPTIONS, name##_RULE_LOOKUP}

/* The same for `KERNEL type name(int avx2, parameters...)`, as the table name_builds[avx2]. */
#define BUILD_FOR_EVERY_VARIANT(type, name, parameters, ...)                           \
    static type name##_baseline parameters { return name(0, __VA_ARGS__); }            \
    FOR_AVX2 static type name##_avx2 parameters { return name(1, __VA_ARGS__); }       \
    static type(*const name##_builds[2]) parameters = {name##_baseline, name##_avx2};

#endif
