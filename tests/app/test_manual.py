import re
import tomllib

from scripts.key_table import PAGE, updated
from wlgol.desktop.settings_file import parse_settings
from wlgol.view.theme import Theme


def test_the_manual_lists_the_keys_as_they_are():
    assert PAGE.read_text() == updated(PAGE.read_text())


def test_the_example_of_settings_is_right():
    (example,) = re.findall(r"(?s)```toml\n(.*?)```", PAGE.read_text())
    settings, mistakes = parse_settings(tomllib.loads(example))
    assert (mistakes, settings.speed, settings.keys["step"]) == ([], 30, ("n",))


def test_the_manual_names_every_colour():
    assert all(f"`{name}`" in PAGE.read_text() for name in Theme._fields)
