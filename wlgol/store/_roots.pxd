from libc.stdint cimport uint32_t, uint64_t

from wlgol.store._arena cimport Id


cdef class Root:
    # Keeps a square, and all below it, from collection for as long as it lives.
    cdef readonly Id id
    cdef readonly int level
    cdef size_t slot  # in the table of pins; 0 until it has one

    cdef int pin(self, Id square, int level) except -1


cdef class TemporaryRoots:
    # An array of ids, all EMPTY at first, that are kept from collection inside a `with` block.
    cdef Id* ids
    cdef size_t count  # its owner may change this, up to `count + spare` as it was made
    cdef unsigned long thread


cdef TemporaryRoots copy_of_roots()  # every id that a Root or TemporaryRoots holds now
cdef bint any_temporary_roots() noexcept
cdef int drop_roots_of_other_threads() except -1  # in a forked child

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
