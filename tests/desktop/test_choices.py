"""The theme and the stamp keys outlast the window."""

from pathlib import Path

import pytest

import wlgol
from tests.app.driver import Driver, normalised
from wlgol.desktop.folders import choices_file, settings_file
from wlgol.desktop.settings_file import read_settings
from wlgol.view.theme import DARK, LIGHT

FIXTURE = (Path(__file__).parents[1] / "data/choices-1.json").read_text()


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def window(*patterns):
    settings, mistakes = read_settings()
    assert mistakes == ()
    return Driver(*patterns, settings=settings)


def test_the_next_window_has_what_each_earlier_one_chose():
    first, second = window("block"), window("block")
    first.press("shift+d")
    second.press("ctrl+a", "alt+4")
    later = window()
    title, stamp = later.app.tools.stamps.on_keys[3]
    assert (later.app.context.theme, title) == (LIGHT, "From block")
    assert (normalised(stamp), settings_file().exists()) == (wlgol.load("block"), False)


def test_choosing_the_desktops_own_theme_follows_the_desktop_again():
    window().press("shift+d", "shift+d")
    later = window()
    later.app.follow_desktop_theme(dark=False)
    assert later.app.context.theme == LIGHT


def test_version_1_opens_whole():
    write(choices_file(), FIXTURE)
    user = window()
    boat, lwss, wire = (pattern for _, pattern in user.app.tools.stamps.on_keys[:3])
    assert (user.app.context.theme, boat.population, lwss) == (LIGHT, 5, wlgol.load("lwss"))
    assert (wire.rule, [wire[x, 0] for x in range(3)]) == ("WireWorld", [1, 2, 3])


@pytest.mark.parametrize("theme", ["dark", "system"])
def test_the_settings_win(theme):
    write(choices_file(), FIXTURE)
    write(settings_file(), f'theme = "{theme}"\nstamps = ["acorn"]')
    user = window("block")
    titles = [title for title, _ in user.app.tools.stamps.on_keys[:3:2]]
    assert (user.app.context.theme, titles) == (DARK, ["Acorn", "From wires.rle"])
    user.press("ctrl+a", "alt+1")
    assert ("until you quit" in user.message, choices_file().read_text()) == (True, FIXTURE)


@pytest.mark.parametrize("text", ["", "[]", FIXTURE[:40], '{"theme": [], "stamp-1": 5}'])
def test_a_damaged_file_is_replaced(text):
    write(choices_file(), text)
    window().press("shift+d")
    assert window().app.context.theme == LIGHT


def test_a_later_version_is_left_alone():
    write(choices_file(), later := '{"version": 2}')
    settings, (mistake,) = read_settings()
    Driver(settings=settings).press("shift+d")
    assert ("later wlgol" in mistake, choices_file().read_text()) == (True, later)
