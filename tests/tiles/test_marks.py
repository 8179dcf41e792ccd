"""History, Super and Investigator against a naive simulator, and History against bgolly."""

import random
import re

import pytest

from tests import bgolly, naive_marks
from tests.tiles.test_against_golly import FAMILIES, GRIDS
from tests.tiles.universes import advanced, loaded, on_tiles, soup, to_planes
from wlgol.errors import RuleError
from wlgol.kernels import _simd
from wlgol.life.rule import LIFE, Rule, dynamics_of

KINDS = ["History", "Super", "Investigator"]
BASES = ["life", "totalistic", "isotropic", "near life", "map", "hexagonal", "von neumann"]


def marked_soup(rng, box, states):
    """A few states at a time, since a mixture of all of them hides the rarer transitions."""
    chosen = [1, *rng.choices(range(1, states), k=rng.choice([2, 3, 8]))]
    return {cell: rng.choice(chosen) for cell in soup(rng, box)}


def check(rule, cells, count):
    dynamics = dynamics_of(Rule(rule))
    expected = naive_marks.advance(dynamics, cells, count)
    for variant in _simd.available():  # the best is the last, and so stays selected
        _simd.select(variant)
        assert on_tiles(dynamics, cells, 0, count) == expected, rule


@pytest.mark.parametrize("base", [*BASES, "b0 steady"])
@pytest.mark.parametrize("kind", KINDS)
def test_any_base_rule(kind, base):
    rng = random.Random(kind + base)
    rule, cells = FAMILIES[base](rng) + kind, {}
    for band in range(12):
        cells |= marked_soup(rng, (-8, 4 * band - 10, 16, 4), Rule(rule).states)
    check(rule, cells, 3)


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("kind", KINDS)
def test_marks_cross_the_edges_of_grids(kind, grid):
    rng = random.Random(kind + grid)
    width, height = rng.randint(2, 12), rng.randint(2, 12)
    height = width if grid == "sphere" else height
    rule = "B34/S234" + kind + GRIDS[grid].format(w=width, h=height, shift=3)
    box = (-(width // 2), -(height // 2), width, height)
    check(rule, marked_soup(rng, box, Rule(rule).states), 5)


def test_life_history_matches_gollys_table():
    cells = soup(random.Random(1), (-40, -40, 80, 80), 6) | {(x, 3): 6 for x in range(-20, 9)}
    expected = bgolly.advance("LifeHistory", cells, 0, 200, algorithm="RuleLoader")
    assert on_tiles(dynamics_of(Rule("LifeHistory")), cells, 0, 200) == expected


@pytest.mark.parametrize("kind", ["History", "Super"])
def test_the_lowest_plane_is_life_and_its_ash_sleeps(kind):
    cells = dict.fromkeys([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)], 1)
    marked, life = dynamics_of(Rule("Life" + kind)), dynamics_of(LIFE)
    engine = loaded(marked, to_planes(cells, marked))
    assert advanced(engine, 2000)[:1] == advanced(loaded(life, to_planes(cells, life)), 2000)
    assert engine.awake_count <= 6 * 4  # the gliders


@pytest.mark.parametrize(
    ("text", "spelling", "states"),
    [
        ("lifehistory", "LifeHistory", 7),
        ("23/3SUPER:t50", "LifeSuper:T50,50", 26),
        ("HighLifeHistory", "B36/S23History", 7),
        ("b2/s34hInvestigator", "B2/S34HInvestigator", 21),
        ("MAPaZaWaQ==History", "MAPaZaWaQHistory", 7),
    ],
)
def test_spellings(text, spelling, states):
    rule = Rule(text)
    dynamics = dynamics_of(rule)
    assert (str(rule), rule.states, len(dynamics.colours)) == (spelling, states, states)
    assert len({dynamics.state_name(state) for state in range(states)}) == states


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("W110History", "needs a two-state rule"),
        ("345/2/4Super", "needs a two-state rule"),
        ("B03/S23History", "with B0 needs S8"),
        ("B01/S2VSuper", "with B0 needs S4"),
        ("MAPabcHistory", "86, 22 or 6"),
    ],
)
def test_bad_rules_are_named(text, cause):
    with pytest.raises(RuleError, match=re.escape(cause)):
        Rule(text)
