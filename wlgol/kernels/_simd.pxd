# Whether to call the AVX2 build of a kernel rather than the portable one.
cdef bint use_avx2() noexcept nogil
