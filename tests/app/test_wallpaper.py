from fractions import Fraction
from pathlib import Path

import pytest

import wlgol
from wlgol.app import wallpaper
from wlgol.app.wallpaper import WallpaperPattern
from wlgol.formats.soup import soup
from wlgol.life.engines.runner import Runner
from wlgol.life.rule import LIFE, Rule, dynamics_of
from wlgol.view.palette import contrast, state_colours
from wlgol.view.theme import DARK, LIGHT


@pytest.fixture(autouse=True)
def seeded_soups(monkeypatch):
    seeds = iter(range(1000))

    def seeded(width, height, density, seed):
        return soup(width, height, density, next(seeds) if seed is None else seed)

    monkeypatch.setattr(wallpaper, "soup", seeded)


def laid_out(subject, size=(480, 360), cell_size=None):
    result = WallpaperPattern(subject, Runner(), cell_size)
    result.lay_out(size, 1.0, DARK)
    return result


def last_pattern_before_restart(view, most):
    for _ in range(most):
        before = view.pattern
        view.advance(1)
        if view.pattern.generation < before.generation:
            return before
    return None


@pytest.mark.parametrize(
    ("rule", "cell_size", "expected"),
    [
        (LIFE, None, "B3/S23:T41,30"),
        (Rule("HighLife"), Fraction(1, 2), "B36/S23:T970,720"),
        (Rule("B3/S23:K20*,10"), None, "B3/S23:K20*,10"),
    ],
)
def test_the_torus_covers_the_screen(rule, cell_size, expected):
    view = laid_out(rule, (485, 360), cell_size)
    assert view.pattern.rule == Rule(expected)
    assert view.pattern.population > 0


def test_soups_are_reseeded_when_they_have_settled_and_not_before():
    view = laid_out(LIFE)
    for _ in range(5):
        ash = last_pattern_before_restart(view, 5000)
        assert ash.advance(600).population == ash.population
        assert view.pattern.population > 2 * ash.population


def test_a_soup_survives_a_change_of_scale_that_keeps_its_size():
    view = laid_out(LIFE)
    view.advance(5)
    view.lay_out((960, 720), 2.0, DARK)
    assert view.pattern.generation == 5
    assert view.scene().canvas.camera.cell_px == 24


def test_a_spaceship_comes_back_and_a_gun_goes_on():
    assert last_pattern_before_restart(laid_out(wlgol.load("glider")), 200)
    assert last_pattern_before_restart(laid_out(wlgol.load("glider", rule="LifeHistory")), 200)
    assert not last_pattern_before_restart(laid_out(wlgol.load("gosper-gun")), 600)


def test_only_a_still_life_is_at_rest():
    for text, ticks, at_rest in (("2o$2o!", 1, True), ("3o!", 1, False), ("3o!", 2, False)):
        view = laid_out(wlgol.loads(text))
        view.advance(ticks)
        assert view.at_rest is at_rest


@pytest.mark.parametrize(
    "subject",
    [
        wlgol.load("random:20x20:0.3:1", rule="Seeds"),
        wlgol.load("random:20x20:0.3:1", rule="B2/S:T0,40"),
        wlgol.load("gosper-gun"),
        wlgol.load("gosper-gun", rule="LifeHistory"),
        Rule("B2/S:T0,40"),
    ],
    ids=str,
)
def test_growth_off_the_screen_is_bounded(subject):
    view = laid_out(subject)
    for _ in range(60):
        view.advance(60)
        assert max(view.pattern.bbox[2:]) < 250
    assert view.pattern.generation == 3600


@pytest.mark.parametrize("size", [(480, 360), (491, 377), (640, 800)])
def test_trimming_a_stream_of_gliders_leaves_no_debris(size):
    gun = wlgol.load("gosper-gun")
    view = laid_out(gun, size)
    for _ in range(400):
        view.advance(7)
    whole = gun.advance(view.pattern.generation)
    assert view.pattern.population < whole.population / 2
    assert not view.pattern - whole


@pytest.mark.parametrize(
    "rule",
    [
        "Brian's Brain",
        "B03/S23",
        "LifeHistory",
        "LifeSuper",
        "B2/S34H",
        "WireWorld",
        "R5,C0,M1,S34..58,B34..45,NM",
    ],
)
def test_each_family_gets_a_soup_that_stays_active(rule):
    view = laid_out(Rule(rule), (2400, 1800))
    assert str(view.pattern.rule) == f"{Rule(rule)}:T200,150"
    for _ in range(50):
        view.advance(1)
    assert view.pattern.generation == 50
    assert view.pattern.advance(1) != view.pattern


@pytest.mark.parametrize("theme", [DARK, LIGHT])
def test_a_rules_own_colours_are_shown_faded(theme):
    view = WallpaperPattern(Rule("LifeHistory"), Runner(), None)
    view.lay_out((480, 360), 1.0, theme)
    canvas, own = view.scene().canvas, dynamics_of(Rule("LifeHistory")).colours
    shown, full = state_colours(canvas.theme, 7, canvas.colours), state_colours(theme, 7, own)
    assert len(set(shown[:7])) == 7
    assert contrast(shown[1], theme.background) < contrast(full[1], theme.background) / 1.5


def test_a_table_that_is_in_no_rule_folder_gets_its_torus():
    view = laid_out(Rule.from_file(Path(__file__).parents[1] / "data/Drift.rule"))
    assert (str(view.pattern.rule), bool(view.pattern)) == ("Drift:T40,30", True)
    assert view.scene().canvas.colours is not None
