from libc.stdint cimport uint8_t


cdef extern from "kernels/rules.h":
    ctypedef enum RuleKind:
        RULE_LIFE, RULE_TOTALISTIC, RULE_EXCEPTIONS, RULE_LOOKUP

    ctypedef struct Arrangement:
        uint8_t example, is_alive

    ctypedef void* FlipFunction

    ctypedef struct RuleKernel:
        RuleKind kind
        uint8_t terms[9]
        bint is_life
        int arrangement_count, exception_count
        Arrangement arrangements[102]
        FlipFunction flip_arrangements
        uint8_t exceptions[256][3]
        uint8_t lookup[4][16]


# Fills in the cheapest kernel for one table of a Dynamics, on the selected vector variant.
cdef int compile_rule(RuleKernel* kernel, bytes table) except -1
