/* Bit-sliced rule kernels: one bit is one cell, so each gate serves 256 cells at once.
 *
 * A kernel takes `count` + 2 rows and gives the next generation of the inner `count`. A row is
 * three vectors whose bits line up, so the kernels never move a bit sideways, and the caller is
 * free to choose which cell each bit stands for:
 *
 *     rows[i]       .west  .centre  .east
 *     rows[i + 1]   .west  .centre  .east     ->   next[i]
 *     rows[i + 2]   .west  .centre  .east
 *
 * Everything here is inlined into its caller, and so is built for the caller's instruction set.
 */
#ifndef WLGOL_RULES_H
#define WLGOL_RULES_H

#include <stdint.h>

#define KERNEL static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 18")

#ifdef __x86_64__
#define FOR_AVX2 __attribute__((target("avx2,bmi,bmi2")))
#else
#define FOR_AVX2
#endif

enum { RULE_MAX_ROWS = 16 };

typedef uint64_t Cells __attribute__((vector_size(32)));
typedef struct { Cells west, centre, east; } Row;

/* Each kind can run the rules of those before it. */
typedef enum {
    RULE_LIFE,
    RULE_TOTALISTIC,
    RULE_EXCEPTIONS, /* a totalistic rule, and the neighbourhoods in which it gives the wrong answer */
    RULE_LOOKUP,     /* byte shuffles, whose cost does not depend on the rule; for AVX2 only */
    RULE_KINDS
} RuleKind;

typedef struct {
    RuleKind kind;
    /* The totalistic rule as a polynomial in the bits of the neighbour count, added by XOR. Term i
     * multiplies the bits set in i. Bit 0 of its coefficient is for dead cells, bit 1 for live. */
    uint8_t terms[9];
    int is_life; /* whether that totalistic rule is Life */
    int exception_count;
    uint8_t exceptions[256][3]; /* three cells each of the top, middle and bottom rows */
    uint8_t lookup[4][16];      /* by W E, then by C SW S SE; NW N NE pick a bit of the entry */
} RuleKernel;

/* A number from 0 to 3 for each cell. */
typedef struct { Cells ones, twos; } Sum;

KERNEL Sum add_two(Cells a, Cells b) { return (Sum){a ^ b, a & b}; }

KERNEL Sum add_three(Cells a, Cells b, Cells c) {
    Sum pair = add_two(a, b);
    return (Sum){pair.ones ^ c, pair.twos | (pair.ones & c)};
}

/* The number of neighbours, half added: ones + 2 * (the sum of the four twos). */
typedef struct { Cells ones, twos[4]; } Neighbours;

/* In an unrolled loop the compiler adds up each row once, and uses that sum three times. */
KERNEL Neighbours count_neighbours(const Row *rows) {
    Sum above = add_three(rows[0].west, rows[0].east, rows[0].centre);
    Sum beside = add_two(rows[1].west, rows[1].east);
    Sum below = add_three(rows[2].west, rows[2].east, rows[2].centre);
    Sum low = add_three(above.ones, beside.ones, below.ones);
    return (Neighbours){low.ones, {above.twos, beside.twos, below.twos, low.twos}};
}

KERNEL Cells exactly_one(Cells a, Cells b, Cells c, Cells d) {
    return ((a | b) ^ (c | d)) & (a ^ b ^ c ^ d);
}

KERNEL void apply_life(const Row *rows, Cells *next, int count) {
    UNROLLED for (int i = 0; i < count; i++) {
        Neighbours n = count_neighbours(rows + i);
        Cells two_or_three = exactly_one(n.twos[0], n.twos[1], n.twos[2], n.twos[3]);
        next[i] = two_or_three & (n.ones | rows[i + 1].centre);
    }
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
        Neighbours n = count_neighbours(rows + i);
        Sum high = add_three(n.twos[0], n.twos[1], n.twos[2]);
        Sum carried = add_two(high.ones, n.twos[3]);
        Sum top = add_two(high.twos, carried.twos);
        Cells twos = carried.ones, fours = top.ones, eights = top.twos;
#define TERM(index) coefficients[rule->terms[index]][i]
#define PAIR(index) (TERM(index) ^ (n.ones & TERM(index + 1)))
#define QUAD(index) (PAIR(index) ^ (twos & PAIR(index + 2)))
        next[i] = QUAD(0) ^ (fours & QUAD(4)) ^ (eights & TERM(8));
#undef TERM
#undef PAIR
#undef QUAD
    }
}

KERNEL void flip_exceptions(const RuleKernel *rule, const Row *rows, Cells *next, int count) {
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

/* The number of the cell that was at this bit of each byte. */
KERNEL Bytes nibble_at(const Cells *four, int bit) { return (Bytes)(four[bit % 4] >> (bit & 4)) & 15; }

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

/* `kind` is rule->kind or a later one. It and `count`, at most RULE_MAX_ROWS, should be constants. */
KERNEL void apply_rule(RuleKind kind, const RuleKernel *rule, const Row *rows, Cells *next,
                       int count) {
    if (kind == RULE_LOOKUP)
        apply_lookup(rule, rows, next, count);
    else if (kind == RULE_LIFE || (kind == RULE_EXCEPTIONS && rule->is_life))
        apply_life(rows, next, count);
    else
        apply_totalistic(rule, rows, next, count);
    if (kind == RULE_EXCEPTIONS) flip_exceptions(rule, rows, next, count);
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

#endif
