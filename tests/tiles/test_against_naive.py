"""Every vector variant against a naive Life, and against the well-known patterns."""

import json
import random
from pathlib import Path

import pytest

import wlgol
from tests import naive_life
from tests.tiles.universes import advanced, loaded, on_tiles, soup, to_cells, to_planes
from wlgol.life.families.life_like import LifeLike
from wlgol.life.families.neighbourhoods import letters_for
from wlgol.life.pattern import planes_of
from wlgol.life.rule import LIFE, Rule, dynamics_of

KNOWN = json.loads((Path(__file__).parents[1] / "data" / "known-patterns.json").read_text())
MOST_TICKS = 10**6
MOST_WORK = 2 * 10**8  # generations times population

pytestmark = pytest.mark.usefixtures("simd")


@pytest.mark.parametrize("corner", [(-20, -20), (13, 45), (-77, 20), (2**40 - 17, -(2**40) - 9)])
def test_life_soups_across_tile_edges(corner):
    life = dynamics_of(LIFE)
    cells = soup(random.Random(str(corner)), (*corner, 40, 40))
    engine = loaded(life, to_planes(cells, life))
    for generation in range(40):
        cells = naive_life.step(life, cells, generation)
        assert to_cells(advanced(engine, 1)) == cells


@pytest.mark.parametrize("exceptions", [0, 1, 6, 20, 21, 200])
@pytest.mark.parametrize("base", ["B3/S23", "B368/S0248"])
def test_each_kernel_on_tables_near_and_far_from_totalistic(base, exceptions):
    rng = random.Random(exceptions)
    table = bytearray(dynamics_of(Rule(base)).tables[0])
    for neighbourhood in rng.sample(range(1, 512), exceptions):
        table[neighbourhood] ^= 1
    dynamics = LifeLike((bytes(table),))
    cells = {}
    for band, density in enumerate([0.15, 0.5, 0.85]):  # so that every neighbourhood turns up
        cells |= soup(rng, (-30, 25 * band - 40, 60, 25), density=density)
    assert on_tiles(dynamics, cells, 0, 2) == naive_life.advance(dynamics, cells, 0, 2)


@pytest.mark.parametrize("count", range(1, 8))
def test_the_circuit_of_each_letter_on_every_neighbourhood(count):
    blocks = [(cells % 32 * 3, cells // 32 * 3, cells) for cells in range(512)]
    start = {
        (x + bit % 3, y + bit // 3): 1 for x, y, n in blocks for bit in range(9) if n >> bit & 1
    }
    for letter in letters_for(count):
        dynamics = dynamics_of(Rule(f"B{count}{letter}/S{count}-{letter}"))
        assert on_tiles(dynamics, start, 0, 1) == naive_life.step(dynamics, start, 0), letter


@pytest.mark.parametrize("states", [3, 4, 5, 128, 129, 255, 256])
def test_cells_age_through_every_state(states):
    dynamics = dynamics_of(Rule(f"345/2/{states}"))
    cells = {(state % 40 - 20, state // 40 * 3): state for state in range(1, states)}
    assert on_tiles(dynamics, cells, 0, 3) == naive_life.advance(dynamics, cells, 0, 3)
    assert on_tiles(dynamics, {(31, 31): 1}, 0, states - 2) == {(31, 31): states - 1}
    assert on_tiles(dynamics, {(31, 31): 1}, 0, states - 1) == {}


@pytest.mark.parametrize(
    "rule", ["B3/S23", "B3/S23:T70,40", "B3/S23:S45", "23/3/5:K64*,33", "B01245/S0345:P50,64"]
)
def test_edits_and_rewinds_between_steps(rule):
    rng = random.Random(rule)
    dynamics = dynamics_of(Rule(rule))
    engine = loaded(dynamics, to_planes({}, dynamics))
    history = [({}, 0)]
    for _ in range(40):
        cells, generation = rng.choice(history) if rng.random() < 0.15 else history[-1]
        if rng.random() < 0.6:
            box = (rng.randint(-40, 32), rng.randint(-36, 30), 7, 7)
            wiped = soup(rng, box, density=1)
            cells = {cell: state for cell, state in cells.items() if cell not in wiped}
            cells |= soup(rng, box, dynamics.states, rng.choice([0, 0.5]))
            cells = {c: state for c, state in cells.items() if naive_life.inside(dynamics.grid, *c)}
        count = rng.choice([1, 1, 2, 3, 12])
        engine.load(to_planes(cells, dynamics), generation)
        engine.run(count, 60)
        history.append((naive_life.advance(dynamics, cells, generation, count), generation + count))
        if rng.random() < 0.7:  # else the next load meets changes that were never checked in
            assert to_cells(engine.planes()) == history[-1][0]


@pytest.mark.parametrize("grid", ["T{n},{n}", "T{n}+999,{n}", "K{n},{n}*+1", "C{n},{n}", "S{n}"])
def test_corners_of_the_largest_grids(grid):
    side = 2_000_000_000
    dynamics = dynamics_of(Rule("B3/S23:" + grid.format(n=side)))
    rng, cells = random.Random(grid), {}
    for left in (-side // 2, side // 2 - 8):
        for top in (-side // 2, side // 2 - 8):
            cells |= soup(rng, (left, top, 8, 8))
    assert on_tiles(dynamics, cells, 0, 20) == naive_life.advance(dynamics, cells, 0, 20)


@pytest.mark.parametrize("known", KNOWN, ids=lambda known: known["name"])
def test_known_patterns(known):
    pattern = wlgol.loads(known["rle"], rule=known["rule"])
    engine, done = loaded(dynamics_of(pattern.rule), planes_of(pattern)), 0
    for expected in known["expected"]:
        if expected["after"] > MOST_TICKS or expected["after"] * expected["population"] > MOST_WORK:
            break
        planes = advanced(engine, expected["after"] - done)
        done = expected["after"]
        cells = planes[0] | planes[-1]
        assert cells.population == expected["population"]
        assert cells.bbox == (expected["bbox"] and tuple(expected["bbox"]))
    assert done > 0
