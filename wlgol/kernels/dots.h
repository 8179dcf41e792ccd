/* AVX2 versions of two loops over dots: comparing blocks, and colouring rows. */
#ifndef WLGOL_DOTS_H
#define WLGOL_DOTS_H

#include <stdint.h>

#ifdef __x86_64__
#include <immintrin.h>
#define WITH_AVX2 static inline __attribute__((target("avx2")))

WITH_AVX2 __m256i load_rows(const uint64_t *rows) {
    return _mm256_loadu_si256((const __m256i *)rows);
}

/* ORs the dots that differ within `columns` into 64 rows of `changed`, or stores them there if
 * this is the first plane. Returns a bit for each row that has any. */
WITH_AVX2 uint64_t differ_with_avx2(const uint64_t *new, const uint64_t *old, uint64_t columns,
                                    int first, uint64_t *changed) {
    uint64_t still = 0;
    for (int row = 0; row < 64; row += 4) {
        __m256i dots = (load_rows(new + row) ^ load_rows(old + row)) & _mm256_set1_epi64x(columns);
        if (!first)
            dots |= load_rows(changed + row);
        _mm256_storeu_si256((__m256i *)(changed + row), dots);
        __m256i empty = _mm256_cmpeq_epi64(dots, _mm256_setzero_si256());
        still |= (uint64_t)_mm256_movemask_pd((__m256d)empty) << row;
    }
    return ~still;
}

/* A byte of all ones for each of 32 bits that is set. Interleaving channels into pixels never
 * crosses the halves of a vector, so the dots are dealt to the halves four at a time:
 *
 *     low half    0-3   8-11  16-19  24-27
 *     high half   4-7  12-15  20-23  28-31
 */
WITH_AVX2 __m256i deal_bits(uint32_t bits) {
    __m256i owner = _mm256_setr_epi32(0, 0x01010101, 0x02020202, 0x03030303,
                                      0, 0x01010101, 0x02020202, 0x03030303);
    __m256i bit = _mm256_setr_m128i(_mm_set1_epi32(0x08040201), _mm_set1_epi32((int)0x80402010));
    __m256i bytes = _mm256_shuffle_epi8(_mm256_set1_epi32((int)bits), owner);
    return _mm256_cmpeq_epi8(_mm256_and_si256(bytes, bit), bit);
}

WITH_AVX2 __m256i look_up(const uint8_t table[16], __m256i indexes) {
    __m128i entries = _mm_loadu_si128((const __m128i *)table);
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(entries), indexes);
}

WITH_AVX2 void store_pixels(uint32_t *row, __m256i blue, __m256i green, __m256i red) {
    __m256i alpha = _mm256_set1_epi8(-1), *eights = (__m256i *)row;
    __m256i early_bg = _mm256_unpacklo_epi8(blue, green);
    __m256i early_ra = _mm256_unpacklo_epi8(red, alpha);
    __m256i late_bg = _mm256_unpackhi_epi8(blue, green);
    __m256i late_ra = _mm256_unpackhi_epi8(red, alpha);
    _mm256_storeu_si256(eights + 0, _mm256_unpacklo_epi16(early_bg, early_ra));
    _mm256_storeu_si256(eights + 1, _mm256_unpackhi_epi16(early_bg, early_ra));
    _mm256_storeu_si256(eights + 2, _mm256_unpacklo_epi16(late_bg, late_ra));
    _mm256_storeu_si256(eights + 3, _mm256_unpackhi_epi16(late_bg, late_ra));
}

/* `channels` is the blue, green and red of 16 colours; `planes` is up to 4 words of dots. */
WITH_AVX2 void colour_with_avx2(const uint8_t channels[3][16], const uint64_t *words, int planes,
                                uint32_t *row) {
    for (int x = 0; x < 64; x += 32) {
        __m256i indexes = _mm256_setzero_si256();
        for (int plane = planes - 1; plane >= 0; plane--) {
            indexes = _mm256_add_epi8(indexes, indexes);
            indexes = _mm256_sub_epi8(indexes, deal_bits(words[plane] >> x)); /* all ones is -1 */
        }
        store_pixels(row + x, look_up(channels[0], indexes), look_up(channels[1], indexes),
                     look_up(channels[2], indexes));
    }
}
#else
#define differ_with_avx2(new, old, columns, first, changed) (__builtin_unreachable(), 0)
#define colour_with_avx2(channels, words, planes, row) __builtin_unreachable()
#endif

#endif
