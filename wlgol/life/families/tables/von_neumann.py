"""Von Neumann's 29-state automaton, and Nobili's and Hutton's extensions of it to 32.

    0       empty
    1-8     under construction
    9-12    ordinary arrows, pointing E, N, W, S      13-16  the same, excited
    17-20   special arrows                            21-24  the same, excited
    25-31   junctions

An arrow's *target* is the cell that it points at, which it *hits* while it is excited. A hit by an
ordinary arrow is a *pulse*. Each rule lists a state's cases, of which the first that applies wins.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, reduce
from itertools import combinations, product
from operator import and_, or_

from wlgol.kernels._diagram import Diagram
from wlgol.life.dynamics import Icons, Shape
from wlgol.life.families.tables.transitions import Compiler
from wlgol.trees.geometry import Cell

# A side of a cell, or the heading of an arrow. Adding 1 turns left.
EAST, NORTH, WEST, SOUTH = SIDES = range(4)
AHEAD, LEFT, BACK, RIGHT = range(4)

ORDINARY, SPECIAL, JUNCTION = 9, 17, 25  # the first state of each kind
EXCITED = 4  # added to an arrow
ARROWS = range(ORDINARY, JUNCTION)
ANY = frozenset(range(32))


class Condition:
    """Holds if, for one of the alternatives, the neighbour on each side is in that side's set."""

    def __init__(self, alternatives: Iterable[tuple[frozenset[int], ...]]) -> None:
        self.alternatives = list(filter(all, alternatives))  # one with an empty set never holds

    def __or__(self, other: "Condition") -> "Condition":
        return Condition(self.alternatives + other.alternatives)

    def __and__(self, other: "Condition") -> "Condition":
        pairs = product(self.alternatives, other.alternatives)
        return Condition(tuple(map(and_, a, b)) for a, b in pairs)


Cases = Iterator[tuple[Condition, int]]  # with the new state for each


def _on(side: int, states: Iterable[int]) -> Condition:
    return Condition([tuple(frozenset(states) if each == side else ANY for each in SIDES)])


def _arrow(kind: int, heading: int) -> int:
    return kind + heading % 4


def _inward(side: int, *kinds: int) -> set[int]:
    """The arrows that point at a cell from one of its sides."""
    return {_arrow(kind, side + BACK) for kind in kinds or ARROWS[::4]}


def _outward(side: int) -> set[int]:
    return set(ARROWS) - _inward(side)


def _pointed_at(*kinds: int, sides: Iterable[int] = SIDES) -> Condition:
    return reduce(or_, (_on(side, _inward(side, *kinds)) for side in sides))


def _fed(heading: int) -> Condition:
    """Any neighbour but the target hits an arrow, or is a junction that emits to it."""

    def feeders(side: int) -> set[int]:
        emitting = {27, 28, 31, 29 if side in (EAST, WEST) else 30}
        return emitting | _inward(side, ORDINARY + EXCITED, SPECIAL + EXCITED)

    return reduce(or_, (_on(side, feeders(side)) for side in SIDES if side != heading))


ALWAYS = _on(EAST, ANY)
PULSE = _pointed_at(ORDINARY + EXCITED)
SPECIAL_HIT = _pointed_at(SPECIAL + EXCITED)


def jvn29(state: int) -> Cases:
    if state < ORDINARY:  # each tick appends a bit to the state, until it spells what to build
        built = (*range(9), 11, 12, 17, 18, 19, 20, 25, 9, 10)
        yield PULSE | SPECIAL_HIT, built[2 * state + 1]
        yield ALWAYS, built[2 * state]
    elif state in ARROWS:
        kind, heading = ORDINARY if state < SPECIAL else SPECIAL, (state - ORDINARY) % 4
        yield SPECIAL_HIT if kind == ORDINARY else PULSE, 0
        yield _fed(heading), kind + EXCITED + heading
        yield ALWAYS, kind + heading
    else:
        yield SPECIAL_HIT, 0
        yield from _junction(state)


def _junction(state: int, holds: Condition | None = None) -> Cases:
    """An AND of the ordinary arrows that point at it, two ticks late."""
    idle, charged = (27, 28) if state in (26, 28) else (25, 26)
    if holds:
        yield holds & _pointed_at(ORDINARY), state
    yield _pointed_at(ORDINARY), idle
    yield PULSE, charged
    if holds:
        yield holds, state
    yield ALWAYS, idle


def _crossing(is_crossing: Condition) -> Cases:
    """Passes signals along both axes at once."""
    across = _pointed_at(ORDINARY + EXCITED, sides=(EAST, WEST))
    down = _pointed_at(ORDINARY + EXCITED, sides=(NORTH, SOUTH))
    for hits, state in (across & down, 31), (across, 29), (down, 30), (ALWAYS, 25):
        yield is_crossing & hits, state


def nobili32(state: int) -> Cases:
    if state < JUNCTION:
        yield from jvn29(state)
        return

    def enters(side: int) -> Condition:
        opposite = (side + BACK) % 4
        entry = _pointed_at(ORDINARY, ORDINARY + EXCITED, sides=[side])
        return entry & _on(opposite, _outward(opposite))

    has_no_exit = reduce(and_, (_on(side, ANY - _outward(side)) for side in SIDES))
    yield SPECIAL_HIT, 0
    yield from _crossing((enters(EAST) | enters(WEST)) & (enters(NORTH) | enters(SOUTH)))
    yield from _junction(state, holds=has_no_exit if state <= 28 else None)


def hutton32(state: int) -> Cases:
    if state < ORDINARY:
        yield from _hutton_construction(state)
    elif state in ARROWS:
        excited, heading = divmod((state - ORDINARY) % 8, 4)
        arrow = _hutton_ordinary if state < SPECIAL else _hutton_special
        yield from arrow(heading, bool(excited))
    else:
        yield SPECIAL_HIT, 0
        if state == JUNCTION:
            yield from _crossing(reduce(or_, map(_entered_from, combinations(SIDES, 2))))
        yield from _junction(state) if state <= 28 else _crossing(ALWAYS)


def _entered_from(entries: tuple[int, ...]) -> Condition:
    """There are arrows on all sides, and just those on these sides point inward."""
    return reduce(and_, (_on(s, _inward(s) if s in entries else _outward(s)) for s in SIDES))


def _hutton_ordinary(heading: int, excited: bool) -> Cases:
    fed = _fed(heading)
    yield SPECIAL_HIT, 0
    yield fed & _on(heading, (8, 17, 18, 19, 20, 4 if excited else 5)), 0
    if excited:
        yield fed & _on(heading, [7]), 1
        yield _on(heading, [7]), 0
    yield fed, ORDINARY + EXCITED + heading
    if excited:
        yield _on(heading, range(4)), SPECIAL + EXCITED + heading
    yield ALWAYS, ORDINARY + heading


def _hutton_special(heading: int, excited: bool) -> Cases:
    if excited:
        driven = _pointed_at(ORDINARY, ORDINARY + EXCITED)
        early, late, empty = _on(heading, range(1, 5)), _on(heading, range(5, 9)), _on(heading, [0])
        yield early & PULSE, ORDINARY + EXCITED + heading
        yield early & driven, SPECIAL + EXCITED + heading
        yield late & PULSE, 0
        yield late & driven, ORDINARY + heading
        yield empty & SPECIAL_HIT, SPECIAL + EXCITED + heading
        yield empty, SPECIAL + heading
    yield PULSE, 0
    yield _fed(heading), SPECIAL + EXCITED + heading
    yield ALWAYS, SPECIAL + heading


def _hutton_construction(state: int) -> Cases:
    """New arrows are turned from the heading of the first arrow that hits the cell."""
    for side, kind in product((WEST, SOUTH, EAST, NORTH), (ORDINARY, SPECIAL)):
        heading = (side + BACK) % 4
        plain, pulsed = {
            0: (_arrow(ORDINARY, heading), 1),
            4: (8, _arrow(ORDINARY, heading + BACK)),
            5: (_arrow(ORDINARY, heading + RIGHT), _arrow(kind + 8, heading)),
            6: (_arrow(SPECIAL, heading + LEFT), _arrow(SPECIAL, heading + BACK)),
            7: (_arrow(SPECIAL, heading + RIGHT), JUNCTION),
            8: (_arrow(ORDINARY, heading), _arrow(ORDINARY, heading + LEFT)),
        }.get(state, (2 * state, 2 * state + 1))
        hit = _pointed_at(kind + EXCITED, sides=[side])
        yield hit & PULSE, pulsed
        yield hit, plain
    yield ALWAYS, (0, 2, 4, 6, 8, 7, 17, 15, 8)[state]


def compile_cases(cases: Callable[[int], Cases], states: int) -> Diagram:
    compiler = Compiler(states, "vonNeumann", "none")
    as_bytes = cache(lambda members: bytes(s for s in range(states) if s in members))
    for state in range(states):
        for condition, new_state in cases(state):
            for sets in condition.alternatives:
                ring = [as_bytes(sets[side]) for side in (NORTH, EAST, SOUTH, WEST)]
                compiler.add(bytes([state]), ring, new_state)
    return compiler.finish()


def pointers(states: int) -> list[dict[Cell, int]]:
    """The states of each kind of arrow, and of a crossing's signal, by the way that they point."""
    steps = (1, 0), (0, -1), (-1, 0), (0, 1)
    arrows = [{steps[heading]: kind + heading for heading in SIDES} for kind in ARROWS[::4]]
    crossing = dict(zip(steps, (29, 30, 29, 30), strict=True))
    return [*arrows, crossing] if states > 30 else arrows


def looks(states: int) -> list[tuple[int, str]]:
    """The colour and the name of each state."""
    headings = "east", "north", "west", "south"
    arrows = {
        "ordinary": 0x5A5AFF,
        "excited ordinary": 0x20B820,
        "special": 0xC83030,
        "excited special": 0xB040FF,
    }
    return [
        (0x000000, "empty"),
        *((0xFF5000 + 0x1400 * state, f"under construction {state:b}") for state in range(1, 9)),
        *(
            (colour + 0x101000 * heading, f"{kind} {headings[heading]}")
            for (kind, colour), heading in product(arrows.items(), SIDES)
        ),
        (0x00FF80, "junction"),
        (0xFF8040, "junction, charged"),
        (0xFFFF80, "junction, emitting"),
        (0x20D8D8, "junction, charged and emitting"),
        (0x18B0B0, "crossing, horizontal"),
        (0x189C9C, "crossing, vertical"),
        (0x188888, "crossing, both ways"),
    ][:states]


def icons(states: int) -> Icons:
    """What is excited, or emits, is cut out of a lit cell, so that signals stand out."""
    arrows = product(("arrow", "double arrow"), (False, True), SIDES)
    shapes = (
        *[Shape("circle")] * 8,
        *(Shape(name, heading, is_excited) for name, is_excited, heading in arrows),
        *(Shape("diamond", is_cut_out=emits) for emits in (False, False, True, True)),
        Shape("bar"),
        Shape("bar", turns=1),
        Shape("cross"),
    )
    return Icons(shapes[: states - 1])
