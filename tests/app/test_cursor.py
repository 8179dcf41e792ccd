"""The keyboard's cursor. No test here has a pointer, unless it says so."""

from fractions import Fraction

import pytest

import wlgol
from tests.app.driver import Driver
from wlgol.app.settings import Settings
from wlgol.desktop.settings_file import parse_settings
from wlgol.view.theme import THEMES

GLIDER = wlgol.load("glider")


def with_cursor(*patterns, at=(0, 0), **options):
    user = Driver(*patterns, **options)
    user.press("k")
    user.answer("ctrl+j", f"{at[0]}, {at[1]}")
    assert user.app.layout.hover.cell == at
    return user


def test_enter_draws_and_erases_and_the_pattern_still_runs():
    user = with_cursor()
    user.press("enter", "right", "enter", "right", "enter", "down", "enter", "enter")
    user.press("ctrl+right")
    user.hold("enter", 3)
    assert user.cells == {(0, 0), (1, 0), (2, 0), (10, 1)}
    user.press("delete", "space")
    assert user.cells == {(1, -1), (1, 0), (1, 1)}
    user.press("ctrl+enter")
    assert user.tab.player.running
    user.press("ctrl+enter", "escape", "enter")
    assert (user.tab.player.running, user.app.layout.hover.cell) == (True, None)


def test_selecting_moving_and_leaving():
    user = with_cursor(GLIDER, at=GLIDER.bbox[:2])
    user.press("shift+left", *["shift+right"] * 4, "shift+left", "shift+down", "shift+down")
    assert user.selection == GLIDER.bbox
    user.press("ctrl+right", "up", "shift+down")
    assert user.pattern == GLIDER.translate(8, -1)
    assert user.selection == (*user.pattern.bbox[:3], 4)
    user.press("enter", "left")
    assert (user.selection, user.pattern) == (None, GLIDER.translate(8, -1))
    user.press("ctrl+shift+left")
    assert user.selection[2:] == (9, 1)
    user.press("1", "escape", "escape")
    assert (user.selection, bool(user.app.tools.cursor.cell)) == (None, True)


def test_a_stamp_and_a_paste_go_where_a_click_would_put_them():
    keyboard, mouse = with_cursor(GLIDER, at=(19, 5)), Driver(GLIDER)
    for user in keyboard, mouse:
        user.paste("3o$o!")
        user.press("r")
    keyboard.press("right", "enter")
    mouse.drag((20, 5))
    assert keyboard.pattern == mouse.pattern != GLIDER


def test_a_stamp_snaps_and_lists_its_outcomes_at_the_cursor():
    user = with_cursor(GLIDER, at=(15, 12))
    user.app.tools.stamps.take("Eater", wlgol.load("eater"))
    user.press("n", "enter")
    assert user.pattern.population == 12
    assert user.pattern.advance(200).population == 7
    user.press("ctrl+z", "shift+n")
    assert user.app.panels.current.choices


def test_the_view_follows_the_cursor_and_the_cursor_the_view():
    user = with_cursor(GLIDER, size=(640, 480))
    user.hold("ctrl+down", 19)
    assert user.app.layout.hover.cell == (0, 160)
    assert user.at(0, 160)[1] < 480 - 30 - 68  # clear of the notes
    user.press("f")
    assert max(map(abs, user.app.layout.hover.cell)) < 3


def test_zooming_keeps_the_cursor_in_its_place():
    user = with_cursor(at=(10**30, 777))
    user.press(*["ctrl+right"] * 3)
    before = user.app.tools.cursor.cell, user.app.tools.cursor.point
    user.press(*"[" * 30, *"]" * 35)
    assert (user.app.tools.cursor.cell, user.app.tools.cursor.point) == before


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("cell_size", [64, 8, 1, 1 / 64])
def test_the_cursor_shows_and_then_rests(theme, cell_size):
    user = Driver(GLIDER, settings=Settings(theme=theme), cell_size=Fraction(cell_size))
    before = user.picture()
    user.press("k")
    x, y = user.app.tools.cursor.point
    near = user.picture().crop((x - 50, y - 50, x + 50, y + 50))
    counts = {colour: count for count, colour in near.getcolors()}
    assert counts[tuple(THEMES[theme].text.to_bytes(3))] > 60
    user.wait(60)
    user.wait(60)
    assert (user.frame(), user.session.deadline) == ([], None)
    user.press("k")
    assert user.picture() == before


def test_a_mouse_leaves_the_cursor_alone_until_it_clicks():
    user = Driver()
    user.move(user.at(3, 4))
    user.press("k", "right")
    user.move(user.at(-9, -9))
    user.press("enter")
    user.drag((-5, -5))
    assert (user.cells, user.app.tools.cursor.cell) == ({(4, 4), (-5, -5)}, None)


def test_a_prompt_keeps_its_keys_and_rebound_arrows_move_the_cursor():
    settings, _ = parse_settings({"keys": {"right": "j"}})
    user = with_cursor(settings=settings)
    user.press("j", "enter", "ctrl+g", "ctrl+left", "left", "escape")
    assert (user.cells, user.app.tools.cursor.cell) == ({(1, 0)}, (1, 0))


def test_a_label_is_added_and_deleted_at_the_cursor():
    user = with_cursor(GLIDER, at=(12, -7))
    user.press("left", "enter")
    user.answer("l", "Input")
    assert "LABEL 11 -7 " in " ".join(user.pattern.comments)
    user.press("delete")
    assert (user.pattern.comments, user.pattern.population) == (GLIDER.comments, 6)
