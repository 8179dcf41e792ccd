"""Trees against Python sets, near the origin and at any distance."""

import gc
import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wlgol import LimitError
from wlgol.errors import PatternError
from wlgol.store._store import collect, set_budget, usage
from wlgol.trees._packing import pack, unpack
from wlgol.trees._tree import Tree
from wlgol.watch import Cancelled, watching

LIMIT = 2**1024

near = st.integers(-70, 70)
anchors = st.sampled_from([0, 1000, 2**31, 2**61, 2**62, 2**63, 2**64, 3**100, 2**1000])
coordinates = near | st.builds(
    lambda a, sign, d: a * sign + d, anchors, st.sampled_from([1, -1]), near
)
cell_sets = st.sets(st.tuples(near, near), max_size=80) | st.sets(
    st.tuples(coordinates, coordinates), max_size=12
)


def assert_holds(tree, cells):
    assert list(tree.cells()) == sorted(cells, key=lambda cell: cell[::-1])
    assert tree.population == len(cells)
    assert tree == Tree.from_cells(cells)
    assert hash(tree) == hash(Tree.from_cells(cells))
    assert bool(tree) == bool(cells)
    assert tree.bbox == box_round(cells)


def box_round(cells):
    if not cells:
        return None
    xs, ys = zip(*cells, strict=True)
    return min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1


def soup(side, seed):
    chance = random.Random(seed)
    span = range(-side // 2, side // 2)
    return {cell for cell in itertools.product(span, span) if chance.random() < 0.5}


@given(cell_sets, cell_sets, cell_sets)
def test_set_operations(first, second, shared):
    first, second = first | shared, second | shared
    a, b = Tree.from_cells(first), Tree.from_cells(second)
    assert_holds(a | b, first | second)
    assert_holds(a & b, first & second)
    assert_holds(a ^ b, first ^ second)
    assert_holds(a - b, first - second)


@given(cell_sets, cell_sets)
def test_contains(cells, probes):
    tree = Tree.from_cells(cells)
    assert {cell for cell in cells | probes if tree.contains(*cell)} == cells


@given(cell_sets, coordinates, coordinates)
def test_translate(cells, dx, dy):
    assert_holds(Tree.from_cells(cells).translate(dx, dy), {(x + dx, y + dy) for x, y in cells})


@pytest.mark.parametrize("dx", [-33, -16, -1, 0, 7, 15, 32, 64])
@pytest.mark.parametrize("dy", [-64, -15, 0, 1, 48])
def test_translate_a_soup(dx, dy):
    cells = soup(64, seed=1)
    assert_holds(Tree.from_cells(cells).translate(dx, dy), {(x + dx, y + dy) for x, y in cells})


@given(cell_sets)
def test_reflections(cells):
    tree = Tree.from_cells(cells)
    assert_holds(tree.flip_x(), {(-1 - x, y) for x, y in cells})
    assert_holds(tree.flip_y(), {(x, -1 - y) for x, y in cells})
    assert_holds(tree.transpose(), {(y, x) for x, y in cells})


@given(cell_sets, coordinates, coordinates, coordinates, coordinates)
def test_crop(cells, x1, y1, x2, y2):
    (left, right), (top, bottom) = sorted((x1, x2)), sorted((y1, y2))
    inside = {(x, y) for x, y in cells if left <= x < right and top <= y < bottom}
    box = left, top, right - left, bottom - top
    assert_holds(Tree.from_cells(cells).crop(*box), inside)
    assert_holds(Tree.from_cells(cells) & Tree.box(*box), inside)


@given(coordinates, coordinates, st.integers(0, 40), st.integers(0, 40))
def test_small_boxes(x, y, width, height):
    cells = set(itertools.product(range(x, x + width), range(y, y + height)))
    assert_holds(Tree.box(x, y, width, height), cells)


def test_operations_on_a_vast_box_never_expand_it():
    width, height = 3**600, 5**400
    box = Tree.box(-7, 11, width, height)
    assert (box.bbox, box.population) == ((-7, 11, width, height), width * height)
    assert (box ^ box.translate(1, 1)).population == 2 * (width + height - 1)
    assert box.transpose().flip_x() == Tree.box(-11 - height, -7, height, width)
    assert unpack(pack(box)) == box


def test_cells_reach_the_limit_and_go_no_further():
    corners = {(-LIMIT, -LIMIT), (LIMIT - 1, LIMIT - 1)}
    assert_holds(Tree.from_cells(corners), corners)
    across = Tree.from_cells([(-LIMIT, 0)]).translate(2 * LIMIT - 1, 0)
    assert_holds(across, {(LIMIT - 1, 0)})


@pytest.mark.parametrize(
    "make",
    [
        lambda: Tree.from_cells([(LIMIT, 0)]),
        lambda: Tree.from_cells([(0, -LIMIT - 1)]),
        lambda: Tree.box(0, 0, LIMIT + 1, 1),
        lambda: Tree.box(0, 0, 1, 1).translate(LIMIT, 0),
        lambda: Tree.box(0, 0, 1, 1).translate(0, -(2**10_000_000)),
    ],
)
def test_coordinates_past_the_limit_are_refused(make):
    with pytest.raises(LimitError, match=r"2\^1024"):
        make()


def test_a_row_too_long_to_list_is_refused():
    with pytest.raises(LimitError, match="too long"):
        next(Tree.box(0, 0, 2**38, 2**38).cells())


def test_reading_endless_cells_can_be_cancelled():
    def cancel(_):
        raise Cancelled

    with watching(cancel), pytest.raises(Cancelled):
        Tree.from_cells(itertools.repeat((0, 0)))


@given(cell_sets)
def test_packing_round_trips(cells):
    assert_holds(unpack(pack(Tree.from_cells(cells))), cells)


@given(st.data())
def test_damaged_packing_gives_a_sound_tree_or_an_error(data):
    records = bytearray(pack(Tree.from_cells([(0, 0), (-40, 3), (200, 9)])))
    records[data.draw(st.integers(0, len(records) - 1))] = data.draw(st.integers(0, 255))
    try:
        tree = unpack(bytes(records[: data.draw(st.integers(0, len(records)))]))
    except PatternError:
        return
    assert_holds(tree, set(tree.cells()))


def test_a_long_operation_can_be_cancelled_and_leaves_nothing_charged():
    def cancel(_):
        raise Cancelled

    large = Tree.from_cells((x, x * x % 1_000_003) for x in range(60_000))
    charged = usage().charged
    with watching(cancel), pytest.raises(Cancelled):
        large.translate(1, 1).transpose().translate(3, 3)
    gc.collect()
    assert usage().charged <= charged
    assert large.translate(1, 1).translate(-1, -1) == large


def test_operations_survive_collections_under_a_small_budget():
    cells = soup(128, seed=3)
    tree = Tree.from_cells(cells)
    gc.collect()
    collect()
    before = usage()
    set_budget(before.in_use + before.charged + 2**18)
    try:
        for _ in range(400):
            tree = tree.translate(1, 2) | tree.translate(1, 2).crop(-9, -9, 999, 999)
        with pytest.raises(LimitError, match="memory limit"):
            Tree.from_cells((x, x * x % 1_000_003) for x in range(60_000))
    finally:
        set_budget(before.budget)
    assert_holds(tree, {(x + 400, y + 800) for x, y in cells})
