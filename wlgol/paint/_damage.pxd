from wlgol.paint._pixels cimport Rect

cdef enum:
    BOX_COST_PIXELS = 10000  # one more box costs as much as so many needless pixels
    MAX_BOXES = 16  # for one frame
    MAX_PENDING_BOXES = 32  # while they are still coming in


cdef struct Damage:
    int count
    Rect boxes[MAX_PENDING_BOXES]


cdef void add_damage(Damage* damage, Rect box) noexcept nogil
cdef void reduce_damage(Damage* damage, int limit) noexcept nogil
cdef int list_damage(const Damage* damage, list boxes) except -1  # appends (x, y, width, height)
