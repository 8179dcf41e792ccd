"""Random rule tables, and a simulator that reads their lines afresh for every cell.

A universe is a dict from (x, y) to a state above 0. Nothing here uses wlgol.
"""

from functools import cache
from itertools import permutations, product

from tests.naive_life import images, inside

N, NE, E, SE = (0, -1), (1, -1), (1, 0), (1, 1)
S, SW, W, NW = (0, 1), (-1, 1), (-1, 0), (-1, -1)
RINGS = {
    "vonNeumann": (N, E, S, W),
    "Moore": (N, NE, E, SE, S, SW, W, NW),
    "hexagonal": (N, E, SE, S, W, NW),
    "oneDimensional": (W, E),
}
_SQUARE = "none permute rotate4 rotate4reflect reflect_horizontal"
SYMMETRIES = {
    "vonNeumann": _SQUARE,
    "Moore": _SQUARE + " rotate8 rotate8reflect",
    "hexagonal": "none permute rotate2 rotate3 rotate6 rotate6reflect",
    "oneDimensional": "none permute reflect",
}
KINDS = [(hood, each) for hood, names in SYMMETRIES.items() for each in names.split()]


class RandomTable:
    """Its variables range over a few of its states, so that soups of those match many lines."""

    def __init__(self, rng, neighbourhood, symmetry, states):
        self.neighbourhood, self.symmetry, self.states = neighbourhood, symmetry, states
        self.ring = RINGS[neighbourhood]
        self.used = [0, *rng.sample(range(1, states), min(states - 1, 3))]
        self.variables = {
            name: rng.sample(self.used, rng.randint(2, len(self.used))) for name in "qapZbc"
        } | {f"any{i}": self.used for i in range(9)}
        self.lines = [[0] * (len(self.ring) + 2)]  # empty space stays empty
        self.lines += [self._line(rng) for _ in range(rng.randint(6, 14))]
        self.next_state = cache(self._next_state)

    def _line(self, rng):
        line = [f"any{i}" for i in range(len(self.ring) + 1)]
        for place in rng.sample(range(len(line)), min(len(line), rng.randint(2, 4))):
            line[place] = rng.choice([*self.used, *"qapZbc"])
        return [*line, rng.choice([*self.used, *line[:3]])]

    def text(self, name="Random"):
        return "\n".join(
            [
                f"@RULE {name}\n@TABLE\nn_states:{self.states}",
                f"neighborhood:{self.neighbourhood}\nsymmetries:{self.symmetry}",
                *(f"var {key}={{{_joined(states)}}}" for key, states in self.variables.items()),
                *map(_joined, self.lines),
                "",
            ]
        )

    def soup(self, rng, side):
        span = range(-(side // 2), side - side // 2)
        return {cell: state for cell in product(span, span) if (state := rng.choice(self.used))}

    def _next_state(self, centre, ring):
        for line in self.lines:
            bound = sorted({it for it in line if isinstance(it, str) and line.count(it) > 1})[::-1]
            for values in product(*(self.variables[name] for name in bound)):
                chosen = self.variables | {k: [v] for k, v in zip(bound, values, strict=True)}
                first, *sets, (new_state,) = (chosen.get(item, [item]) for item in line)
                if centre in first and self._matches(sets, ring):
                    return new_state
        return centre

    def _matches(self, sets, ring):
        if self.symmetry == "permute":  # Hall's condition, on the few states in use
            groups = {frozenset(c) for n in range(1, 5) for c in permutations(set(ring), n)}
            return all(
                sum(state in group for state in ring) <= sum(bool(group & set(s)) for s in sets)
                for group in groups
            )
        return any(all(map(list.__contains__, sets, image)) for image in self._images(ring))

    def _images(self, ring):
        if self.symmetry == "reflect":
            return [ring, ring[::-1]]
        turns = int(self.symmetry[6]) if self.symmetry.startswith("rotate") else 1
        turned = [ring[i:] + ring[:i] for i in range(0, len(ring), len(ring) // turns)]
        return turned + [each[:1] + each[:0:-1] for each in turned if "reflect" in self.symmetry]

    def advance(self, cells, count, grid=None):
        for _ in range(count):
            seen = cells | {
                at: state for cell, state in cells.items() for at in images(grid, *cell)
            }
            near = {(x + dx, y + dy) for x, y in seen for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
            cells = {}
            for x, y in near:
                ring = tuple(seen.get((x + dx, y + dy), 0) for dx, dy in self.ring)
                if inside(grid, x, y) and (state := self.next_state(seen.get((x, y), 0), ring)):
                    cells[x, y] = state
        return cells


def _joined(items):
    return ",".join(map(str, items))
