/* A fixed square board for running small soups, four generations at a time.
 *
 * The board is 64×64 tiles of 24×24 cells. A tile and a border of four cells make 32×32, which is
 * four vectors, and the border is just enough for four generations to be run in registers: a leap.
 * Vector i holds the rows 4k + i, one in each 32-bit lane k, so the rows above and below are the
 * vectors before and after it. A bitmap is stored in the same way, one column of tiles at a time:
 *
 *                 bits 0-3    4-27    28-31
 *       lane 0             [ above  ]             the tile's own cells are in lanes 1-6, and the
 *       lanes 1-6  [ west ][  tile  ][ east ]     borders above and below come with the same load.
 *       lane 7             [ below  ]             Bits 0-3 and 28-31 are 0 in memory.
 *
 * A leap reads one bitmap and writes the other. A tile that comes out unchanged is then the same in
 * both, and sleeps until a neighbour changes near it. So periods 1, 2 and 4 cost nothing. A leap
 * may also be of a single generation.
 *
 * Layer 0 has the cells that are not dead. Under a Generations rule, a layer for each bit of the
 * state follows it.
 */
#ifndef WLGOL_BOARD_H
#define WLGOL_BOARD_H

#include "states.h"

enum {
    BOARD_TILES = 64, /* a side; the outermost ones stay empty */
    TILE_CELLS = 24,
    LEAP = 4,
    TILE_LANES = TILE_CELLS / LEAP,
    COLUMN_LANES = BOARD_TILES * TILE_LANES + 8, /* padded, to spread columns over the cache */
    TILES_AT_ONCE = 32,
};

typedef uint32_t Lanes __attribute__((vector_size(32), aligned(4), may_alias));
typedef struct { uint8_t x, y; } BoardPlace; /* of a tile */
typedef struct { uint32_t words[BOARD_TILES][LEAP][COLUMN_LANES]; } BoardBits;
typedef struct { BoardBits bitmaps[2]; } Layer;
typedef struct { int leaps, generations, marking; } Pace; /* `generations` are in each leap */

/* Bit x of rows[y] is tile (x, y). Bit y of `used` is set for each row that may have one. */
typedef struct { uint64_t used, rows[BOARD_TILES]; } TileMask;

typedef struct {
    Layer *layers;
    int planes; /* the layers after the first */
    unsigned last_state;
    BoardBits marks; /* the cells that were alive at any time while marking */
    int now;      /* the index of the current bitmap */
    TileMask awake, filled, marked;
    TileMask stepped; /* since the populations were counted */
    TileMask touched; /* since the board was cleared */
    int population, awake_count;
    uint16_t populations[BOARD_TILES][BOARD_TILES];
} BoardState;

#define OWN_LANES ((Lanes){0, -1, -1, -1, -1, -1, -1, 0})
#define OWN_CELLS (OWN_LANES & 0x0FFFFFF0)

#ifdef __clang__ /* gcc has this form only from release 12, and clang lacks the other */
#define SHUFFLED(lanes, ...) __builtin_shufflevector(lanes, lanes, __VA_ARGS__)
#else
#define SHUFFLED(lanes, ...) __builtin_shuffle(lanes, (Lanes){__VA_ARGS__})
#endif

#define FOR_EACH_BIT(index, mask) \
    for (uint64_t index##_left = (mask), index; \
         index##_left && (index = __builtin_ctzll(index##_left), 1); index##_left &= index##_left - 1)

KERNEL void add_tiles(TileMask *set, int y, uint64_t columns) {
    set->rows[y] |= columns;
    set->used |= (uint64_t)(columns != 0) << y;
}

KERNEL Lanes *lanes_at(BoardBits *bitmap, int x, int y, int vector) {
    return (Lanes *)&bitmap->words[x][vector][y * TILE_LANES - 1];
}

KERNEL Row lanes_row(Lanes cells) {
    return (Row){(Cells)(cells << 1), (Cells)cells, (Cells)(cells >> 1)};
}

/* The rows above those of the first vector are in the last one, a lane earlier; and so below. */
KERNEL Cells from_lane_before(Cells cells) {
    return (Cells)SHUFFLED((Lanes)cells, 7, 0, 1, 2, 3, 4, 5, 6);
}

KERNEL Cells from_lane_after(Cells cells) {
    return (Cells)SHUFFLED((Lanes)cells, 1, 2, 3, 4, 5, 6, 7, 0);
}

/* Life moves the sums of those rows across, rather than add them up twice. */
KERNEL void step_life(Lanes *tile) {
    Sum a = add_row(lanes_row(tile[0])), b = add_row(lanes_row(tile[1]));
    Sum c = add_row(lanes_row(tile[2])), d = add_row(lanes_row(tile[3]));
    Sum above = {from_lane_before(d.ones), from_lane_before(d.twos)};
    Sum below = {from_lane_after(a.ones), from_lane_after(a.twos)};
    tile[0] = (Lanes)life_of(a, b, above, (Cells)tile[0]);
    tile[1] = (Lanes)life_of(a, b, c, (Cells)tile[1]);
    tile[2] = (Lanes)life_of(c, d, b, (Cells)tile[2]);
    tile[3] = (Lanes)life_of(c, d, below, (Cells)tile[3]);
}

/* Cells at the rim come out wrong, and the error moves in by one cell in each generation. */
KERNEL void step_tile(RuleKind kind, const RuleKernel *rule, Lanes *tile) {
    if (kind == RULE_LIFE) {
        step_life(tile);
        return;
    }
    Row rows[LEAP + 2];
    Cells next[LEAP];
    rows[0] = lanes_row((Lanes)from_lane_before((Cells)tile[LEAP - 1]));
    UNROLLED for (int i = 0; i < LEAP; i++) rows[i + 1] = lanes_row(tile[i]);
    rows[LEAP + 1] = lanes_row((Lanes)from_lane_after((Cells)tile[0]));
    apply_rule(kind, rule, rows, next, LEAP);
    UNROLLED for (int i = 0; i < LEAP; i++) tile[i] = (Lanes)next[i];
}

KERNEL void load_tile(BoardBits *from, BoardPlace at, Lanes *tile) {
    UNROLLED for (int i = 0; i < LEAP; i++)
        tile[i] = *lanes_at(from, at.x - 1, at.y, i) >> TILE_CELLS | *lanes_at(from, at.x, at.y, i) |
                  *lanes_at(from, at.x + 1, at.y, i) << TILE_CELLS;
}

KERNEL uint32_t any_lane(Lanes lanes) {
    lanes |= SHUFFLED(lanes, 4, 5, 6, 7, 0, 1, 2, 3);
    lanes |= SHUFFLED(lanes, 2, 3, 0, 1, 6, 7, 4, 5);
    lanes |= SHUFFLED(lanes, 1, 0, 3, 2, 5, 4, 7, 6);
    return lanes[0];
}

KERNEL void mark_tile(BoardState *board, BoardPlace at, const Lanes *tile) {
    UNROLLED for (int i = 0; i < LEAP; i++)
        *lanes_at(&board->marks, at.x, at.y, i) |= tile[i] & OWN_CELLS;
    uint64_t any = any_lane((tile[0] | tile[1] | tile[2] | tile[3]) & OWN_CELLS) != 0;
    add_tiles(&board->marked, at.y, any << at.x);
}

/* Wakes the tiles whose borders hold a change. They are first found as three bits, west to east, in
 * each of three bytes, north to south. */
KERNEL void wake_around(TileMask *awake, BoardPlace at, Lanes changes) {
    const Lanes rows_reached = {0, 0x00FFFF, 0xFF00, 0xFF00, 0xFF00, 0xFF00, 0xFFFF00, 0};
    Lanes columns_reached = ((Lanes)((changes & 0xF0) != 0) & 0x010101) |
                            ((Lanes)(changes != 0) & 0x020202) |
                            ((Lanes)(changes >> TILE_CELLS != 0) & 0x040404);
    uint64_t reached = any_lane(columns_reached & rows_reached);
    UNROLLED for (int row = 0; row < 3; row++)
        awake->rows[at.y - 1 + row] |= (reached >> 8 * row & 7) << (at.x - 1);
}

/* Returns the cells that have changed. */
KERNEL Lanes store_tile(Layer *layer, int now, BoardPlace at, const Lanes *tile) {
    Lanes changes = {0};
    UNROLLED for (int i = 0; i < LEAP; i++) {
        Lanes *stored = lanes_at(&layer->bitmaps[!now], at.x, at.y, i);
        changes |= tile[i] ^ *lanes_at(&layer->bitmaps[now], at.x, at.y, i);
        *stored = (*stored & ~OWN_LANES) | (tile[i] & OWN_CELLS);
    }
    return changes & OWN_CELLS;
}

/* Empties the set of awake tiles into a list. Returns 0 if one is at the edge of the board. */
KERNEL int list_awake(BoardState *board, BoardPlace *places) {
    uint64_t rows = 0, columns = 0;
    int count = 0;
    FOR_EACH_BIT(y, board->awake.used) {
        uint64_t row = board->awake.rows[y];
        board->awake.rows[y] = 0;
        board->stepped.rows[y] |= row;
        rows |= (uint64_t)(row != 0) << y;
        columns |= row;
        FOR_EACH_BIT(x, row) places[count++] = (BoardPlace){x, y};
    }
    board->stepped.used |= rows;
    board->awake.used = rows | rows << 1 | rows >> 1;
    board->awake_count = count;
    return !((rows | columns) & (1ULL | 1ULL << (BOARD_TILES - 1)));
}

/* The common case, in which a tile stays in registers for the whole leap. */
KERNEL void leap_life_tile(BoardState *board, Layer *layer, int now, BoardPlace at) {
    Lanes tile[LEAP];
    load_tile(&layer->bitmaps[now], at, tile);
    UNROLLED for (int done = 0; done < LEAP; done++) step_life(tile);
    wake_around(&board->awake, at, store_tile(layer, now, at, tile));
}

/* Each generation of a tile waits for the last, so several tiles take their steps by turns. */
KERNEL void leap_tiles(RuleKind kind, const RuleKernel *rules, BoardState *board,
                       const BoardPlace *places, int count, Pace pace) {
    Lanes tiles[TILES_AT_ONCE][LEAP];
    Layer *layer = board->layers;
    int now = board->now;
    if (kind == RULE_LIFE && pace.generations == LEAP && !pace.marking) {
        for (int i = 0; i < count; i++) leap_life_tile(board, layer, now, places[i]);
        return;
    }
    for (int i = 0; i < count; i++) load_tile(&layer->bitmaps[now], places[i], tiles[i]);
    ROLLED for (int done = 0; done < pace.generations; done++) {
        for (int i = 0; i < count && pace.marking; i++) mark_tile(board, places[i], tiles[i]);
        for (int i = 0; i < count; i++) step_tile(kind, rules + done % 2, tiles[i]);
    }
    for (int i = 0; i < count; i++)
        wake_around(&board->awake, places[i], store_tile(layer, now, places[i], tiles[i]));
}

/* `planes` has LEAP vectors for each bit of the state. Finds state 1, and any state but 0. */
KERNEL void find_alive(const Lanes *planes, int plane_count, Lanes *alive, Lanes *occupied) {
    UNROLLED for (int i = 0; i < LEAP; i++) {
        Lanes older = {0};
        for (int bit = 1; bit < plane_count; bit++) older |= planes[bit * LEAP + i];
        alive[i] = planes[i] & ~older;
        occupied[i] = planes[i] | older;
    }
}

KERNEL void leap_ageing_tile(const RuleKernel *rule, BoardState *board, BoardPlace at, Pace pace) {
    Cells planes[STATE_MAX_PLANES * LEAP], alive[LEAP], lives[LEAP], occupied[LEAP];
    int now = board->now, plane_count = board->planes;
    if (plane_count < 2) __builtin_unreachable(); /* there are at least three states */
    for (int bit = 0; bit < plane_count; bit++)
        load_tile(&board->layers[1 + bit].bitmaps[now], at, (Lanes *)planes + bit * LEAP);
    find_alive((Lanes *)planes, plane_count, (Lanes *)alive, (Lanes *)occupied);
    ROLLED for (int done = 0; done < pace.generations; done++) {
        if (pace.marking) mark_tile(board, at, (Lanes *)occupied);
        UNROLLED for (int i = 0; i < LEAP; i++) lives[i] = alive[i];
        if (rule->kind == RULE_LOOKUP)
            step_tile(RULE_LOOKUP, rule, (Lanes *)lives);
        else
            step_tile(RULE_EXCEPTIONS, rule, (Lanes *)lives);
        age_states(plane_count, board->last_state, alive, lives, planes, planes, LEAP, LEAP);
        find_alive((Lanes *)planes, plane_count, (Lanes *)alive, (Lanes *)occupied);
    }
    Lanes changes = store_tile(board->layers, now, at, (Lanes *)occupied);
    for (int bit = 0; bit < plane_count; bit++)
        changes |= store_tile(board->layers + 1 + bit, now, at, (Lanes *)planes + bit * LEAP);
    wake_around(&board->awake, at, changes);
}

KERNEL void count_stepped(BoardState *board) {
    const BoardBits *bitmap = &board->layers->bitmaps[board->now];
    FOR_EACH_BIT(y, board->stepped.used) {
        uint64_t stepped = board->stepped.rows[y], filled = 0;
        FOR_EACH_BIT(x, stepped) {
            int cells = 0;
            UNROLLED for (int i = 0; i < LEAP; i++) {
                uint64_t pairs[TILE_LANES / 2];
                __builtin_memcpy(pairs, &bitmap->words[x][i][y * TILE_LANES], sizeof pairs);
                UNROLLED for (int k = 0; k < TILE_LANES / 2; k++)
                    cells += __builtin_popcountll(pairs[k]);
            }
            board->population += cells - board->populations[y][x];
            board->populations[y][x] = cells;
            filled |= (uint64_t)(cells != 0) << x;
        }
        board->filled.rows[y] &= ~stepped;
        add_tiles(&board->filled, y, filled);
        add_tiles(&board->touched, y, stepped);
        board->stepped.rows[y] = 0;
    }
    board->stepped.used = 0;
}

/* The two rules alternate, and `kind` must be able to run both. Returns 0 at the board's edge. */
KERNEL int run_board(RuleKind kind, const RuleKernel *rules, BoardState *board, Pace pace) {
    BoardPlace places[BOARD_TILES * BOARD_TILES];
    for (; pace.leaps && list_awake(board, places); pace.leaps--) {
        for (int left = board->awake_count; left > 0; left -= TILES_AT_ONCE)
            leap_tiles(kind, rules, board, places + board->awake_count - left,
                       left < TILES_AT_ONCE ? left : TILES_AT_ONCE, pace);
        board->now = !board->now;
    }
    count_stepped(board);
    return !pace.leaps;
}

/* The same under a Generations rule, which does not alternate. */
KERNEL int run_ageing_board(int avx2, const RuleKernel *rule, BoardState *board, Pace pace) {
    BoardPlace places[BOARD_TILES * BOARD_TILES];
    for (; pace.leaps && list_awake(board, places); pace.leaps--) {
        for (int i = 0; i < board->awake_count; i++) leap_ageing_tile(rule, board, places[i], pace);
        board->now = !board->now;
    }
    count_stepped(board);
    return !pace.leaps;
}

BUILD_FOR_EVERY_RULE(int, run_board, (const RuleKernel *rules, BoardState *board, Pace pace),
                     rules, board, pace)
BUILD_FOR_EVERY_VARIANT(int, run_ageing_board,
                        (const RuleKernel *rule, BoardState *board, Pace pace), rule, board, pace)

#endif
