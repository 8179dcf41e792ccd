"""A rule's own colours, in both themes and zoomed out."""

import random
from itertools import combinations

import pytest

from wlgol import Pattern, Rule, to_image
from wlgol.life.pattern import planes_of
from wlgol.life.rule import dynamics_of, restore_rule
from wlgol.view import palette
from wlgol.view.camera import Camera
from wlgol.view.picture import OffscreenRenderer
from wlgol.view.scene import Canvas
from wlgol.view.theme import DARK, LIGHT

HISTORY = (0x303030, 0x00FF00, 0x000080, 0xD8FFD8, 0xFF0000, 0xFFFF00, 0x606060)


@pytest.mark.parametrize("theme", [DARK, LIGHT])
def test_any_colour_shows_on_the_background(theme):
    rng = random.Random(0)
    for own_background in 0x000000, 0x303030, 0xFFFFFF:
        own = (own_background, 0, 0xFFFFFF, *(rng.getrandbits(24) for _ in range(61)))
        background, *colours = palette.state_colours(theme, 64, own)
        assert background == theme.background
        assert min(palette.contrast(colour, background) for colour in colours) >= 1.5


@pytest.mark.parametrize("theme", [DARK, LIGHT])
def test_live_cells_stand_out_more_than_where_they_have_been(theme):
    background, *colours = palette.state_colours(theme, 7, HISTORY)[:7]
    alive, visited = (palette.contrast(colour, background) for colour in colours[:2])
    assert alive >= 3 > visited
    for first, second in combinations(colours, 2):
        assert (
            max(abs(a - b) for a, b in zip(first.to_bytes(3), second.to_bytes(3), strict=True)) > 40
        )


@pytest.mark.parametrize("theme", [DARK, LIGHT])
@pytest.mark.parametrize("rule", ["Langtons-Loops", "WireWorld", "Nobili32"])
def test_a_vivid_colour_stands_out_however_dark_it_is(rule, theme):
    own = dynamics_of(Rule(rule)).colours
    background, *colours = palette.state_colours(theme, len(own), own)
    assert min(palette.contrast(colour, background) for colour in colours) >= 3


@pytest.mark.parametrize("shift", [1, 3, 4, 5, 9, 40])
@pytest.mark.parametrize("states", [7, 200])
def test_zoomed_out_one_live_cell_shows_among_marks(shift, states):
    rule = f"/2/{states}"
    marks = Pattern.from_numpy([[states // 2 * 2 - 2] * 40] * 40, rule)
    own = tuple(0x808080 + 0x100 * (state % 128) + state // 128 for state in range(states))
    canvas = Canvas((0, 0, 1, 1), Camera(0, 0, 1, shift), DARK, states=states, colours=own)
    renderer, colours = OffscreenRenderer(canvas), palette.state_colours(DARK, states, own)
    corner = min((1 << shift) - 1, 39)
    for pattern in marks, Pattern.from_cells([(corner, corner)], rule) | marks:
        assert len(planes_of(pattern)) > 1
        renderer.draw(pattern)
        shown = int.from_bytes(renderer.image().getpixel((0, 0)))
        assert shown in palette.faded_by_density(DARK, [colours[pattern[corner, corner]]])


def test_zoomed_out_a_table_shows_its_density_in_its_own_colours():
    wires = [
        [3 * (x % step == y % step == 0) for step in (1, 8) for x in range(8)] for y in range(8)
    ]
    picture = to_image(Pattern.from_numpy(wires, "WireWorld"), cell_size=1 / 8, box=(0, 0, 16, 8))
    full, sparse = (int.from_bytes(picture.getpixel((x, 0))) for x in (0, 1))
    assert full == palette.state_colours(DARK, 4, dynamics_of(Rule("WireWorld")).colours)[3]
    assert palette.contrast(full, DARK.background) > palette.contrast(sparse, DARK.background) > 2


@pytest.mark.parametrize("theme", [DARK, LIGHT, DARK._replace(cell=0xFFFFFF)])
@pytest.mark.parametrize("rule", ["LifeHistory", "LifeSuper", "LifeInvestigator", "/2/3"])
def test_an_ordinary_live_cell_has_the_themes_colour(rule, theme):
    dynamics = dynamics_of(Rule(rule))
    assert palette.state_colours(theme, dynamics.states, dynamics.colours)[1] == theme.cell


@pytest.mark.parametrize("theme", [DARK, LIGHT])
@pytest.mark.parametrize("rule", ["LifeHistory", "Langtons-Loops", "Plain"])
def test_the_default_colours_of_states_can_be_told_apart(rule, theme):
    table = "@RULE Plain\n@TABLE\nn_states:12\nneighborhood:Moore\nsymmetries:none\n"
    dynamics = dynamics_of(restore_rule(rule, table if rule == "Plain" else None))
    colours = palette.state_colours(theme, dynamics.states, dynamics.colours)[: dynamics.states]
    for first, second in combinations((colour.to_bytes(3) for colour in colours), 2):
        assert max(abs(a - b) for a, b in zip(first, second, strict=True)) > 35
