"""Snapping a part into a pattern, and saying what it would make. Runs of the result check both."""

import pytest

import wlgol
from wlgol.analysis.site import Site
from wlgol.analysis.snapping import REACH, outcomes_near, snapped
from wlgol.life.pattern import painted

GLIDER, GUN, BLOCK = map(wlgol.load, ("glider", "gosper-gun", "block"))


def held(name, x, y):
    part = wlgol.load(name) if isinstance(name, str) else name
    left, top, width, height = part.bbox
    return part.translate(x - left - width // 2, y - top - height // 2)


def built(pattern, name, x, y):
    part, cleared = snapped(pattern, held(name, x, y))
    return painted(pattern, cleared, 0) | part.with_rule(pattern.rule), part


def text(pattern, part):
    outcome = Site(pattern, part.bbox).outcome(part)
    return outcome and outcome.text("it")


@pytest.mark.parametrize("rule", ["Life", "LifeHistory", "B3/S23:T300,300"])
@pytest.mark.parametrize("place", [(60, 43), (55, 48), (120, 101)])
def test_an_eater_eats_a_guns_stream(rule, place):
    whole, part = built(GUN.with_rule(rule), "eater", *place)
    later = whole.with_rule(whole.rule.base).advance(900)
    assert later.advance(30) == later
    assert part.canonical() == wlgol.load("eater").canonical()
    assert max(abs(part.bbox[axis] + 2 - place[axis]) for axis in (0, 1)) <= REACH


def test_the_place_is_the_nearest_of_all_that_work():
    eater = held("eater", 24, 18)
    left, top, _, _ = eater.bbox
    distances = [
        (hit.part.bbox[0] - left) ** 2 + (hit.part.bbox[1] - top) ** 2
        for image in eater.orientations()
        for hit in wlgol.collisions(GLIDER, image, (left - 8, top - 8, 17, 17))
        if hit.survives and hit.result == hit.part
    ]
    x, y, _, _ = snapped(GLIDER, eater).part.bbox
    assert (x - left) ** 2 + (y - top) ** 2 == min(distances)


@pytest.mark.parametrize("generation", [600, 611])
def test_ships_make_room_only_when_a_stream_has_no_gap(generation):
    running = GUN.advance(generation)
    assert snapped(running, held("eater", 60, 43)).cleared.population in (5, 10)
    later = built(running, "eater", 60, 43)[0].advance(900).crop(0, 0, 150, 150)
    assert later.advance(30) == later
    sparse = GLIDER | GLIDER.translate(20, 20) | GLIDER.translate(40, 40)
    assert not snapped(sparse, held("eater", 21, 21)).cleared


@pytest.mark.parametrize("name", ["snark", "boojum", "rectifier", "bumper"])
def test_a_reflector_reflects_and_leaves_its_own_glider_behind(name):
    whole, part = built(GLIDER, name, 44, 38)
    (glider,) = (whole.advance(1200) - part.advance(1200)).objects()
    assert (glider.name, glider.displacement == (1, 1)) == ("glider", False)
    assert wlgol.identify(part).displacement == (0, 0)
    assert text(GLIDER, part) == "it survives, glider"


def test_a_part_with_no_demonstration_reflects_rather_than_eats():
    bare = built(GLIDER, "snark", 44, 38)[1].rotate()
    whole, part = built(GLIDER, bare, 70, 75)
    assert (whole.advance(1000) - part).population == 5


def test_a_spaceship_of_another_kind_is_eaten_far_from_the_origin():
    ship, far = wlgol.load("lwss").translate(2**70, 0), 2**70
    dx = wlgol.identify(ship).displacement[0]
    whole, part = built(ship, "eater", far + 20 * dx, 5)
    assert whole.advance(500) == part


@pytest.mark.parametrize(
    ("pattern", "name"),
    [(wlgol.Pattern(), "eater"), (BLOCK, "eater"), (GUN, "snark"), (GLIDER, "beehive")],
)
def test_there_may_be_no_place(pattern, name):
    """A Snark needs 43 generations, and so cannot reflect a stream of period 30."""
    assert snapped(pattern, held(name, 60, 50)) is None


def test_a_part_of_one_cell_or_none_has_no_place():
    for cells in [], [(20, 20)]:
        assert snapped(GLIDER, wlgol.Pattern.from_cells(cells)) is None


def test_a_small_part_of_a_large_pattern():
    blocks = wlgol.Pattern.from_cells((8 * x, -8 * y) for x in range(200) for y in range(3, 200))
    whole, part = built(blocks.convolve(BLOCK) | GLIDER, "eater", 30, 25)
    assert whole.advance(300) == whole - GLIDER
    assert text(whole - part, part) == "it survives"


def test_what_the_part_saves_from_the_ship_is_no_debris():
    pattern = GLIDER | wlgol.load("pulsar").translate(60, 60) | BLOCK.translate(50, 50)
    whole, part = built(pattern, "eater", 24, 18)
    assert (whole.advance(300), text(pattern, part)) == (whole - GLIDER, "it survives")


def test_each_outcome_is_what_a_census_finds():
    found = outcomes_near(GLIDER, held("glider", 20, 18))
    texts = [outcome.text("it") for outcome, _ in found]
    assert {"pond", "nothing left", "4 blinkers", "3 blocks, 2 gliders, ship"} <= set(texts)
    assert len(set(texts)) == len(texts)
    for outcome, part in found:
        assert dict(outcome.made) == wlgol.census(GLIDER | part).counts


def test_an_outcome_leaves_out_what_the_part_does_not_touch():
    pond = next(p for o, p in outcomes_near(GLIDER, held("glider", 20, 18)) if o.text("") == "pond")
    others = GUN.translate(200, -100) | wlgol.load("blinker").translate(-30, 0)
    assert text(GLIDER | others, pond) == "pond"
    assert text(GLIDER | others, BLOCK.translate(-50, 50)) is None


def test_an_explosion_is_given_up():
    seeds = GLIDER.with_rule("B2/S")
    assert text(seeds, seeds.translate(9, 0)).endswith("cells of debris")
