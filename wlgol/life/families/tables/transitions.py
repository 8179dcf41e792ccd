"""Compiles transitions, in order of priority, to a decision diagram.

A set of states is a sorted `bytes`. A transition has one for the centre, and one for each
neighbour in the ring of its neighbourhood.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial, reduce
from typing import NamedTuple

from wlgol.kernels._diagram import CORNERS, SIDES, Diagram
from wlgol.life.families.tables._builder import DiagramBuilder
from wlgol.life.families.tables._layout import lay_out

MAX_STEPS = 1 << 26  # of the builder: about a second
MAX_PLAIN_STATES = 64  # up to here, classes of states would save too little to be worth a lookup
MAX_CLASSIFIED_SETS = 4096
PERMUTE = "permute"

_N, _W, _E, _S = SIDES
_NW, _NE, _SW, _SE = CORNERS
_READ_ORDER = CORNERS + SIDES

Order = tuple[int, ...]  # for each place in a ring, the place from which it takes its set


class Neighbourhood(NamedTuple):
    ring: tuple[tuple[int, int], ...]  # the neighbours, in the order of a transition
    symmetries: dict[str, list[Order]]  # all but PERMUTE, which is never expanded


def _orders(size: int, turns: int, mirrored: bool = False) -> list[Order]:
    return [
        tuple((start + sense * place) % size for place in range(size))
        for sense in ((1, -1) if mirrored else (1,))
        for start in range(0, size, size // turns)
    ]


def _square_symmetries(size: int) -> dict[str, list[Order]]:
    return {
        "none": _orders(size, 1),
        "rotate4": _orders(size, 4),
        "rotate4reflect": _orders(size, 4, mirrored=True),
        "reflect_horizontal": _orders(size, 1, mirrored=True),
    }


NEIGHBOURHOODS = {
    "vonNeumann": Neighbourhood((_N, _E, _S, _W), _square_symmetries(4)),
    "Moore": Neighbourhood(
        (_N, _NE, _E, _SE, _S, _SW, _W, _NW),
        _square_symmetries(8)
        | {"rotate8": _orders(8, 8), "rotate8reflect": _orders(8, 8, mirrored=True)},
    ),
    "hexagonal": Neighbourhood(
        (_N, _E, _SE, _S, _W, _NW),
        {
            "none": _orders(6, 1),
            "rotate2": _orders(6, 2),
            "rotate3": _orders(6, 3),
            "rotate6": _orders(6, 6),
            "rotate6reflect": _orders(6, 6, mirrored=True),
        },
    ),
    "oneDimensional": Neighbourhood((_W, _E), {"none": _orders(2, 1), "reflect": _orders(2, 2)}),
}


def classes_of(states: int, sets: Iterable[bytes]) -> bytes | None:
    """A number for each state, which is the same for states that are in the same sets.

    None if it is not worth the while.
    """
    if states <= MAX_PLAIN_STATES or len(distinct := set(sets)) > MAX_CLASSIFIED_SETS:
        return None
    classes = bytes(states)
    for members in map(frozenset, distinct):
        numbers: dict[tuple[int, bool], int] = {}
        keys = ((before, state in members) for state, before in enumerate(classes))
        classes = bytes(numbers.setdefault(key, len(numbers)) for key in keys)
    return classes


class Compiler:
    """The first transition that matches a cell wins, and with none the cell keeps its state."""

    def __init__(
        self, states: int, neighbourhood: str, symmetry: str, classes: bytes | None = None
    ) -> None:
        """`classes` may join states that no transition tells apart in a neighbour."""
        self.any_state = bytes(range(states))
        self._classes = classes or self.any_state
        self._as_classes: Callable[[bytes], bytes]
        self._as_classes = cache(partial(_as_classes, classes)) if classes else bytes
        self._builder = DiagramBuilder(states, MAX_STEPS)
        ring, symmetries = NEIGHBOURHOODS[neighbourhood]
        # For each neighbour that the diagram reads, its place in the ring, or one past the end.
        self._places = [ring.index(cell) if cell in ring else len(ring) for cell in _READ_ORDER]
        self._ignored = [cell not in ring for cell in _READ_ORDER]
        self._orders = None if symmetry == PERMUTE else symmetries[symmetry]
        self._permuted: dict[tuple[int, tuple[bytes, ...], int], int] = {}
        # Diagrams of consecutive transitions, with how many each holds. Merging only those of a
        # size, as in a merge sort, keeps a long table from being walked once for every line.
        self._stack: list[tuple[int, int]] = []

    def add(self, centre: bytes, ring: Sequence[bytes], new_state: int) -> None:
        """Add a transition, and its images under the symmetry."""
        result = self._builder.result(new_state)
        ring = list(map(self._as_classes, ring))
        if self._orders is None:
            self._push(self._builder.path([centre], self._in_any_order(0, sorted(ring), result)))
            return
        for image in dict.fromkeys(tuple([ring[i] for i in order]) for order in self._orders):
            sets = (*image, self.any_state)
            self._push(self._builder.path([centre, *[sets[i] for i in self._places]], result))

    def finish(self) -> Diagram:
        builder, anything = self._builder, [self.any_state] * len(_READ_ORDER)
        root = builder.branch([builder.path(anything, builder.result(s)) for s in self.any_state])
        for diagram, _ in reversed(self._stack):
            root = builder.overlay(diagram, root)
        return lay_out(builder, root, self._classes)

    def _push(self, diagram: int) -> None:
        size = 1
        while self._stack and self._stack[-1][1] == size:
            diagram, size = self._builder.overlay(self._stack.pop()[0], diagram), 2 * size
        self._stack.append((diagram, size))

    def _in_any_order(self, level: int, sets: list[bytes], result: int) -> int:
        """Matches if the neighbours from this level on can be paired off with these sets."""
        if level == len(self._places):
            return result
        key = level, tuple(sets), result
        if key not in self._permuted:
            self._permuted[key] = self._pair_off(level, sets, result)
        return self._permuted[key]

    def _pair_off(self, level: int, sets: list[bytes], result: int) -> int:
        builder = self._builder
        if self._ignored[level]:
            return builder.path([self.any_state], self._in_any_order(level + 1, sets, result))
        choices = []
        for states in dict.fromkeys(sets):
            others = sets.copy()
            others.remove(states)
            choices.append(builder.path([states], self._in_any_order(level + 1, others, result)))
        return reduce(builder.overlay, choices)


def _as_classes(classes: bytes, states: bytes) -> bytes:
    """The builder has a number for each state. Those that no class needs go with the last one."""
    members, last = {classes[state] for state in states}, max(classes)
    return bytes(number for number in range(len(classes)) if min(number, last) in members)
