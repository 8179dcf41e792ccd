# Declarations only: kernels/sums.h describes them.
from libc.stdint cimport int32_t, uint8_t

from wlgol.kernels._layer cimport BitLayer


cdef extern from "kernels/sums.h" nogil:
    enum:
        MAX_SLOPES, CHUNK_CELLS, TABLE_PADDING

    ctypedef struct Term:
        pass

    ctypedef struct Terms:
        const Term* items
        int count

    ctypedef struct Interval:
        pass

    ctypedef struct Intervals:
        const Interval* items
        int count

    ctypedef struct SumRule:
        int entry_size, slope_count
        int slopes[MAX_SLOPES]
        int parities
        Terms terms[2]
        Intervals births, survivals
        const int32_t* state_weights
        int layers
        unsigned last_state

    ctypedef struct SumArea:
        const uint8_t* bitmap
        size_t bitmap_row_size, bitmap_layer_size
        int margin_left, margin_top, margin_bottom
        int width, chunks, parity
        char* table
        size_t table_row_size
        int ring_mask, rows_done
        BitLayer* lives
        const char** tap_entries

    ctypedef void (*DecideTiles)(
        const SumRule* rule, SumArea* area, int top
    ) noexcept nogil
    const DecideTiles* decide_tiles_builds  # by vector variant

    void count_bytes()
    bint finish_tile(const SumRule* rule, const BitLayer* source, BitLayer* lives, BitLayer* target)
    void draw_layer(const BitLayer* layer, uint8_t* bits, size_t row_size, size_t x)
