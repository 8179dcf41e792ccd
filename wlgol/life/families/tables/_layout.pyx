"""Lays a builder's diagram out as the one array that the kernels read (kernels/diagram.h).

Nodes are placed level by level, in the order in which they are first reached, so equal diagrams
give equal arrays.
"""

from libc.stdint cimport uint32_t

from wlgol.kernels._diagram cimport Diagram
from wlgol.life.families.tables._builder cimport FIRST_NODE, FIRST_RESULT, DiagramBuilder, Run
from wlgol.store._buffers cimport Buffer

from wlgol.life.families.tables._builder import TooComplexError

cdef enum:
    CORNER_COUNT = 4
    MAX_ENTRIES = 1 << 25


def lay_out(DiagramBuilder builder, uint32_t root, bytes classes):
    """The compiled form of a diagram that reads all nine cells, and always matches.

    It reads the centre by its state, and each neighbour by `classes[state]`.
    """
    cdef Diagram diagram = Diagram()
    cdef Buffer memory = Buffer()
    cdef int state, width = max(classes) + 1
    cdef size_t start = builder.states, end
    cdef list centres = [child_of(builder, root, state) for state in range(builder.states)]
    cdef list sides = [past_corners(builder, node) for node in centres]
    cdef bint reads_corners = not all(sides)
    cdef dict offsets = {}  # of the nodes of the next level
    memory.reserve(start * sizeof(uint32_t))
    for state, node in enumerate(centres if reads_corners else sides):
        (<uint32_t*>memory.data)[state] = offsets.setdefault(node, start + len(offsets) * width)
    diagram.levels = [(0, start, builder.states)]
    while offsets:
        end = start + len(offsets) * width
        if end > MAX_ENTRIES:
            raise TooComplexError
        memory.reserve(end * sizeof(uint32_t))
        offsets = write_level(builder, offsets, width, <uint32_t*>memory.data, end)
        diagram.levels.append((start, end, width))
        start = end
    diagram.states, diagram.memory = builder.states, memory
    diagram.kernel.entries, diagram.kernel.reads_corners = <uint32_t*>memory.data, reads_corners
    diagram.kernel.has_classes = width < builder.states
    for state in range(builder.states):
        diagram.kernel.classes[state] = classes[state]
    return diagram


cdef uint32_t child_of(DiagramBuilder builder, uint32_t node, int state) noexcept:
    cdef const Run* run = builder.runs(node)
    while run.last < state:
        run += 1
    return run.child


cdef uint32_t past_corners(DiagramBuilder builder, uint32_t node) noexcept:
    """The node that follows the corners, or 0 if they matter."""
    for _ in range(CORNER_COUNT):
        if builder.runs(node).last < builder.states - 1:
            return 0
        node = builder.runs(node).child
    return node


cdef dict write_level(
    DiagramBuilder builder, dict offsets, int width, uint32_t* entries, size_t end
):
    """Write these nodes at their offsets, and give their children offsets from `end` on."""
    cdef dict below = {}
    cdef const Run* run
    cdef uint32_t entry
    cdef size_t offset
    cdef int index
    for node, offset in offsets.items():
        builder.count_steps(width // 4 + 1)
        run, index = builder.runs(node), 0
        while index < width:
            if run.child < FIRST_NODE:
                entry = run.child - FIRST_RESULT
            else:
                entry = below.setdefault(run.child, end + len(below) * width)
            while index <= min(run.last, width - 1):
                entries[offset + index] = entry
                index += 1
            run += 1
    return below
