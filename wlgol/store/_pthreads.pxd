# Threads that Python knows nothing of.

cdef extern from "<pthread.h>" nogil:
    ctypedef unsigned long pthread_t
    ctypedef struct pthread_attr_t:
        pass

    int pthread_attr_init(pthread_attr_t*)
    int pthread_attr_setstacksize(pthread_attr_t*, size_t)
    int pthread_attr_destroy(pthread_attr_t*)
    int pthread_create(pthread_t*, const pthread_attr_t*, void* (*)(void*) noexcept nogil, void*)
    int pthread_join(pthread_t, void**)


# False if the system refuses. The default stack would reserve 8 MB.
cdef inline bint start_thread(
    pthread_t* thread, void* (*function)(void*) noexcept nogil, void* argument, size_t stack_size
) noexcept nogil:
    cdef pthread_attr_t attributes
    pthread_attr_init(&attributes)
    pthread_attr_setstacksize(&attributes, stack_size)
    cdef int error = pthread_create(thread, &attributes, function, argument)
    pthread_attr_destroy(&attributes)
    return not error
