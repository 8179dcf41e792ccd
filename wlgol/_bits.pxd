# The compiler's operations on the bits of a word.

from libc.stdint cimport uint64_t

cdef extern from * nogil:
    int lowest_bit "__builtin_ctzll"(uint64_t word)  # of a word that is not zero
    int leading_zeros "__builtin_clzll"(uint64_t word)  # of a word that is not zero
    int bit_count "__builtin_popcountll"(uint64_t word)
