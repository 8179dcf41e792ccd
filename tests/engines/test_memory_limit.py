"""What works, and what stops, when the budget is spent."""

import pickle
import random
from math import inf

import pytest

import wlgol
from tests.engines.helpers import CONWAY, MEGABYTE, advanced, leave_room
from wlgol import watch
from wlgol.hashlife._hashlife import HashLife
from wlgol.life.pattern import planes_of
from wlgol.store import _store
from wlgol.store._collector import ThrashMeter
from wlgol.trees import _bands
from wlgol.trees._packing import pack, unpack, weigh
from wlgol.trees._tree import Tree


def scattered(count, seed, reach):
    rng = random.Random(seed)
    return {(rng.randrange(-reach, reach), rng.randrange(-reach, reach)) for _ in range(count)}


def test_reading_a_tree_needs_no_memory():
    cells = scattered(3000, 0, 2**40) | {(1, 2)}
    tree, other = Tree.from_cells(cells), Tree.box(0, 0, 4, 4)
    xs, ys = zip(*cells, strict=True)
    _store.set_budget(1)
    before = _store.usage()
    assert tree.bbox == (min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
    assert repr(tree) == f"<Tree of 3001 cells in {tree.bbox}>"
    assert set(tree.cells()) == cells
    assert _bands.population((tree, other)) == len(list(_bands.cells((tree, other)))) == 3016
    states = bytearray(9)
    _bands.mark_states(tree, memoryview(states).cast("B", (3, 3)), 0, 0, 1)
    assert list(states) == [0, 0, 0, 0, 0, 0, 0, 2, 0]
    packed = pack(tree)
    assert _store.usage() == before
    _store.set_budget(_store.default_budget())
    assert unpack(packed) == tree


@pytest.mark.parametrize("seed", range(12))
def test_several_trees_are_read_as_their_union(seed):
    rng = random.Random(seed)
    reaches = [rng.choice([5, 40, 300, 2**70]) for _ in range(rng.randrange(2, 9))]
    sets = [scattered(rng.choice([0, 3, 400]), rng.random(), reach) for reach in reaches]
    trees, union = tuple(map(Tree.from_cells, sets)), set().union(*sets)
    assert _bands.population(trees) == len(union)
    assert list(_bands.cells(trees)) == sorted(union, key=lambda cell: cell[::-1])


def test_a_union_of_vast_boxes_is_counted_at_once():
    side = 2**200
    boxes = Tree.box(-3, -3, side, side), Tree.box(4, 4, side, side)
    assert _bands.population(boxes) == 2 * side**2 - (side - 7) ** 2


def test_counting_can_be_cancelled_and_taken_up_again():
    def cancel(_):
        raise watch.Cancelled

    tree = Tree.from_cells(scattered(6000, 0, 2**61))
    with watch.watching(cancel), pytest.raises(watch.Cancelled):
        _ = tree.population
    assert tree.population == 6000


@pytest.mark.parametrize("suffix", ["rle", "mc"])
def test_a_run_that_stopped_at_the_limit_can_be_saved(suffix, tmp_path):
    kept = [wlgol.load("random:64x64:0.3:1", rule="B2/S/3")]
    leave_room(MEGABYTE)
    with pytest.raises(wlgol.LimitError, match="memory limit"):  # noqa: PT012
        while True:
            kept.append(kept[-1].advance(20))
    wlgol.save(kept[-1], tmp_path / f"last.{suffix}")
    pickled = pickle.dumps(kept[-1])
    _store.set_budget(_store.default_budget())
    assert wlgol.load(tmp_path / f"last.{suffix}") == pickle.loads(pickled) == kept[-1]


def test_going_over_budget_is_bounded_and_ends_with_its_block():
    tree = Tree.from_cells(scattered(2000, 0, 10**5))
    leave_room(0)
    with _store.allow_over_budget():
        moved = tree.translate(1, 1)
        with pytest.raises(wlgol.LimitError):
            _store.require(2 * _store.usage().budget + 17 * MEGABYTE, "an array")
    with pytest.raises(wlgol.LimitError):
        moved.translate(1, 1)


def test_each_group_weighs_what_it_adds():
    small, large = Tree.box(0, 0, 1, 1), Tree.from_cells(scattered(500, 0, 10**5))
    _, again, added, both = weights = weigh([(small,), (small,), (large,), (small, large)])
    assert weights[0] == 3 * 48
    assert again == both == 0
    assert added > 500 * 48


@pytest.mark.parametrize(("share", "expected"), [(0.3, False), (0.9, True)])
def test_thrashing_is_a_lasting_share_of_the_time(share, expected):
    meter = ThrashMeter()
    verdicts = [meter.record(share * 0.1, 50 + tenth / 10) for tenth in range(30)]
    assert not any(verdicts[:9])
    assert verdicts[12:] == [expected] * 18
    assert not meter.record(0.1, 60)


@pytest.mark.parametrize(
    "step",
    [
        lambda planes: advanced("tiles", planes, 1),
        lambda planes: HashLife(CONWAY.tables).advance(planes, 0, 16, inf),
    ],
)
def test_a_run_that_mostly_collects_stops_and_says_why(step, monkeypatch):
    ballast = Tree.from_cells(scattered(20_000, 0, 10**6))
    planes = planes_of(wlgol.load("random:2048x2048:0.4:1"))
    leave_room(6 * MEGABYTE)
    monkeypatch.setattr(ThrashMeter, "record", lambda *_: True)
    with pytest.raises(wlgol.LimitError, match="most of the time goes to collecting"):  # noqa: PT012
        for _ in range(20):
            planes = step(planes)
    assert (ballast | Tree.box(0, 0, 2, 1)).population == 20_002
