from fractions import Fraction

import pytest

import wlgol
from tests.app.driver import Driver
from wlgol import events
from wlgol.events import Button

GLIDER = wlgol.load("glider")


def is_all_in_view(user):
    left, top, right, bottom = user.tab.viewport.camera.pixels_of(user.pattern.bbox)
    width, height = user.tab.viewport.size
    return 0 <= left < right <= width and 0 <= top < bottom <= height


@pytest.mark.parametrize("distance", [0, 200, 5000, 2**31 + 1, 2**100, 2**1000])
def test_an_opened_pattern_fits_and_is_never_magnified(distance):
    user = Driver(GLIDER | GLIDER.translate(distance, -distance))
    assert is_all_in_view(user)
    assert user.tab.viewport.cell_size <= 8
    assert user.frame()
    user.press("]", "]", "]", "left", "f")
    assert is_all_in_view(user)


@pytest.mark.parametrize("size", [Fraction(1, 8), 3, 64])
def test_a_given_cell_size_is_in_logical_pixels(size):
    user = Driver(GLIDER, scale=2, cell_size=Fraction(size))
    assert user.tab.viewport.camera.cell_size == 2 * size


def test_zooming_keeps_the_cell_under_the_pointer():
    user = Driver(GLIDER.translate(2**100, 0))
    user.move((301, 222))
    cell, sizes = user.app.pointer.hover.cell, []
    for notches in [-1] * 20 + [1] * 18:
        user.send(events.WheelTurned(notches))
        sizes.append(user.tab.viewport.cell_size)
        assert user.app.pointer.hover.cell == cell
    user.press("[", "[", "[")
    assert (max(sizes), sizes[-1], user.tab.viewport.cell_size) == (64, 1, Fraction(1, 8))


def test_fine_wheels_and_pinches_add_up_to_steps():
    user = Driver(GLIDER)
    user.move((300, 200))
    user.send(*[events.WheelTurned(-0.125)] * 7)
    assert user.tab.viewport.cell_size == 8
    user.send(events.WheelTurned(-0.125))
    assert user.tab.viewport.cell_size == 10
    user.send(*[events.Pinched(1.02)] * 38)
    assert user.tab.viewport.cell_size == 20


def test_panning_is_by_the_pixel():
    user = Driver(GLIDER)
    x, y = user.at(0, 0)
    user.drag_pixels((300, 200), (305, 190), (307, 197), button=Button.MIDDLE)
    user.send(*[events.Scrolled(0.25, -0.5)] * 4)
    user.press("left")
    assert user.at(0, 0) == (x + 7 - 1 + 40, y - 3 + 2)


@pytest.mark.parametrize("name", ["lwss", "gosper-gun"])
def test_following_keeps_a_pattern_in_view_until_the_user_pans(name):
    user = Driver(name, size=(480, 360))
    user.press("t", "+", "+", "+", "enter")
    for _ in range(200):
        user.wait(0.1)
        user.scene()
        assert is_all_in_view(user)
    user.press("up")
    assert not user.tab.viewport.following


def test_a_change_of_scale_keeps_the_view():
    user = Driver(GLIDER)
    user.press("]", "left")
    before = user.tab.viewport.saved_view
    user.send(events.Configured(2240, 1200, 2))
    assert user.tab.viewport.saved_view == before


def test_zoomed_out_a_drag_pans_rather_than_draws():
    user = Driver(GLIDER, cell_size=Fraction(1, 2**60))
    x, y = user.at(0, 0)
    user.drag_pixels((100, 100), (130, 100))
    assert (user.pattern, user.at(0, 0)) == (GLIDER, (x + 30, y))


@pytest.mark.parametrize(("chord", "size"), [("f2", 1), ("f2", 2), ("f5", 8)])
def test_a_plain_drag_pans_with_the_hand_or_where_cells_are_too_small_to_aim_at(chord, size):
    user = Driver(GLIDER, cell_size=Fraction(size))
    x, y = user.at(0, 0)
    user.press(chord)
    user.drag_pixels((100, 100), (130, 100))
    assert (user.pattern, user.at(0, 0)) == (GLIDER, (x + 30, y))


@pytest.mark.parametrize(
    ("typed", "cell", "direction"),
    [
        ("900, -800", (900, -800), "down and to the left"),
        ("(−2^700 1)", (-(2**700), 1), "to the right"),
        ("3;1e3", (3, 1000), "above"),
    ],
)
def test_going_to_a_place_and_the_offscreen_hint(typed, cell, direction):
    user = Driver(GLIDER)
    user.answer("ctrl+j", typed)
    viewport, offscreen = user.tab.viewport, user.app.tools.offscreen
    assert (viewport.cell_at(*viewport.centre), offscreen.direction.value) == (cell, direction)
    user.press("f")
    assert offscreen.direction.value is None


def test_the_offscreen_hint_appears_when_a_spaceship_has_left():
    user = Driver(GLIDER, size=(480, 360))
    user.press("enter")
    user.wait(20)
    assert user.app.tools.offscreen.direction.value == "down and to the right"
    assert 280 < user.scene().layers[-1].y < 330


def test_fitting_the_selection():
    user = Driver(GLIDER | GLIDER.translate(90, 0))
    user.drag((88, -1), (95, 4), shift=True)
    user.press("shift+f")
    assert (user.tab.viewport.cell_size, user.at(92, 2)[0]) == (32, 560 + 16)
