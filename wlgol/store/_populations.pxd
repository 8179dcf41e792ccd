from wlgol.store._arena cimport Id


cdef float census_density(Id square, int level) noexcept nogil
cdef object census_population(Id square, int level)
cdef int forget_dead() except -1  # after a collection, before any id is used again
