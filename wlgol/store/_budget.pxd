cdef enum:
    SQUARE_COST = 48  # bytes: 32, and a share of the index and of the next while that is built
    MOST_SQUARES = 1 << 30  # an index slot needs a bit to spare

cdef struct Budget:
    size_t limit  # bytes
    size_t raised_limit  # what applies instead to a thread within `allow_over_budget`
    size_t charged  # bytes outside the arena; any thread may change it

cdef Budget budget

cdef size_t current_limit() noexcept nogil  # of the two, the one that applies to this thread
cdef size_t affordable() noexcept nogil  # how many squares fit, those that exist included
cdef bint fits(size_t size) noexcept nogil  # whether so many more bytes do

# The errors to raise.
cdef object exhausted(str what)
cpdef object thrashing(str activity)
