"""The board, against apgluxe's answers and against the general census."""

import json
import pickle
import random
from collections import Counter
from pathlib import Path

import pytest

from wlgol import Pattern, Rule, census, load
from wlgol.analysis.board import settling, shapes
from wlgol.analysis.board.settling import ash_on_board, board_for
from wlgol.analysis.census import general_census
from wlgol.analysis.soups import census_soups
from wlgol.analysis.trajectory import Advancer
from wlgol.formats.apg_soup import SOUP_SYMMETRIES
from wlgol.kernels import _simd

ANSWERS = json.loads((Path(__file__).parents[1] / "data/census-answers.json").read_text())
GLIDER = load("glider")


def run_on_board(pattern):
    with board_for(pattern.rule, pattern.generation) as board:
        return Counter(board.codes()) if board.settle(pattern, 100_000) else None


def without_board(pattern, max_generations=100_000):
    return general_census(pattern, max_generations, Advancer())


def counts_of_soup(seed, symmetry="C1", rule="Life"):
    """The seed ends in one digit."""
    number = int(seed[-1])
    return census_soups(Rule(rule), symmetry, seed[:-1], range(number, number + 1)).counts


@pytest.fixture(params=_simd.available())
def _variant(request):
    before = _simd.selected()
    _simd.select(request.param)
    settling._idle.clear()  # a board compiles its rule for one variant
    yield
    settling._idle.clear()
    _simd.select(before)


@pytest.mark.usefixtures("_variant")
def test_every_soup_has_the_objects_that_apgluxe_finds():
    found = {each["seed"]: counts_of_soup(each["seed"]) for each in ANSWERS}
    assert found == {each["seed"]: each["objects"] for each in ANSWERS}


@pytest.mark.parametrize("symmetry", SOUP_SYMMETRIES)
def test_each_symmetry_agrees_with_the_census(symmetry):
    expected = without_board(load(f"soup:k_test0:{symmetry}")).counts
    assert counts_of_soup("k_test0", symmetry) == expected


RULES = [
    *["Life", "B36/S125", "B3/S2-i34q", "B2-a/S12", "B2/S34H", "B0123478/S1234678", "B017/S1"],
    *["23/3/3", "3458/37/4", "124567/378/8", "g5b3s2-i34q"],
]


@pytest.mark.usefixtures("_variant")
@pytest.mark.parametrize("rule", RULES)
def test_the_board_finds_the_objects_places_and_time_that_the_general_census_does(rule):
    on_board = 0
    for number in range(6):
        pattern = load(f"random:12x12:0.4:{number}", rule).advance(number % 3)
        pattern = pattern.translate(7**number * 99, -(3**number**2))
        if ash_on_board(pattern, 3000, Advancer()):
            on_board += 1
            found, expected = census(pattern), without_board(pattern)
            assert list(found.counts.items()) == list(expected.counts.items())
            assert found == expected
    assert on_board >= 3


def test_the_lifespans_of_collisions_are_exact():
    ships = [load(name) for name in ("glider", "glider", "lwss", "hwss", "blinker")]
    choose = random.Random(1)
    for _ in range(120):
        pattern = Pattern()
        for _ in range(3):
            ship = choose.choice(ships).advance(choose.randrange(4)).rotate(choose.randrange(4))
            pattern |= ship.translate(choose.randrange(24), choose.randrange(24))
        ash = ash_on_board(pattern, 100_000, Advancer())
        assert ash.start.generation == without_board(pattern).settles_at


def test_places_are_found_only_when_they_are_asked_for():
    found = census(load("r-pentomino"))
    assert (found.counts["xq4_153"], "objects" in vars(found)) == (6, False)
    assert pickle.loads(pickle.dumps(found)) == without_board(load("r-pentomino"))
    assert not hasattr(found, "object")


@pytest.mark.parametrize(
    "target",
    [
        load("block").translate(400, 401),
        GLIDER.rotate(2).translate(500, 503),
        load("lwss").translate(700, 236),
        load("pentadecathlon").translate(300, 300),
    ],
    ids=["still life", "glider", "crossing ship", "oscillator"],
)
def test_a_ship_that_has_left_the_board_still_hits_what_is_in_its_way(target):
    pattern = GLIDER | target | load("beehive").translate(-100, 0)
    found = without_board(pattern)
    assert found.settles_at > 800
    assert run_on_board(pattern) == found.counts
    assert census(pattern) == found


def test_a_convoy_outlives_the_board():
    convoy = GLIDER | GLIDER.translate(30, 0) | GLIDER.translate(6, 0)
    pattern = convoy.translate(300, 300) | load("rabbits")
    assert run_on_board(pattern) == without_board(pattern).counts
    assert census(pattern) == without_board(pattern)


def test_what_outgrows_the_board_goes_to_the_general_census():
    assert run_on_board(load("block-layer")) is None
    codes = counts_of_soup("k_x46", rule="HighLife")
    assert codes["zz_REPLICATOR"] == 1


def test_a_rule_of_longer_range_goes_to_the_general_census():
    rule = Rule("R2,C0,M0,S5..9,B8..9,NM")
    expected = sum((census(load(f"soup:k_{n}", rule)).counts for n in range(5)), Counter())
    assert expected
    assert census_soups(rule, "C1", "k_", range(5)).counts == expected


@pytest.mark.parametrize(("rule", "code"), [("B2/S", "zz_EXPLOSIVE"), ("B1/S012345678", None)])
def test_what_passes_the_limits_of_the_board_is_named_by_the_general_census(rule, code):
    expected = without_board(load("soup:k_test0:D8_1", rule)).counts
    assert counts_of_soup("k_test0", "D8_1", rule) == expected
    assert code is None or expected == {code: 1}


def test_a_cluster_with_too_many_cells_goes_to_the_general_census(monkeypatch):
    monkeypatch.setattr(shapes, "_MAX_CELLS", 100)
    monkeypatch.setattr(settling, "_idle", {})
    assert run_on_board(load("pulsar")) is None
    assert census(load("pulsar")) == without_board(load("pulsar"))


def test_an_empty_board():
    assert run_on_board(Pattern()) == {}
    assert (census(Pattern()).objects, census(Pattern()).settles_at) == ((), 0)


def test_generations_soups_have_the_objects_that_apgluxe_finds():
    theirs = json.loads((Path(__file__).parents[1] / "data/generations-census.json").read_text())
    rule, soups = Rule(theirs["rule"]), range(theirs["soups"])
    assert census_soups(rule, "C1", theirs["seed_root"], soups).counts == theirs["counts"]


@pytest.mark.parametrize("rule", ["Life", "tlife"])
def test_the_quick_test_of_a_lifespan_never_passes_too_early(rule):
    passed = 0
    with board_for(Rule(rule)) as board:
        for number in range(60):
            assert board.settle(load(f"soup:k_test{number}", rule), 100_000)
            lifespan = board.lifespan()
            assert not any(board.settles_by(lifespan - early) for early in (1, 5, 30))
            passed += board.settles_by(lifespan + 48)
    assert passed > 45
