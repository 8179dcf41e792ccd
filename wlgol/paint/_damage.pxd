from wlgol.paint._pixels cimport Rect

cdef enum:
    WORTH_A_BOX = 10000  # pixels
    MAX_BOXES = 16  # for one frame
    GATHERED = 32  # while they are still coming in


cdef struct Damage:
    int count
    Rect boxes[GATHERED]


cdef void add_damage(Damage* damage, Rect box) noexcept nogil
cdef void reduce_damage(Damage* damage, int limit) noexcept nogil
cdef int list_damage(const Damage* damage, list boxes) except -1  # appends (x, y, width, height)
