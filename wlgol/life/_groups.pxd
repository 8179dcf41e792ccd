from libc.stdint cimport int32_t, int64_t

# A cell as one number, so that sorting puts cells in reading order.
ctypedef int64_t Cell

cdef enum:
    ROW_SHIFT = 32


cdef inline Cell cell_at(int64_t x, int64_t y) noexcept:  # both from 0 up to 2^31
    return (y << ROW_SHIFT) + x


cdef inline int32_t column_of(Cell cell) noexcept:
    return <int32_t>cell


cdef inline int32_t row_of(Cell cell) noexcept:
    return cell >> ROW_SHIFT


# Groups sorted cells that are linked by steps of at most `distance` along each axis. `leaders[i]`
# becomes the index of the first cell in the group of cell i.
cdef void find_groups(const Cell* cells, int32_t* leaders, int count, int distance) noexcept
