"""Between the references' dicts of cells and the tile engine."""

import math

from wlgol.trees._tree import Tree


def soup(rng, box, states=2, density=0.4):
    """Half of its cells are in state 1, and the others in any state."""
    left, top, width, height = box
    return {
        (x, y): rng.choice([1, rng.randrange(1, states)])
        for y in range(top, top + height)
        for x in range(left, left + width)
        if rng.random() < density
    }


def to_planes(cells, dynamics):
    return tuple(
        Tree.from_cells([cell for cell, state in cells.items() if state >> bit & 1])
        for bit in range(dynamics.plane_count)
    )


def to_cells(planes):
    cells = {}
    for bit, plane in enumerate(planes):
        for cell in plane.cells():
            cells[cell] = cells.get(cell, 0) | 1 << bit
    return cells


def loaded(dynamics, planes, generation=0, threads=1):
    engine = dynamics.tile_stepper(threads)
    engine.load(planes, generation)
    return engine


def advanced(engine, count):
    assert engine.run(count, math.inf) == count
    return engine.planes()


def on_tiles(dynamics, cells, generation, count):
    return to_cells(advanced(loaded(dynamics, to_planes(cells, dynamics), generation), count))
