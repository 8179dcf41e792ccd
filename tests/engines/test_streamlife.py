"""StreamLife gives the cells that tiles give, however its two trees divide them."""

import random
from contextlib import suppress
from math import inf
from time import monotonic

import pytest

import wlgol
from tests.engines.helpers import (
    CONWAY,
    MEGABYTE,
    advanced,
    leave_room,
    opposed_streams,
    square_soup,
    stream,
)
from wlgol import watch
from wlgol.hashlife._hashlife import HashLife, StreamLife
from wlgol.life.families.life_like import LifeLike
from wlgol.life.pattern import planes_of
from wlgol.life.rule import Rule, dynamics_of
from wlgol.store import _store
from wlgol.trees._tree import Tree

LIFE = CONWAY.tables[0]
SHIPS = ["glider", "lwss", "hwss"]


def turned(tree, turn):
    for bit, mirror in enumerate([Tree.flip_x, Tree.flip_y, Tree.transpose]):
        if turn >> bit & 1:
            tree = mirror(tree)
    return tree


def near_life(rng):
    """A rule in which Life's ships mostly fly, for each kind of kernel."""
    if rng.random() < 0.7:
        return dynamics_of(Rule(rng.choice(["B3/S23", "B36/S23", "B38/S238", "B3/S2-i34q"])))
    crowded = [cells for cells in range(512) if cells.bit_count() > 6]
    changed = rng.sample(crowded, rng.choice([2, 40]))
    return LifeLike((bytes(LIFE[cells] ^ (cells in changed) for cells in range(512)),))


def assert_follows_tiles(streamlife, tree, counts, dynamics=CONWAY):
    planes = (tree,)
    for count in counts:
        expected = advanced("tiles", planes, count, dynamics)
        planes = streamlife.advance(planes, 0, count, inf)
        assert planes == expected


@pytest.mark.parametrize("name", SHIPS)
def test_streams_collide_or_pass_at_every_distance_and_heading(name):
    rng, streamlife = random.Random(name), StreamLife(LIFE)
    for aside in range(-32, 33):
        tree = turned(opposed_streams(rng, name, 12, aside), aside % 8)
        tree = tree.translate(rng.randrange(64), rng.randrange(64))
        assert_follows_tiles(streamlife, tree, [rng.randrange(1, 40), 256, rng.randrange(1, 300)])
    assert streamlife.passes > 100


@pytest.mark.parametrize("name", SHIPS)
@pytest.mark.parametrize("turn", range(8))
def test_sorted_streams_are_not_taken_to_pass_when_they_touch(name, turn):
    rng, streamlife = random.Random(turn), StreamLife(LIFE)
    for aside in [*range(-12, 13), 256]:
        x, y = rng.randrange(64), rng.randrange(64)
        sides = stream(rng, name, 3, aside), stream(rng, name, 3).flip_x().flip_y()
        first, second = (turned(side, turn).translate(x, y) for side in sides)
        streamlife.split(first, second)
        assert_follows_tiles(streamlife, first | second, [300])


@pytest.mark.parametrize("seed", range(20))
def test_any_split_of_fleets_and_soups_gives_the_same_cells(simd, seed):
    rng = random.Random(seed)
    dynamics = near_life(rng)
    tree = square_soup(rng.choice([2, 20, 70]), seed)[0].translate(200, -100)
    for _ in range(rng.randrange(5)):
        fleet = opposed_streams(rng, rng.choice(SHIPS), 10, rng.randrange(-60, 60))
        tree |= turned(fleet, rng.randrange(8)).translate(rng.randrange(600), rng.randrange(600))
    grain = rng.choice([1, 16, 100])
    some = Tree.from_cells(c for c in tree.cells() if hash((c[0] // grain, c[1] // grain)) % 3)
    streamlife = dynamics.streamlife_stepper(1)
    streamlife.split(some, tree - some)
    assert_follows_tiles(streamlife, tree, [rng.randrange(1, 500) for _ in range(3)], dynamics)


@pytest.mark.parametrize("seed", range(10))
def test_rules_without_ships_or_symmetry_run_too(simd, seed):
    rng = random.Random(seed)
    dynamics = LifeLike((bytes([0, *(rng.random() < 0.3 for _ in range(511))]),))
    assert_follows_tiles(dynamics.streamlife_stepper(1), square_soup(30)[0], [1, 64, 77], dynamics)


@pytest.mark.parametrize("rule", ["B03/S23", "B3/S23/3", "LifeHistory", "WireWorld"])
def test_other_rules_have_no_streamlife(rule):
    assert dynamics_of(Rule(rule)).streamlife_stepper(1) is None


def test_nothing_and_one_cell_come_to_nothing():
    for tree in Tree(), Tree.box(0, 0, 1, 1):
        assert StreamLife(LIFE).advance((tree,), 0, 1000, inf) == (Tree(),)


def test_ships_are_sorted_by_heading_and_fly_to_any_distance():
    south = planes_of(wlgol.load("glider"))[0].translate(100, 100)
    north, block, far = south.flip_x().flip_y(), Tree.box(0, 0, 2, 2), 2**998
    streamlife = StreamLife(LIFE)
    streamlife.advance((south | north | block,), 0, 4 * far, inf)
    assert streamlife.trees == (south.translate(far, far) | block, north.translate(-far, -far))


def test_passing_streams_cost_far_less_than_the_product_of_their_lengths():
    planes = (opposed_streams(random.Random(0), "glider", 400, 64),)
    squares_made = []
    for stepper in StreamLife(LIFE), HashLife(CONWAY.tables):
        _store.collect()
        before = _store.usage().nodes
        stepper.advance(planes, 0, 2**15, inf)
        squares_made.append(_store.usage().nodes - before)
    assert 5 * squares_made[0] < squares_made[1]


@pytest.mark.parametrize(
    ("lanes", "opposed_lanes"),
    [([0, 128], [64, 192]), ([0], [768])],
    ids=["interleaved", "on the same bits of the mask"],
)
def test_streams_in_other_lanes_pass_without_being_cut_finer(lanes, opposed_lanes):
    rng, streamlife, first, second = random.Random(0), StreamLife(LIFE), Tree(), Tree()
    for lane, opposed in zip(lanes, opposed_lanes, strict=True):
        first |= stream(rng, "glider", 100, lane)
        second |= stream(rng, "glider", 100, -opposed).flip_x().flip_y()
    streamlife.split(first, second)
    assert_follows_tiles(streamlife, first | second, [2**13])
    assert (streamlife.passes, streamlife.misses) == (1, 0)


def test_a_tiny_budget_cancels_and_deadlines_change_no_cell():
    def sometimes_cancel(_):
        if rng.random() < 0.15:
            raise watch.Cancelled

    rng, streamlife = random.Random(0), StreamLife(LIFE, 2)
    start = (opposed_streams(rng, "glider", 200, 30) | square_soup(100)[0].translate(-700, 700),)
    planes, generation, shortages = start, 0, _store.shortage_count()
    leave_room(MEGABYTE // 2)
    for _ in range(30):
        count, seconds = rng.randrange(1, 200), rng.choice([0.0003, 0.003])
        with suppress(watch.Cancelled), watch.watching(sometimes_cancel):
            streamlife.advance(planes, 0, count, monotonic() + seconds)
        planes, generation = streamlife.advance(planes, 0, count, inf), generation + count
    assert _store.shortage_count() > shortages + 2
    assert planes == advanced("tiles", start, generation)


@pytest.mark.parametrize("rule", ["B3/S23", "B2/S345/4", "WireWorld"])
def test_a_given_level_returns_only_the_centre(rule):
    soup = wlgol.load("random:128x128:0.4:1", rule=rule)
    planes, dynamics = planes_of(soup), dynamics_of(soup.rule)
    level = max(tree.level for tree in planes)
    side = 2 ** (level - 1)
    box = -side // 2, -side // 2, side, side
    expected = tuple(tree.crop(*box) for tree in advanced("tiles", planes, 31, dynamics))
    for stepper in filter(None, [dynamics.hashlife_stepper(1), dynamics.streamlife_stepper(1)]):
        assert stepper.advance(planes, 0, 31, inf, level) == expected
