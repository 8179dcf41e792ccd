/* Larger than Life: the weighted sum of each cell's neighbourhood, at a cost that hardly depends on
 * its size.
 *
 * This generalises the summed-area table. Cells are accumulated along each row, and then down the
 * columns or the diagonals that the neighbourhood's outline follows. Its sum is then a few entries
 * of that table, called taps, each times a weight:
 *
 *     + . . . . -          a box, accumulated across and down, has four taps
 *     . # # # # #          at any range
 *     . # # # # #
 *     - # # # # +
 *
 * Entries wrap around, at 16 bits or at 32 if the sums are `wide`. That loses nothing, as only
 * differences are used. For the same reason, what lies beyond the table's edges does not matter.
 */
#ifndef WLGOL_SUMS_H
#define WLGOL_SUMS_H

#include "layer.h"
#include "states.h"

enum { MAX_SLOPES = 3, CHUNK_CELLS = 64, TABLE_PADDING = 32 /* bytes at each end of a row */ };

typedef struct { int32_t x, y, weight; } Tap;
typedef struct { const Tap *items; int count; } Taps;

/* Inclusive, and shorter than half of what an entry can hold. */
typedef struct { int32_t first, last; } Interval;
typedef struct { const Interval *items; int count; } Intervals;

typedef struct {
    int wide;
    int slope_count, slopes[MAX_SLOPES]; /* how far east each accumulation moves with each row */
    int parities;                        /* 2 if cells whose x + y is odd have taps of their own */
    Taps taps[2];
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
    int width;  /* with the margins; a multiple of 16 */
    int chunks; /* across the tiles */
    int parity; /* of x + y in the first tile's first cell */
    char *table; /* two rows for each slope, and then a ring of the finished rows */
    size_t table_row_size;
    int ring_mask;
    int rows_done; /* of the table */
    Layer *lives;  /* receives a row of tiles */
    const char **tap_entries; /* working space */
} Window;

typedef uint16_t Narrow __attribute__((vector_size(32)));
typedef uint16_t Eight __attribute__((vector_size(16)));

KERNEL size_t entry_size(int wide) { return wide ? 4 : 2; }

KERNEL Words load_entries(const char *at) {
    Words entries;
    memcpy(&entries, at, sizeof entries);
    return entries;
}

KERNEL Words each_entry(int wide, int32_t value) {
    return wide ? (Words){0} + (uint32_t)value : (Words)((Narrow){0} + (uint16_t)value);
}

#define BY_ENTRY(wide, a, operator, b) \
    ((wide) ? (a) operator (b) : (Words)((Narrow)(a) operator (Narrow)(b)))

/* Making the table */

/* For each byte of cells: how many are set up to each bit, and in all. */
static struct { Eight running, total; } byte_counts[256];

static void count_bytes(void) {
    for (int byte = 0; byte < 256; byte++)
        for (int bit = 0; bit < 8; bit++) {
            byte_counts[byte].running[bit] = __builtin_popcount(byte & ((2 << bit) - 1));
            byte_counts[byte].total[bit] = __builtin_popcount(byte);
        }
}

/* A row's running count fits 16 bits even if the sums are wide. */
KERNEL void accumulate_bits(int wide, const uint8_t *bits, int width, char *row) {
    Eight before = {0};
    _Pragma("GCC unroll 4") for (int i = 0; i < width / 8; i++) {
        size_t byte = bits[i];
        Eight counts = before + byte_counts[byte].running;
        before += byte_counts[byte].total;
        if (wide)
            ((Words *)row)[i] = __builtin_convertvector(counts, Words);
        else
            ((Eight *)row)[i] = counts;
    }
}

KERNEL void accumulate_states(int wide, const SumRule *rule, const Window *window,
                              const uint8_t *bits, char *row) {
    uint32_t sum = 0;
    for (int i = 0; i < window->width / 8; i++) {
        uint64_t states = 0;
        for (int layer = 1; layer < rule->layers; layer++)
            states |= bits_to_bytes(bits[layer * window->bitmap_layer_size + i]) << (layer - 1);
        for (int x = 8 * i; x < 8 * i + 8; x++, states >>= 8) {
            sum += rule->state_weights[states & 255];
            memcpy(row + x * entry_size(wide), &sum, entry_size(wide));
        }
    }
}

/* Row y of the table, after so many of the slopes. */
KERNEL char *table_row(const SumRule *rule, const Window *window, int slopes, int y) {
    int row = 2 * slopes + (y & (slopes < rule->slope_count ? 1 : window->ring_mask));
    return window->table + row * window->table_row_size + TABLE_PADDING;
}

KERNEL void add_table_row(int wide, const SumRule *rule, const Window *window, int y) {
    const uint8_t *bits = window->bitmap + y * window->bitmap_row_size;
    size_t size = window->width * entry_size(wide);
    char *row = table_row(rule, window, 0, y);
    if (rule->state_weights)
        accumulate_states(wide, rule, window, bits, row);
    else
        accumulate_bits(wide, bits, window->width, row);
    for (int done = 1; done <= rule->slope_count; done++) {
        const char *own = row, *above = table_row(rule, window, done, y - 1);
        above -= rule->slopes[done - 1] * (ptrdiff_t)entry_size(wide);
        row = table_row(rule, window, done, y);
        for (size_t at = 0; at < size; at += sizeof(Words))
            *(Words *)(row + at) =
                BY_ENTRY(wide, load_entries(own + at), +, load_entries(above + at));
    }
}

/* Reading it */

KERNEL int chunk_vectors(int wide) { return CHUNK_CELLS * entry_size(wide) / sizeof(Words); }

#ifdef __x86_64__
FOR_AVX2 static inline uint64_t top_bits_avx2(int wide, const Words *chunk) {
    typedef float Floats __attribute__((vector_size(32)));
    typedef short Shorts __attribute__((vector_size(32)));
    uint64_t bits = 0;
    if (wide) {
        UNROLLED for (int i = 0; i < 8; i++)
            bits |= (uint64_t)__builtin_ia32_movmskps256((Floats)chunk[i]) << 8 * i;
        return bits;
    }
    UNROLLED for (int i = 0; i < 2; i++) {
        Shorts west = (Shorts)chunk[2 * i], east = (Shorts)chunk[2 * i + 1];
        Cells mixed = (Cells)__builtin_ia32_packsswb256(west, east);
        Bytes ordered = (Bytes)(Cells){mixed[0], mixed[2], mixed[1], mixed[3]};
        bits |= (uint64_t)(uint32_t)__builtin_ia32_pmovmskb256(ordered) << 32 * i;
    }
    return bits;
}
#else
#define top_bits_avx2(...) (__builtin_unreachable(), 0)
#endif

/* The top bit of each of a chunk's entries. A product gathers those of a 64-bit lane. */
KERNEL uint64_t top_bits(int avx2, int wide, const Words *chunk) {
    if (avx2) return top_bits_avx2(wide, chunk);
    uint64_t bits = 0;
    UNROLLED for (int i = 0; i < chunk_vectors(wide); i++)
        UNROLLED for (int lane = 0; lane < 4; lane++) {
            uint64_t entries = ((Cells)chunk[i])[lane];
            bits |= wide ? (entries & 0x8000000080000000) * 0x80000001 >> 62 << 2 * (4 * i + lane)
                         : (entries & 0x8000800080008000) * 0x200040008001 >> 60 << 4 * (4 * i + lane);
        }
    return bits;
}

/* A sum is outside an interval if its distance from either end is negative. */
KERNEL uint64_t find_within(int avx2, int wide, const Words *sums, Intervals intervals) {
    Words outside[8];
    UNROLLED for (int i = 0; i < chunk_vectors(wide); i++) outside[i] = ~(Words){0};
    for (const Interval *each = intervals.items; each < intervals.items + intervals.count; each++) {
        Words first = each_entry(wide, each->first), last = each_entry(wide, each->last);
        UNROLLED for (int i = 0; i < chunk_vectors(wide); i++)
            outside[i] &= BY_ENTRY(wide, sums[i], -, first) | BY_ENTRY(wide, last, -, sums[i]);
    }
    return ~top_bits(avx2, wide, outside);
}

/* Decides the cells of row y that are in `mask`, and keeps the others. */
KERNEL void decide_row(int avx2, int wide, const SumRule *rule, const Window *window, Taps taps,
                       int y, uint64_t mask) {
    const char **entries = window->tap_entries;
    const uint8_t *alive_bits =
        window->bitmap + (window->margin_top + y) * window->bitmap_row_size + window->margin_left / 8;
    for (int i = 0; i < taps.count; i++) {
        Tap tap = taps.items[i];
        entries[i] = table_row(rule, window, rule->slope_count, window->margin_top + y + tap.y) +
                     (window->margin_left + tap.x) * entry_size(wide);
    }
    for (int chunk = 0; chunk < window->chunks; chunk++) {
        Words sums[8] = {0};
        for (int tap = 0; tap < taps.count; tap++) {
            const char *at = entries[tap] + chunk * CHUNK_CELLS * entry_size(wide);
            Words weight = each_entry(wide, taps.items[tap].weight);
            UNROLLED for (int i = 0; i < chunk_vectors(wide); i++) {
                Words term = BY_ENTRY(wide, load_entries(at + i * sizeof(Words)), *, weight);
                sums[i] = BY_ENTRY(wide, sums[i], +, term);
            }
        }
        uint64_t alive;
        memcpy(&alive, alive_bits + chunk * sizeof alive, sizeof alive);
        uint64_t lives = (find_within(avx2, wide, sums, rule->births) & ~alive) |
                         (find_within(avx2, wide, sums, rule->survivals) & alive);
        UNROLLED for (int half = 0; half < 2; half++) {
            uint32_t *word = window->lives[2 * chunk + half].words + word_of_row(y % TILE_SIDE);
            *word = (*word & ~mask) | (lives >> 32 * half & mask);
        }
    }
}

KERNEL void decide_rows(int avx2, int wide, const SumRule *rule, Window *window, int top) {
    const SumRule own_rule = *rule; /* copies, which no store to the table can change */
    Window own = *window;
    for (int y = top; y < top + TILE_SIDE; y++) {
        while (own.rows_done <= own.margin_top + y + own.margin_bottom)
            add_table_row(wide, &own_rule, &own, own.rows_done++);
        ROLLED for (int odd = 0; odd < own_rule.parities; odd++) {
            uint64_t mask = odd ? 0xAAAAAAAA >> (own.parity + y) % 2 : 0xFFFFFFFF;
            decide_row(avx2, wide, &own_rule, &own, own_rule.taps[odd], y, mask);
        }
    }
    window->rows_done = own.rows_done;
}

/* Fills `window->lives` for the row of tiles that starts at row `top`. Call it from the top down. */
KERNEL void decide_tiles(int avx2, const SumRule *rule, Window *window, int top) {
    if (rule->wide)
        decide_rows(avx2, 1, rule, window, top);
    else
        decide_rows(avx2, 0, rule, window, top);
}

typedef void (*DecideTiles)(const SumRule *rule, Window *window, int top);
BUILD_FOR_EVERY_VARIANT(void, decide_tiles, (const SumRule *rule, Window *window, int top), rule,
                        window, top)

/* Overwrites a tile with the cells that live, and ages the others. Returns whether it changed. */
static int finish_tile(const SumRule *rule, const Layer *source, Layer *lives, Layer *target) {
    Layer flipped = {0};
    if (rule->layers > 1)
        flipped.cells[0] = age_states(rule->layers - 1, rule->last_state, source->cells,
                                      lives->cells, (const Cells *)(source + 1),
                                      (Cells *)(target + 1), TILE_VECTORS, TILE_VECTORS);
    replace_layer(target, lives->cells, &flipped);
    return !is_blank_layer(&flipped);
}

/* ORs a layer into a bitmap, with its first cell at bit x of the row at `bits`. */
static void draw_layer(const Layer *layer, uint8_t *bits, size_t row_size, size_t x) {
    bits += x / 8;
    for (int y = 0; y < TILE_SIDE; y++, bits += row_size) {
        uint64_t cells;
        memcpy(&cells, bits, sizeof cells);
        cells |= (uint64_t)layer->words[word_of_row(y)] << x % 8;
        memcpy(bits, &cells, sizeof cells);
    }
}

#undef BY_ENTRY

#endif
