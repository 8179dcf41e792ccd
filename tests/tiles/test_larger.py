"""Larger than Life: its notations, and seeded random rules against a naive simulator and bgolly."""

import math
import random
import re

import pytest

from tests import bgolly
from tests.naive_larger import SHAPES, Larger, weights_of
from tests.tiles.universes import advanced, loaded, on_tiles, soup, to_cells, to_planes
from wlgol.errors import RuleError
from wlgol.kernels import _simd
from wlgol.life.planes import oriented
from wlgol.life.rule import LIFE, Rule, dynamics_of
from wlgol.trees._tree import Tree
from wlgol.watch import Cancelled, watching

BOSCO = "R5,C0,M1,S34..58,B34..45,NM"


def counts(rng, first, last):
    return {count for count in range(first, last + 1) if rng.random() < 0.45}


def hrot(r, naive, shape, grid=""):
    survivals, births = (",".join(map(str, each)) for each in (naive.survivals, naive.births))
    return dynamics_of(Rule(f"R{r},C{naive.states},S{survivals},B{births},N{shape}{grid}"))


def check(rng, dynamics, naive):
    grid = dynamics.grid
    box = (grid.left, grid.top, grid.width, grid.height) if grid else (-7, -5, 12, 9)
    cells = soup(rng, box, dynamics.states)
    expected = naive._replace(grid=grid).advance(cells, 3)
    for variant in _simd.available():  # the best is the last, and so stays selected
        _simd.select(variant)
        assert on_tiles(dynamics, cells, 0, 3) == expected


@pytest.mark.parametrize("grid", ["", ":T13,9", ":P11,14", ":T1"])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_on_every_grid(shape, grid):
    rng = random.Random(shape + grid)
    r = rng.randint(1, 2 if shape == "L" else 4)
    weights = weights_of(shape, r)
    total = sum(weights.values())
    births, survivals = counts(rng, 1, total), counts(rng, 0, total)
    naive = Larger(weights, births, survivals, rng.choice([2, 2, 5]), triangular=shape == "L")
    check(rng, hrot(r, naive, shape, grid), naive)


@pytest.mark.parametrize("seed", range(24))
def test_signed_weights_and_weights_of_states(seed):
    rng = random.Random(seed)
    r, digits, states = rng.randint(1, 2), 1 + seed % 2, rng.choice([2, 4])
    sign, triangular = 1 << 4 * digits - 1, seed % 3 == 0
    places = [(x, y) for y in range(-r, r + 1) for x in range(-r, r + 1)]
    weights = {place: rng.randrange(-sign // 3, sign) for place in places}
    values = tuple(rng.sample(range(16), states)) if seed % 4 < 2 else ()
    total = sum(max(weight, 0) for weight in weights.values()) * max(values, default=1)
    background = sum(weights.values()) * values[0] if values else 0
    births, survivals = counts(rng, 0, min(total, 9000)), counts(rng, 0, min(total, 9000))
    naive = Larger(weights, births - {background}, survivals, states, None, triangular, values)
    shape = "W" + "".join(f"{w if w >= 0 else sign - w:0{digits}x}" for w in weights.values())
    shape += "L" * triangular + ("," + "".join(f"{value:x}" for value in values)) * bool(values)
    check(rng, hrot(r, naive, shape, rng.choice(["", ":T10,8", ":P9"])), naive)


@pytest.mark.parametrize("stays_on", [False, True])
@pytest.mark.parametrize("shape", "MNG")
def test_b0_keeps_the_cells_that_differ_from_the_background(shape, stays_on):
    rng = random.Random(shape)
    weights = weights_of(shape, 2)
    total = sum(weights.values())
    survivals = counts(rng, 0, total - 1) | ({total} if stays_on else set())
    naive = Larger(weights, counts(rng, 1, total) | {0}, survivals)
    dynamics = hrot(2, naive, shape, ":T10")
    naive, every = naive._replace(grid=dynamics.grid), soup(rng, (-5, -5, 10, 10), density=1)

    def inverted(cells):
        return dict.fromkeys(every.keys() - cells.keys(), 1)

    stored = soup(rng, (-5, -5, 10, 10))
    for count in (1, 2, 3):
        real = naive.advance(inverted(stored) if stays_on else stored, count)
        expected = inverted(real) if stays_on or count % 2 else real
        assert on_tiles(dynamics, stored, 0, count) == expected


@pytest.mark.parametrize(
    ("r", "shape", "grid"),
    [
        (3, "M", ""),
        (7, "M", ":P90,140"),  # sums past 2^7
        (7, "N", ":T150,97"),
        (10, "C", ":P130,111"),
        (33, "C", ""),
        (40, "N", ":T81,300"),
        (100, "M", ":T260,230"),  # sums past 2^15
        (135, "M", ":T300,280"),  # and a total past 2^16
    ],
)
def test_random_ranges_match_bgolly(r, shape, grid, simd):
    rng = random.Random(r)
    middle, total = rng.randrange(2), sum(weights_of(shape, r).values())
    bounds = dynamics_of(Rule(f"R{r},C0,S,B{grid}")).grid
    box = (bounds.left, bounds.top, bounds.width, bounds.height) if bounds else (-70, -50, 99, 140)
    density, states = (0.9, 0) if shape == "M" else (0.5, rng.choice([0, 4]))
    cells = soup(rng, box, max(states, 2), density)
    mean = int(total * sum(state == 1 for state in cells.values()) / (box[2] * box[3]))
    count = 1 if r >= 100 else 4
    halves = f"S1..{mean},B{mean // 3}..{mean}"
    rule = f"R{r},C{states},M{middle},{halves},N{shape}{grid}"
    expected = bgolly.advance(rule, cells, 0, count, algorithm="Larger than Life")
    assert len(expected) > 100
    assert on_tiles(dynamics_of(Rule(rule)), cells, 0, count) == expected


@pytest.mark.parametrize("grid", ["", ":T600,70", ":P530,90"])
def test_life_at_range_one_sleeps_and_wakes_as_life_does(grid):
    rng = random.Random(grid)
    rules = [dynamics_of(Rule(rule + grid)) for rule in ("R1,C0,S2-3,B3", "B3/S23")]
    engines = [loaded(dynamics, (Tree(),)) for dynamics in rules]
    for count in (1, 2, 300, 3, 700):
        cells = soup(rng, (rng.choice([-265, -10, 245]), rng.randint(-35, 15), 20, 20))
        for engine in engines:
            engine.load((engine.planes()[0] | to_planes(cells, rules[0])[0],), 0)
        assert engines[0].populations(2, count) == engines[1].populations(2, count)
        assert advanced(engines[0], count) == advanced(engines[1], count)


def test_still_lifes_sleep_far_from_the_origin():
    block = Tree.box(2**200, -(2**100), 2, 2)
    assert advanced(loaded(dynamics_of(Rule("R2,C0,S3,B9")), (block,)), 10**30) == (block,)


def test_a_long_pass_can_be_cancelled():
    def cancel(_):
        raise Cancelled

    engine = loaded(dynamics_of(Rule("R60,C0,S,B1-99,NC")), (Tree.box(0, 0, 1, 1),))
    with watching(cancel), pytest.raises(Cancelled):
        engine.run(10**6, math.inf)


@pytest.mark.parametrize(
    ("shape", "lattice", "count"),
    [("C", "square", 8), ("H", "hexagonal", 12), ("3", "hexagonal", 6), ("L", "triangular", 4),
     ("@f80000", "square", 2)],
)  # fmt: skip
def test_patterns_evolve_alike_under_each_symmetry(shape, lattice, count):
    dynamics = dynamics_of(Rule(f"R2,C0,S1-3,B2,4,N{shape}"))
    assert (dynamics.lattice.name, len(dynamics.symmetries)) == (lattice, count)
    start = to_planes(soup(random.Random(1), (0, 0, 9, 9)), dynamics)
    later = advanced(loaded(dynamics, start), 3)
    assert to_cells(later)
    for each in dynamics.lattice.orientations:
        turned = oriented(start, each, dynamics)
        alike = advanced(loaded(dynamics, turned), 3) == oriented(later, each, dynamics)
        assert alike == (each in dynamics.symmetries)


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        (BOSCO.lower(), BOSCO),
        ("5,34,45,34,58", BOSCO),
        ("R5, C2, M1, S34..58, B34..45", BOSCO),
        (BOSCO + ":t0,300", BOSCO + ":T10,300"),
        ("R2,C1,S7,3-5,6,B9,8,NM", "R2,C0,S3-7,B8-9"),
        ("R1,C3,S,B,NL:P3", "R1,C3,S,B,NL:P4,4"),
        ("r1,c2,s2,b1,n@c7l", "R1,C0,S2,B1,N@C7L"),
    ],
)
def test_spellings(text, spelling):
    assert str(Rule(text)) == str(Rule(spelling)) == spelling


def test_rules_that_count_alike_are_equal():
    assert dynamics_of(Rule(BOSCO)) == dynamics_of(Rule("R5,C0,S33-57,B34-45")) != dynamics_of(LIFE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("R5,C0,M1,S34,B34..45,NM", "is written as"),
        ("R0,C0,S,B", "from 1 to 500"),
        ("R501,C0,S,B", "from 1 to 500"),
        ("R251,C0,S,B,NL", "from 1 to 250"),
        ("R51,C0,S,B,NG", "from 1 to 50"),
        ("R1,C257,S,B", "at most 256"),
        ("R1,C0,S9,B", "total of 8"),
        ("R1,C0,M1,S1..6,B1..1,NN", "total of 5"),
        ("R1,C0,S4-2,B", "run backwards"),
        ("R1,C0,S,B,NQ", "N is followed by"),
        ("R2,C0,S,B,N@ff", "needs 6 hex digits"),
        ("R1,C0,S,B,NW111", "needs 9 or 18"),
        ("R1,C3,S,B,NW111111111,01", "need 3 hex digits"),
        ("R1,C3,S,B0", "B0 is not supported"),
        (BOSCO + ":K30*,20", "a torus or a plane"),
        (BOSCO + ":T3000000000", "at most 2,000,000,000"),
    ],
)
def test_bad_rules_are_named(text, cause):
    with pytest.raises(RuleError, match=re.escape(cause)):
        Rule(text)
