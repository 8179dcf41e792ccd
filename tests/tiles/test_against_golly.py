"""Random rules of each family, on each topology, cell for cell against bgolly."""

import base64
import random

import pytest

from tests import bgolly, naive_life
from tests.tiles.universes import on_tiles, soup
from wlgol.kernels import _simd
from wlgol.life.rule import Rule, dynamics_of

LETTERS = ["", "ce", "cekain", "cekainyqjr", "cekainyqjrtwz", "cekainyqjr", "cekain", "ce", ""]


def counts(rng, first, last, share=0.4):
    return "".join(str(count) for count in range(first, last + 1) if rng.random() < share)


def arrangements(rng, first):
    chosen = ""
    for count in counts(rng, first, 8, share=0.6):
        chosen += count + "".join(letter for letter in LETTERS[int(count)] if rng.random() < 0.5)
    return chosen


def map_rule(rng, first_bit):
    table = bytearray(rng.randbytes(64))
    table[0] = table[0] & 0x7F | first_bit << 7
    return "MAP" + base64.b64encode(table).decode().rstrip("=")


FAMILIES = {
    "life": lambda rng: "B3/S23",
    "totalistic": lambda rng: f"B{counts(rng, 1, 8)}/S{counts(rng, 0, 8)}",
    "isotropic": lambda rng: f"B{arrangements(rng, 1)}/S{arrangements(rng, 0)}",
    "near life": lambda rng: f"B3/S2-{rng.choice(LETTERS[2])}34{rng.choice(LETTERS[4])}",
    "map": lambda rng: map_rule(rng, 0),
    "hexagonal": lambda rng: f"B2{counts(rng, 3, 6)}/S{counts(rng, 0, 6)}H",
    "von neumann": lambda rng: f"B{counts(rng, 1, 4, 0.6)}/S{counts(rng, 0, 4)}V",
    "one-dimensional": lambda rng: f"W{rng.randrange(0, 256, 2)}",
    "b0 blinking": lambda rng: f"B0{counts(rng, 1, 8)}/S{counts(rng, 0, 7)}",
    "b0 steady": lambda rng: f"B0{counts(rng, 1, 8)}/S{counts(rng, 0, 7)}8",
    "b0 map": lambda rng: map_rule(rng, 1),
    "generations": lambda rng: f"{counts(rng, 0, 8)}/2{counts(rng, 3, 8)}/{rng.randint(3, 9)}",
    "many states": lambda rng: f"{counts(rng, 0, 8)}/{counts(rng, 1, 8)}/{rng.randint(10, 256)}",
    "isotropic generations": lambda rng: f"{arrangements(rng, 0)}/{arrangements(rng, 1)}/4",
}

GRIDS = {
    "unbounded": "",
    "plane": ":P{w},{h}",
    "strip": ":P0,{h}",
    "torus": ":T{w},{h}",
    "torus shifted across": ":T{w}{shift:+},{h}",
    "torus shifted down": ":T{w},{h}{shift:+}",
    "tube across": ":T0,{h}",
    "tube down": ":T{w},0",
    "klein across": ":K{w}*,{h}",
    "klein down": ":K{w},{h}*",
    "klein shifted across": ":K{w}*+1,{h}",
    "klein shifted down": ":K{w},{h}*+1",
    "cross-surface": ":C{w},{h}",
    "sphere": ":S{w}",
}

SIDES = [(1, 2, 3, 4, 5, 8), (30, 31, 33, 62, 63, 64, 65, 66, 70)]


def random_case(rng, family, grid, sides):
    shape = GRIDS[grid].format(w=rng.choice(sides), h=rng.choice(sides), shift=rng.randint(-40, 40))
    rule = Rule(FAMILIES[family](rng) + shape)
    bounds = dynamics_of(rule).grid
    left, width = (bounds.left, bounds.width) if bounds and bounds.width else (-9, 20)
    top, height = (bounds.top, bounds.height) if bounds and bounds.height else (-9, 20)
    return rule, soup(rng, (left, top, width, height), rule.states)


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("family", FAMILIES)
def test_tiles_match_bgolly(family, grid):
    rng = random.Random(f"{family} on {grid}")
    for sides in SIDES:
        rule, cells = random_case(rng, family, grid, sides)
        generation, count = rng.randrange(2), rng.randint(1, 3 * sides[0] // 2 + 4)
        expected = bgolly.advance(str(rule), cells, generation, count)
        for variant in _simd.available():  # the best is the last, and so stays selected
            _simd.select(variant)
            assert on_tiles(dynamics_of(rule), cells, generation, count) == expected, rule


@pytest.mark.parametrize("grid", GRIDS)
def test_the_naive_reference_matches_bgolly(grid):
    rng = random.Random(grid)
    for family in ("map", "b0 blinking", "generations"):
        rule, cells = random_case(rng, family, grid, range(1, 12))
        expected = bgolly.advance(str(rule), cells, 1, 5)
        assert naive_life.advance(dynamics_of(rule), cells, 1, 5) == expected, rule
