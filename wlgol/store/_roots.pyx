"""The roots: the squares from which the collector starts.

A Root is a Python object that pins one square for its lifetime, in a table that the collector can
copy quickly. TemporaryRoots is a whole array of ids, which a long computation changes freely.
"""

from cpython.mem cimport PyMem_Free, PyMem_Malloc, PyMem_Realloc
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset

from wlgol.store._arena cimport EMPTY
from wlgol.store._lock cimport this_thread
from wlgol.store._populations cimport population

# Free slots hold EMPTY, and are chained through `next_free`.
cdef struct Pin:
    Id square
    uint32_t next_free

cdef Pin* pins = NULL
cdef size_t pin_capacity = 0
cdef size_t free_pin = 0  # slot 0 is never used, and ends the chain
cdef list temporaries = []


cdef int add_pins() except -1:
    global free_pin, pin_capacity, pins
    cdef size_t slot, capacity = max(2 * pin_capacity, <size_t>256)
    cdef Pin* grown = <Pin*>PyMem_Realloc(pins, capacity * sizeof(Pin))
    if not grown:
        raise MemoryError
    for slot in range(pin_capacity, capacity):
        grown[slot] = Pin(EMPTY, free_pin)
        free_pin = slot
    pins, pin_capacity = grown, capacity
    return 0


cdef class Root:
    cdef int pin(self, Id square, int level) except -1:
        global free_pin
        if not self.slot:
            if not free_pin:
                add_pins()
            self.slot = free_pin
            free_pin = pins[free_pin].next_free
        pins[self.slot].square = self.id = square
        self.level = level
        return 0

    def __dealloc__(self):
        global free_pin
        if self.slot:
            pins[self.slot] = Pin(EMPTY, free_pin)
            free_pin = self.slot

    @property
    def population(self):
        return population(self.id, self.level)


cdef class TemporaryRoots:
    def __cinit__(self, size_t count, size_t spare=0):
        self.ids = <Id*>PyMem_Malloc((count + spare) * sizeof(Id))
        if not self.ids:
            raise MemoryError
        memset(self.ids, EMPTY, count * sizeof(Id))
        self.count = count
        self.thread = this_thread()

    def __dealloc__(self):
        PyMem_Free(self.ids)

    def __enter__(self):
        temporaries.append(self)
        return self

    def __exit__(self, *exception):
        temporaries.remove(self)


cdef TemporaryRoots copy_of_roots():
    cdef TemporaryRoots roots, copy = TemporaryRoots(0)
    # From here on nothing runs Python code, which could add a root.
    cdef size_t i, count = pin_capacity
    for roots in temporaries:
        count += roots.count
    cdef Id* ids = <Id*>PyMem_Realloc(copy.ids, count * sizeof(Id))
    if not ids:
        raise MemoryError
    copy.ids, copy.count = ids, pin_capacity
    for i in range(pin_capacity):
        ids[i] = pins[i].square
    for roots in temporaries:
        memcpy(ids + copy.count, roots.ids, roots.count * sizeof(Id))
        copy.count += roots.count
    return copy


cdef bint any_temporary_roots() noexcept:
    return len(temporaries) > 0


cdef int drop_roots_of_other_threads() except -1:
    cdef TemporaryRoots roots
    temporaries[:] = [roots for roots in temporaries if roots.thread == this_thread()]
    return 0
