from libc.stdint cimport uint16_t


cdef class Lease:
    # Hands out tags, which keep their meaning until the end of its `with` block.
    cdef list keys  # (kind, key) for each

    cdef uint16_t tag(self, int kind, object key) except 0
