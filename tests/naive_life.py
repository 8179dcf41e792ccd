"""The reference that every engine must match: any Dynamics, one cell at a time.

A universe is a dict from (x, y) to a state above 0.
"""

from collections import defaultdict


def advance(dynamics, cells, generation, count):
    for now in range(generation, generation + count):
        cells = step(dynamics, cells, now)
    return cells


def step(dynamics, cells, generation):
    table = dynamics.tables[generation % len(dynamics.tables)]
    grid = dynamics.grid
    live = {cell for cell, state in cells.items() if state == 1}
    live |= {image for cell in live for image in images(grid, *cell)}

    neighbourhoods = defaultdict(int, dict.fromkeys(cells, 0))
    for x, y in live:
        for bit in range(9):
            neighbourhoods[x + bit % 3 - 1, y + bit // 3 - 1] |= 1 << bit

    after = {}
    for cell, neighbourhood in neighbourhoods.items():
        state = cells.get(cell, 0)
        if state <= 1 and table[neighbourhood]:
            state = 1
        elif state:
            state = (state + 1) % dynamics.states
        if state and inside(grid, *cell):
            after[cell] = state
    return after


def inside(grid, x, y):
    return grid is None or (
        (not grid.width or 0 <= x - grid.left < grid.width)
        and (not grid.height or 0 <= y - grid.top < grid.height)
    )


def images(grid, x, y):
    """The places just outside a bounded grid in which a cell inside it is seen."""
    if grid is None or grid.kind == "P":
        return []
    width, height = grid.width, grid.height
    x, y = x - grid.left, y - grid.top
    if x not in (0, width - 1) and y not in (0, height - 1):
        return []
    along = {x, y, width - 1 - x, height - 1 - y, width - 2 - x, height - 2 - y}
    xs = {-1, width, x, *(i % (width or 1) for i in shifted(along, grid.horizontal_shift))}
    ys = {-1, height, y, *(i % (height or 1) for i in shifted(along, grid.vertical_shift))}
    places = [(i + grid.left, j + grid.top) for i in xs for j in ys if joined(grid, i, j) == (x, y)]
    return [place for place in places if not inside(grid, *place)]


def shifted(positions, shift):
    return {position + offset for position in positions for offset in (-shift, 0, shift)}


def joined(grid, x, y):
    """The cell seen at a place on or next to the grid, both counted from the top-left cell."""
    width, height = grid.width, grid.height
    across = x // width if width else 0
    down = y // height if height else 0
    if grid.kind in "CS" and across and down:
        return x - across, y - down
    if grid.kind == "S":
        return (y - down, x - across) if across or down else (x, y)
    if down and (grid.horizontal_twist or grid.kind == "C"):
        x = width - 1 - x - (grid.horizontal_shift != 0 and width % 2 == 0)
    elif across and (grid.vertical_twist or grid.kind == "C"):
        y = height - 1 - y - (grid.vertical_shift != 0 and height % 2 == 0)
    elif grid.kind == "T":
        x, y = x + down * grid.horizontal_shift, y + across * grid.vertical_shift
    return x % width if width else x, y % height if height else y
