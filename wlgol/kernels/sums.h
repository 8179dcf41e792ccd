/* Larger than Life: the weighted sum of each cell's neighbourhood, at a cost that hardly depends on
 * its size.
 *
 * This generalises the summed-area table. Cells are accumulated along each row, and then down the
 * columns or the diagonals that the neighbourhood's outline follows. Its sum is then a few terms,
 * each the difference of two entries of that table, called taps:
 *
 *     + . . . . -          a box, accumulated across and down, has two terms
 *     . # # # # #          at any range
 *     . # # # # #
 *     - # # # # +
 *
 * Entries wrap around, which loses nothing, as only differences are used. So their `size`, of 1, 2
 * or 4 bytes, need only hold the sums, and what lies beyond the table's edges does not matter.
 */
#ifndef WLGOL_SUMS_H
#define WLGOL_SUMS_H

#include "layer.h"
#include "states.h"

enum { MAX_SLOPES = 3, CHUNK_CELLS = 64, TABLE_PADDING = 32 /* bytes at each end of a row */ };

typedef struct { int32_t x, y; } Tap; /* an entry of the table, as seen from a cell */
typedef struct { Tap plus, minus; int32_t weight; } Term;
typedef struct { const Term *items; int count; } Terms;

/* Inclusive, and shorter than half of what an entry can hold. */
typedef struct { int32_t first, last; } Interval;
typedef struct { const Interval *items; int count; } Intervals;

typedef struct {
    int entry_size;
    int slope_count, slopes[MAX_SLOPES]; /* how far east each accumulation moves with each row */
    int parities;                        /* 2 if cells whose x + y is odd have terms of their own */
    Terms terms[2];
    Intervals births, survivals;
    const int32_t *state_weights; /* or NULL, if only state 1 counts */
    int layers;
    unsigned last_state;
} SumRule;

/* A rectangle of tiles that is being stepped, with the margin that its taps reach into. */
typedef struct {
    const uint8_t *bitmap; /* the top left cell of the margin, in the first layer */
    size_t bitmap_row_size, bitmap_layer_size;
    int margin_left; /* a multiple of 8 */
    int margin_top, margin_bottom;
    int width;  /* with the margins; a multiple of 32 */
    int chunks; /* across the tiles */
    int parity; /* of x + y in the first tile's first cell */
    char *table; /* two rows for each slope but the last, and a ring of rows for that */
    size_t table_row_size;
    int ring_mask;
    int rows_done; /* of the table */
    BitLayer *lives;  /* receives a row of tiles */
    const char **tap_entries; /* working space */
} SumArea;

typedef uint8_t Entries1 __attribute__((vector_size(32)));
typedef uint16_t Entries2 __attribute__((vector_size(32)));
typedef uint8_t Eight1 __attribute__((vector_size(8)));
typedef uint16_t Eight2 __attribute__((vector_size(16)));

KERNEL Words load_entries(const char *at) {
    Words entries;
    memcpy(&entries, at, sizeof entries);
    return entries;
}

KERNEL Words each_entry(int size, int32_t value) {
    if (size == 1) return (Words)((Entries1){0} + (uint8_t)value);
    return size == 2 ? (Words)((Entries2){0} + (uint16_t)value) : (Words){0} + (uint32_t)value;
}

#define BY_ENTRY(size, a, operator, b)                              \
    ((size) == 1   ? (Words)((Entries1)(a) operator (Entries1)(b))  \
     : (size) == 2 ? (Words)((Entries2)(a) operator (Entries2)(b))  \
                   : (a) operator (b))

/* Making the table */

/* For each byte of cells: how many are set up to each bit, and in all. */
static struct { Eight1 running, total; } counts1[256];
static struct { Eight2 running, total; } counts2[256];

static void count_bytes(void) {
    for (int byte = 0; byte < 256; byte++)
        for (int bit = 0; bit < 8; bit++) {
            int running = __builtin_popcount(byte & ((2 << bit) - 1));
            counts1[byte].running[bit] = counts2[byte].running[bit] = running;
            counts1[byte].total[bit] = counts2[byte].total[bit] = __builtin_popcount(byte);
        }
}

/* These two write the running total of a row of cells, plus the row of the table above. */

KERNEL void accumulate_bits(int size, const uint8_t *bits, size_t width, const char *above,
                            char *row) {
    Eight1 before1 = {0}, above1;
    Eight2 before2 = {0}, above2; /* one row's count always fits two bytes */
    _Pragma("GCC unroll 4") for (size_t i = 0; i < width / 8; i++, above += 8 * size) {
        size_t byte = bits[i];
        Eight1 running1 = before1 + counts1[byte].running;
        Eight2 running2 = before2 + counts2[byte].running;
        before1 += counts1[byte].total, before2 += counts2[byte].total;
        if (size == 1) {
            memcpy(&above1, above, sizeof above1);
            ((Eight1 *)row)[i] = running1 + above1;
        } else if (size == 2) {
            memcpy(&above2, above, sizeof above2);
            ((Eight2 *)row)[i] = running2 + above2;
        } else {
            ((Words *)row)[i] = __builtin_convertvector(running2, Words) + load_entries(above);
        }
    }
}

KERNEL void accumulate_states(int size, const SumRule *rule, const SumArea *area,
                              const uint8_t *bits, const char *above, char *row) {
    uint32_t running = 0, entry = 0;
    for (int i = 0; i < area->width / 8; i++) {
        uint64_t states = 0;
        for (int layer = 1; layer < rule->layers; layer++)
            states |= bits_to_bytes(bits[layer * area->bitmap_layer_size + i]) << (layer - 1);
        for (int x = 8 * i; x < 8 * i + 8; x++, states >>= 8) {
            running += rule->state_weights[states & 255];
            memcpy(&entry, above + x * size, size);
            entry += running;
            memcpy(row + x * size, &entry, size);
        }
    }
}

/* Row y of the table, once it is accumulated along one of the slopes and those before it. */
KERNEL char *table_row(const SumRule *rule, const SumArea *area, int slope, int y) {
    int row = 2 * slope + (y & (slope < rule->slope_count - 1 ? 1 : area->ring_mask));
    return area->table + row * area->table_row_size + TABLE_PADDING;
}

KERNEL char *row_above(int size, const SumRule *rule, const SumArea *area, int slope, int y) {
    return table_row(rule, area, slope, y - 1) - rule->slopes[slope] * size;
}

KERNEL void add_table_row(int size, const SumRule *rule, const SumArea *area, int y) {
    const uint8_t *bits = area->bitmap + y * area->bitmap_row_size;
    const char *above = row_above(size, rule, area, 0, y);
    char *row = table_row(rule, area, 0, y);
    if (rule->state_weights)
        accumulate_states(size, rule, area, bits, above, row);
    else
        accumulate_bits(size, bits, area->width, above, row);
    for (int slope = 1; slope < rule->slope_count; slope++) {
        const char *own = row;
        above = row_above(size, rule, area, slope, y), row = table_row(rule, area, slope, y);
        for (int at = 0; at < area->width * size; at += sizeof(Words))
            *(Words *)(row + at) =
                BY_ENTRY(size, load_entries(own + at), +, load_entries(above + at));
    }
}

/* Reading it */

KERNEL int chunk_vectors(int size) { return CHUNK_CELLS * size / sizeof(Words); }

#ifdef __x86_64__
FOR_AVX2 static inline uint32_t top_bits_avx2(int size, const Words *entries) {
    typedef float Floats __attribute__((vector_size(32)));
    typedef short Shorts __attribute__((vector_size(32)));
    if (size == 1) return __builtin_ia32_pmovmskb256((Bytes)entries[0]);
    if (size == 2) {
        Cells mixed = (Cells)__builtin_ia32_packsswb256((Shorts)entries[0], (Shorts)entries[1]);
        return __builtin_ia32_pmovmskb256((Bytes)(Cells){mixed[0], mixed[2], mixed[1], mixed[3]});
    }
    uint32_t bits = 0;
    UNROLLED for (int i = 0; i < 4; i++)
        bits |= (uint32_t)__builtin_ia32_movmskps256((Floats)entries[i]) << 8 * i;
    return bits;
}
#else
#define top_bits_avx2(...) (__builtin_unreachable(), 0)
#endif

/* The top bit of each of 32 entries. On the baseline, a product gathers those of a 64-bit lane. */
KERNEL uint64_t top_bits(int avx2, int size, const Words *entries) {
    if (avx2) return top_bits_avx2(size, entries);
    uint64_t bits = 0;
    UNROLLED for (int i = 0; i < 4 * size; i++) {
        uint64_t lane = ((Cells)entries[i / 4])[i % 4];
        uint64_t gathered = size == 1   ? bytes_to_bits(lane >> 7)
                            : size == 2 ? (lane & 0x8000800080008000) * 0x200040008001 >> 60
                                        : (lane & 0x8000000080000000) * 0x80000001 >> 62;
        bits |= gathered << 8 / size * i;
    }
    return bits;
}

/* A sum is outside an interval if its distance from either end is negative. */
KERNEL uint64_t find_within(int avx2, int size, const Words *sums, Intervals intervals) {
    Words outside[8];
    UNROLLED for (int i = 0; i < chunk_vectors(size); i++) outside[i] = ~(Words){0};
    for (const Interval *each = intervals.items; each < intervals.items + intervals.count; each++) {
        Words first = each_entry(size, each->first), last = each_entry(size, each->last);
        UNROLLED for (int i = 0; i < chunk_vectors(size); i++)
            outside[i] &= BY_ENTRY(size, sums[i], -, first) | BY_ENTRY(size, last, -, sums[i]);
    }
    return ~(top_bits(avx2, size, outside) | top_bits(avx2, size, outside + size) << 32);
}

KERNEL void add_term(int size, Words *sums, const char *plus, const char *minus, int32_t weight) {
    UNROLLED for (int i = 0; i < chunk_vectors(size); i++) {
        size_t at = i * sizeof(Words);
        Words term = BY_ENTRY(size, load_entries(plus + at), -, load_entries(minus + at));
        sums[i] = BY_ENTRY(size, sums[i], +, BY_ENTRY(size, term, *, each_entry(size, weight)));
    }
}

KERNEL const char *find_entry(int size, const SumRule *rule, const SumArea *area, int y, Tap tap) {
    char *row = table_row(rule, area, rule->slope_count - 1, area->margin_top + y + tap.y);
    return row + (area->margin_left + tap.x) * size;
}

/* Decides the cells of row y that are in `mask`, and keeps the others. */
KERNEL void decide_row(int avx2, int size, const SumRule *rule, const SumArea *area, Terms terms,
                       int y, uint32_t mask) {
    const char **entries = area->tap_entries;
    const uint8_t *alive_bits = area->bitmap + area->margin_left / 8 +
                                (area->margin_top + y) * area->bitmap_row_size;
    for (int i = 0; i < terms.count; i++) {
        entries[2 * i] = find_entry(size, rule, area, y, terms.items[i].plus);
        entries[2 * i + 1] = find_entry(size, rule, area, y, terms.items[i].minus);
    }
    for (int chunk = 0; chunk < area->chunks; chunk++) {
        size_t at = chunk * CHUNK_CELLS * size;
        Words sums[8] = {0};
        for (int i = 0; i < terms.count; i++) {
            const char *plus = entries[2 * i] + at, *minus = entries[2 * i + 1] + at;
            if (terms.items[i].weight == 1) /* as a constant, it needs no multiplication */
                add_term(size, sums, plus, minus, 1);
            else
                add_term(size, sums, plus, minus, terms.items[i].weight);
        }
        uint64_t alive;
        memcpy(&alive, alive_bits + chunk * sizeof alive, sizeof alive);
        uint64_t lives = 0;
        if (~alive) lives |= find_within(avx2, size, sums, rule->births) & ~alive;
        if (alive) lives |= find_within(avx2, size, sums, rule->survivals) & alive;
        UNROLLED for (int half = 0; half < 2; half++) {
            uint32_t *word = area->lives[2 * chunk + half].words + word_of_row(y % TILE_SIDE);
            *word = (*word & ~mask) | (lives >> 32 * half & mask);
        }
    }
}

KERNEL void decide_rows(int avx2, int size, const SumRule *rule, SumArea *area, int top) {
    const SumRule own_rule = *rule; /* copies, which no store to the table can change */
    SumArea own = *area;
    for (int y = top; y < top + TILE_SIDE; y++) {
        while (own.rows_done <= own.margin_top + y + own.margin_bottom)
            add_table_row(size, &own_rule, &own, own.rows_done++);
        ROLLED for (int odd = 0; odd < own_rule.parities; odd++) {
            uint32_t mask = odd ? 0xAAAAAAAA >> (own.parity + y) % 2 : 0xFFFFFFFF;
            decide_row(avx2, size, &own_rule, &own, own_rule.terms[odd], y, mask);
        }
    }
    area->rows_done = own.rows_done;
}

/* Fills `area->lives` for the tiles that start at row `top`. Call it from the top down. */
KERNEL void decide_tiles(int avx2, const SumRule *rule, SumArea *area, int top) {
    if (rule->entry_size == 1)
        decide_rows(avx2, 1, rule, area, top);
    else if (rule->entry_size == 2)
        decide_rows(avx2, 2, rule, area, top);
    else
        decide_rows(avx2, 4, rule, area, top);
}

typedef void (*DecideTiles)(const SumRule *rule, SumArea *area, int top);
BUILD_FOR_EVERY_VARIANT(void, decide_tiles, (const SumRule *rule, SumArea *area, int top), rule,
                        area, top)

/* Overwrites a tile with the cells that live, and ages the others. Returns whether it changed. */
static int finish_tile(const SumRule *rule, const BitLayer *source, BitLayer *lives,
                       BitLayer *target) {
    BitLayer flipped = {0};
    if (rule->layers > 1)
        flipped.cells[0] = age_states(rule->layers - 1, rule->last_state, source->cells,
                                      lives->cells, (const Cells *)(source + 1),
                                      (Cells *)(target + 1), TILE_VECTORS, TILE_VECTORS);
    replace_layer(target, lives->cells, &flipped);
    return !is_blank_layer(&flipped);
}

/* ORs a layer into a bitmap, with its first cell at bit x of the row at `bits`. */
static void draw_layer(const BitLayer *layer, uint8_t *bits, size_t row_size, size_t x) {
    if (is_blank_layer(layer)) return;
    bits += x / 8;
    _Pragma("GCC unroll 32") for (int y = 0; y < TILE_SIDE; y++, bits += row_size) {
        uint64_t cells;
        memcpy(&cells, bits, sizeof cells);
        cells |= (uint64_t)layer->words[word_of_row(y)] << x % 8;
        memcpy(bits, &cells, sizeof cells);
    }
}

#undef BY_ENTRY

#endif
