"""Guns, puffers, rakes, wicks and quadratic growth, and what only looks like them."""

from pathlib import Path

import pytest

from wlgol import Identification, Pattern, census, identify, load
from wlgol.analysis._patches import patches, places
from wlgol.life.pattern import occupied

GOLLY = Path("/usr/share/golly/Patterns")


def test_a_gun_is_linear_growth():
    assert identify(load("gosper-gun")) == Identification(
        "linear growth", 30, searched=100_000, growth="gun"
    )


def test_debris_does_not_lengthen_a_guns_period():
    littered = load("gosper-gun") | load("glider").rotate(2).translate(-20, -20)
    assert identify(littered, 5000).period == 30


def test_two_guns_have_the_period_of_both():
    guns = load("gosper-gun") | load("blinker-puffer").translate(-40, -40)
    assert identify(guns, 5000).period == 120


def test_a_stream_that_meets_a_distant_eater_is_not_growth():
    gun = load("gosper-gun")
    eater = load("eater").translate(23 + 506, 9 + 506)
    found = identify(gun | eater)
    assert (found.kind, found.period) == ("oscillator", 30)
    assert found.settles_at > 2000


def test_uneven_growth_is_unknown():
    assert identify(load("replicator"), 5000) == Identification("unknown", searched=5000)


def test_a_guns_period_is_not_lengthened_by_its_ships():
    found = identify(load(GOLLY / "Life/Guns/2c5-spaceship-gun-p416.rle"), 12_000)
    assert (found.period, found.growth) == (416, "gun")


@pytest.mark.parametrize(
    ("name", "period", "growth"),
    [("simkin-gun", 120, "gun"), ("block-layer", 288, "puffer"), ("space-rake", 20, "rake")],
)
def test_kinds_of_growth(name, period, growth):
    found = identify(load(name), 5000)
    assert (found.period, found.growth) == (period, growth)


def test_a_gun_beside_an_oscillator_and_an_escaping_ship():
    others = load("pulsar").translate(-60, -60) | load("lwss").translate(-90, 0)
    found = identify(load("simkin-gun") | others, 5000)
    assert (found.period, found.growth) == (120, "gun")


@pytest.mark.parametrize("generations", [40_000, 100_000])
def test_a_replicator_is_not_linear_growth(generations):
    assert (
        identify(load("soup:k_x68", "HighLife"), generations, engine="hashlife").kind == "unknown"
    )


@pytest.mark.parametrize("source", [("random:32x32:0.4:1", "/2/3"), ("fredkin", None)])
def test_an_explosion_is_given_up_on_early(source):
    assert identify(load(*source)).searched < 3000


def test_regular_growth_of_no_short_period_is_given_up_on():
    assert identify(load("random:6x6:0.4:0", "/2/3")).kind == "unknown"


def test_an_explosion_ends_the_search_early():
    found = identify(load("fredkin", "B12/S012345678"))
    assert found.kind == "unknown"
    assert 100 < found.searched < 1000


def test_nothing_grows_for_ever_on_a_finite_grid():
    assert identify(load("gosper-gun", rule="Life:P2000"), 3000).kind == "unknown"


@pytest.mark.parametrize("seed", range(3))
def test_the_places_of_patches_are_those_found_cell_by_cell(seed):
    pattern = load(f"random:70x40:0.08:{seed}").translate(-31, 2**70 * seed - 9)
    cells, by_patch = set(pattern.cells()), {}
    for x, y in pattern.cells():
        bits = ((x + 4 - bit % 8, y - 3 + bit // 8) in cells for bit in range(64))
        by_patch.setdefault(int("".join("01"[bit] for bit in bits), 2), []).append((y, x))
    expected = {patch: (len(at), at[0], at[-1]) for patch, at in by_patch.items()}
    assert places(occupied(pattern)) == expected
    assert patches(occupied(pattern)) == expected.keys()


@pytest.mark.parametrize(
    ("name", "speed"),
    [("gosper-gun", None), ("block-layer", "c/12 diagonal"), ("space-rake", "c/2 orthogonal")],
)
def test_the_speed_is_the_engines_whatever_escapes(name, speed):
    strays = load("schick-engine").translate(-300, -300) | load("hwss").translate(-400, 100)
    for pattern in load(name), load(name).rotate() | strays:
        found = identify(pattern, 6000)
        assert (found.speed, found.searched, found.limit) == (speed, 6000, None)


@pytest.mark.parametrize(("name", "period"), [("simkin-gun", 120), ("blinker-puffer", 8)])
def test_twins_that_are_half_a_period_apart_keep_their_period(name, period):
    twins = load(name).advance(240) | load(name).advance(240 + period // 2).translate(0, 300)
    assert identify(twins, 3000).period == period


def test_growth_that_is_plainly_going_to_end_is_not_claimed():
    gun, eater = load("gosper-gun").advance(90), load("eater").translate(23 + 506, 9 + 506)
    assert identify(gun, 1000).growth == "gun"
    assert identify(gun | eater, 1000) == Identification("unknown", searched=1000)
    assert identify(load("blinker-puffer") | load("block").translate(-2000, 8), 999).growth is None
    fuse = Pattern.from_cells((-x, x + 50) for x in range(5000)) | load("block").translate(
        -5001, 5050
    )
    assert identify(load("space-rake").translate(900, 0) | fuse, 400).kind == "unknown"


@pytest.mark.parametrize(
    ("file", "period", "speed", "growth"),
    [
        ("Puffers/pi-fuse-puffer.rle", 18, "c/2 orthogonal", "puffer"),
        ("Rakes/c2-Cordership-rake.rle", 240, "c/2 orthogonal", "rake"),
        ("Rakes/spider-rake.rle", 360, "c/5 orthogonal", "rake"),
    ],
)
def test_gollys_engines(file, period, speed, growth):
    found = identify(load(GOLLY / "Life" / file), 10_000)
    assert (found.period, found.speed, found.growth) == (period, speed, growth)


@pytest.mark.parametrize(
    "pattern",
    [Pattern.from_cells([(0, 0)], "B12345678/S012345678"), GOLLY / "Life/Breeders/spacefiller.rle"],
)
def test_quadratic_growth(pattern):
    pattern = load(pattern) if isinstance(pattern, Path) else pattern
    found = identify(pattern)
    assert (found.kind, found.period, found.limit) == ("quadratic growth", None, None)
    assert 300 < found.searched < 2000
    assert census(pattern).counts == {"zz_QUADRATIC": 1}


def test_an_answer_that_a_limit_stopped_says_so():
    found = identify(load("random:32x32:0.4:1", "Seeds"))
    assert (found.kind, found.limit) == ("unknown", "population")
    assert str(found).endswith("generations, at the limit of population")
    assert "<th>limit</th><td>population</td>" in found._repr_html_()


def test_a_puffers_wake_is_part_of_it_though_it_settles_late():
    puffer, block = load("puffer-train"), load("block").translate(0, 9000)
    found = census(puffer | block, 25_000)
    assert {each.apgcode[:5]: each.pattern for each in found.objects} == {
        "yl210": puffer,
        "xs4_3": block,
    }
