"""Sixteen-bit tags for HashLife's results, each standing for a rule and a length of step.

Results of many rules and steps live side by side in the store, and one is used only if its tag is
the one wanted. When the tags of a kind run out, all results of that kind are forgotten, and the
tags are used again, except those that a running step has leased.
"""

from wlgol.store._arena cimport CLAIMED, NO_RESULT, Id, arena, has_bit, id_bound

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


cdef class Lease:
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
