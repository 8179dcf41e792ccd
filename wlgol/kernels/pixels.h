/* Stores of pixels, four at a time. Memory is the limit here, so wider vectors gain nothing. */
#ifndef WLGOL_PIXELS_H
#define WLGOL_PIXELS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef uint32_t Quad __attribute__((vector_size(16)));
typedef uint32_t UnalignedQuad __attribute__((vector_size(16), aligned(4)));

static inline void store_quad(uint32_t *at, Quad quad) { *(UnalignedQuad *)at = quad; }

static inline Quad quad_of(uint32_t colour) { return (Quad){colour, colour, colour, colour}; }

/* A cell's first four pixels: `weight` of its left line, and then its body. */
static inline Quad leading_quad(uint32_t line, uint32_t body, uint32_t weight) {
    Quad in_line = (Quad)((Quad){0, 1, 2, 3} < quad_of(weight));
    return (quad_of(line) & in_line) | (quad_of(body) & ~in_line);
}

/* All that it takes to paint a cell of any size: the leading quads of a row of its top line,
 * and of a row of its body. The rest of each row repeats its fourth pixel. */
typedef struct {
    uint32_t top[4], body[4];
} CellSprite;

/* Writes not a pixel beside the cell, as the last quad of a row overlaps the one before it:
 *
 *     L b b b b b b b b b      a row of ten pixels
 *     '-----' '-----'          the leading quad, and whole quads
 *                 '-----'      the last quad
 */
static inline void fill_cell_rows(uint32_t *row, ptrdiff_t stride, int count, int size,
                                  const uint32_t pixels[4]) {
    Quad leading = *(const UnalignedQuad *)pixels, rest = quad_of(pixels[3]);
    for (int y = 0; y < count; y++, row += stride) {
        store_quad(row + size - 4, rest);
        store_quad(row, leading);
        for (int x = 4; x < size - 4; x += 4)
            store_quad(row + x, rest);
    }
}

static inline void fill_cell(uint32_t *corner, ptrdiff_t stride, int size, int weight,
                             const CellSprite *sprite) {
    if (size < 4) { /* too small for a vector, and for lines */
        for (int y = 0; y < size; y++)
            for (int x = 0; x < size; x++)
                corner[y * stride + x] = sprite->body[3];
        return;
    }
    fill_cell_rows(corner, stride, weight, size, sprite->top);
    fill_cell_rows(corner + weight * stride, stride, size - weight, size, sprite->body);
}

/* One row of pixels through `count` cells. May write three pixels past the last cell. */
static inline void widen_cells(uint32_t *row, int count, int size, int weight,
                               const uint32_t *lines, const uint32_t *bodies) {
    if (size == 2) { /* the most cells to a row, and a loop that the compiler can vectorise */
        for (int cell = 0; cell < count; cell++)
            row[2 * cell] = row[2 * cell + 1] = bodies[cell];
        return;
    }
    for (int cell = 0; cell < count; cell++, row += size) {
        store_quad(row, leading_quad(lines[cell], bodies[cell], weight));
        for (int x = 4; x < size; x += 4)
            store_quad(row + x, quad_of(bodies[cell]));
    }
}

/* Four pixels over four others, by the alpha of the first, dividing by 255 with exact rounding.
 * It has no branch, since in text any pixel may be clear, opaque or in between. */
static inline Quad blended_quad(Quad over, Quad under) {
    typedef uint16_t Lanes __attribute__((vector_size(16)));
    Lanes alpha = (Lanes)(over >> 24 | over >> 24 << 16), a = (Lanes)over, b = (Lanes)under;
    Lanes blue_red = (a & 255) * alpha + (b & 255) * (255 - alpha) + 128;
    Lanes green = (a >> 8) * alpha + (b >> 8) * (255 - alpha) + 128;
    return (Quad)((blue_red + (blue_red >> 8)) >> 8 | ((green + (green >> 8)) & 0xFF00)) | 0xFF000000;
}

static inline void blend_row(uint32_t *row, const uint32_t *over, int count) {
    for (; count >= 4; count -= 4, row += 4, over += 4)
        store_quad(row, blended_quad(*(const UnalignedQuad *)over, *(UnalignedQuad *)row));
    for (int x = 0; x < (count & 3); x++) /* the mask tells the compiler not to unroll this far */
        row[x] = blended_quad((Quad){over[x]}, (Quad){row[x]})[0];
}

/* A copy that bypasses the cache, and so does not first read the memory it overwrites. */
static inline void stream_pixels(uint32_t *to, const uint32_t *from, int count) {
#ifdef __SSE2__
    for (; count > 0 && (uintptr_t)to % 64; count--)
        *to++ = *from++;
    for (; count >= 16; count -= 16)
        for (int quad = 0; quad < 4; quad++, to += 4, from += 4)
            _mm_stream_si128((__m128i *)to, _mm_loadu_si128((const __m128i *)from));
#endif
    memcpy(to, from, count * sizeof *to);
}

/* Streamed pixels are not sure to reach another processor until this is called. */
static inline void finish_streaming(void) {
#ifdef __SSE2__
    _mm_sfence();
#endif
}

#endif
