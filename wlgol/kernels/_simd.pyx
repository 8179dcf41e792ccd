"""Chooses the vector variant that every compiled module runs.

Each kernel is built twice: for the portable baseline of the platform (SSE2 or NEON), and on x86-64
for AVX2 with the bit instructions that came with it. The best one that the processor has is the
default. WLGOL_SIMD names another, and tests `select` each in turn.
"""

import os

cdef extern from *:
    """
    #ifdef __x86_64__
    #define CPU_HAS_AVX2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    #else
    #define CPU_HAS_AVX2 0
    #endif
    """
    const bint CPU_HAS_AVX2

cdef bint avx2_selected


cdef bint use_avx2() noexcept nogil:
    return avx2_selected


def available():
    return ("baseline", "avx2") if CPU_HAS_AVX2 else ("baseline",)


def selected():
    return "avx2" if avx2_selected else "baseline"


def select(str variant):
    """Use the named variant, or the baseline if the processor lacks it."""
    global avx2_selected
    avx2_selected = variant == "avx2" and CPU_HAS_AVX2


select(os.environ.get("WLGOL_SIMD") or "avx2")
