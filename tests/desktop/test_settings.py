import pytest

from tests.app.driver import Driver
from wlgol.app.settings import Settings
from wlgol.desktop.folders import settings_file
from wlgol.desktop.settings_file import read_settings
from wlgol.view.theme import DARK, LIGHT

EVERYTHING = """
theme = "light"
speed = 5
stamps = ["block", "xq4_153"]
[colours]
cell = "#FF8800"
[keys]
run = ["Space", "shift+ctrl+F5"]
grid = []
"""


def read(text, encoding="utf-8"):
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_bytes(text.encode(encoding))
    return read_settings()


def test_the_file_is_optional():
    assert read_settings() == (Settings(), ())


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_each_setting_takes_effect(newline, encoding):
    settings, mistakes = read(EVERYTHING.replace("\n", newline), encoding)
    user = Driver(settings=settings)
    theme = user.app.context.theme
    assert (mistakes, theme.bar, theme.cell, theme.dense) == ((), LIGHT.bar, 0xFF8800, 0xFF8800)
    assert [pattern.population for _, pattern in user.app.tools.stamps.on_keys[:3]] == [4, 5, 5]
    user.press("g", "space")
    user.wait(1.01)
    user.press("ctrl+shift+f5")
    assert (user.app.context.grid_lines, user.pattern.generation) == (True, 5)
    assert not user.tab.player.running


def test_the_default_theme_follows_the_desktop():
    assert (Settings().theme_for(True), Settings().theme_for(False)) == (DARK, LIGHT)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('theme = "blue"', "theme: expected"),
        ("theme = [1]", "theme: expected"),
        ("speed = 0", "speed: expected"),
        ("speed = nan", "speed: expected"),
        ('speed = "fast"', "speed: expected"),
        ('stamps = ["glidr"]', "stamps: glidr"),
        ('stamps = "glider"', "stamps: expected"),
        ('colors.cell = "#ffffff"', "colors: no such setting; did you mean colours?"),
        ('colours.cell = "red"', "colours.cell: expected"),
        ("colours = 3", "colours: expected a table"),
        ('keys.run = "ctrl+"', "keys.run: 'ctrl+' is not a key"),
        ('keys.run = "shift+1"', "keys.run: 'shift+1': name the mark"),
        ('keys.runn = "r"', "keys.runn: no such setting; did you mean run?"),
    ],
)
def test_a_mistake_is_named_and_spoils_nothing_else(line, complaint):
    other = 'theme = "dark"' if line.startswith("speed") else "speed = 3"
    settings, (mistake,) = read(f"{other}\n{line}\n")
    assert mistake.startswith(f"{settings_file()}: {complaint}")
    assert settings == read(other)[0]


def test_broken_toml_is_reported_with_its_line():
    settings, (mistake,) = read("speed = 3\ntheme = dark\n")
    assert (settings, "line 2" in mistake) == (Settings(), True)


def test_a_key_that_is_given_twice_stays_with_the_first():
    settings, (mistake,) = read('[keys]\nrun = "K"\nstep = "k"\ngrid = "Ctrl + Return"')
    assert mistake.endswith("keys.step: k is already given to run")
    assert [settings.keys[name] for name in ("run", "step", "grid")] == [
        ("k",),
        ("space",),
        ("ctrl+enter",),
    ]


@pytest.mark.parametrize("opening", ["[", "{a = "])
def test_nesting_without_end_is_one_line(opening):
    line = f"{settings_file()}: its lists or tables are nested too deeply to read"
    assert read("stamps = " + opening * 100_000) == (Settings(), (line,))
