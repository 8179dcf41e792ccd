"""The public Pattern, against dictionaries of states."""

import copy
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wlgol
from wlgol import LimitError, Pattern, PatternError, Rule, RuleError
from wlgol.life.pattern import assemble, painted, replace
from wlgol.trees._tree import Tree

GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
SIX_STATES = "345/2/6"

near = st.integers(-20, 20)
state_maps = st.dictionaries(st.tuples(near, near), st.integers(1, 5), max_size=60)


def pattern_of(states):
    pattern = Pattern(SIX_STATES)
    for state in range(1, 6):
        cells = Tree.from_cells(cell for cell in states if states[cell] == state)
        pattern = painted(pattern, cells, state)
    return pattern


def states_of(pattern):
    return {cell: pattern[cell] for cell in pattern.cells()}


def vast():
    return assemble([Tree.box(3, -5, 2**38, 2**38)], Rule("Life"))


def test_an_empty_pattern():
    empty = Pattern()
    assert (empty.population, empty.bbox, empty.generation, empty.comments) == (0, None, 0, ())
    assert empty.rule == "B3/S23"
    assert not empty
    assert empty.to_numpy().shape == (0, 0)
    assert empty == empty.rotate().flip_x().translate(2**2000, 0).advance(10)


@given(state_maps, state_maps)
def test_set_operations_keep_the_state_on_the_left(left, right):
    a, b = pattern_of(left), pattern_of(right)
    either = right | left
    assert states_of(a | b) == either
    assert states_of(a & b) == {cell: left[cell] for cell in left.keys() & right.keys()}
    assert states_of(a ^ b) == {cell: either[cell] for cell in left.keys() ^ right.keys()}
    assert states_of(a - b) == {cell: left[cell] for cell in left.keys() - right.keys()}
    assert (a | b).population == len(either)


def test_operations_keep_the_generation_and_comments_on_the_left():
    left = replace(Pattern.from_cells(GLIDER), generation=7, comments=["mine"])
    right = replace(Pattern.from_cells([(9, 9)]), generation=9, comments=["theirs"])
    edited = (left | right).rotate().translate(1, 1).crop(0, 0, 5, 5).with_rule("HighLife")
    assert (edited.generation, edited.comments) == (7, ("mine",))
    assert (edited.advance(3).generation, edited.advance(3).comments) == (10, ("mine",))


def test_different_rules_do_not_combine():
    with pytest.raises(RuleError, match="B3/S23 and B36/S23"):
        Pattern() | Pattern("HighLife")


@given(state_maps.filter(bool), st.integers(-5, 5))
def test_turns_and_flips_keep_the_corner_in_place(states, turns):
    pattern = pattern_of(states)
    array, corner = pattern.to_numpy(), pattern.bbox[:2]
    assert pattern.rotate(turns) == Pattern.from_numpy(np.rot90(array, -turns), SIX_STATES, corner)
    assert pattern.flip_x() == Pattern.from_numpy(np.fliplr(array), SIX_STATES, corner)
    assert pattern.flip_y() == Pattern.from_numpy(np.flipud(array), SIX_STATES, corner)


@given(state_maps, near, near, st.integers(0, 40), st.integers(0, 40), st.sampled_from([0, 2**63]))
def test_to_numpy_over_a_box(states, left, top, width, height, far):
    pattern = pattern_of(states).translate(far, -far)
    array = pattern.to_numpy((left + far, top - far, width, height))
    assert (array.dtype, array.shape) == (np.uint8, (height, width))
    assert array.tolist() == [
        [states.get((left + x, top + y), 0) for x in range(width)] for y in range(height)
    ]


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint64, np.float32])
def test_from_numpy_takes_any_numeric_type_and_layout(dtype):
    array = np.random.default_rng(1).integers(0, 2, (70, 300)).astype(dtype).T[::2]
    pattern = Pattern.from_numpy(array, origin=np.array([-9, 4]))
    assert np.array_equal(pattern.to_numpy((-9, 4, 70, 150)), array)


def test_all_256_states_survive_an_array():
    array = np.arange(256).reshape(16, 16)
    assert np.array_equal(Pattern.from_numpy(array, "/2/256").to_numpy(), array)


@pytest.mark.parametrize(
    ("array", "message"),
    [
        ([1, 0], "2 dimensions, not 1"),
        ([["o"]], "whole numbers"),
        ([[0, 2]], r"array\[0, 1\] is 2, but the states of B3/S23 are 0 to 1"),
        ([[256]], "is 256"),
        ([[-255]], "is -255"),
        ([[0.5]], "is 0.5"),
        ([[float("nan")]], "is nan"),
    ],
)
def test_from_numpy_refuses_what_is_not_a_state(array, message):
    with pytest.raises(PatternError, match=message):
        Pattern.from_numpy(array)


def test_numpy_integers_do_not_overflow():
    largest = np.int64(2**63 - 1)
    pattern = Pattern.from_cells(np.array([[largest, 0]])).translate(largest, np.uint8(200))
    assert pattern.bbox == (2**64 - 2, 200, 1, 1)


@given(state_maps, st.integers(3, 9))
def test_with_rule_drops_the_states_that_the_rule_lacks(states, count):
    changed = pattern_of(states).with_rule(f"/2/{count}")
    assert states_of(changed) == {cell: state for cell, state in states.items() if state < count}
    live = [cell for cell, state in states.items() if state == 1]
    assert changed.with_rule("Life") == Pattern.from_cells(live)


@pytest.mark.parametrize(
    ("grid", "bbox"),
    [("T5,4", (-2, -2, 5, 4)), ("T0,3", (-50, -1, 100, 3)), ("K7,7*", (-3, -3, 7, 7))],
)
def test_edits_stay_on_a_bounded_grid(grid, bbox):
    square = Pattern.from_numpy(np.ones((100, 100)), origin=(-50, -50))
    bounded = square.crop(*bbox).with_rule(f"B3/S23:{grid}")
    assert bounded.bbox == bbox
    assert bounded == painted(Pattern(bounded.rule), Tree.box(-50, -50, 100, 100), 1)
    assert bounded.translate(0, 1) == bounded


def test_new_cells_off_the_grid_are_refused():
    with pytest.raises(PatternError, match=r"top-left cell is \(-4, -4\)"):
        Pattern.from_numpy(np.ones((8, 8)), "B3/S23:T8,8")
    assert Pattern.from_numpy(np.ones((8, 8)), "B3/S23:T8,8", (-4, -4)).population == 64


@pytest.mark.parametrize(("rule", "alike"), [("B3/S23", 1), ("B03/S238", 1), ("B03/S23", 2)])
def test_only_an_alternating_rule_makes_parity_count(rule, alike):
    pattern = Pattern.from_cells(GLIDER, rule)
    assert len({replace(pattern, generation=g, comments=[str(g)]) for g in range(4)}) == alike


def test_cells_and_rule_decide_equality():
    glider = Pattern.from_cells(GLIDER)
    assert glider.advance(4) == glider.translate(1, 1) != glider
    assert glider != glider.with_rule("HighLife")
    assert glider != GLIDER


@given(state_maps)
def test_pickles_keep_everything(states):
    pattern = replace(pattern_of(states), generation=2**99, comments=["é", ""])
    for twin in pickle.loads(pickle.dumps(pattern)), copy.deepcopy(pattern):
        assert (twin, twin.generation, twin.comments) == (pattern, 2**99, ("é", ""))


def test_a_pickle_never_expands_the_tree():
    data = pickle.dumps(vast())
    assert len(data) < 10_000
    assert pickle.loads(data) == vast()


def test_pickles_of_the_first_format_still_load():
    leaf = b"\4\0" + b"\2\0\4\0\7\0" + bytes(26)
    parts = (leaf,), "B3/S23", 0, ()
    glider = Pattern.from_cells(GLIDER).translate(-8, -8)
    assert wlgol.life.pattern._unpickle(1, parts) == glider


def test_a_pickle_of_a_newer_format_is_refused():
    restore, (version, parts) = Pattern().__reduce__()
    with pytest.raises(PatternError, match="newer wlgol"):
        restore(version + 2, parts)  # 2 is that of patterns whose rule has a text


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: vast().to_numpy(),
        lambda: Pattern().to_numpy((0, 0, 2**80, 0)),
        lambda: Pattern.from_numpy(np.broadcast_to(True, (2**25, 2**25))),
        lambda: Pattern().advance(2**1024 + 1),
        lambda: Pattern().advance(2**1024).advance(),
    ],
)
def test_limits(attempt):
    with pytest.raises(LimitError):
        attempt()


@pytest.mark.parametrize(
    ("attempt", "error"),
    [
        (lambda p: p.advance(-1), ValueError),
        (lambda p: p.advance(1.0), TypeError),
        (lambda p: p.advance(engine="quick"), ValueError),
        (lambda p: p.advance(threads=0), ValueError),
        (lambda p: p.translate(0.5, 0), TypeError),
        (lambda p: p.crop(0, 0, -1, 1), ValueError),
        (lambda p: p.to_numpy((0, 0, 1, -1)), ValueError),
        (lambda p: p.with_rule("B9"), RuleError),
        (lambda p: p[0], TypeError),
        (lambda p: list(p), TypeError),
        (lambda p: p | {(0, 0)}, TypeError),
        (lambda p: setattr(p, "generation", 1), AttributeError),
        (lambda p: p.from_cells([(0.5, 0)]), TypeError),
        (lambda p: p.from_cells([(0, 0, 1)]), ValueError),
    ],
)
def test_bad_arguments(attempt, error):
    with pytest.raises(error):
        attempt(Pattern.from_cells(GLIDER))


def test_repr():
    expected = "<Pattern rule=B3/S23 generation=0 population=5 bbox=(0, 0, 3, 3)>"
    assert repr(Pattern.from_cells(GLIDER)) == expected


def test_threads_share_patterns():
    soup = Pattern.from_numpy(np.random.default_rng(2).random((200, 200)) < 0.4)

    def work(shift):
        return soup.translate(shift, 0).rotate().advance(20).translate(-shift, 0)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(40))) == {soup.rotate().advance(20)}


def test_plain_use_loads_nothing_heavy():
    script = """
import sys
from wlgol import dumps, identify, load, loads
dumps(load("glider").rotate().advance(9)), identify(loads("3o!"))
print([name for name in ("numpy", "PIL", "pywayland") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_the_public_names_exist():
    assert [getattr(wlgol, name).__name__ for name in dir(wlgol)] == sorted(wlgol.__all__)
    assert not hasattr(wlgol, "lode")
