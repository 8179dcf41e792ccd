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
