"""What search scripts use: parts, copies, orientations, and turning about a point."""

import random

import numpy as np
import pytest

import wlgol
from wlgol import Pattern
from wlgol.life import planes as plane_ops
from wlgol.life.orientation import HEXAGONAL, SQUARE, TRIANGULAR
from wlgol.life.rule import LIFE, dynamics_of
from wlgol.trees._tree import Tree

GLIDER = wlgol.load("glider")
BLOCK = wlgol.load("block")


def states_of(pattern):
    return {cell: pattern[cell] for cell in pattern.cells()}


def sparse(seed, rule="Life", side=30):
    rng = np.random.default_rng(seed)
    states = rng.integers(1, wlgol.Rule(rule).states, (side, side))
    return Pattern.from_numpy(states * (rng.random((side, side)) < 0.15), rule, (-9, -7))


@pytest.mark.parametrize("rule", ["Life", "/2/3"])
def test_components_are_connected_and_apart_and_add_up(rule):
    pattern = sparse(1, rule)
    parts = pattern.components()
    assert {cell: state for part in parts for cell, state in states_of(part).items()} == states_of(
        pattern
    )
    owner = {cell: number for number, part in enumerate(parts) for cell in part.cells()}
    for (x, y), number in owner.items():
        assert {owner.get((x + dx, y + dy), number) for dx, dy in SQUARE.adjacent} == {number}
    assert [next(part.cells())[::-1] for part in parts] == sorted(
        next(part.cells())[::-1] for part in parts
    )
    assert (len(GLIDER.components()), len(wlgol.load("pulsar").components())) == (1, 12)
    assert Pattern().components() == []


def test_hexagons_do_not_touch_across_the_other_diagonal():
    assert len(Pattern.from_cells([(1, 0), (0, 1)], "B2/S34H").components()) == 2
    assert len(Pattern.from_cells([(0, 0), (1, 1)], "B2/S34H").components()) == 1


@pytest.mark.parametrize("rule", ["Life", "/2/3"])
@pytest.mark.parametrize("seed", range(3))
def test_find_gives_the_components_of_that_shape(rule, seed):
    pattern = sparse(seed, rule)
    parts = pattern.components()
    for target in random.Random(seed).sample(parts, 8):
        moves = [(part.bbox[0] - target.bbox[0], part.bbox[1] - target.bbox[1]) for part in parts]
        expected = [m for m, part in zip(moves, parts, strict=True) if target.translate(*m) == part]
        assert pattern.find(target) == sorted(expected, key=lambda move: move[::-1])


def test_find_in_a_huge_pattern_and_its_errors():
    far = wlgol.load("gosper-gun").advance(30 * 2**64) | BLOCK.translate(-(2**90), 5)
    assert (-(2**90), 5) in far.find(BLOCK)
    with pytest.raises(wlgol.LimitError):
        far.find(wlgol.load("gosper-gun").advance(90).components()[-1])
    with pytest.raises(ValueError, match="empty"):
        far.find(Pattern())
    with pytest.raises(wlgol.RuleError):
        far.find(BLOCK.with_rule("HighLife"))


@pytest.mark.parametrize(
    ("rule", "count"), [("Life", 8), ("B2/S34H", 12), ("B2/S013V", 8), ("W22", 2), ("W30", 1)]
)
def test_orientations_evolve_alike(rule, count):
    soup = wlgol.load("random:9x7:0.5:3", rule=rule)
    images = soup.orientations()
    assert (images[0], len(set(images)), len(images)) == (soup, count, count)
    assert len({image.advance(12).population for image in images}) == 1
    assert {image.bbox[:2] for image in images} == {soup.bbox[:2]}


def test_orientations_are_distinct_and_fit_the_grid():
    assert [len(wlgol.load(name).orientations()) for name in ("block", "blinker")] == [1, 2]
    assert len(Pattern.from_cells([(x, 0) for x in range(-4, 4)], "Life:T8,2").orientations()) == 1


@pytest.mark.parametrize(("lattice", "count"), [(SQUARE, 8), (HEXAGONAL, 12), (TRIANGULAR, 4)])
def test_a_lattice_maps_trees_as_it_maps_cells(lattice, count):
    cells = list(sparse(4).cells())
    assert len(set(lattice.orientations)) == count
    assert {lattice.flip_x, lattice.flip_y, lattice.turn} <= set(lattice.orientations)
    for orientation in lattice.orientations:
        (tree,) = plane_ops.oriented((Tree.from_cells(cells),), orientation, dynamics_of(LIFE))
        assert set(tree.cells()) == {orientation.map(*cell) for cell in cells}


def test_turning_about_a_point():
    cell = Pattern.from_cells([(5, 2)])
    images = [
        (cell.rotate(about=(0, 0)), (-2, 5)),
        (cell.rotate(2, about=(1, 1)), (-3, 0)),
        (cell.rotate(-1, about=(0.5, 0.5)), (2, -4)),
        (cell.flip_x(about=(1, 99)), (-3, 2)),
        (cell.flip_x(about=0.5), (-4, 2)),
        (cell.flip_y(about=(0, 2**80)), (5, 2**81 - 2)),
        (cell.flip_y(about=-1), (5, -4)),
        (cell.rotate(2, about=(2**80 + 1, 0.5)), (2**81 - 3, -1)),
        (cell.flip_x(about=np.uint8(200)), (395, 2)),
    ]
    assert [next(image.cells()) for image, _ in images] == [place for _, place in images]
    assert GLIDER.rotate(about=(3, 4)).advance(7) == GLIDER.advance(7).rotate(about=(3, 4))
    with pytest.raises(ValueError, match="land on cells"):
        cell.rotate(about=(0.5, 0))
    with pytest.raises(ValueError, match="land on cells"):
        cell.flip_x(about=0.3)


def test_comments_and_generation():
    noted = GLIDER.advance(5).with_comments(["one", "", "two\r\nthree"]).with_generation(0)
    assert (noted.comments, noted.generation) == (("one", "", "two", "three"), 0)
    assert (noted, noted.with_comments("a b").comments) == (GLIDER.advance(5), ("a b",))
    with pytest.raises(ValueError, match="negative"):
        GLIDER.with_generation(-1)
    blinking = GLIDER.with_rule("B03/S23").advance(3)
    assert blinking.with_generation(1).advance(5) == blinking.advance(5)
    with pytest.raises(wlgol.RuleError, match="odd and even"):
        blinking.with_generation(0)


def test_subsets_and_arrays():
    both = GLIDER | BLOCK.translate(9, 9)
    assert (both >= GLIDER, both >= GLIDER, both <= GLIDER, Pattern() <= GLIDER) == (1, 1, 0, 1)
    assert not Pattern.from_numpy([[1]], "/2/4") <= Pattern.from_numpy([[3]], "/2/4")
    assert np.asarray(GLIDER).tolist() == GLIDER.to_numpy().tolist()
    assert np.asarray(GLIDER, float).dtype == float


@pytest.mark.parametrize("rule", ["Life", "/2/3:T20,20", "B03/S23", "LifeHistory"])
@pytest.mark.parametrize(("generations", "step"), [(0, 1), (40, 1), (41, 7), (700, 300)])
def test_populations_are_those_of_each_step(rule, generations, step):
    pattern = wlgol.load("r-pentomino").with_rule(rule).advance(1)
    expected = [pattern.advance(count).population for count in range(0, generations + 1, step)]
    assert pattern.populations(generations, step=step) == expected


def test_populations_of_what_tiles_cannot_hold_and_bad_counts():
    assert (GLIDER | GLIDER.translate(2**200, 0)).populations(3) == [10] * 4
    with pytest.raises(ValueError, match="step"):
        GLIDER.populations(3, 0)
    with pytest.raises(wlgol.LimitError):
        GLIDER.populations(2**100)


@pytest.mark.parametrize("far", [0, -64, 2**1023 + 2, -(2**1024)], ids=["0", "near", "far", "edge"])
def test_triangles_are_found_and_replaced_only_the_same_way_up_at_any_distance(far):
    rule = "R1,C2,S1-2,B5,NL"
    pair = Pattern.from_cells([(0, 0), (1, 0)], rule).translate(4, 4)
    copy, turned_over = pair.translate(far, far), pair.translate(far + 11, far)
    assert (copy | turned_over).find(pair) == [(far, far)]
    assert not copy.replace(pair, Pattern(rule))
