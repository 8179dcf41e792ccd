# HashLife's recursion: advancing a square by remembering what became of each square within it.
#
# Nothing travels faster than a cell a generation, so a square 2^n wide decides its own centre, half
# as wide, for 2^(n-2) generations. That centre is the square's *full result*. It comes from two
# phases of results a level down, each for half of the time:
#
#     4×4 grandchildren       9 overlapping nodes      4 overlapping nodes
#         . . . .                  a b c
#         . . . .         ->       d e f        ->          p q         ->      p q
#         . . . .                  g h i                    r s                 r s
#         . . . .             give 3×3 results         give 2×2 results      as one node
#
# Equal squares are one node, so each result is computed once, however often it recurs in space or
# in time. Any shorter step gives a *partial result*, by its binary digits. If the step's top digit
# is 1, the first phase is full and the second does the rest. Otherwise the first phase does it all.
# A second phase with no time left only takes centres. A node keeps one result of each kind, with a
# tag that says which rule and step it is for.
#
# The time goes to cache misses, and one node offers too few to overlap. So the recursion works on a
# *batch* of nodes of one level, and takes them through each phase together. A node that joins a
# batch is tagged CLAIMED, so that it joins only once.
#
# Claims also share the work between threads. Every thread runs the same recursion from the top, and
# leaves claimed nodes until last. If those still have no result it takes them too, and further down
# finds parts of them that nobody has claimed. So no thread waits for another, and two that compute
# the same result simply agree. Only the first thread's answer is used; the others fill the cache.

cdef enum:
    MAX_BATCH = 64  # nodes; more is no faster
    STOPPED = 1  # returned to unwind a helper. The first thread unwinds by raising
    STEPS_REMEMBERED = 128  # the cache may grow to what so many steps like the last would make
    SQUARES_PER_BATCH_SLOT = 256  # of the budget, at each level; a small budget gets small batches
    MIN_PORTION = 256
    PARTS = 9  # of a node, at most
    PAIR_WEIGHT = 3  # a pair in StreamLife holds so many ids: its sides and its note
    FEWEST_SHARED = 4  # nodes in a batch that is worth dividing between threads
    UNSHARED_LEVELS = 3  # above the base; their nodes are too quick for another thread to reach
    # The shortcut is taken for the first nodes, and while recent ones have made many new leaves.
    FIRST_NODES = 512
    RECENT_NODES = 8192
    NODES_PER_NEW_LEAF = 2

cdef double REVIEW_SECONDS = 0.002  # a quicker step starts no helper

# Replaces up to MAX_BATCH nodes of a level by their centres, from 0 to 2^(level-2) generations
# later. Only with 0 may a node be EMPTY. Several threads call it at once, so it may only read, and
# intern squares with its allocator.
ctypedef void (*Advance)(
    const void* rule, Allocator* allocator, Id* nodes, int count, int generations
) noexcept nogil

# Where the recursion ends, and all that it knows of the rule.
cdef struct BaseCase:
    int level  # of the nodes that `advance` is given; their children may be leaves
    int squares_made  # for each node, at most
    const void* rule
    Advance advance
    Advance shortcut  # for the level above, while squares seldom recur; may be NULL
    Streams* streams  # NULL except in StreamLife

# What a partial step is at one level.
cdef struct Digit:
    uint16_t tag  # 0 if the step is of no generations at all
    bint first_phase_is_full

# What all threads share. None of it changes while they run.
cdef struct StepPlan:
    BaseCase base
    Id squares[2]  # to be advanced; only StreamLife has a second
    int level
    uint16_t full_tag
    Digit* digits  # indexed by level
    int low_generations  # of a partial step at the level above the base
    int batch_size
    int threads
    int portion  # squares that a thread may make between polls
    size_t stack_size
    double deadline

cdef struct Worker:
    const StepPlan* step
    Allocator* allocator
    size_t room  # what is left of its portion
    Id* stack  # for each level, a batch and then its parts
    uint16_t* places  # parallel to `stack`: see `recall_or_compute`
    size_t* root_count  # of the TemporaryRoots that holds the stack; NULL in a helper
    bint has_company  # other threads are at work on the step
    double next_review  # of whether helpers would be of use
    size_t batches, batched_nodes  # since the last review
    size_t low_nodes, new_leaves  # lately: nodes advanced just above the base, and leaves made
    Id keys[2 * 5 * 4 * MAX_BATCH]  # of nodes to look up; too large to have in each level's frame

# Replaces the ids at the top of the stack by their results. It returns 0 or STOPPED.
ctypedef int (*Recursion)(Worker* worker, Id* nodes, int count, int level, int kind) except -1 nogil


class OutOfTime(Exception):
    """Unwinds the recursion. What it had finished stays in the nodes, for the next attempt."""


# The recursion


cdef int advance_all(Worker* worker, Id* nodes, int count, int level, int kind) except -1 nogil:
    """Replace the nodes at the top of the stack by their results."""
    return recall_or_compute(worker, nodes, count, level, kind, advance_batch)


cdef inline int recall_or_compute(
    Worker* worker, Id* nodes, int count, int level, int kind, Recursion compute
) except -1 nogil:
    cdef const StepPlan* step = worker.step
    cdef uint16_t tag = step.full_tag if kind == FULL else step.digits[level].tag
    cdef uint16_t* pending = worker.places + (nodes - worker.stack)  # indices into `nodes`
    cdef Id* batch = nodes + count
    cdef uint16_t* origins = pending + count  # the index that each node of the batch came from
    cdef int i, size, seen, deferred, left = take_known(nodes, count, kind, tag, pending)
    cdef int limit = batch_limit(worker, left, level)
    cdef bint heed_claims = True
    cdef Node* node
    cdef uint16_t found
    while left:
        seen = deferred = 0
        while seen < left:
            size = 0
            while seen < left and size < limit:
                i = pending[seen]
                seen += 1
                node = &arena.squares[nodes[i]].node
                found = atomic_get(&node.tags[kind])
                if found == tag:
                    nodes[i] = atomic_get(&node.results[kind])
                elif found == CLAIMED and (heed_claims or holds(batch, size, nodes[i])):
                    pending[deferred] = i
                    deferred += 1
                else:
                    atomic_set(&node.tags[kind], CLAIMED)
                    batch[size], origins[size] = nodes[i], i
                    size += 1
            worker.batches += size > 0
            worker.batched_nodes += size
            if size and compute(worker, batch, size, level, kind):
                return STOPPED
            for i in range(size):
                node = &arena.squares[nodes[origins[i]]].node
                atomic_set(&node.results[kind], batch[i])
                atomic_set(&node.tags[kind], tag)  # this publishes the result
                nodes[origins[i]] = batch[i]
        left, heed_claims = deferred, False
    return 0


cdef inline int take_known(
    Id* nodes, int count, int kind, uint16_t tag, uint16_t* pending
) noexcept nogil:
    """Replace each node that has its result, and list the rest. A branch here would mispredict."""
    cdef int i, left = 0
    cdef Node* node
    cdef bint is_known
    cdef Id result
    for i in range(count):
        node = &arena.squares[nodes[i]].node
        is_known = (atomic_get(&node.tags[kind]) == tag) | (nodes[i] == EMPTY)
        result = atomic_get(&node.results[kind])
        nodes[i] ^= (nodes[i] ^ result) & -<Id>is_known
        pending[left] = i
        left += not is_known
    return left


cdef inline int batch_limit(const Worker* worker, int wanted, int level) noexcept nogil:
    """In company, claim only half of the large nodes at first, so that others find some too."""
    cdef const StepPlan* step = worker.step
    if worker.has_company and wanted >= FEWEST_SHARED and level > step.base.level + UNSHARED_LEVELS:
        return min(step.batch_size, (wanted + 1) // 2)
    return step.batch_size


cdef inline bint holds(const Id* batch, int size, Id node) noexcept nogil:
    cdef int i, matches = 0
    for i in range(size):
        matches += batch[i] == node
    return matches


cdef int advance_batch(Worker* worker, Id* batch, int size, int level, int kind) except -1 nogil:
    """Replace the distinct nodes at the top of the stack by their results, computed afresh."""
    cdef const StepPlan* step = worker.step
    cdef Advance kernel = kernel_for(worker, level, size)
    if not kernel:
        return run_two_phases(worker, batch, size, level, kind, advance_all)
    cdef int generations = 1 << (level - 2)
    if kind == PARTIAL:
        generations = step.low_generations % generations
    if reserve(worker, step.base.squares_made * size, batch + size):
        return STOPPED
    kernel(step.base.rule, worker.allocator, batch, size, generations)
    return 0


cdef inline int run_two_phases(
    Worker* worker, Id* batch, int size, int level, int kind, Recursion advance
) except -1 nogil:
    cdef const StepPlan* step = worker.step
    cdef bint starts_full = kind == FULL or step.digits[level].first_phase_is_full
    cdef Id* parts = batch + size
    if reserve(worker, 5 * size, parts):
        return STOPPED
    split_in_nine(worker, batch, size, parts)
    if advance(worker, parts, 9 * size, level - 1, FULL if starts_full else PARTIAL):
        return STOPPED

    if reserve(worker, 4 * size, parts + 9 * size):
        return STOPPED
    if kind == FULL or starts_full and step.digits[level - 1].tag:
        join_in_four(worker, parts, size, False)
        if advance(worker, parts, 4 * size, level - 1, kind):
            return STOPPED
    elif level - 1 > step.base.level:
        join_in_four(worker, parts, size, True)
    else:
        join_in_four(worker, parts, size, False)
        if centre_at_base(worker, parts, 4 * size):
            return STOPPED

    if reserve(worker, size, parts + 4 * size):
        return STOPPED
    intern_nodes(worker.allocator, parts, batch, size)
    return 0


cdef inline Advance kernel_for(Worker* worker, int level, int size) noexcept nogil:
    """What advances a batch without recursion, if anything. New leaves are the sign of chaos."""
    cdef const StepPlan* step = worker.step
    if level != step.base.level + 1:
        return step.base.advance if level == step.base.level else NULL
    if worker.low_nodes > RECENT_NODES:
        worker.low_nodes //= 2
        worker.new_leaves //= 2
    worker.low_nodes += size
    if worker.low_nodes < FIRST_NODES or worker.new_leaves * NODES_PER_NEW_LEAF > worker.low_nodes:
        return step.base.shortcut
    return NULL


cdef int centre_at_base(Worker* worker, Id* nodes, int count) except -1 nogil:
    """Only the base case knows how to cut leaves."""
    cdef const BaseCase* base = &worker.step.base
    cdef int size, done = 0
    while done < count:
        size = min(count - done, worker.step.batch_size)
        if reserve(worker, size * base.squares_made, nodes + count):
            return STOPPED
        base.advance(base.rule, worker.allocator, nodes + done, size, 0)
        done += size
    return 0


# Cutting and joining. Each function lists the children of all the nodes that it wants, and then
# looks them up at one go, so that the cache misses overlap.


cdef inline void set_four(Id* quarters, Id nw, Id ne, Id sw, Id se) noexcept nogil:
    quarters[NW], quarters[NE], quarters[SW], quarters[SE] = nw, ne, sw, se


cdef void split_in_nine(Worker* worker, const Id* nodes, int count, Id* parts) noexcept nogil:
    """For each node, the nine of the next level down that overlap to cover it, row by row."""
    cdef Id* keys = worker.keys
    cdef Id* between = parts + 4 * count  # each five is read before a nine overwrites it
    cdef const Id* quarters
    cdef const Id* nw
    cdef const Id* ne
    cdef const Id* sw
    cdef const Id* se
    cdef Id* five
    cdef Id* nine
    cdef Id middles[5]
    cdef int i
    for i in range(4 * count):
        prefetch(arena.squares + children(nodes[i >> 2])[i & 3])
    for i in range(count):
        quarters, five = children(nodes[i]), keys + 20 * i
        nw, ne = children(quarters[NW]), children(quarters[NE])
        sw, se = children(quarters[SW]), children(quarters[SE])
        set_four(five, nw[NE], ne[NW], nw[SE], ne[SW])  # north
        set_four(five + 4, nw[SW], nw[SE], sw[NW], sw[NE])  # west
        set_four(five + 8, nw[SE], ne[SW], sw[NE], se[NW])  # centre
        set_four(five + 12, ne[SW], ne[SE], se[NW], se[NE])  # east
        set_four(five + 16, sw[NE], se[NW], sw[SE], se[SW])  # south
    intern_nodes(worker.allocator, keys, between, 5 * count)
    for i in range(count):
        quarters, nine = children(nodes[i]), parts + 9 * i
        memcpy(middles, between + 5 * i, sizeof(middles))
        nine[0], nine[1], nine[2] = quarters[NW], middles[0], quarters[NE]
        nine[3], nine[4], nine[5] = middles[1], middles[2], middles[3]
        nine[6], nine[7], nine[8] = quarters[SW], middles[4], quarters[SE]


cdef void join_in_four(Worker* worker, Id* parts, int count, bint only_centres) noexcept nogil:
    """Replace each group of 3×3 squares by the four nodes that overlap on it, or their centres."""
    cdef Id* keys = worker.keys
    cdef const Id* corner
    cdef int i, quarter
    for i in range(count):
        for quarter in range(4):
            corner = parts + 9 * i + 3 * (quarter // 2) + quarter % 2
            set_four(keys + 16 * i + 4 * quarter, corner[0], corner[1], corner[3], corner[4])
    if only_centres:
        for i in range(16 * count):
            keys[i] = children(keys[i])[SE - (i & 3)]
    intern_nodes(worker.allocator, keys, parts, 4 * count)


# Threads and safepoints


cdef inline int reserve(Worker* worker, size_t squares, const Id* top) except -1 nogil:
    """Make room. After this only the ids on the stack below `top` are valid, and no pointer is."""
    if worker.room < squares:
        if poll(worker, top):
            return STOPPED
        worker.room = worker.step.portion
    worker.room -= squares
    return 0


cdef int poll(Worker* worker, const Id* top) except -1 nogil:
    cdef const StepPlan* step = worker.step
    cdef size_t needed = step.threads * step.portion  # the others' portions are not counted yet
    cdef size_t fewest
    worker.new_leaves += worker.allocator.leaves
    update_counts(worker.allocator)
    if not worker.root_count:
        return STOPPED if helpers_must_stop() or not has_room(needed) else 0
    worker.root_count[0] = top - worker.stack
    safepoint(needed)
    if step.base.streams:
        refresh_motions(step.base.streams)
    cdef double time = now()
    if time > step.deadline:
        raise OutOfTime
    if step.threads > 1 and time > worker.next_review:
        # While batches are tiny there is no work to spare, and helpers would only repeat ours.
        fewest = worker.batches * min(FEWEST_SHARED, step.batch_size // 2)
        if not helper_count() and worker.batched_nodes >= fewest:
            start_helpers(assist, <void*>step, step.threads - 1)
        worker.batches = worker.batched_nodes = 0
        worker.next_review = time + REVIEW_SECONDS
    worker.has_company = helper_count() > 0
    return 0


cdef void prepare(
    Worker* worker, const StepPlan* step, Allocator* allocator, Id* stack
) noexcept nogil:
    memset(worker, 0, sizeof(Worker) - sizeof(worker.keys))
    worker.step, worker.allocator, worker.stack = step, allocator, stack
    worker.places = <uint16_t*>malloc(step.stack_size * sizeof(uint16_t))


cdef int work(Worker* worker) except -1 nogil:
    """Take the whole step, and leave its results at the bottom of the stack."""
    cdef const StepPlan* step = worker.step
    memcpy(worker.stack, step.squares, sizeof(step.squares))
    if step.base.streams:
        return advance_pairs(worker, worker.stack, 2, step.level, PARTIAL)
    return advance_all(worker, worker.stack, 1, step.level, PARTIAL)


cdef void assist(void* shared, Allocator* allocator) noexcept nogil:
    cdef const StepPlan* step = <StepPlan*>shared
    cdef Worker worker
    prepare(&worker, step, allocator, <Id*>malloc(step.stack_size * sizeof(Id)))
    worker.has_company = True
    if worker.stack and worker.places:
        work(&worker)
    free(worker.stack)
    free(worker.places)


# Tags. Results of many rules and steps live side by side in the store, and one is used only if its
# tag is the one wanted. When the tags of a kind run out, all results of that kind are forgotten,
# and the tags are used again, except those that a running step has leased.

cdef object TAGS = range(NO_RESULT + 1, CLAIMED)

cdef list tags_by_key = [{}, {}]  # for each kind
cdef list unused = [iter(TAGS), iter(TAGS)]
cdef list leases = []


cdef void forget_results(int kind) noexcept nogil:
    cdef Id square
    for square in range(id_bound()):
        if has_bit(arena.taken, square) and not has_bit(arena.is_leaf, square):
            arena.squares[square].node.tags[kind] = NO_RESULT


cdef int recycle(int kind) except -1:
    cdef Lease lease
    cdef dict leased = {}
    for lease in leases:
        leased.update({key: tags_by_key[kind][key] for of, key in lease.keys if of == kind})
    with nogil:
        forget_results(kind)
    tags_by_key[kind] = leased
    unused[kind] = iter(set(TAGS).difference(leased.values()))
    return 0


@cython.internal
cdef class Lease:
    """Hands out tags, which keep their meaning until the end of its `with` block."""

    cdef list keys  # (kind, key) for each

    def __enter__(self):
        self.keys = []
        leases.append(self)
        return self

    def __exit__(self, *exception):
        leases.remove(self)

    cdef uint16_t tag(self, int kind, object key) except 0:
        tag = tags_by_key[kind].get(key) or next(unused[kind], None)
        if not tag:
            recycle(kind)
            tag = next(unused[kind])
        tags_by_key[kind][key] = tag
        self.keys.append((kind, key))
        return tag


# One step


cdef int plan_digits(StepPlan* step, Lease lease, key, count) except -1:
    """Work out what a step of `count` generations comes to at each level."""
    cdef int level = step.base.level
    step.full_tag = lease.tag(FULL, key)
    step.low_generations = count % (1 << (level - 1))
    generations = count % (1 << (level - 2))
    cdef uint16_t tag = lease.tag(PARTIAL, (key, generations)) if generations else 0
    step.digits[level].tag = tag
    for level in range(level + 1, step.level + 1):
        if count >> (level - 3) & 1:
            generations += <object>1 << (level - 3)
            tag = lease.tag(PARTIAL, (key, generations))
            step.digits[level].first_phase_is_full = True
        step.digits[level].tag = tag
    return 0


cdef void plan_sizes(StepPlan* step, int threads) noexcept:
    """A batch keeps all its parts alive, and each thread holds back a portion of the budget."""
    cdef int squares = affordable(), weight = PAIR_WEIGHT if step.base.streams else 1
    cdef int slots = squares // (SQUARES_PER_BATCH_SLOT * weight * step.level)
    step.batch_size = max(1, min(slots, MAX_BATCH))
    step.portion = max(max(step.base.squares_made, 2 * PARTS) * step.batch_size, MIN_PORTION)
    step.threads = max(1, min(threads, squares // (16 * step.portion), MAX_THREADS))
    step.stack_size = weight * (1 + PARTS) * step.batch_size * (step.level - step.base.level + 2)


cdef int level_for(tuple planes, count, int level) except -1:
    """Unless `level` names one, that of a square whose centre holds all that the cells reach."""
    return level or max(max([tree.level for tree in planes]) - 1, (count - 1).bit_length()) + 3


cdef bint take_step(
    const BaseCase* base, key, Id* squares, int level, count, double deadline, int threads
) except -1:
    """Replace two squares by their centres after 1 to 2^(level-2) - 1 generations.

    The squares are above the base level, and the second is only for StreamLife. `key` names the
    rule. This is for writers, and may collect: only the squares and what is in a Root or
    TemporaryRoots survive. It returns False if `time.monotonic()` passes the deadline first.
    """
    cdef StepPlan step
    step.base, step.level, step.deadline = base[0], level, deadline
    memcpy(step.squares, squares, sizeof(step.squares))
    plan_sizes(&step, threads)
    cdef TemporaryRoots roots = TemporaryRoots(2, step.stack_size)
    cdef Worker worker
    prepare(&worker, &step, &arena.allocators[0], roots.ids)
    worker.root_count, worker.next_review = &roots.count, now() + REVIEW_SECONDS
    cdef size_t before = square_count()
    step.digits = <Digit*>calloc(level + 1, sizeof(Digit))
    try:
        if not worker.places or not step.digits:
            raise MemoryError
        with roots, Lease() as lease:
            plan_digits(&step, lease, key, count)
            with nogil:
                try:
                    work(&worker)
                finally:
                    if holds_lock():
                        stop_helpers()
                        update_counts(worker.allocator)
            memcpy(squares, roots.ids, sizeof(step.squares))
            return True
    except OutOfTime:
        return False
    finally:
        free(worker.places)
        free(step.digits)
        postpone_collection(STEPS_REMEMBERED * (max(square_count(), before) - before))
