"""The reference for Larger than Life: docs/rules.md, one cell and one neighbour at a time."""

from collections import Counter
from typing import NamedTuple

SHAPES = {
    "M": lambda x, y, r: True,
    "N": lambda x, y, r: abs(x) + abs(y) <= r,
    "C": lambda x, y, r: x * x + y * y < (r + 0.5) ** 2,
    "2": lambda x, y, r: x * x + y * y <= r * r,
    "B": lambda x, y, r: x % 2 != y % 2,
    "D": lambda x, y, r: x % 2 == y % 2,
    "+": lambda x, y, r: x * y == 0,
    "X": lambda x, y, r: x * x == y * y,
    "*": lambda x, y, r: x * y == 0 or x * x == y * y,
    "#": lambda x, y, r: 1 in (abs(x), abs(y)),
    "H": lambda x, y, r: abs(x - y) <= r,
    "A": lambda x, y, r: x * y == 0 or x == y,
    "3": lambda x, y, r: (x * y == 0 and x + y < 0) or 0 < x == y,
    "L": lambda x, y, r: abs(x) <= (2 * r + 1 + y if y < 0 else 2 * r - y),
    "G": lambda x, y, r: (r + 1 - abs(x)) * (r + 1 - abs(y)),
}


def weights_of(shape, r):
    reach = 2 * r if shape == "L" else r
    cells = [(x, y) for y in range(-r, r + 1) for x in range(-reach, reach + 1)]
    return {(x, y): SHAPES[shape](x, y, r) for x, y in cells if x or y or shape == "G"}


class Larger(NamedTuple):
    """Only for rules in which empty space stays empty, unless the grid is a torus."""

    weights: dict
    births: set
    survivals: set
    states: int = 2
    grid: object = None
    triangular: bool = False
    state_weights: tuple = ()

    def advance(self, cells, count):
        for _ in range(count):
            cells = self.step(cells)
        return cells

    def step(self, cells):
        grid, values = self.grid, self.state_weights or (0, 1, *[0] * self.states)
        left, top = (grid.left, grid.top) if grid else (0, 0)
        sums = Counter(dict.fromkeys(cells, 0))
        if grid:
            sums.update(
                {(left + x, top + y): 0 for x in range(grid.width) for y in range(grid.height)}
            )
        for (x, y), state in cells.items():
            for (dx, dy), weight in self.weights.items():
                for odd in range(1 + self.triangular):
                    i, j = x - dx - left, y + (dy if odd else -dy) - top
                    if grid and grid.kind == "T":
                        i, j = i % grid.width, j % grid.height
                    inside = not grid or (0 <= i < grid.width and 0 <= j < grid.height)
                    if inside and (not self.triangular or (i + j) % 2 == odd):
                        sums[left + i, top + j] += weight * (values[state] - values[0])
        background = values[0] * sum(self.weights.values())
        after = {
            cell: self.next_state(cells.get(cell, 0), n + background) for cell, n in sums.items()
        }
        return {cell: state for cell, state in after.items() if state}

    def next_state(self, state, count):
        if state == 0:
            return int(count in self.births)
        return 1 if state == 1 and count in self.survivals else (state + 1) % self.states
