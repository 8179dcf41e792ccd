import doctest
import json
import pickle
import re
from collections import Counter
from functools import reduce
from operator import or_
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wlgol import LimitError, Pattern, RuleError, census, identify, load, loads
from wlgol.analysis.apgcode import known_names
from wlgol.analysis.census import general_census
from wlgol.analysis.trajectory import Advancer
from wlgol.cli import main
from wlgol.watch import Cancelled, watching

ANSWERS = json.loads((Path(__file__).parents[1] / "data/census-answers.json").read_text())
BLOCK, GLIDER = load("block"), load("glider")


def test_every_soup_has_the_objects_that_apgluxe_finds():
    found = {
        each["seed"]: general_census(load(f"soup:{each['seed']}"), 100_000, Advancer()).counts
        for each in ANSWERS
    }
    assert found == {each["seed"]: each["objects"] for each in ANSWERS}


def test_the_r_pentomino():
    found = census(load("r-pentomino"))
    assert found.settles_at == 1103
    assert list(Counter(each.name for each in found.objects).items()) == [
        *[("block", 8), ("glider", 6), ("blinker", 4), ("beehive", 4)],
        *[("boat", 1), ("ship", 1), ("loaf", 1)],
    ]
    assert pickle.loads(pickle.dumps(found)) == found


def test_each_named_code_is_one_object_in_its_canonical_form():
    rules = {"bomber": "HighLife", "moon": "Seeds"}
    names = {code: name for code, name in known_names().items() if code[0] == "x"}
    assert len(set(names.values())) == len(names) > 100
    for code, name in names.items():
        assert census(load(code, rules.get(name))).counts == {code: 1}


@settings(max_examples=40)
@given(
    st.integers(0, 10**6),
    st.sampled_from(["Life", "HighLife", "B2-a/S12", "B2/S34H", "B3/S23V", "B0123478/S1234678"]),
)
def test_the_objects_run_alone_add_up_to_the_pattern(seed, rule):
    pattern = load(f"random:10x10:0.4:{seed}", rule)
    found = census(pattern, 2000)
    if found.settles_at is None:
        return
    assert {each.pattern.generation for each in found.objects} <= {found.settles_at}
    for later in 0, 1, 50, 10_001:
        parts = [each.pattern.advance(later) for each in found.objects]
        whole = pattern.advance(found.settles_at + later)
        assert set(whole.cells()) == {cell for part in parts for cell in part.cells()}
        assert whole.population == sum(part.population for part in parts)


@pytest.mark.parametrize(
    ("rle", "counts"),
    [
        ("2ob2o$2ob2o!", {"xs4_33": 2}),
        ("2o$2o2$4o$o2bo!", {"xs10_32qr": 1}),
        ("2ob2o$2ob2o2$2ob2o$2ob2o!", {"xs4_33": 4}),
        ("2ob2o$2ob2o4$3o!", {"xs4_33": 2, "xp2_7": 1}),
    ],
    ids=["bi-block", "block on table", "four blocks", "with a blinker"],
)
def test_pseudo_objects_are_split(rle, counts):
    assert census(loads(rle)).counts == counts


@pytest.mark.parametrize(
    ("rle", "parts"),
    [
        ("6b2o$2bobo2bo$bob2obo$bo4b2o$2ob2o$3b2ob2o$2o4bo$bob2obo$o2bobo$2o!", 5),
        ("8b2o$3b2obo2bo$3bob2obo$8b2o$3bob2o3bo$b3ob2ob2o$o7bo$b3ob2obo$3bobobo!", 4),
    ],
)
def test_pseudo_still_lifes_that_cannot_be_split_in_two(rle, parts):
    assert len(census(loads(rle)).objects) == parts


def test_a_settled_pattern_keeps_its_places_at_any_distance():
    parts = [BLOCK.translate(-(3**70), 5), GLIDER.translate(4, 4), load("toad").translate(-9, -9)]
    found = census(reduce(or_, parts).with_generation(7))
    assert found.settles_at == 7
    assert {each.pattern for each in found.objects} == set(parts)


def test_a_ship_that_will_hit_something_is_followed():
    aimed = GLIDER | BLOCK.translate(5000, 5001)
    assert census(aimed).settles_at > 19_000
    assert census(aimed, 10_000).settles_at is None
    assert identify(aimed, 10_000).kind == "unknown"
    assert census(GLIDER | BLOCK.translate(5000, 5020)).settles_at == 0


def test_ships_that_strike_a_spark_in_passing_have_not_settled_before_it():
    east, west = load("hwss").flip_x(), load("lwss").flip_y().translate(42, -5)
    both = east | west
    sparks = [t for t in range(90) if both.advance(t) != east.advance(t) | west.advance(t)]
    assert sparks == [41, 45]
    assert census(both).settles_at == 46


def test_growth_is_counted_apart_from_what_lies_near():
    found = census(load("block-layer") | load("beehive").translate(3000, 0), 10_000)
    assert found.settles_at is None
    assert found.counts["yl144_1_16_afb5f3db909e60548f086e22ee3353ac"] == 1
    assert found.counts["xs6_696"] >= 1


def test_a_gun_is_one_object_with_its_stream():
    (gun,) = census(load("gosper-gun"), 2000).objects
    assert gun.apgcode.startswith("yl30_1_5_")
    assert gun.pattern == load("gosper-gun")


@pytest.mark.parametrize(
    ("pattern", "code"),
    [
        (load("soup:k_1", "Seeds"), "zz_EXPLOSIVE"),
        (load("replicator"), "zz_REPLICATOR"),
        (Pattern.from_cells([(0, 0)], "B12345678/S012345678"), "zz_QUADRATIC"),
    ],
)
def test_other_growth(pattern, code):
    found = census(pattern)
    assert (found.counts, found.settles_at) == ({code: 1}, None)


@pytest.mark.parametrize("seed", ["k_abc4351", "k_abc4437", "k_abc4871"])
def test_a_replicator_is_known_though_its_highest_peak_falls_between_samples(seed):
    counts = census(load(f"soup:{seed}", "HighLife")).counts
    assert (counts["zz_REPLICATOR"], counts["PATHOLOGICAL"]) == (1, 0)


def test_what_has_not_settled_in_time_is_one_pathological_object():
    found = census(load("acorn"), 1000)
    assert (found.counts["PATHOLOGICAL"], found.settles_at) == (1, None)
    assert found.counts["xs4_33"] > 0
    whole = reduce(or_, (each.pattern for each in found.objects))
    assert whole == load("acorn").advance(whole.generation)


def test_an_oversized_object():
    barge = Pattern.from_cells((n, n) for n in range(250))
    barge = barge.translate(1, 0) | barge.translate(0, 1)
    assert census(barge).counts == {"ov_s500": 1}


@pytest.mark.parametrize(
    ("rule", "why"), [("WireWorld", "only two states"), ("Life:T20", "bounded")]
)
def test_other_rules_are_refused_with_the_reason(rule, why):
    with pytest.raises(RuleError, match=why):
        census(load("glider", rule))


def test_marks_are_ignored_unless_there_are_walls():
    marked = load("glider", "LifeHistory").advance(40)
    assert census(marked).counts == {"xq4_153": 1}
    assert identify(marked).speed == "c/4 diagonal"
    with pytest.raises(RuleError, match=r"use B3/S23.* walls"):
        census(marked | Pattern.from_numpy([[6]], "LifeHistory", origin=(50, 50)))


def tiled(pattern):
    """2^40 copies."""
    for doubling in range(20):
        pattern |= pattern.translate(32 << doubling, 0)
        pattern |= pattern.translate(0, 32 << doubling)
    return pattern


def test_a_vast_oscillator_of_hexagons_is_identified_without_being_turned():
    found = identify(tiled(load("xp2_3", "B2/S34H")))
    assert (found.kind, found.period, found.mod) == ("oscillator", 2, None)


def test_a_pattern_too_large_to_list_is_refused():
    blocks = tiled(BLOCK)
    ash = blocks | GLIDER.rotate(2).translate(-50, -50)
    assert identify(ash, 2000).kind == "unknown"
    for pattern in blocks, ash, load("gosper-gun").advance(2**40):
        with pytest.raises(LimitError, match="separating"):
            census(pattern, 2000)


def test_a_census_can_be_cancelled():
    def watcher(_):
        raise Cancelled

    with watching(watcher), pytest.raises(Cancelled):
        census(load("acorn"))


def test_a_notebook_shows_a_row_and_a_picture_for_each_kind():
    html = census(load("r-pentomino"))._repr_html_()
    assert html.count('<img src="data:image/png;base64,iVBOR') == 7
    assert re.search("1,103.*<td>8</td><td>block</td><td><code>xs4_33<", html)


def test_the_command(capsys):
    assert main(["census", "b-heptomino", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "settles_at": 148,
        "objects": [
            {"apgcode": "xs4_33", "name": "block", "count": 3},
            {"apgcode": "xq4_153", "name": "glider", "count": 2},
            {"apgcode": "xs6_356", "name": "ship", "count": 1},
        ],
    }


@pytest.mark.parametrize("command", ["census", "identify"])
def test_a_bad_pattern_does_not_stop_the_rest(command, capsys):
    assert main([command, "block", "no-such.rle", "--json", "glider"]) == 1
    out, err = capsys.readouterr()
    assert [json.loads(line)["pattern"] for line in out.splitlines()] == ["block", "glider"]
    assert err.count("\n") == 1


def test_the_python_examples_on_the_page_run():
    page = Path(__file__).parents[2] / "docs/census.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 5) == (0, True)


def test_an_object_on_hexagons_has_one_code_however_it_is_turned():
    twins = loads("x = 21, y = 2, rule = B2/S34H\n2o8bo8bo$10bo9bo!")
    assert census(twins).counts == {"xp2_3": 3}


def test_an_object_of_a_census_is_public_and_shows_in_a_notebook():
    from wlgol import CensusObject

    (found,) = census(load("glider")).objects
    assert isinstance(found, CensusObject)
    assert all(part in found._repr_html_() for part in ("<img", "glider", "xq4_153"))
