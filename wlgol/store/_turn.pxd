cdef struct Turn:
    int depth  # how many times the holder has entered; 0 while nobody holds the turn
    unsigned long holder
    unsigned long handovers  # counts every change of holder in the midst of someone's work

cdef Turn turn

cdef double now() noexcept nogil  # monotonic seconds
cdef bint is_mine() noexcept nogil
cdef int enter() except -1
cdef int leave() except -1
cdef int hand_over() except -1  # lets every waiting thread have a turn, and takes it back
cdef int forget_waiters() except -1  # in a forked child, where their threads do not exist
cdef int share() except -1 nogil  # hands over if another thread's turn is due
cdef int poll_cancel() except -1 nogil  # calls `watch.checkpoint` if that is due
