"""The neighbourhoods of Larger than Life: named shapes, masks and weights."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from wlgol.errors import RuleError
from wlgol.life.orientation import HEXAGONAL, SQUARE, TRIANGULAR, Lattice, Orientation

Weights = tuple[tuple[int, ...], ...]  # rows from the north, with the cell itself in the middle

MAX_RANGE = 500
_MODEL_RANGE = 4  # a named shape has the same symmetries at this range as at any greater

# Slopes along which a shape's outline runs, in cells east for each row. They only affect speed.
_UPRIGHT, _DIAGONAL, _HEXAGON, _ALL = (0,), (1, -1), (0, 1), (0, 1, -1)


class WideNeighbourhood(NamedTuple):
    spelling: str  # what follows the N
    # The centre has the weight that continues the shape, which is not always the one it counts for.
    weights: Weights
    totals: tuple[int, int]  # of the negative weights, and of the positive
    lattice: Lattice
    symmetries: tuple[Orientation, ...]
    slopes: tuple[int, ...]  # one at least
    state_weights: tuple[int, ...] = ()  # if empty, state 1 counts and no other does

    @property
    def reach(self) -> int:
        return len(self.weights[0]) // 2

    def centre_excess(self, counts_itself: bool) -> int:
        """By how much the sum of the weights exceeds the rule's count, for a live cell."""
        if self.spelling[0] == "W":
            return 0
        centre = 0 if self.spelling == "G" else self.weights[len(self.weights) // 2][self.reach]
        return centre - counts_itself


class _Outline(NamedTuple):
    weight: Callable[[int, int, int], int]  # of the cell at x, y, for the range r
    slopes: tuple[int, ...]
    lattice: Lattice = SQUARE
    max_range: int = MAX_RANGE


_SHAPES = {
    "M": _Outline(lambda x, y, r: 1, _UPRIGHT),
    "N": _Outline(lambda x, y, r: abs(x) + abs(y) <= r, _DIAGONAL),
    "C": _Outline(lambda x, y, r: x * x + y * y <= r * r + r, _UPRIGHT),
    "2": _Outline(lambda x, y, r: x * x + y * y <= r * r, _UPRIGHT),
    "B": _Outline(lambda x, y, r: (x + y) % 2, (1,)),
    "D": _Outline(lambda x, y, r: (x + y + 1) % 2, (1,)),
    "+": _Outline(lambda x, y, r: x == 0 or y == 0, _UPRIGHT),
    "X": _Outline(lambda x, y, r: abs(x) == abs(y), _DIAGONAL),
    "*": _Outline(lambda x, y, r: x == 0 or y == 0 or abs(x) == abs(y), _ALL),
    "#": _Outline(lambda x, y, r: abs(x) == 1 or abs(y) == 1, _UPRIGHT),
    "H": _Outline(lambda x, y, r: abs(x - y) <= r, _HEXAGON, HEXAGONAL),
    "A": _Outline(lambda x, y, r: x == 0 or y == 0 or x == y, _HEXAGON, HEXAGONAL),
    "3": _Outline(lambda x, y, r: x == 0 > y or y == 0 > x or x == y >= 0, _HEXAGON, HEXAGONAL),
    "L": _Outline(lambda x, y, r: abs(x) <= 2 * r - abs(y) + (y < 0), _ALL, TRIANGULAR, 250),
    "G": _Outline(lambda x, y, r: (r + 1 - abs(x)) * (r + 1 - abs(y)), (0, 0), SQUARE, 50),
}
_LATTICES = {"": SQUARE, "H": HEXAGONAL, "L": TRIANGULAR}


def parse_neighbourhood(text: str, r: int, states: int) -> WideNeighbourhood:
    """`text` follows the N, and is in upper case."""
    shape = _SHAPES.get(text)
    most = shape.max_range if shape else MAX_RANGE
    if not 1 <= r <= most:
        raise RuleError(f"the range is from 1 to {most}")
    if shape:
        symmetries = _symmetries(_weigh(shape, min(r, _MODEL_RANGE)), shape.lattice)
        weights = _weigh(shape, r)
        totals = 0, sum(map(sum, weights))
        return WideNeighbourhood(text, weights, totals, shape.lattice, symmetries, shape.slopes)

    match = re.fullmatch(r"([@W])([0-9A-F]*)([HL]?)(?:,([0-9A-F]+)([HL]?))?", text)
    if match is None or (match[4] and match[1] == "@") or (match[3] and match[5]):
        raise RuleError(f"N is followed by one of {''.join(_SHAPES)}, or by @ or W and hex digits")
    side, lattice = 2 * r + 1, _LATTICES[match[3] or match[5] or ""]
    cells = (_read_mask if match[1] == "@" else _read_weights)(match[2], side * side)
    weights = tuple(tuple(cells[start : start + side]) for start in range(0, len(cells), side))
    state_weights = tuple(int(digit, 16) for digit in match[4] or "")
    if state_weights and len(state_weights) != states:
        raise RuleError(f"the weights of the states need {states} hex digits")
    totals = sum(min(cell, 0) for cell in cells), sum(max(cell, 0) for cell in cells)
    symmetries = _symmetries(weights, lattice)
    return WideNeighbourhood(text, weights, totals, lattice, symmetries, _UPRIGHT, state_weights)


def _weigh(shape: _Outline, r: int) -> Weights:
    reach = 2 * r if shape.lattice == TRIANGULAR else r
    weight, columns = shape.weight, range(-reach, reach + 1)
    return tuple(tuple([weight(x, y, r) for x in columns]) for y in range(-r, r + 1))


def _read_mask(digits: str, size: int) -> Sequence[int]:
    if len(digits) != size // 4:
        raise RuleError(f"at this range, N@ needs {size // 4} hex digits")
    bits = [int(bit) for bit in f"{int(digits, 16):0{size - 1}b}"]
    return [*bits[: size // 2], 0, *bits[size // 2 :]]


def _read_weights(digits: str, size: int) -> Sequence[int]:
    if len(digits) not in (size, 2 * size):
        raise RuleError(f"at this range, NW needs {size} or {2 * size} hex digits")
    width = len(digits) // size
    sign = 1 << 4 * width - 1
    numbers = (int(digits[start : start + width], 16) for start in range(0, len(digits), width))
    return [sign - number if number & sign else number for number in numbers]


def _symmetries(weights: Weights, lattice: Lattice) -> tuple[Orientation, ...]:
    cells = {
        (x, y): weight
        for y, row in enumerate(weights, -(len(weights) // 2))
        for x, weight in enumerate(row, -(len(row) // 2))
        if weight
    }

    def is_symmetric(orientation: Orientation) -> bool:
        # An orientation that moves cells to the other parity meets the shape upside down.
        sense = -1 if orientation.dy else 1
        images = ((orientation.map(*cell), weight) for cell, weight in cells.items())
        return all(cells.get((x, sense * (y - orientation.dy))) == w for (x, y), w in images)

    return tuple(filter(is_symmetric, lattice.orientations))
