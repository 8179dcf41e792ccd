cdef struct Track:
    # At time t an object's cells lie within left + t·vx ... right + t·vx, and likewise in y.
    double left, top, right, bottom, vx, vy


cdef struct TimeSpan:  # empty if it starts after it ends
    double start, end


# When two objects are within `distance` of each other along both axes. It is empty for two of one
# velocity: if they do not touch in one common period they never will, which callers check by cell.
cdef TimeSpan encounter(const Track* first, const Track* second, double distance) noexcept
