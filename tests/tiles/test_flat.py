"""The flat engine gives the cells that tiles do, and says how busy they are."""

import math
import random

import pytest

from tests.tiles.universes import advanced, loaded, soup, to_planes
from wlgol.errors import LimitError
from wlgol.formats.soup import soup as square_soup
from wlgol.life.rule import Rule, dynamics_of
from wlgol.store import _store
from wlgol.trees._tree import Tree
from wlgol.watch import Cancelled, watching

LIFE = dynamics_of(Rule("B3/S23"))
GLIDER = Tree.from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
# Each kind of kernel, two phases, more states, and a rule that changes when it is transposed.
RULES = "B3/S23", "B36/S125", "B3/S2-i34q", "B2ae3aijr4-ckqy5c6i/S1e2-a3ejny4at", "B013/S1"
RULES += "345/2/4", "12/34/25", "B2/S34H"


def flat(dynamics, planes, generation=0, threads=1):
    engine = dynamics.flat_stepper(threads)
    engine.load(planes, generation)
    return engine


def assert_agrees(dynamics, planes, counts, generation=0, threads=1):
    engine, tiles = (
        flat(dynamics, planes, generation, threads),
        loaded(dynamics, planes, generation),
    )
    for count in counts:
        assert advanced(engine, count) == advanced(tiles, count)
    return engine


def lopsided_rule(seed):
    rng = random.Random(seed)
    table = bytes([0, *(rng.random() < 0.3 for _ in range(511))])
    return type(LIFE)((table,))


@pytest.mark.usefixtures("simd")
@pytest.mark.parametrize("name", RULES)
def test_soups_on_the_plane_outgrow_their_margins(name):
    dynamics = dynamics_of(Rule(name))
    planes = to_planes(soup(random.Random(name), (-70, 1001, 45, 37), dynamics.states), dynamics)
    assert_agrees(dynamics, planes, [1, 2, 300], generation=len(name))


@pytest.mark.usefixtures("simd")
@pytest.mark.parametrize("seed", range(3))
def test_rules_without_any_symmetry(seed):
    assert_agrees(lopsided_rule(seed), (GLIDER | GLIDER.translate(9, 2),), [1, 40])


@pytest.mark.usefixtures("simd")
@pytest.mark.parametrize("kind", "PT")
@pytest.mark.parametrize(
    ("width", "height"),
    [(1, 1), (2, 3), (32, 256), (33, 255), (16, 257), (7, 512), (5, 770), (300, 9)],
)
def test_grids_of_awkward_sizes(kind, width, height):
    for name in "B3/S23", "B013/S1", "345/2/4":
        dynamics = dynamics_of(Rule(f"{name}:{kind}{width},{height}"))
        box = dynamics.grid.left, dynamics.grid.top, width, height
        cells = soup(random.Random(width), box, dynamics.states, 0.5)
        assert_agrees(dynamics, to_planes(cells, dynamics), [1, 1, 30])


@pytest.mark.parametrize("kind", "PT")
def test_a_rectangle_that_floats_on_a_large_grid_meets_its_edge(kind):
    dynamics = dynamics_of(Rule(f"B3/S23:{kind}700,600"))
    engine = assert_agrees(dynamics, (GLIDER,), [100])
    assert engine.tile_count < 700 * 600 // 32**2 // 4
    assert_agrees(dynamics, (GLIDER,), [1100, 400, 400])


@pytest.mark.parametrize("cells", [[], [(5, 5)]])
def test_nothing_and_what_dies_stay_empty_for_ever(cells):
    engine = flat(LIFE, (Tree.from_cells(cells),))
    assert advanced(engine, 10**30) == (Tree(),)


@pytest.mark.parametrize("threads", [2, 3, 16])
def test_threads_share_the_panels(threads):
    torus = dynamics_of(Rule("B3/S23:T1500,1100"))
    planes = (square_soup(1500, 1100, 0.4, 1),)
    assert assert_agrees(torus, planes, [100, 101], threads=threads).threads_started


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize("name", ["B3/S23", "B2/S", "B013/S1", "345/2/4"])
def test_threads_sweep_an_array_too_large_for_the_cache(name, threads):
    """The widths end at each place in a block, and B2 fills the margins."""
    dynamics = dynamics_of(Rule(name))
    for width in range(4000, 4256, 32):
        planes = (square_soup(width, 140, 0.4, width), *[Tree()] * (dynamics.states > 2))
        assert_agrees(dynamics, planes, [2, 9, 16, 180 if width == 4000 else 21], 1, threads)


def test_it_tells_how_many_tiles_would_be_awake():
    planes = (square_soup(1024, 1024, 0.4, 1),)
    engine, tiles = flat(LIFE, planes), loaded(LIFE, planes)
    for count in 10, 2500:
        advanced(engine, count), advanced(tiles, count)
        assert tiles.awake_count / 2 < engine.awake_count < tiles.awake_count * 2


def test_its_memory_is_charged_refused_and_returned():
    before = _store.usage().charged
    engine = flat(LIFE, (GLIDER | GLIDER.translate(4000, 4000),))
    assert _store.usage().charged - before > 2 * 4000**2 // 8
    for far in 2**40, 2**100:
        with pytest.raises(LimitError):
            engine.load((GLIDER | GLIDER.translate(far, far),), 0)
        assert _store.usage().charged <= before


def test_a_cancelled_run_leaves_it_ready_for_another():
    def cancel(_):
        raise Cancelled

    torus = dynamics_of(Rule("B3/S23:T64,64"))
    engine = flat(torus, (GLIDER,))
    with watching(cancel), pytest.raises(Cancelled):
        engine.run(10**30, math.inf)
    engine.load((GLIDER,), 0)
    assert advanced(engine, 4) == (GLIDER.translate(1, 1),)
