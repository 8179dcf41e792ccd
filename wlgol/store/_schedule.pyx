"""Decides when to collect, and on which thread.

Garbage is collected once it far outweighs what lives, so a small pattern stays small. Collecting a
large store is slow, so it is left to the thread that made the garbage, and an edit on another does
not start it. When the budget forces collections so often that they take most of the time, the run
is stopped with `ThrashingError`.
"""

from wlgol.store._arena cimport square_count
from wlgol.store._atomics cimport atomic_get
from wlgol.store._budget cimport affordable, exhausted, thrashing
from wlgol.store._collector cimport collect_garbage
from wlgol.store._lock cimport this_thread, writer_lock
from wlgol.store._roots cimport any_temporary_roots

from time import process_time, thread_time

from wlgol.store.thrashing import ThrashMeter

cdef enum:
    MIN_GARBAGE = 1 << 17  # squares that are not worth a collection
    GARBAGE_RATIO = 3  # to what lives; it makes the pauses of a full-screen soup rare

cdef object meter = ThrashMeter()
schedule.collect_at = MIN_GARBAGE


cdef bint is_idle() noexcept:
    # With TemporaryRoots about, HashLife is paused in mid-step, and the garbage is its cache.
    return not atomic_get(&writer_lock.unrooted_writers) and not any_temporary_roots()


cdef void choose_collecting_thread() noexcept:
    """It is the one that takes the count past the mark, or well beyond if that one is gone."""
    cdef size_t mark = max(schedule.collect_at, schedule.blamed_count + schedule.collect_at // 4)
    if square_count() > mark and is_idle():
        schedule.collecting_thread, schedule.blamed_count = this_thread(), square_count()


cdef bint collection_is_due() noexcept:
    if square_count() <= schedule.collect_at or not is_idle():
        return False
    return schedule.collecting_thread == this_thread() or square_count() < 2 * MIN_GARBAGE


cdef int collect_now(bint keep_results) except -1:
    collect_garbage(keep_results, 1 + GARBAGE_RATIO, 2 * MIN_GARBAGE)
    schedule.allowance = schedule.blamed_count = schedule.collecting_thread = 0
    cdef size_t kept = square_count()
    schedule.survivors = kept
    schedule.collect_at = kept + max(GARBAGE_RATIO * kept, <size_t>MIN_GARBAGE)
    return 0


cdef int collect_under_pressure(bint keep_results, bint may_give_up) except -1:
    schedule.shortages += 1
    start = thread_time()
    collect_now(keep_results)
    is_thrashing = meter.record(thread_time() - start, process_time())
    if is_thrashing and may_give_up and square_count() > affordable() // 2:
        raise thrashing("collecting garbage")
    return 0


cdef int collect_in_mid_step(size_t needed) except -1:
    cdef size_t half = affordable() // 2
    if schedule.survivors + needed <= half:
        collect_under_pressure(keep_results=True, may_give_up=False)
        if square_count() + needed <= half:
            return 0
    collect_under_pressure(keep_results=False, may_give_up=True)
    if square_count() + needed > affordable() // 8 * 7:
        raise exhausted("the pattern")
    return 0


cdef void postpone_collection(size_t garbage) noexcept:
    schedule.collect_at = max(schedule.collect_at, schedule.survivors + garbage)
