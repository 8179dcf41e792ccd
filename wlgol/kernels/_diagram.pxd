from libc.stdint cimport uint8_t, uint32_t


cdef extern from "kernels/diagram.h":
    ctypedef struct DiagramKernel:
        const uint32_t* entries
        bint reads_corners
        bint has_classes
        uint8_t classes[256]


cdef class Diagram:
    cdef DiagramKernel kernel
    cdef object memory  # owns the entries
    cdef readonly int states
    cdef list levels  # for each cell that is read: where its nodes start and end, and their size
