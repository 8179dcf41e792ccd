"""What the tile engine asks of a rule over 3×3 cells, and the bit-sliced answer.

The engine decides which tiles to step, and a `TileKernel` steps them. `BitKernel` serves every rule
that is built on a two-state table. _byte_kernel.pyx serves the rest, a byte for each cell.
"""

cimport cython

from wlgol.kernels._simd cimport use_avx2
from wlgol.kernels._states cimport GENERATIONS, HISTORY, StateKernel, compile_states


cdef extern from "kernels/tile.h" nogil:
    ctypedef void (*BatchFunction)(
        const StateKernel* rule, const TileStep* step, const uint32_t* tiles, size_t count
    ) noexcept nogil
    const BatchFunction** step_life_like_builds  # by vector variant, then by kind of rule
    const BatchFunction* step_marked_builds  # by vector variant


cdef class TileKernel:
    cdef void step_tiles(
        self, const TileStep* step, const uint32_t* tiles, size_t count
    ) noexcept nogil:
        pass  # abstract


@cython.final
cdef class BitKernel(TileKernel):
    cdef StateKernel rules[2]  # by parity
    cdef BatchFunction functions[2]

    def __init__(self, phases):
        """`phases` has the `StateRule` of even generations, and of odd ones if that differs."""
        cdef StateKernel* rule
        for parity in range(2):
            rule = &self.rules[parity]
            compile_states(rule, phases[parity % len(phases)])
            if rule.family == GENERATIONS:
                self.functions[parity] = step_life_like_builds[use_avx2()][<int>rule.base.kind]
            else:
                self.functions[parity] = step_marked_builds[use_avx2()]
        self.planes = rule.planes
        self.has_live_layer = rule.family == GENERATIONS and rule.planes > 1
        self.has_two_phases = len(phases) > 1
        self.cost = 1 if rule.family == GENERATIONS else 4 if rule.family == HISTORY else 16

    cdef void step_tiles(
        self, const TileStep* step, const uint32_t* tiles, size_t count
    ) noexcept nogil:
        self.functions[step.parity](&self.rules[step.parity], step, tiles, count)
