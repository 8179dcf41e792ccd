cimport cython

from wlgol.store._pthreads cimport pthread_t

cdef extern from "<stdatomic.h>":
    ctypedef size_t atomic_size_t

cdef enum:
    MAX_WORKERS = 64

ctypedef void (*RangeFunction)(void* context, size_t start, size_t stop) noexcept nogil

cdef struct SharedJob

cdef struct PoolThread:  # one thread, and its share of the items
    atomic_size_t next  # the first item that nobody has claimed
    size_t stop
    SharedJob* shared
    pthread_t thread
    char padding[96]  # keeps the counters of two threads off one cache line

cdef struct SharedJob:  # all that the threads share
    atomic_size_t round  # odd while the job is open to workers
    atomic_size_t busy  # workers that are running the job
    atomic_size_t stopping
    RangeFunction function
    void* context
    size_t size  # the workers that have a share in this job
    PoolThread workers[MAX_WORKERS]  # the caller is the first


@cython.final
cdef class ThreadPool:
    cdef SharedJob shared
    cdef size_t limit  # of threads, the caller's included
    cdef size_t size
    cdef readonly size_t started  # threads started so far

    cdef void grow(self, size_t size) noexcept nogil
    cdef void run(
        self, RangeFunction function, void* context, size_t start, size_t stop
    ) noexcept nogil
    cdef void stop_threads(self) noexcept nogil
