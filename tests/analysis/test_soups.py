"""The compiled soup engine, against apgluxe's answers and against the general census."""

import json
from collections import Counter
from pathlib import Path

import pytest

from wlgol import Pattern, Rule, census, load
from wlgol.analysis.soups import SoupCounter, census_soups
from wlgol.formats.apg_soup import SOUP_SYMMETRIES
from wlgol.kernels import _simd

ANSWERS = json.loads((Path(__file__).parents[1] / "data/census-answers.json").read_text())
GLIDER = load("glider")


def run_on_board(pattern):
    left, top, _, height = pattern.bbox
    rows = [0] * height
    for x, y in pattern.cells():
        rows[y - top] |= 1 << x - left
    codes = SoupCounter(pattern.rule).runner.census(left, top, tuple(rows))
    return None if codes is None else Counter(codes)


@pytest.fixture(params=_simd.available())
def _variant(request):
    before = _simd.selected()
    _simd.select(request.param)
    yield
    _simd.select(before)


@pytest.mark.usefixtures("_variant")
def test_every_soup_has_the_objects_that_apgluxe_finds():
    counter = SoupCounter(Rule("Life"))
    found = {each["seed"]: Counter(counter.codes(each["seed"], "C1")) for each in ANSWERS}
    assert found == {each["seed"]: each["objects"] for each in ANSWERS}


@pytest.mark.parametrize("symmetry", SOUP_SYMMETRIES)
def test_each_symmetry_agrees_with_the_census(symmetry):
    codes = SoupCounter(Rule("Life")).codes("k_test0", symmetry)
    assert Counter(codes) == census(load(f"soup:k_test0:{symmetry}")).counts


@pytest.mark.usefixtures("_variant")
@pytest.mark.parametrize(
    "rule", ["B36/S125", "B3/S2-i34q", "B2-a/S12", "B2/S34H", "B0123478/S1234678", "B017/S1"]
)
def test_other_rules_agree_with_the_census(rule):
    counter = SoupCounter(Rule(rule))
    for seed in (f"k_test{number}" for number in range(6)):
        assert Counter(counter.codes(seed, "C1")) == census(load(f"soup:{seed}", rule)).counts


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
    found = census(pattern)
    assert found.settles_at > 800
    assert run_on_board(pattern) == found.counts


def test_a_convoy_outlives_the_board():
    convoy = GLIDER | GLIDER.translate(30, 0) | GLIDER.translate(6, 0)
    pattern = convoy.translate(300, 300) | load("rabbits")
    assert run_on_board(pattern) == census(pattern).counts


def test_what_outgrows_the_board_goes_to_the_general_census():
    assert run_on_board(load("block-layer")) is None
    codes = Counter(SoupCounter(Rule("HighLife")).codes("k_x46", "C1"))
    assert codes["zz_REPLICATOR"] == 1


def test_a_rule_of_longer_range_goes_to_the_general_census():
    rule = Rule("R2,C0,M0,S5..9,B8..9,NM")
    expected = sum((census(load(f"soup:k_{n}", rule)).counts for n in range(5)), Counter())
    assert expected
    assert census_soups(rule, "C1", "k_", range(5)).counts == expected


@pytest.mark.parametrize("rule", ["B2/S", "B1/S012345678", "B34/S34"])
def test_an_explosion_is_counted_as_one(rule):
    assert census_soups(Rule(rule), "D8_1", "k_test", range(3)).counts == {"zz_EXPLOSIVE": 3}


def test_an_empty_board():
    assert SoupCounter(Pattern().rule).runner.census(0, 0, ()) == []
