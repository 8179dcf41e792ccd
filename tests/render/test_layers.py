"""Layers and readouts repaint their own boxes, and survive the cells changing under them."""

import numpy as np
import pytest

from tests.render import naive
from tests.render.screen import GLIDER, NEXT_GLIDER, Screen, mask_of, noise, scene_of
from wlgol._render import Glyphs, Sprite
from wlgol.view.scene import Layer, Readout

BAR = Layer(0, 200, naive.sprite_of(noise(320, 40)))
TOOLTIP = Layer(4, 4, naive.sprite_of(noise(60, 20, opaque=False)))
DIGITS = naive.glyphs_of(" 0123456789", noise(11 * 7, 12))


def with_layers(*layers, cells=GLIDER, text=None):
    readouts = () if text is None else (Readout(100, 210, text, DIGITS),)
    return scene_of(cells)._replace(layers=(BAR, *layers), readouts=readouts)


@pytest.mark.parametrize(
    ("before", "after", "boxes"),
    [
        ((), (TOOLTIP,), [(4, 4, 60, 20)]),
        ((TOOLTIP,), (), [(4, 4, 60, 20)]),
        ((TOOLTIP,), (TOOLTIP._replace(x=280, y=190),), [(4, 4, 60, 20), (280, 190, 40, 20)]),
        ((TOOLTIP,), (Layer(4, 4, naive.sprite_of(noise(60, 20, seed=1))),), [(4, 4, 60, 20)]),
    ],
    ids=["appears", "goes", "moves", "is replaced"],
)
def test_a_layer_repaints_and_damages_only_its_own_box(before, after, boxes):
    old, new = with_layers(*before), with_layers(*after)
    assert sorted(Screen(old).show(new)) == boxes
    assert np.array_equal(Screen(old).written_by(new), mask_of(boxes, new.size))


def test_equal_layers_and_readouts_need_no_frame():
    screen = Screen(with_layers(TOOLTIP, text="12"))
    assert not screen.painter.prepare(with_layers(Layer(*TOOLTIP), text=str(12)))


def test_cells_change_under_a_translucent_layer_without_the_rest_being_drawn():
    screen = Screen(with_layers(TOOLTIP))
    assert screen.written_by(with_layers(TOOLTIP, cells=NEXT_GLIDER)).sum() == 4 * 64


@pytest.mark.parametrize(
    ("before", "after", "places"),
    [("1234", "1235", [3]), ("1234", "9239", [0, 3]), ("99", "990", [2]), ("1000", "10", [2, 3])],
)
def test_a_readout_repaints_only_the_glyphs_that_changed(before, after, places):
    written = Screen(with_layers(text=before)).written_by(with_layers(text=after))
    glyphs = [(100 + 7 * place, 210, 7, 12) for place in places]
    assert np.array_equal(written, mask_of(glyphs, (320, 240)))


def test_damage_to_cells_is_not_merged_with_damage_to_a_bar():
    screen = Screen(with_layers(cells=GLIDER.translate(12, 20), text="1"))
    damage = screen.show(with_layers(cells=NEXT_GLIDER.translate(12, 20), text="2"))
    assert damage == [(96, 160, 16, 32), (100, 210, 7, 12)]


def test_a_missing_character_shows_as_the_first_glyph():
    missing, blank = Screen(with_layers(text="1\N{SNOWMAN}-")), Screen(with_layers(text="1  "))
    assert np.array_equal(missing.pixels, blank.pixels)


def test_malformed_sprites_are_refused():
    with pytest.raises(ValueError, match="RGBA"):
        Sprite(2, 2, bytes(15))
    with pytest.raises(ValueError, match="glyphs"):
        Glyphs("abc", Sprite(4, 1, bytes(16)))
    with pytest.raises(TypeError):
        Screen(with_layers(Layer(0, 0, None)))
