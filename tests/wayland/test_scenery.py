from fractions import Fraction

import pytest

import wlgol
from wlgol.app import scenery
from wlgol.app.scenery import Scenery
from wlgol.formats.soup import soup
from wlgol.life.engines.runner import Runner
from wlgol.life.rule import LIFE, Rule
from wlgol.view.theme import DARK


@pytest.fixture(autouse=True)
def seeded_soups(monkeypatch):
    seeds = iter(range(1000))
    monkeypatch.setattr(scenery, "soup", lambda *shape: soup(*shape, seed=next(seeds)))


def laid_out(subject, size=(480, 360), cell_size=None):
    result = Scenery(subject, Runner(), cell_size)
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
    assert not last_pattern_before_restart(laid_out(wlgol.load("gosper-gun")), 600)


def test_only_a_still_life_is_at_rest():
    for text, ticks, at_rest in (("2o$2o!", 1, True), ("3o!", 1, False), ("3o!", 2, False)):
        view = laid_out(wlgol.loads(text))
        view.advance(ticks)
        assert view.at_rest is at_rest
