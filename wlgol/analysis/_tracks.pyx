"""When objects that move in straight lines come near each other.

A track is a box that holds every phase of an object and moves with it. Two boxes overlap along one
axis for an interval of time, and the objects can meet only where the intervals of both axes
overlap. So a spaceship is shown to miss everything without being followed.
"""

from libc.math cimport INFINITY, fabs

from wlgol.store._buffers cimport Buffer
from wlgol.store._store cimport yield_and_poll

# Rounding must never hide an encounter, so boxes grow by this share of their coordinates and more.
cdef double ROUNDING = 1e-14
cdef double SLACK = 1e-3  # cells
cdef TimeSpan NEVER = TimeSpan(INFINITY, -INFINITY)


cdef inline TimeSpan overlap(double low, double high, double speed) noexcept:
    """The times t at which low <= t·speed <= high."""
    if speed > 0:
        return TimeSpan(low / speed, high / speed)
    if speed < 0:
        return TimeSpan(high / speed, low / speed)
    return TimeSpan(-INFINITY, INFINITY) if low <= 0 <= high else NEVER


cdef TimeSpan encounter(const Track* first, const Track* second, double distance) noexcept:
    if first.vx == second.vx and first.vy == second.vy:
        return NEVER
    distance += SLACK + ROUNDING * (
        fabs(first.left) + fabs(first.top) + fabs(second.left) + fabs(second.top)
    )
    cdef TimeSpan across = overlap(
        second.left - first.right - distance,
        second.right - first.left + distance,
        first.vx - second.vx,
    )
    cdef TimeSpan down = overlap(
        second.top - first.bottom - distance,
        second.bottom - first.top + distance,
        first.vy - second.vy,
    )
    return TimeSpan(max(across.start, down.start), min(across.end, down.end))


def encounters(list tracks, double distance, double since):
    """The (start, end) of each encounter that ends at `since` or later.

    A track is (left, top, right, bottom, vx, vy).
    """
    cdef size_t mover, other, count = len(tracks)
    cdef Buffer buffer = Buffer()
    buffer.reserve(count * sizeof(Track))
    cdef Track* boxes = <Track*>buffer.data
    for other, (left, top, right, bottom, vx, vy) in enumerate(tracks):
        boxes[other] = Track(left, top, right, bottom, vx, vy)

    cdef TimeSpan time
    found = set()
    for mover in range(count):
        if boxes[mover].vx or boxes[mover].vy:
            for other in range(count):
                time = encounter(&boxes[mover], &boxes[other], distance)
                if max(time.start, since) <= time.end:
                    found.add((time.start, time.end))
            yield_and_poll()
    return found
