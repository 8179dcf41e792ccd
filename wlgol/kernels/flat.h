/* One generation of a rectangle of cells that lies in one flat array.
 *
 * The rectangle is cut into 256 horizontal strips, which are stacked: bit s of every vector belongs
 * to strip s. All eight neighbours of a vector's cells are then whole vectors, and the rule's
 * circuit runs with no shifts. With three rows to a strip:
 *
 *                  bit 0     bit 1     bit 2   ...
 *     ghost line   (edge)    row 2     row 5        line 3, moved one bit up
 *     line 1       row 0     row 3     row 6
 *     line 2       row 1     row 4     row 7
 *     line 3       row 2     row 5     row 8
 *     ghost line   row 3     row 6     row 9        line 1, moved one bit down
 *
 * A line is 16 columns wide, as a leaf is, with a vector for each column. The lines of those
 * columns make a layer, and the layers (as in layer.h) make a panel. Panels follow each other from
 * left to right, so a pass reads and writes memory in order.
 *
 * The array is a little larger than the rectangle. The ring of cells just outside the rectangle is
 * set after each generation, so whatever lives beyond that ring is never seen.
 */
#ifndef WLGOL_FLAT_H
#define WLGOL_FLAT_H

#include <string.h>

#include "states.h"

enum { STRIPS = 256, PANEL_WIDTH = 16 };

typedef struct { Cells columns[PANEL_WIDTH]; } Line;

typedef struct {
    size_t height;     /* of the rectangle, in cells */
    size_t strip_rows; /* a layer has two lines more */
    size_t layers;
    int wraps; /* opposite edges are joined; otherwise they are dead */
} FlatShape;

KERNEL size_t lines_in_layer(const FlatShape *shape) { return shape->strip_rows + 2; }

KERNEL size_t lines_in_panel(const FlatShape *shape) {
    return shape->layers * lines_in_layer(shape);
}

/* Edges */

/* Fills a layer's ghost lines. They join the last strip to the first, if the shape wraps. */
KERNEL void fill_ghost_lines(const FlatShape *shape, Line *layer) {
    Line *last = layer + shape->strip_rows;
    uint64_t wraps = shape->wraps;
    Cells carried_up = {wraps, 1, 1, 1}, carried_down = (Cells){1, 1, 1, wraps} << 63;
    for (int x = 0; x < PANEL_WIDTH; x++) {
        Cells up = last->columns[x], down = layer[1].columns[x];
        layer[0].columns[x] = up << 1 | ((Cells){up[3], up[0], up[1], up[2]} >> 63 & carried_up);
        last[1].columns[x] =
            down >> 1 | ((Cells){down[1], down[2], down[3], down[0]} << 63 & carried_down);
    }
}

/* Also sets the rows just above and below a rectangle that ends before the last strip does. */
KERNEL void fill_ghost_rows(const FlatShape *shape, Line *layer) {
    size_t strip = (shape->height - 1) / shape->strip_rows, word = strip / 64, bit = strip % 64;
    Line *bottom = layer + 1 + (shape->height - 1) % shape->strip_rows;
    uint64_t wraps = shape->wraps;
    fill_ghost_lines(shape, layer);
    if (shape->height % STRIPS == 0) return;
    for (int x = 0; x < PANEL_WIDTH; x++) {
        uint64_t above = bottom->columns[x][word] >> bit & wraps;
        uint64_t below = layer[1].columns[x][0] & wraps;
        layer[0].columns[x][0] = (layer[0].columns[x][0] & ~1ull) | above;
        bottom[1].columns[x][word] = (bottom[1].columns[x][word] & ~(1ull << bit)) | below << bit;
    }
}

/* Fills the columns just outside the rectangle, which has those from `first` to `last`. */
KERNEL void fill_ghost_columns(const FlatShape *shape, Line *panels, size_t first, size_t last) {
#define COLUMN(x) panels[(x) / PANEL_WIDTH * panel_lines + line].columns[(x) % PANEL_WIDTH]
    size_t panel_lines = lines_in_panel(shape);
    Cells wraps = all_if(shape->wraps);
    for (size_t line = 0; line < lines_in_layer(shape); line++) {
        COLUMN(first - 1) = COLUMN(last) & wraps;
        COLUMN(last + 1) = COLUMN(first) & wraps;
    }
#undef COLUMN
}

/* Stepping */

/* The kernels of rules.h go down rows, and this goes along columns, so the rule is transposed. */
KERNEL void step_line(RuleKind kind, const RuleKernel *rule, const Line *restrict source,
                      size_t panel_lines, Line *restrict target) {
    /* Four columns stay in registers. Exceptions are a call, which more columns should share. */
    const int group = kind == RULE_EXCEPTIONS ? PANEL_WIDTH : 4;
    UNROLLED for (int first = 0; first < PANEL_WIDTH; first += group) {
        Row rows[PANEL_WIDTH + 2];
        UNROLLED for (int i = 0; i < group + 2; i++) {
            int x = first + i - 1, column = (x + PANEL_WIDTH) % PANEL_WIDTH;
            const Line *at = x < 0 ? source - panel_lines : source + x / PANEL_WIDTH * panel_lines;
            rows[i] = (Row){at[-1].columns[column], at[0].columns[column], at[1].columns[column]};
        }
        apply_rule(kind, rule, rows, target->columns + first, group);
    }
}

KERNEL void age_panel(int planes, unsigned last_state, size_t layer, const Line *restrict source,
                      Line *restrict target) {
    for (size_t line = 1; line < layer - 1; line++)
        ROLLED for (int x = 0; x < PANEL_WIDTH; x += 4)
            age_states(planes, last_state, source[line].columns + x, target[line].columns + x,
                       source[layer + line].columns + x, target[layer + line].columns + x,
                       layer * PANEL_WIDTH, 4);
}

/* Writes the next generation of one panel, which must have a panel on either side. */
KERNEL void step_panel(RuleKind kind, const StateKernel *rule, const FlatShape *shape,
                       const Line *source, Line *target) {
    size_t layer = lines_in_layer(shape), panel = lines_in_panel(shape);
    for (size_t line = 1; line < layer - 1; line++)
        step_line(kind, &rule->base, source + line, panel, target + line);
    if (rule->planes == 2) /* the usual case of Generations, whose loops can then be unrolled */
        age_panel(2, rule->last_state, layer, source, target);
    else if (rule->planes > 2)
        age_panel(rule->planes, rule->last_state, layer, source, target);
    fill_ghost_rows(shape, target);
}

typedef void (*PanelFunction)(const StateKernel *, const FlatShape *, const Line *, Line *);

BUILD_FOR_EVERY_RULE(void, step_panel,
                     (const StateKernel *rule, const FlatShape *shape, const Line *source,
                      Line *target),
                     rule, shape, source, target)

/* To and from plain rows of 16 cells, of which there are STRIPS * strip_rows */

enum { FIELDS = STRIPS / PANEL_WIDTH }; /* of 16 bits, in a vector */
typedef union { Line line; uint16_t fields[PANEL_WIDTH][FIELDS]; } Fields;

/* In each 16-bit field, bit i of vector j becomes bit j of vector i. */
KERNEL void transpose_line(Line *line) {
    static const uint64_t masks[] = {0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F,
                                     0x00FF00FF00FF00FF};
    UNROLLED for (int stage = 0; stage < 4; stage++)
        UNROLLED for (int x = 0; x < PANEL_WIDTH; x++)
            if (!(x >> stage & 1))
                swap_bits(line->columns + x, line->columns + x + (1 << stage), 1 << stage,
                          masks[stage]);
}

static void stack_rows(const FlatShape *shape, const uint16_t *rows, Line *layer) {
    for (size_t line = 0; line < shape->strip_rows; line++) {
        const uint16_t *row = rows + line;
        Fields stacked;
        ROLLED for (int field = 0; field < FIELDS; field++)
            UNROLLED for (int i = 0; i < PANEL_WIDTH; i++, row += shape->strip_rows)
                stacked.fields[i][field] = *row;
        transpose_line(&stacked.line);
        layer[1 + line] = stacked.line;
    }
}

static void unstack_rows(const FlatShape *shape, const Line *layer, uint16_t *rows) {
    for (size_t line = 0; line < shape->strip_rows; line++) {
        uint16_t *row = rows + line;
        Fields stacked = {layer[1 + line]};
        transpose_line(&stacked.line);
        ROLLED for (int field = 0; field < FIELDS; field++)
            UNROLLED for (int i = 0; i < PANEL_WIDTH; i++, row += shape->strip_rows)
                *row = stacked.fields[i][field];
    }
}

/* Whole layers */

/* Fills the first layer of a Generations panel: state 1 has only its lowest bit set. */
static void find_live_cells(const FlatShape *shape, Line *panel) {
    size_t layer = lines_in_layer(shape);
    for (size_t line = 1; line < layer - 1; line++)
        for (int x = 0; x < PANEL_WIDTH; x++) {
            Cells live = panel[layer + line].columns[x];
            for (size_t plane = 2; plane < shape->layers; plane++)
                live &= ~panel[plane * layer + line].columns[x];
            panel[line].columns[x] = live;
        }
}

/* Sets a bit in `strips` for each strip that has a cell in a layer. Returns whether any has. */
static int note_strips(const FlatShape *shape, const Line *layer, uint64_t *strips) {
    Cells any = {0};
    for (size_t line = 1; line <= shape->strip_rows; line++)
        UNROLLED for (int x = 0; x < PANEL_WIDTH; x++) any |= layer[line].columns[x];
    for (int word = 0; word < STRIPS / 64; word++) strips[word] |= any[word];
    return (any[0] | any[1] | any[2] | any[3]) != 0;
}

#endif
