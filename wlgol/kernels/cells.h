/* What all the bit-sliced kernels are made of: vectors with one bit for each of 256 cells.
 *
 * Kernels are inlined into their callers, and so are built for the caller's instruction set.
 */
#ifndef WLGOL_CELLS_H
#define WLGOL_CELLS_H

#include <stddef.h>
#include <stdint.h>

#define KERNEL static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 18")
#define ROLLED _Pragma("GCC unroll 1") /* for a body too large to repeat */

#ifdef __x86_64__
#define FOR_AVX2 __attribute__((target("avx2,bmi,bmi2")))
#else
#define FOR_AVX2
#endif

enum { RULE_MAX_ROWS = 16 };

typedef uint64_t Cells __attribute__((vector_size(32)));
typedef struct { Cells west, centre, east; } Row;

/* The same rows, hidden from the optimiser. Otherwise it computes what two branches have in
 * common before it branches, and has to spill the results. */
KERNEL const Row *reloaded(const Row *rows) {
    __asm__ volatile("" : "+r"(rows) : : "memory");
    return rows;
}

KERNEL Cells all_if(int condition) { return (Cells){0} - (uint64_t)(condition != 0); }

KERNEL Cells choose(Cells where, Cells yes, Cells no) { return no ^ ((yes ^ no) & where); }

#endif
