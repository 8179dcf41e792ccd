"""Working memory for one tree operation: a growing buffer and a hash table.

Both work without the GIL and free themselves with their Python object, so an operation that is
cancelled or runs out of memory has nothing to clean up. They count against the memory budget unless
they are made with `charged=False`, which is for reading a pattern: that must work at the limit too.
"""

cimport cython
from libc.stdlib cimport free, realloc
from libc.string cimport memset

from wlgol.store._store cimport charge, refund

from wlgol.errors import LimitError

cdef enum:
    FIRST_SLOTS = 32


cdef void* enlarged(void* block, size_t old_size, size_t size, bint charged) except NULL nogil:
    if charged:
        charge(size - old_size)
    block = realloc(block, size)
    if block == NULL:
        release(NULL, size - old_size, charged)
        with gil:
            raise LimitError("the system has no more memory to give")
    return block


cdef void release(void* block, size_t size, bint charged) noexcept nogil:
    free(block)
    if charged:
        refund(size)


@cython.final
cdef class Buffer:
    def __cinit__(self, bint charged=True):
        self.charged = charged

    def __dealloc__(self):
        release(self.data, self.capacity, self.charged)

    cdef int reserve(self, size_t size) except -1 nogil:
        if size > self.capacity:
            size = max(size, self.capacity + self.capacity // 2)
            self.data = <char*>enlarged(self.data, self.capacity, size, self.charged)
            self.capacity = size
        return 0


cdef inline Slot* probe(Memo memo, uint64_t first, uint64_t second) noexcept nogil:
    """The slot that holds a key, or the free slot where it belongs."""
    cdef uint64_t mixed = first * 0x9E3779B97F4A7C15ULL + second
    mixed = (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93ULL
    cdef size_t index = mixed ^ mixed >> 32
    cdef Slot* slot
    while True:
        slot = &memo.slots[index & (memo.capacity - 1)]
        if slot.value == MISSING or (slot.first == first and slot.second == second):
            return slot
        index += 1


cdef int rehash(Memo memo, size_t capacity) except -1 nogil:
    cdef Slot* old = memo.slots
    cdef size_t index, old_capacity = memo.capacity
    memo.slots = <Slot*>enlarged(NULL, 0, capacity * sizeof(Slot), memo.charged)
    memo.capacity = capacity
    memset(memo.slots, 0xFF, capacity * sizeof(Slot))
    for index in range(old_capacity):
        if old[index].value != MISSING:
            probe(memo, old[index].first, old[index].second)[0] = old[index]
    release(old, old_capacity * sizeof(Slot), memo.charged)
    return 0


@cython.final
cdef class Memo:
    def __cinit__(self, bint charged=True):
        self.charged = charged
        rehash(self, FIRST_SLOTS)

    def __dealloc__(self):
        release(self.slots, self.capacity * sizeof(Slot), self.charged)

    cdef uint32_t get(self, uint64_t first, uint64_t second) noexcept nogil:
        return probe(self, first, second).value

    cdef int put(self, uint64_t first, uint64_t second, uint32_t value) except -1 nogil:
        if 2 * self.count >= self.capacity:
            rehash(self, 2 * self.capacity)
        cdef Slot* slot = probe(self, first, second)
        self.count += slot.value == MISSING
        slot[0] = Slot(first, second, value)
        return 0
