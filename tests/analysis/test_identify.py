import dataclasses
import doctest
import json
import pickle
import re
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from wlgol import Identification, Pattern, identify, load, loads
from wlgol.analysis._wechsler import spellings
from wlgol.analysis.identification import speed_of
from wlgol.cli import main
from wlgol.life.orientation import HEXAGONAL, IDENTITY, SQUARE
from wlgol.life.pattern import planes_of
from wlgol.watch import Cancelled, watching

DATA = Path(__file__).parents[1] / "data"
KNOWN = json.loads((DATA / "known-patterns.json").read_text())
GOLLY = Path("/usr/share/golly/Patterns")

small_soups = st.sets(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), min_size=4, max_size=14)


def without_details(found):
    return Identification(*dataclasses.astuple(found)[:7])


def first_repeat(pattern, generations):
    """(settles_at, period), by keeping every generation."""
    seen = {}
    for generation in range(generations + 1):
        if not pattern:
            return generation, None
        left, top, _, _ = (0, 0, 0, 0) if ":" in str(pattern.rule) else pattern.bbox
        first = seen.setdefault(pattern.translate(-left, -top), generation)
        if first < generation:
            return first, generation - first
        pattern = pattern.advance()
    return None, None


@pytest.mark.parametrize("known", [k for k in KNOWN if "apgcode" in k], ids=lambda k: k["name"])
def test_known_patterns(known):
    pattern = loads(known["rle"], known["rule"])
    found = identify(pattern)
    assert (found.period, list(found.displacement)) == (known["period"], known["displacement"])
    assert (found.apgcode, found.settles_at) == (known["apgcode"], 0)
    assert found.kind == {"s": "still life", "p": "oscillator", "q": "spaceship"}[found.apgcode[1]]
    for disguised in pattern.advance().rotate(), pattern.flip_x().translate(-(3**99), 2**64):
        assert identify(disguised).apgcode == known["apgcode"]


@given(small_soups, st.sampled_from(["Life", "HighLife", "Life:T7,6", "B0246/S1357:P6", "23/3/4"]))
def test_sampling_finds_what_plain_simulation_finds(cells, rule):
    pattern = Pattern.from_cells(cells, rule)
    found = identify(pattern, 200)
    if found.kind != "linear growth":
        assert (found.settles_at, found.period) == first_repeat(pattern, 200)


@pytest.mark.parametrize(
    ("name", "needed", "expected"),
    [
        ("block", 1, Identification("still life", 1, (0, 0), None, "xs4_33", 0)),
        ("diehard", 130, Identification("empty", settles_at=130)),
        ("pentadecathlon", 15, Identification("oscillator", 15, (0, 0), None, "xp15_4r4z4r4", 0)),
    ],
)
def test_the_bound_is_exact(name, needed, expected):
    assert without_details(identify(load(name), needed)) == expected
    assert identify(load(name), needed - 1) == Identification("unknown", searched=needed - 1)


def test_settles_at_is_a_generation_number():
    assert identify(load("diehard").advance(100)).settles_at == 130
    assert identify(load("diehard").advance(500)).settles_at == 500
    found = identify(load("pi-heptomino"))
    assert (found.kind, found.period, found.settles_at) == ("oscillator", 2, 173)


def test_a_long_period_on_a_torus():
    found = identify(load("glider", "Life:T97,89"))
    assert without_details(found) == Identification("oscillator", 4 * 97 * 89, (0, 0), settles_at=0)


def test_a_bounded_axis_allows_no_displacement():
    assert identify(load("lwss", "Life:T0,20")).speed == "c/2 orthogonal"
    assert identify(load("glider", "Life:T0,20")).displacement == (20, 0)
    crashed = identify(load("glider", "Life:P40"))
    assert (crashed.kind, crashed.apgcode) == ("still life", "xs4_33")


def test_every_state_must_match():
    assert without_details(identify(load("brain-ship"))) == Identification(
        "spaceship", 1, (0, -1), "c orthogonal", "xq1_03_3", 0
    )
    assert identify(Pattern.from_numpy([[5]], "/2/9")) == Identification("empty", settles_at=4)


@pytest.mark.parametrize(
    ("displacement", "period", "speed"),
    [
        ((1, -1), 4, "c/4 diagonal"),
        ((-2, 0), 4, "c/2 orthogonal"),
        ((0, 4), 10, "2c/5 orthogonal"),
        ((3, 3), 3, "c diagonal"),
        ((-2, 4), 12, "(2,1)c/6 oblique"),
    ],
)
def test_speeds_are_in_lowest_terms(displacement, period, speed):
    assert speed_of(displacement, period, SQUARE) == speed


@pytest.mark.parametrize(
    ("displacement", "period", "speed"),
    [
        ((2, 0), 4, "c/2 orthogonal"),
        ((2, -2), 5, "2c/5 diagonal"),
        ((4, -2), 14, "(2,1)c/7 oblique"),
    ],
)
def test_a_speed_on_hexagons_is_the_same_in_every_direction(displacement, period, speed):
    moves = {orientation.map(*displacement) for orientation in HEXAGONAL.orientations}
    assert {speed_of(move, period, HEXAGONAL) for move in moves} == {speed}


@pytest.mark.parametrize(
    ("name", "speed"), [("hex-ship", "c/2 orthogonal"), ("hex-crawler", "c/48 diagonal")]
)
def test_a_hexagonal_ship_has_one_speed_on_all_six_headings(name, speed):
    found = [identify(each) for each in load(name).orientations()]
    assert {each.speed for each in found} == {speed}
    assert len({each.displacement for each in found}) == 6


@pytest.mark.parametrize(
    ("gap", "spelt"), [(2, "w"), (3, "x"), (4, "y0"), (39, "yz"), (40, "yz0"), (82, "yzyzy0")]
)
def test_gaps_in_an_apgcode(gap, spelt):
    pair = load("block") | load("block").translate(gap + 2, 0)
    (code,) = spellings(planes_of(pair), (0, 0), [IDENTITY])
    assert code == f"33{spelt}33"
    assert identify(load(identify(pair).apgcode)) == identify(pair)


@given(small_soups, st.sampled_from(["B2/S34H", "B3/S23V", "B017/S1", "B2-a/S12"]))
def test_an_apgcode_loads_as_the_same_object(cells, rule):
    found = identify(Pattern.from_cells(cells, rule), 60)
    if found.apgcode:
        again = identify(load(found.apgcode, rule), 60)
        assert (again.apgcode, again.period, again.settles_at) == (found.apgcode, found.period, 0)


def test_hexagonal_twins_share_the_least_code_of_twelve():
    twins = loads("x = 21, y = 2, rule = B2/S34H\n2o8bo8bo$10bo9bo!").components()
    assert [identify(each).apgcode for each in twins] == ["xp2_3"] * 3
    for name in "hex-ship", "hex-spinner":
        assert len({identify(each).apgcode for each in load(name).orientations()}) == 1


@given(small_soups)
@settings(max_examples=25)
@example({(1, 0), (2, 0), (2, 1), (3, 1)})
def test_an_apgcode_keeps_the_parity_of_triangles(cells):
    pattern = Pattern.from_cells(cells, "R1,C0,S2-3,B3,NL")
    found = identify(pattern, 60)
    if found.apgcode:
        again = identify(load(found.apgcode, pattern.rule), 60)
        assert (again.apgcode, again.period, again.settles_at) == (found.apgcode, found.period, 0)
        assert {identify(each, 60).apgcode for each in pattern.orientations()} == {found.apgcode}


@pytest.mark.parametrize(
    ("rule", "rle", "code"),
    [
        ("23/3/3", "2A$2A!", "xs4_33"),
        ("345/2/4", "2A$2B$2C!", "xq1_11_66_22"),
    ],
)
def test_generations_are_spelt_as_by_lifelib(rule, rle, code):
    assert identify(loads(rle, rule)).apgcode == code


@pytest.mark.parametrize("code", ["xp8_067_69_41_21", "xq2_wree_rv4_aa_0r4"])
def test_lifelibs_codes_for_six_states_open_and_come_back(code):
    assert identify(load(code, "3458/37/6")).apgcode == code


def test_a_vast_object_has_no_apgcode():
    found = identify(load("block") | load("block").translate(10**6, 0))
    assert without_details(found) == Identification("still life", 1, (0, 0), settles_at=0)


def test_the_search_reports_progress_and_can_be_cancelled():
    shares = []

    def watcher(share):
        if share is not None:
            shares.append(share)
            if share > 0.5:
                raise Cancelled

    with watching(watcher), pytest.raises(Cancelled):
        identify(load("acorn"), 4000)
    assert len(shares) > 10
    assert shares == sorted(shares)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [(("glider",), TypeError), ((Pattern(), -1), ValueError), ((Pattern(), 1e3), TypeError)],
)
def test_bad_arguments(arguments, error):
    with pytest.raises(error):
        identify(*arguments)


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        (
            "glider --json",
            '{"kind": "spaceship", "period": 4, "displacement": [1, 1], "speed": "c/4 diagonal",'
            ' "apgcode": "xq4_153", "settles_at": 0}\n',
        ),
        (
            "acorn --max-generations 1e3 --json",
            '{"kind": "unknown", "period": null, "displacement": null, "speed": null,'
            ' "apgcode": null, "settles_at": null, "searched": 1000}\n',
        ),
        ("acorn --max-generations 1,000", "unknown after 1,000 generations\n"),
        ("lwss", "spaceship, period 4, c/2 orthogonal\ndisplacement (-2, 0)\napgcode xq4_6frc\n"),
        (
            "space-rake --max-generations 999",
            "linear growth, period 20, c/2 orthogonal\nsearched 999\n",
        ),
        ("diehard --engine hashlife", "empty, from generation 130\n"),
    ],
)
def test_the_command(arguments, output, capsys):
    assert main(["identify", *arguments.split()]) == 0
    assert capsys.readouterr().out == output


@pytest.mark.parametrize(
    ("name", "settles_at"), [("r-pentomino", 1103), ("acorn", 5206), ("rabbits", 17331)]
)
def test_ash_settles_at_the_exact_generation(name, settles_at):
    assert identify(load(name)) == Identification("ash", settles_at=settles_at)


def test_ash_past_the_bound_is_unknown():
    assert identify(load("r-pentomino"), 1102) == Identification("unknown", searched=1102)
    assert identify(load("r-pentomino").advance(2000), 0).settles_at == 2000


def test_the_lifespans_that_gollys_methuselahs_state():
    stated = {
        path: int(match[1])
        for path in (GOLLY / "Life/Methuselahs").iterdir()
        if (match := re.search(r"[Rr]uns for (\d+) gen", path.read_text()))
        and not path.name.startswith("ark")
    }
    assert len(stated) == 9
    assert {path: identify(load(path)).settles_at for path in stated} == stated


def test_ships_that_part_are_ash_in_other_families():
    ship = load("brain-ship")
    assert identify(ship | ship.rotate(2).translate(0, 9)) == Identification("ash", settles_at=0)
    bug = load("bosco-bug")
    assert identify(bug).kind == "spaceship"
    assert identify(bug | bug.rotate(2).translate(300, 200)).kind == "ash"


def test_details():
    glider = identify(load("glider"))
    assert (glider.name, glider.growth, glider.mod, glider.heat) == ("glider", None, 2, 4)
    assert (glider.min_rule, glider.max_rule) == ("B3aijn/S2ae3jnr", "B2ikn34-r5-n678/S0234-k5678")
    assert glider != without_details(glider)
    assert (dataclasses.asdict(glider)["heat"], "mod=2" in repr(glider)) == (4, True)
    ship = identify(load("brain-ship"))
    assert (ship.heat, ship.min_rule) == (6, None)


@pytest.mark.parametrize("name", ["block", "mold", "tumbler", "loafer", "bomber"])
def test_an_object_evolves_alike_at_both_ends_of_its_range_of_rules(name):
    pattern = load(name)
    found = identify(pattern)
    for rule in found.min_rule, found.max_rule:
        for time in range(found.period + 1):
            assert pattern.with_rule(rule).advance(time) == pattern.advance(time).with_rule(rule)


def test_pickles_of_earlier_releases_open_whole():
    first = pickle.loads((DATA / "1.0.0/identification.pickle").read_bytes())
    assert first == Identification("spaceship", 4, (1, 1), "c/4 diagonal", "xq4_153", 0)
    assert pickle.loads((DATA / "identifications/1.1.0.pickle").read_bytes()) == [
        identify(load("glider")),
        Identification("linear growth", 20, growth="rake"),
        Identification("unknown", searched=2000),
    ]
    assert pickle.loads((DATA / "identifications/2.0.0.pickle").read_bytes()) == [
        identify(load("glider")),
        Identification("linear growth", 20, speed="c/2 orthogonal", searched=2000, growth="rake"),
        Identification("unknown", searched=320, limit="population"),
    ]


def test_details_on_the_command_line(capsys):
    assert main(["identify", "gosper-gun", "--max-generations", "999", "--details", "--json"]) == 0
    fields = json.loads(capsys.readouterr().out)
    assert list(fields)[6:] == ["searched", "name", "growth", "mod", "heat", "min_rule", "max_rule"]
    assert fields["growth"] == "gun"


def test_the_python_examples_on_the_page_run():
    page = Path(__file__).parents[2] / "docs/identify.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 3) == (0, True)


@pytest.mark.parametrize("rule", ["LifeHistory", "LifeSuper"])
def test_trails_are_never_growth(rule):
    wall = Pattern.from_numpy([[6]], rule, (-20, 0))
    assert identify(wall | load("glider")) == Identification("ash", settles_at=0)
    assert identify(wall | load("diehard")) == Identification("empty", settles_at=130)
    assert identify(wall | load("gosper-gun"), 999) == identify(load("gosper-gun"), 999)
