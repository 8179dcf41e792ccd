from libc.stdint cimport uint32_t, uint64_t

from wlgol.store._arena cimport Id

# The share of live cells. It is above zero for any square but EMPTY.
cdef float density(Id square, int level) noexcept nogil

cdef object population(Id square, int level)  # exact; it polls for cancellation
cdef int forget_dead() except -1  # after a collection, before any id is used again


cdef inline uint32_t count_cells(const uint64_t* leaf) noexcept nogil:
    """Add up the bits in ever wider fields: baseline x86-64 has no instruction for it."""
    cdef uint64_t bits, byte_sums = 0
    cdef int i
    for i in range(4):
        bits = leaf[i]
        bits -= bits >> 1 & 0x5555555555555555ULL
        bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
        byte_sums += (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL
    bits = (byte_sums + (byte_sums >> 8)) & 0x00FF00FF00FF00FFULL
    return bits * 0x0001000100010001ULL >> 48
