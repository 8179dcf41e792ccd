"""What the engine promises beside right answers: sleep, memory, time slices and threads."""

import math
import os
import random
import threading

import pytest

from tests import bgolly
from tests.tiles.universes import advanced, loaded, on_tiles, soup, to_planes
from wlgol.errors import LimitError
from wlgol.formats.soup import soup as square_soup
from wlgol.life import rule
from wlgol.life.planes import occupied
from wlgol.store import _store
from wlgol.tiles._engine import tiles_needed
from wlgol.trees._tree import Tree
from wlgol.watch import Cancelled, watching

LIFE = rule.dynamics_of(rule.LIFE)
GLIDER = Tree.from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])  # heads south-east
BLINKER = Tree.box(30, 31, 3, 1)
BLOCK = Tree.box(8, 8, 2, 2)


def field(tree, doublings):
    """Copies of a tree in a square of 4^doublings tiles."""
    for step in (32 << level for level in range(doublings)):
        tree |= tree.translate(step, 0)
        tree |= tree.translate(0, step)
    return tree


@pytest.fixture
def budget():
    yield _store.set_budget
    _store.set_budget(_store.default_budget())


def test_any_count_ends_at_once_when_all_sleep():
    engine = loaded(LIFE, (BLINKER | BLOCK,))
    assert engine.run(2**1000 + 1, 0) == 2**1000 + 1
    assert engine.planes() == (Tree.box(31, 30, 1, 3) | BLOCK,)
    assert advanced(engine, 2**70 + 1) == (BLINKER | BLOCK,)


def test_a_glider_wakes_no_still_life():
    glider = GLIDER.translate(-500, 100)
    blocks = field(BLOCK, 6)
    engine = loaded(LIFE, (blocks | glider,))
    advanced(engine, 2)
    for _ in range(200):
        advanced(engine, 1)
        assert 1 <= engine.awake_count <= 4
    advanced(engine, 2)
    assert engine.planes() == (blocks | glider.translate(51, 51),)


def test_an_edit_wakes_only_its_own_tile():
    blocks = field(BLOCK, 6)
    engine = loaded(LIFE, (blocks,))
    advanced(engine, 2)
    engine.load((blocks | BLOCK.translate(10, 10),), 2)
    assert engine.awake_count == 1


def test_blinkers_are_checked_in_once_for_each_parity():
    engine = loaded(LIFE, (field(BLINKER, 4),))
    odd, even = advanced(engine, 1), advanced(engine, 1)
    assert advanced(engine, 1) is odd
    assert advanced(engine, 1) is even


def test_a_glider_leaves_no_tiles_behind():
    engine = loaded(LIFE, (GLIDER,))
    for lap in range(1, 6):
        assert advanced(engine, 40_000) == (GLIDER.translate(10_000 * lap, 10_000 * lap),)
        assert engine.tile_count < 100


def test_memory_is_charged_and_returned():
    before = _store.usage().charged
    engine = loaded(LIFE, (field(Tree.box(5, 5, 1, 1), 7),))
    assert _store.usage().charged - before > engine.tile_count * 256 >= 4**7 * 256
    assert advanced(engine, 5) == (Tree(),)
    assert engine.tile_count == 0
    assert _store.usage().charged - before < 50_000
    del engine
    assert _store.usage().charged == before


def test_tiles_are_counted_without_being_visited():
    assert tiles_needed((Tree(),)) == 0
    assert tiles_needed((BLINKER, BLOCK)) == 2
    assert tiles_needed((Tree.box(0, 0, 2**500, 2**400),)) == 2**890


def test_too_many_tiles_are_refused_before_they_are_made():
    engine = loaded(LIFE, (GLIDER,))
    with pytest.raises(LimitError, match="in tiles"):
        engine.load((Tree.box(0, 0, 2**38, 2**38),), 0)
    assert engine.tile_count == 0
    engine.load((GLIDER,), 0)
    assert advanced(engine, 4) == (GLIDER.translate(1, 1),)


def test_growth_stops_at_the_budget(budget):
    _store.collect()
    before = _store.usage()
    budget(before.in_use + before.charged + 2**20)
    engine = loaded(rule.dynamics_of(rule.Rule("B1/S")), (BLOCK,))
    with pytest.raises(LimitError, match="memory limit"):
        engine.run(10**6, math.inf)
    assert _store.usage().charged == before.charged


@pytest.mark.parametrize("x", [2**59 - 2, 2**63, -(2**200), 2**1023 + 2**57 - 3])
def test_patterns_far_from_the_origin(x):
    engine = loaded(LIFE, (GLIDER,))
    engine.load((GLIDER.translate(x, -x),), 0)
    later = advanced(engine, 400)
    assert later == (GLIDER.translate(x + 100, 100 - x),)
    engine.load((later[0] | BLOCK.translate(x, -x),), 400)
    assert advanced(engine, 4) == ((GLIDER.translate(101, 101) | BLOCK).translate(x, -x),)


def test_a_tube_far_from_the_origin():
    tube = rule.dynamics_of(rule.Rule("B3/S23:T0,10"))
    engine = loaded(tube, (GLIDER.translate(2**100, 0),))
    assert advanced(engine, 40) == (GLIDER.translate(2**100 + 10, 0),)


def test_too_wide_a_spread_is_refused():
    with pytest.raises(LimitError, match="spans"):
        loaded(LIFE, (GLIDER | GLIDER.translate(2**64, 0),))


@pytest.mark.parametrize("tree", [GLIDER, square_soup(2500, 2500, seed=1)], ids=["few", "many"])
def test_a_run_ends_with_its_time_but_makes_progress(tree):
    engine = loaded(LIFE, (tree,))
    done = engine.run(10**30, 0)
    assert 1 <= done < 10_000
    assert engine.planes() == advanced(loaded(LIFE, (tree,)), done)


def test_a_vast_pass_can_be_cancelled():
    def cancel(_):
        raise Cancelled

    engine = loaded(LIFE, (field(GLIDER.translate(8, 8), 9) | GLIDER.translate(-99, 0),))
    with watching(cancel), pytest.raises(Cancelled):
        engine.run(1000, math.inf)
    engine.load((GLIDER,), 0)
    assert advanced(engine, 4) == (GLIDER.translate(1, 1),)


def test_a_long_run_lets_other_threads_go_on():
    engine = loaded(LIFE, (GLIDER,))
    runner = threading.Thread(target=engine.run, args=(10**30, 0.2))
    runner.start()
    turns = 0
    while runner.is_alive():
        runner.join(0.001)
        turns += 1
    assert turns > 5


@pytest.mark.parametrize("name", ["B3/S23", "B3/S23:K1500*,1500", "/2/3", "B2n3/S23-q"])
def test_results_do_not_depend_on_threads(name):
    dynamics = rule.dynamics_of(rule.Rule(name))
    planes = (square_soup(1500, 1500, seed=2), Tree())[: dynamics.plane_count]
    threads_before = len(os.listdir("/proc/self/task"))
    engines = [loaded(dynamics, planes, threads=threads) for threads in (1, 2, 7)]
    assert len({advanced(engine, 60) for engine in engines}) == 1
    assert [engine.threads_started for engine in engines[:2]] == [0, 1]
    assert engines[2].threads_started > 1
    assert len(os.listdir("/proc/self/task")) <= threads_before + 1  # the last may be exiting


def test_small_patterns_start_no_thread():
    engine = loaded(LIFE, (square_soup(256, 256, seed=3),), threads=8)
    advanced(engine, 2000)
    assert engine.threads_started == 0


@pytest.mark.parametrize("name", ["B3/S23", "B3/S23:T330+7,300", "B36/S23:C300,320", "23/3/4"])
def test_a_soup_that_thins_from_a_crowd_of_tiles_to_a_few(name):
    dynamics = rule.dynamics_of(rule.Rule(name))
    cells = soup(random.Random(name), (-150, -150, 300, 300), dynamics.states, 0.3)
    count = 300 if dynamics.grid else 1500
    assert on_tiles(dynamics, cells, 0, count) == bgolly.advance(name, cells, 0, count)


def test_loading_needs_every_plane():
    with pytest.raises(ValueError, match="2 planes"):
        loaded(rule.dynamics_of(rule.Rule("/2/3")), to_planes({}, LIFE))


@pytest.mark.parametrize("step", [1, 2, 7])
@pytest.mark.parametrize(
    "name", ["B3/S23", "B3/S23:K40*,33", "345/2/4:T50", "B013/S1", "LifeHistory:T40"]
)
def test_populations_are_those_of_the_patterns(name, step):
    dynamics = rule.dynamics_of(rule.Rule(name))
    planes = to_planes(soup(random.Random(name), (-16, -16, 32, 32), dynamics.states), dynamics)
    counting, stepping = loaded(dynamics, planes), loaded(dynamics, planes)
    for _ in range(2):
        expected = [occupied(advanced(stepping, step)).population for _ in range(41)]
        assert counting.populations(41, step) == expected
        assert counting.planes() == stepping.planes()
        assert advanced(counting, 1) == advanced(stepping, 1)


def test_populations_survive_compaction_and_sleep():
    assert loaded(LIFE, (GLIDER | BLOCK.translate(-50, 0),)).populations(9000, 3) == [9] * 9000
    beacon = BLOCK | BLOCK.translate(2, 2)
    assert loaded(LIFE, (beacon,)).populations(4, 2**80 + 1) == [6, 8, 6, 8]


@pytest.mark.parametrize(
    "name",
    ["B3/S23", "B3/S23:T40,40", "B0123478/S01234678", "/2/3", "LifeHistory", "R2,C0,S5-9,B7-8"],
)
@pytest.mark.parametrize("cells", [[], [(0, 0)]])
def test_populations_of_nothing_and_of_what_dies_are_those_of_the_patterns(name, cells):
    dynamics = rule.dynamics_of(rule.Rule(name))
    planes = to_planes(dict.fromkeys(cells, 1), dynamics)
    counting, stepping = loaded(dynamics, planes), loaded(dynamics, planes)
    for step in 1, 3, 1000, 1:
        expected = [occupied(advanced(stepping, step)).population for _ in range(5)]
        assert counting.populations(5, step) == expected
        assert counting.planes() == stepping.planes()


def test_populations_can_be_cancelled():
    def cancel(_):
        raise Cancelled

    with watching(cancel), pytest.raises(Cancelled):
        loaded(LIFE, (GLIDER,)).populations(2, 10**30)
