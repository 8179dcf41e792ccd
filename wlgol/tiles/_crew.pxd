cimport cython

cdef extern from "<pthread.h>":
    ctypedef unsigned long pthread_t

cdef extern from "<stdatomic.h>":
    ctypedef size_t atomic_size_t

cdef enum:
    MAX_HANDS = 64

ctypedef void (*Job)(void* context, size_t start, size_t stop) noexcept nogil

cdef struct Shift

cdef struct Hand:  # one thread, and its share of the job
    atomic_size_t next  # the first item that nobody has claimed
    size_t stop
    Shift* shift
    pthread_t thread
    char padding[96]  # keeps the counters of two threads off one cache line

cdef struct Shift:  # all that the threads share
    atomic_size_t round  # odd while a job is open
    atomic_size_t busy  # helpers inside the job
    atomic_size_t dismissed
    Job job
    void* context
    size_t size  # the hands with a share in this job
    Hand hands[MAX_HANDS]  # the caller is the first


@cython.final
cdef class Crew:
    cdef Shift shift
    cdef size_t limit  # of threads, the caller's included
    cdef size_t size
    cdef readonly size_t hired  # threads started so far

    cdef void grow(self, size_t size) noexcept nogil
    cdef void share(self, Job job, void* context, size_t start, size_t stop) noexcept nogil
    cdef void dismiss(self) noexcept nogil
