# Threads that share the tiles or the panels of a pass.
#
# A pass lasts tens of microseconds, too short to sleep between, so the workers spin. They exist
# only from `grow` to `stop_threads`, within one slice of a long run. So no thread wakes when the
# program is idle, goes missing after a fork, or has to be stopped at exit.
#
# Each thread starts on its own share of the items, which its cache still holds from the last pass,
# and then takes what is left of the others'. The caller waits only for items that have been
# claimed, so a worker that gets no processor delays nothing.

cdef extern from "<sched.h>" nogil:
    int sched_yield()

cdef extern from "<stdatomic.h>" nogil:
    size_t atomic_load(atomic_size_t*)
    void atomic_store(atomic_size_t*, size_t)
    size_t atomic_fetch_add(atomic_size_t*, size_t)
    size_t atomic_fetch_sub(atomic_size_t*, size_t)

cdef enum:
    STACK_SIZE = 1 << 18
    SPINS_BEFORE_YIELD = 1 << 12


@cython.final
cdef class ThreadPool:
    def __cinit__(self, threads):
        self.limit = min(threads, MAX_WORKERS)
        self.size = 1

    cdef void grow(self, size_t size) noexcept nogil:
        """Have this many threads running, as far as the limit and the system allow."""
        cdef PoolThread* worker
        while self.size < min(size, self.limit):
            worker = &self.shared.workers[self.size]
            worker.shared = &self.shared
            if start_thread(&worker.thread, run_worker, worker, STACK_SIZE):
                self.size += 1
                self.started += 1
            else:
                self.limit = self.size

    cdef void run(
        self, RangeFunction function, void* context, size_t start, size_t stop, size_t per_claim
    ) noexcept nogil:
        """Call `function` on parts of a range that together cover it once."""
        cdef SharedJob* shared = &self.shared
        cdef size_t i, spins = 0
        if self.size == 1:
            function(context, start, stop)
            return
        shared.function, shared.context, shared.size = function, context, self.size
        shared.per_claim = per_claim
        for i in range(self.size):
            atomic_store(&shared.workers[i].next, start + (stop - start) * i // self.size)
            shared.workers[i].stop = start + (stop - start) * (i + 1) // self.size
        atomic_fetch_add(&shared.round, 1)
        claim_and_run(shared, 0)
        atomic_fetch_add(&shared.round, 1)
        while atomic_load(&shared.busy):
            spin(&spins)

    cdef void stop_threads(self) noexcept nogil:
        if self.size == 1:
            return
        atomic_store(&self.shared.stopping, True)
        while self.size > 1:
            self.size -= 1
            pthread_join(self.shared.workers[self.size].thread, NULL)
        atomic_store(&self.shared.stopping, False)


cdef void* run_worker(void* worker) noexcept nogil:
    cdef SharedJob* shared = (<PoolThread*>worker).shared
    cdef size_t round, done = 0, spins = 0
    while not atomic_load(&shared.stopping):
        round = atomic_load(&shared.round)
        if round == done or round % 2 == 0:
            spin(&spins)
            continue
        atomic_fetch_add(&shared.busy, 1)
        if atomic_load(&shared.round) == round:  # still open, so the caller will see us busy
            claim_and_run(shared, <PoolThread*>worker - shared.workers)
        atomic_fetch_sub(&shared.busy, 1)
        done, spins = round, 0
    return NULL


cdef void claim_and_run(SharedJob* shared, size_t own) noexcept nogil:
    cdef size_t i, start
    cdef PoolThread* worker
    for i in range(shared.size):
        worker = &shared.workers[(own + i) % shared.size]
        start = atomic_fetch_add(&worker.next, shared.per_claim)
        while start < worker.stop:
            shared.function(shared.context, start, min(start + shared.per_claim, worker.stop))
            start = atomic_fetch_add(&worker.next, shared.per_claim)


cdef inline void spin(size_t* spins) noexcept nogil:
    spins[0] += 1
    if spins[0] > SPINS_BEFORE_YIELD:
        sched_yield()
