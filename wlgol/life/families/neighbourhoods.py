"""Neighbourhoods as bit masks, and the letters for arrangements of neighbours.

A neighbourhood is nine bits, laid out as `LifeLike` describes. A set of them is an integer with
one bit for each of the 512, so that sets combine with `|`, `&` and `~`.
"""

from functools import cache
from typing import NamedTuple

from wlgol.life.orientation import Orientation

NW, N, NE, W, CENTRE, E, SW, S, SE = (1 << bit for bit in range(8, -1, -1))
RING = (N, NE, E, SE, S, SW, W, NW)  # clockwise
ALL_NEIGHBOURS = sum(RING)
NEIGHBOURHOODS = range(512)


class Shape(NamedTuple):
    """The cells that count as neighbours."""

    suffix: str
    mask: int

    @property
    def size(self) -> int:
        return self.mask.bit_count()


MOORE = Shape("", ALL_NEIGHBOURS)
HEXAGONAL = Shape("H", ALL_NEIGHBOURS & ~(NE | SW))
VON_NEUMANN = Shape("V", N | W | E | S)
SHAPES = {shape.suffix: shape for shape in (MOORE, HEXAGONAL, VON_NEUMANN)}

# One arrangement for each letter; its turns and reflections share the letter. A count above half
# of the neighbours takes the letter of the cells that it leaves dead.
_HENSEL_EXAMPLES = {
    1: {"c": NE, "e": N},
    2: {"a": N | NE, "c": NE | SE, "e": N | E, "i": N | S, "k": N | SE, "n": NE | SW},
    3: {
        "a": N | NE | E,
        "c": NE | SE | SW,
        "e": N | E | S,
        "i": NW | N | NE,
        "j": N | NE | W,
        "k": N | E | SW,
        "n": N | NE | SE,
        "q": N | NE | SW,
        "r": N | NE | S,
        "y": N | SE | SW,
    },
    4: {
        "a": N | NE | E | SE,
        "c": NE | SE | SW | NW,
        "e": N | E | S | W,
        "i": N | NE | SE | S,
        "j": N | NE | S | W,
        "k": N | NE | SE | W,
        "n": NW | N | NE | SE,
        "q": N | NE | E | SW,
        "r": N | NE | E | S,
        "t": NW | N | NE | S,
        "w": N | NE | SW | W,
        "y": N | NE | SE | SW,
        "z": N | NE | S | SW,
    },
}
_HEXAGONAL_EXAMPLES = {
    2: {"m": N | SE, "o": N | E, "p": N | S},
    3: {"m": N | E | S, "o": N | E | SE, "p": N | SE | W},
}
_EXAMPLES = {MOORE: _HENSEL_EXAMPLES, HEXAGONAL: _HEXAGONAL_EXAMPLES}


def letters_for(count: int, shape: Shape = MOORE) -> str:
    """The letters for this many live neighbours, in alphabetical order."""
    return "".join(_EXAMPLES.get(shape, {}).get(min(count, shape.size - count), ""))


@cache
def with_count(shape: Shape, count: int) -> int:
    """The set of neighbourhoods with a dead centre and this many live neighbours."""
    return sum(
        1 << cells
        for cells in NEIGHBOURHOODS
        if not cells & CENTRE and (cells & shape.mask).bit_count() == count
    )


@cache
def with_letter(count: int, letter: str, shape: Shape = MOORE) -> int:
    """The set of neighbourhoods with a dead centre that a count and a letter name."""
    if 2 * count <= shape.size:
        example = _EXAMPLES[shape][count][letter]
    else:
        example = shape.mask ^ _EXAMPLES[shape][shape.size - count][letter]
    ring = [cell for cell in RING if cell & shape.mask]
    places = [place for place, cell in enumerate(ring) if example & cell]
    images = {
        sum(ring[(turn + sense * place) % len(ring)] for place in places)
        for turn in range(0, len(ring), 2 if shape == MOORE else 1)
        for sense in (1, -1)
    }
    ignored = {cells & ~shape.mask for cells in (0, NE, SW, NE | SW)}
    return sum(1 << (cells | others) for cells in images for others in ignored)


def table_of(births: int, survivals: int) -> bytes:
    """The transition table for two sets of neighbourhoods, both given with a dead centre."""
    live = births | survivals << CENTRE
    return bytes(live >> cells & 1 for cells in NEIGHBOURHOODS)


def is_symmetric(table: bytes, orientation: Orientation) -> bool:
    """Whether each neighbourhood has the outcome of its image. Cells that leave the 3×3 drop."""
    images = [0]  # of each neighbourhood, built up one cell at a time
    for bit in range(9):
        x, y = orientation.map(1 - bit % 3, 1 - bit // 3)
        cell = 1 << 3 * (1 - y) + 1 - x if max(abs(x), abs(y)) <= 1 else 0
        images += [image | cell for image in images]
    return bytes(table[image] for image in images) == table
