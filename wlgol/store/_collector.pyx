"""Collects garbage and grows the index. Both are a rebuild: a new index replaces the live one.

Collection marks what the roots reach, and indexes that afresh, so its cost follows what lives,
however much garbage there is. Growth indexes everything.

With millions of squares a rebuild takes most of a second, so it hands the lock over like any long
writer, and edits go on in the old index. Marks and the new index are built aside. At the end the
rebuild catches up, without pausing, with the few squares that those edits made or found. Children
never change, so the new roots are all that it needs for that. Results do change, so a rebuild that
was overtaken by HashLife, or by another rebuild, starts again, and then keeps the lock.

Garbage is collected once it far outweighs what lives, so a small pattern stays small. Collecting a
large store is slow, so it is left to the thread that made the garbage, and an edit on another does
not start it. When the budget forces collections so often that they take most of the time, the run
is stopped with `ThrashingError`.
"""

from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from wlgol.store._arena cimport (
    CLAIMED, EMPTY, HELD_IDS, NO_RESULT, Id, Index, Node, add_word, arena, close_index, has_bit,
    id_bound, keep_only, live_index, open_index, prefetch, square_count, swap_with_live,
)
from wlgol.store._atomics cimport atomic_get
from wlgol.store._budget cimport affordable, exhausted, thrashing
from wlgol.store._lock cimport (
    poll_cancel, stop_helpers, this_thread, wait_for_unrooted_writers, writer_lock, yield_lock,
)
from wlgol.store._roots cimport TemporaryRoots, any_temporary_roots, copy_of_roots, forget_dead

from time import process_time, thread_time

cdef enum:
    SQUARES_PER_POLL = 1 << 13
    PAGE_SLOTS = 1 << 19  # of the index, in a huge page
    MIN_GARBAGE = 1 << 17  # squares that are not worth a collection
    GARBAGE_RATIO = 3  # to what lives; it makes the pauses of a full-screen soup rare

cdef enum Pauses:
    NEVER, FOR_CANCELLING, FOR_OTHER_WRITERS

cdef struct Rebuild:
    Index index
    uint64_t* indexed  # a bit for each id in that index
    uint64_t* marks  # a bit for each id that the roots reach
    size_t marked
    bint keep_results
    Pauses pauses
    size_t epoch  # as it was at the start

cdef size_t epoch = 0
schedule.collect_at = MIN_GARBAGE


class Overtaken(RuntimeError):
    """The store changed during a pause, in a way that the rebuild cannot catch up with."""


cdef void invalidate_rebuilds() noexcept nogil:
    global epoch
    epoch += 1


cdef int begin(Rebuild* rebuild, Pauses pauses) except -1 nogil:
    stop_helpers()
    # While the live index lasts, no id can pass this bound.
    cdef size_t words = (max(id_bound(), live_index.capacity) + HELD_IDS) // 64 + 1
    memset(rebuild, 0, sizeof(Rebuild))
    rebuild.indexed = <uint64_t*>calloc(2 * words, 8)
    if not rebuild.indexed:
        raise MemoryError
    rebuild.marks = rebuild.indexed + words
    rebuild.indexed[0] = rebuild.marks[0] = rebuild.marked = 1  # the empty square
    rebuild.pauses = pauses
    rebuild.epoch = epoch
    return 0


cdef void end(Rebuild* rebuild) noexcept nogil:
    close_index(&rebuild.index)
    free(rebuild.indexed)


cdef int pause(Rebuild* rebuild) except -1 nogil:
    if rebuild.pauses == FOR_OTHER_WRITERS:
        yield_lock()
    if rebuild.pauses != NEVER:
        poll_cancel()
    if rebuild.epoch != epoch:
        raise Overtaken("a watcher or a signal handler advanced a pattern during a collection")
    return 0


# The index


cdef int build_index(Rebuild* rebuild, uint64_t** members, size_t capacity) except -1 nogil:
    cdef size_t page
    open_index(&rebuild.index, capacity)
    # Fault the pages in one by one, or the first few insertions would do it all without a pause.
    for page in range(rebuild.index.size // PAGE_SLOTS):
        rebuild.index.slots[page * PAGE_SLOTS] = 0
        pause(rebuild)
    return add_missing(rebuild, members)


cdef int add_missing(Rebuild* rebuild, uint64_t** members) except -1 nogil:
    """Index the ids of a bitmap. It is passed by its address, as it may move during a pause."""
    cdef size_t word
    cdef uint64_t missing
    for word in range(id_bound() // 64):
        missing = members[0][word] & ~rebuild.indexed[word]
        if missing:
            add_word(&rebuild.index, word, missing)
            rebuild.indexed[word] |= missing
        if (word + 1) * 64 % SQUARES_PER_POLL == 0:
            pause(rebuild)
    return 0


cdef int replace_index(Rebuild* rebuild, uint64_t** members, size_t count) except -1 nogil:
    """Catch up with the `count` members that there are now, and make the new index the live one."""
    if count > rebuild.index.capacity or id_bound() > rebuild.index.id_mask:
        raise Overtaken("a watcher or a signal handler made a large pattern during a collection")
    rebuild.pauses = NEVER
    add_missing(rebuild, members)
    swap_with_live(&rebuild.index)
    invalidate_rebuilds()
    return 0


# Growth


cdef int grow_index(size_t capacity) except -1 nogil:
    with gil:
        try:
            try_growing(capacity, FOR_OTHER_WRITERS)
        except Overtaken:
            if live_index.capacity < capacity:
                try_growing(capacity, FOR_CANCELLING)
    return 0


cdef int try_growing(size_t capacity, Pauses pauses) except -1:
    cdef Rebuild rebuild
    with nogil:
        begin(&rebuild, pauses)
        try:
            build_index(&rebuild, &arena.taken, capacity)
            replace_index(&rebuild, &arena.taken, arena.count)
        finally:
            end(&rebuild)
    return 0


# Collection


cdef int collect_now(bint keep_results) except -1:
    stop_helpers()
    try:
        try_collecting(keep_results, FOR_OTHER_WRITERS)
    except Overtaken:
        try_collecting(keep_results, FOR_CANCELLING)
    forget_dead()
    schedule.allowance = schedule.blamed_count = schedule.collecting_thread = 0
    cdef size_t kept = square_count()
    schedule.survivors = kept
    schedule.collect_at = kept + max(GARBAGE_RATIO * kept, <size_t>MIN_GARBAGE)
    return 0


cdef int try_collecting(bint keep_results, Pauses pauses) except -1:
    cdef Rebuild rebuild
    cdef TemporaryRoots roots
    cdef size_t capacity
    wait_for_unrooted_writers()
    begin(&rebuild, pauses)
    try:
        rebuild.keep_results = keep_results
        roots = copy_of_roots()
        with roots, nogil:
            mark_roots(&rebuild, roots.ids, roots.count)
            capacity = min(affordable(), (1 + GARBAGE_RATIO) * rebuild.marked + 2 * MIN_GARBAGE)
            build_index(&rebuild, &rebuild.marks, max(capacity, rebuild.marked))
        if pauses == FOR_OTHER_WRITERS:
            wait_for_unrooted_writers()
        rebuild.pauses, rebuild.keep_results = NEVER, False
        pause(&rebuild)
        # Readers go on making Roots after this copy, but only of squares that another one reaches.
        roots = copy_of_roots()
        with nogil:
            mark_roots(&rebuild, roots.ids, roots.count)
            replace_index(&rebuild, &rebuild.marks, rebuild.marked)
            keep_only(rebuild.marks, live_index.capacity)
    finally:
        with nogil:
            end(&rebuild)
    return 0


cdef int mark_roots(Rebuild* rebuild, const Id* roots, size_t count) except -1 nogil:
    cdef size_t i
    for i in range(count):
        if not has_bit(rebuild.marks, roots[i]):
            mark(rebuild, roots + i, 1)
    return 0


cdef int mark(Rebuild* rebuild, const Id* squares, size_t count) except -1 nogil:
    """Mark up to six squares, and all that they reach."""
    cdef Id fresh[6]
    cdef Id reached[6]
    cdef size_t i, kind, fresh_count = 0
    cdef Node* node
    cdef uint16_t tag
    for i in range(count):
        if not has_bit(rebuild.marks, squares[i]):
            rebuild.marks[squares[i] >> 6] |= 1ULL << (squares[i] & 63)
            rebuild.marked += 1
            if rebuild.marked % SQUARES_PER_POLL == 0:
                pause(rebuild)
            if not has_bit(arena.is_leaf, squares[i]):
                prefetch(arena.squares + squares[i])
                fresh[fresh_count] = squares[i]
                fresh_count += 1
    for i in range(fresh_count):
        node = &arena.squares[fresh[i]].node
        memcpy(reached, node.children, sizeof(node.children))
        for kind in range(2):
            tag = node.tags[kind]
            if tag == CLAIMED or tag and not rebuild.keep_results:
                node.tags[kind] = tag = NO_RESULT
            reached[4 + kind] = node.results[kind] if tag else EMPTY
        mark(rebuild, reached, 6)
    return 0


# When to collect, and on which thread


class ThrashMeter:
    """Weighs the time spent collecting against all time, over spans of a second or two.

    Times are in seconds of CPU, so a pause or a busy machine counts for nothing.
    """

    SPAN = 1.0
    SHARE = 0.6

    def __init__(self):
        self._since = self._lost = 0.0
        self._thrashing = False

    def record(self, double lost, double now):
        """Note that the last `lost` seconds were lost. Returns whether memory is too short."""
        if now - lost - self._since > 2 * self.SPAN:  # the last shortage was long ago
            self._since, self._lost, self._thrashing = now - lost, 0.0, False
        self._lost += lost
        if now - self._since >= self.SPAN:
            self._thrashing = self._lost > self.SHARE * (now - self._since)
            self._since, self._lost = now, 0.0
        return self._thrashing


cdef object meter = ThrashMeter()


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
