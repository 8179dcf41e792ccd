# Atomic access to an integer of any width. These are macros, so the pointer keeps its type.

cdef extern from * nogil:
    """
    #define atomic_get(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
    #define atomic_set(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
    #define atomic_add(place, value) __atomic_fetch_add(place, value, __ATOMIC_ACQ_REL)
    #define atomic_subtract(place, value) __atomic_fetch_sub(place, value, __ATOMIC_ACQ_REL)
    #define atomic_replace(place, old, value) __sync_bool_compare_and_swap(place, old, value)
    """
    size_t atomic_get(const void* place)
    void atomic_set(void* place, size_t value)
    size_t atomic_add(void* place, size_t value)  # returns the old value
    size_t atomic_subtract(void* place, size_t value)
    bint atomic_replace(void* place, size_t old, size_t value)  # only if it still holds `old`
