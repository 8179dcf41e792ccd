"""The memory budget: one limit for the squares and for all other large allocations.

The squares are counted by the arena. Anything else, such as tiles and buffers, is charged and
refunded by its owner. This module only does the sums; _collector.pyx decides when to collect.
"""

from wlgol.store._arena cimport square_count
from wlgol.store._atomics cimport atomic_get

from wlgol.errors import LimitError

cdef extern from * nogil:
    """
    static _Thread_local int over_budget_depth;
    """
    int over_budget_depth


class OverBudgetError(LimitError):
    """The work needs more than the memory limit."""


class MemoryLimitError(OverBudgetError):
    """The budget is spent, though perhaps on garbage."""


class ThrashingError(MemoryLimitError):
    """The work fits the budget, but so barely that it makes little progress."""


class allow_over_budget:
    """Lets this thread pass the limit, by about as much again, within a `with` block.

    It is for keeping work: a pattern that has reached the limit must still be saved.
    """

    def __enter__(self):
        global over_budget_depth
        over_budget_depth += 1

    def __exit__(self, *exception):
        global over_budget_depth
        over_budget_depth -= 1


cdef size_t current_limit() noexcept nogil:
    return atomic_get(&budget.raised_limit if over_budget_depth else &budget.limit)


cdef size_t affordable() noexcept nogil:
    cdef size_t limit = current_limit(), charged = atomic_get(&budget.charged)
    return min((limit - min(limit, charged)) // SQUARE_COST, <size_t>MOST_SQUARES)


cdef bint fits(size_t size) noexcept nogil:
    cdef size_t limit = current_limit()
    cdef size_t in_use = atomic_get(&budget.charged) + square_count() * SQUARE_COST
    return size <= limit and size + in_use <= limit


cdef str describe_limit():
    return f"the memory limit of {budget.limit / <double>(1 << 20):g} MB"


cdef object exhausted(str what):
    return MemoryLimitError(f"{what} needs more than {describe_limit()}")


cpdef object thrashing(str activity):
    return ThrashingError(
        f"{describe_limit()} is so tight that most of the time goes to {activity}"
    )
