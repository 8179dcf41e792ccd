"""Threads that share out the tiles of a pass.

A pass lasts tens of microseconds, too short to sleep between, so the helpers spin. They exist only
from `grow` to `dismiss`, within one slice of a long run: no thread is left to wake when the program
is idle, to be missed after a fork, or to be stopped at exit.

Each thread starts on its own share of the items, which its cache still holds from the last pass,
and then takes what is left of the others'. The caller waits only for items that have been claimed,
so a helper that gets no processor holds nobody up.
"""

cimport cython


cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_attr_t:
        pass

    int pthread_attr_init(pthread_attr_t*)
    int pthread_attr_setstacksize(pthread_attr_t*, size_t)
    int pthread_attr_destroy(pthread_attr_t*)
    int pthread_create(pthread_t*, const pthread_attr_t*, void* (*)(void*) noexcept nogil, void*)
    int pthread_join(pthread_t, void**)

cdef extern from "<sched.h>" nogil:
    int sched_yield()

cdef extern from "<stdatomic.h>" nogil:
    size_t atomic_load(atomic_size_t*)
    void atomic_store(atomic_size_t*, size_t)
    size_t atomic_fetch_add(atomic_size_t*, size_t)
    size_t atomic_fetch_sub(atomic_size_t*, size_t)

cdef enum:
    CHUNK = 128  # items claimed at a time
    STACK_SIZE = 1 << 18  # the default would reserve 8 MB a thread
    SPINS = 1 << 12  # before a waiting thread offers its processor to others


@cython.final
cdef class Crew:
    def __cinit__(self, threads):
        self.limit = min(threads, MAX_HANDS)
        self.size = 1

    cdef void grow(self, size_t size) noexcept nogil:
        """Have this many threads at work, as far as the limit and the system allow."""
        cdef pthread_attr_t attributes
        cdef Hand* hand
        while self.size < min(size, self.limit):
            hand = &self.shift.hands[self.size]
            hand.shift = &self.shift
            pthread_attr_init(&attributes)
            pthread_attr_setstacksize(&attributes, STACK_SIZE)
            if pthread_create(&hand.thread, &attributes, assist, hand) == 0:
                self.size += 1
                self.hired += 1
            else:
                self.limit = self.size
            pthread_attr_destroy(&attributes)

    cdef void share(self, Job job, void* context, size_t start, size_t stop) noexcept nogil:
        """Call `job` on parts of a range that together cover it once."""
        cdef Shift* shift = &self.shift
        cdef size_t i, spins = 0
        if self.size == 1:
            job(context, start, stop)
            return
        shift.job, shift.context, shift.size = job, context, self.size
        for i in range(self.size):
            atomic_store(&shift.hands[i].next, start + (stop - start) * i // self.size)
            shift.hands[i].stop = start + (stop - start) * (i + 1) // self.size
        atomic_fetch_add(&shift.round, 1)
        work(shift, 0)
        atomic_fetch_add(&shift.round, 1)
        while atomic_load(&shift.busy):
            wait(&spins)

    cdef void dismiss(self) noexcept nogil:
        if self.size == 1:
            return
        atomic_store(&self.shift.dismissed, True)
        while self.size > 1:
            self.size -= 1
            pthread_join(self.shift.hands[self.size].thread, NULL)
        atomic_store(&self.shift.dismissed, False)


cdef void* assist(void* hand) noexcept nogil:
    cdef Shift* shift = (<Hand*>hand).shift
    cdef size_t round, done = 0, spins = 0
    while not atomic_load(&shift.dismissed):
        round = atomic_load(&shift.round)
        if round == done or round % 2 == 0:
            wait(&spins)
            continue
        atomic_fetch_add(&shift.busy, 1)
        if atomic_load(&shift.round) == round:  # still open, so the caller will see us busy
            work(shift, <Hand*>hand - shift.hands)
        atomic_fetch_sub(&shift.busy, 1)
        done, spins = round, 0
    return NULL


cdef void work(Shift* shift, size_t own) noexcept nogil:
    cdef size_t i, start
    cdef Hand* hand
    for i in range(shift.size):
        hand = &shift.hands[(own + i) % shift.size]
        start = atomic_fetch_add(&hand.next, CHUNK)
        while start < hand.stop:
            shift.job(shift.context, start, min(start + CHUNK, hand.stop))
            start = atomic_fetch_add(&hand.next, CHUNK)


cdef inline void wait(size_t* spins) noexcept nogil:
    spins[0] += 1
    if spins[0] > SPINS:
        sched_yield()
