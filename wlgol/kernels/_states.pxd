# Declarations and one inline function: kernels/states.h describes them.
from libc.stdint cimport uint64_t

from wlgol.kernels._rules cimport RuleKernel, compile_rule


cdef extern from "kernels/states.h":
    ctypedef enum StateFamily:
        GENERATIONS, HISTORY, SUPER, INVESTIGATOR

    ctypedef struct Diagonals:
        uint64_t falling, rising

    ctypedef struct StateKernel:
        RuleKernel base
        StateFamily family
        int planes
        unsigned last_state
        Diagonals diagonals


cdef inline int compile_states(StateKernel* kernel, rule) except -1:
    """Fill in the kernel for a `StateRule` of life/families, on the selected vector variant."""
    cdef uint64_t north_west = rule.neighbours >> 8 & 1, north_east = rule.neighbours >> 6 & 1
    cdef int family = ("Generations", "History", "Super", "Investigator").index(rule.family)
    kernel.family = <StateFamily>family
    kernel.last_state = rule.states - 1
    kernel.planes = (rule.states - 1).bit_length()
    kernel.diagonals = Diagonals(-north_west, -north_east)
    return compile_rule(&kernel.base, rule.table)
