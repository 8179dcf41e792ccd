"""When objects that move in straight lines come near each other.

A track is a box that holds every phase of an object and moves with it. Two boxes overlap along one
axis for an interval of time, and the objects can meet only where the intervals of both axes
overlap. So a spaceship is shown to miss everything without being followed.

Among many objects, not every pair is tried. Seen along the direction in which two velocities
differ, each box is an interval that never moves, and only boxes whose intervals overlap can meet.
"""

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdlib cimport qsort

from wlgol.store._buffers cimport Buffer
from wlgol.store._store cimport poll_cancel

# Rounding must never hide an encounter, so boxes grow by this share of their coordinates and more.
cdef double ROUNDING = 1e-14
cdef double SLACK = 1e-3  # cells
cdef TimeSpan NEVER = TimeSpan(INFINITY, -INFINITY)


cdef struct Lane:  # the interval of one track
    double low, high
    const Track* track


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
    by_velocity = {}
    for track in tracks:
        by_velocity.setdefault(track[4:], []).append(track)
    cdef list groups = [Group(group) for group in by_velocity.values()]
    cdef Group first, second
    cdef set found = set()
    for index, first in enumerate(groups):
        for second in groups[:index]:
            dx, dy = first.tracks.vx - second.tracks.vx, first.tracks.vy - second.tracks.vy
            first.find_lanes(dx, dy, distance)
            second.find_lanes(dx, dy, distance)
            add_encounters(first, second, distance, since, found)
            add_encounters(second, first, distance, since, found)
    return found


@cython.final
@cython.internal
cdef class Group:
    """Tracks of one velocity."""

    cdef Buffer memory
    cdef Track* tracks
    cdef Lane* lanes  # in order of their low ends
    cdef size_t count

    def __cinit__(self, list tracks not None):
        self.memory, self.count = Buffer(), len(tracks)
        self.memory.reserve(self.count * (sizeof(Track) + sizeof(Lane)))
        self.tracks = <Track*>self.memory.data
        self.lanes = <Lane*>(self.tracks + self.count)
        for index, (left, top, right, bottom, vx, vy) in enumerate(tracks):
            self.tracks[index] = Track(left, top, right, bottom, vx, vy)

    cdef void find_lanes(self, double dx, double dy, double distance) noexcept:
        """As seen along (dx, dy). Each is wider than `encounter` needs, whatever the rounding."""
        cdef const Track* track
        cdef double middle, half, margin
        cdef size_t index
        for index in range(self.count):
            track = &self.tracks[index]
            margin = distance + 1 + 8 * ROUNDING * (fabs(track.left) + fabs(track.top))
            middle = (dy * (track.left + track.right) - dx * (track.top + track.bottom)) / 2
            half = fabs(dy) * (track.right - track.left + margin) / 2
            half += fabs(dx) * (track.bottom - track.top + margin) / 2
            self.lanes[index] = Lane(middle - half, middle + half, track)
        qsort(self.lanes, self.count, sizeof(Lane), by_low_end)


cdef int by_low_end(const void* first, const void* second) noexcept nogil:
    cdef double difference = (<const Lane*>first).low - (<const Lane*>second).low
    return (difference > 0) - (difference < 0)


cdef int add_encounters(
    Group these, Group those, double distance, double since, set found
) except -1:
    """Tries each of these against those whose lanes begin within its own."""
    cdef size_t other, start = 0
    cdef Lane lane
    cdef TimeSpan time
    for lane in these.lanes[:these.count]:
        while start < those.count and those.lanes[start].low < lane.low:
            start += 1
        other = start
        while other < those.count and those.lanes[other].low <= lane.high:
            time = encounter(lane.track, those.lanes[other].track, distance)
            if max(time.start, since) <= time.end:
                found.add((time.start, time.end))
            other += 1
        poll_cancel()
    return 0
