"""Naive Life, tiles, HashLife and their contest give the same cells."""

import itertools
import random
from contextlib import suppress
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import naive_life
from tests.engines.helpers import CONWAY, MEGABYTE, advanced, leave_room, square_soup
from tests.tiles.universes import loaded, soup, to_cells, to_planes
from wlgol import watch
from wlgol.hashlife._hashlife import HashLife
from wlgol.life.engines.runner import ENGINES, Runner
from wlgol.life.families.life_like import LifeLike
from wlgol.life.rule import Rule, dynamics_of
from wlgol.store import _store
from wlgol.trees._tree import Tree

NAMED = ["B3/S23", "B36/S23", "B3/S2-i34q", "B2/S", "B03/S23", "B0123478/S01234678", "B2/S34H"]


def random_table(rng):
    """Any function of the neighbourhood, with no symmetry."""
    return bytes([0, *(rng.random() < 0.3 for _ in range(511))])


def random_dynamics(rng):
    def digits():
        return "".join(str(count) for count in range(9) if rng.random() < 0.35)

    match rng.randrange(5):
        case 0:
            return dynamics_of(Rule(f"B{digits()}/S{digits()}"))
        case 1:
            return LifeLike((random_table(rng),))
        case 2:
            return LifeLike(tuple(rng.sample([random_table(rng), CONWAY.tables[0]], 2)))
    return dynamics_of(Rule(rng.choice(NAMED)))


def scribble(rng, dynamics, reach):
    box = rng.randrange(-reach, reach), rng.randrange(-reach, reach), 12, 12
    return to_planes(soup(rng, box), dynamics)[0]


@settings(max_examples=30)
@given(seed=st.integers(0, 2**32))
def test_every_engine_follows_the_naive_one_through_edits_and_changes_of_rule(simd, seed):
    rng = random.Random(seed)
    runners = [Runner(engine) for engine in ENGINES]
    tree, generation, dynamics = Tree(), rng.randrange(100), random_dynamics(rng)
    for _ in range(3):
        if rng.random() < 0.3:
            dynamics = random_dynamics(rng)
        tree ^= scribble(rng, dynamics, 20)
        count = rng.choice([0, 1, 2, rng.randrange(20)])
        expected = naive_life.advance(dynamics, to_cells((tree,)), generation, count)
        for engine, runner in zip(ENGINES, runners, strict=True):
            if engine == "streamlife" and dynamics.phase_count > 1:
                continue
            planes, done = runner.advance(dynamics, (tree,), generation, count)
            assert (to_cells(planes), done) == (expected, count)
        tree, generation = planes[0], generation + count


@settings(max_examples=60)
@given(seed=st.integers(0, 2**32), count=st.integers(1, 300))
def test_one_jump_of_any_length_matches_tiles(simd, seed, count):
    rng = random.Random(seed)
    dynamics, generation = random_dynamics(rng), rng.randrange(4)
    tree = scribble(rng, dynamics, 40) | scribble(rng, dynamics, 300)
    jumped = HashLife(dynamics.tables).advance((tree,), generation, count, inf)
    assert jumped == advanced("tiles", (tree,), count, dynamics, generation)


def cancelling_at_random(rng):
    def watcher(_):
        if rng.random() < 0.15:
            raise watch.Cancelled

    return watch.watching(watcher)


@pytest.mark.parametrize("rule", ["B3/S23", "B03/S23", "345/2/4", "B3/S23:T128,64", "B3/S23:P99"])
def test_a_clock_that_misleads_the_chooser_changes_no_cell(rule, monkeypatch):
    rng, dynamics, now, used = random.Random(rule), dynamics_of(Rule(rule)), 0.0, set()

    def clock():
        nonlocal now
        now += 10 ** rng.uniform(-7, -1)
        return now

    for module in "chooser", "jumping", "stepping":
        monkeypatch.setattr(f"wlgol.life.engines.{module}.thread_time", clock)
    monkeypatch.setattr("wlgol.life.engines.runner.SMALL_POPULATION", 0)
    for _ in range(6):
        runner, generation = Runner(), rng.randrange(2)
        planes = to_planes(soup(rng, (-30, -30, 60, 60), dynamics.states), dynamics)
        tiles = loaded(dynamics, planes, generation)
        for _ in range(12):
            count = rng.choice([1, 16, 99])
            planes, _ = runner.advance(dynamics, planes, generation, count)
            assert (tiles.run(count, inf), tiles.planes()) == (count, planes)
            generation += count
            used.add(type(runner._chooser._active))
    assert len(used) > 1


@pytest.mark.parametrize(
    ("engine", "rule"),
    [
        *itertools.product(["hashlife", "auto"], ["B3/S23", "B36/S23", "B3/S2-i34q"]),
        ("streamlife", "B3/S23"),
        *itertools.product(["flat", "hashlife", "auto"], ["B3/S23:T256,256"]),
    ],
)
def test_a_tiny_budget_cancels_and_deadlines_change_no_cell(engine, rule):
    rng = random.Random(rule)
    dynamics = dynamics_of(Rule(rule))
    leave_room(MEGABYTE // 4)
    runner = Runner(engine)
    planes, generation, collections = (Tree(),), 0, set()
    (noise,) = square_soup(100)
    for _ in range(100):
        planes = (planes[0].crop(-100, -100, 200, 200) ^ noise.translate(generation % 50, 0),)
        count, within = rng.randrange(1, 700), rng.choice([None, None, 0.0003, 0.003])
        with suppress(watch.Cancelled), cancelling_at_random(rng):
            later, done = runner.advance(dynamics, planes, generation, count, within)
            with watch.watching(lambda _: None):
                assert later == advanced("tiles", planes, done, dynamics, generation)
            planes, generation = later, generation + done
        collections.add(_store.usage().survived)
    assert generation > 1000
    assert len(collections) > 3


def test_collecting_many_times_within_one_jump_changes_no_cell():
    planes = square_soup(256)
    expected = advanced("tiles", planes, 4001)
    assert HashLife(CONWAY.tables).advance(planes, 0, 4001, inf) == expected
    leave_room(_store.usage().in_use // 8)
    assert HashLife(CONWAY.tables).advance(planes, 0, 4001, inf) == expected


def test_results_of_one_rule_step_or_parity_never_serve_another():
    planes = square_soup(64)
    cases = [
        (dynamics_of(Rule(rule)), generation, count)
        for count in (32, 33, 5, 64)
        for rule in ("B3/S23", "B36/S23", "B03/S23")
        for generation in (0, 1)
    ]
    for dynamics, generation, count in cases * 2:
        jumped = HashLife(dynamics.tables).advance(planes, generation, count, inf)
        assert jumped == advanced("tiles", planes, count, dynamics, generation)


def test_more_lengths_of_step_than_there_are_tags():
    glider = Tree.from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
    hashlife, rng = HashLife(CONWAY.tables), random.Random(0)
    for _ in range(1500):  # each takes about a hundred tags
        cells = rng.getrandbits(200)
        assert hashlife.advance((glider,), 0, 4 * cells, inf) == (glider.translate(cells, cells),)


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B3/S2-i34q", "B03/S23"])
def test_hashlife_agrees_where_small_squares_recur(rule, simd):
    """With few distinct leaves, the recursion goes down to its lowest base case."""
    rng, dynamics = random.Random(rule), dynamics_of(Rule(rule))
    corners = [(16 * x, 16 * y) for x in range(70) for y in range(70) if rng.random() < 0.5]
    glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
    planes = (Tree.from_cells((x + dx, y + dy) for x, y in corners for dx, dy in glider),)
    for generation, count in [(0, 1), (1, 7), (0, 8), (1, 13), (0, 16), (1, 43)]:
        jumped = HashLife(dynamics.tables).advance(planes, generation, count, inf)
        assert jumped == advanced("tiles", planes, count, dynamics, generation)
