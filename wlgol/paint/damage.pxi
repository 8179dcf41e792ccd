# Gathers changed rectangles into a few boxes to report to the compositor.
#
# Each box is a request, which costs about as much as the compositor pays for ten thousand needless
# pixels. So two boxes become one unless keeping them apart saves more area than that. Merging only
# ever takes the hull of two boxes, so the result stays inside the bounding box of what was added.

cdef enum:
    BOX_COST_PIXELS = 10000  # one more box costs as much as so many needless pixels
    MAX_BOXES = 16  # for one frame
    MAX_PENDING_BOXES = 32  # while they are still coming in


cdef struct Damage:
    int count
    Rect boxes[MAX_PENDING_BOXES]


cdef inline int64_t waste(Rect a, Rect b) noexcept nogil:
    return area(hull(a, b)) - area(a) - area(b)


cdef void add_damage(Damage* damage, Rect box) noexcept nogil:
    if is_empty(box):
        return
    cdef int64_t cost, least = INT64_MAX
    cdef int i, best = 0
    for i in range(damage.count):
        cost = waste(damage.boxes[i], box)
        if cost < least:
            least, best = cost, i
    if least < BOX_COST_PIXELS or damage.count == MAX_PENDING_BOXES:
        damage.boxes[best] = hull(damage.boxes[best], box)
    else:
        damage.boxes[damage.count] = box
        damage.count += 1


cdef void reduce_damage(Damage* damage, int limit) noexcept nogil:
    """Merge the closest pair for as long as that is cheap, or there are more than `limit`."""
    cdef int64_t cost, least
    cdef int i, j, kept = 0, merged = 0
    while damage.count > 1:
        least = INT64_MAX
        for i in range(damage.count):
            for j in range(i + 1, damage.count):
                cost = waste(damage.boxes[i], damage.boxes[j])
                if cost < least:
                    least, kept, merged = cost, i, j
        if least >= BOX_COST_PIXELS and damage.count <= limit:
            return
        damage.boxes[kept] = hull(damage.boxes[kept], damage.boxes[merged])
        damage.count -= 1
        damage.boxes[merged] = damage.boxes[damage.count]


cdef int list_damage(const Damage* damage, list boxes) except -1:
    """Append each box as (x, y, width, height)."""
    cdef Rect box
    cdef int i
    for i in range(damage.count):
        box = damage.boxes[i]
        boxes.append((box.left, box.top, box.right - box.left, box.bottom - box.top))
    return 0
