"""The user's settings. desktop/settings_file.py reads them."""

from collections.abc import Mapping
from typing import NamedTuple

from wlgol.app.actions import DEFAULT_KEYS, Keys
from wlgol.formats import library
from wlgol.life.pattern import Pattern
from wlgol.view.palette import mix
from wlgol.view.theme import THEMES, Theme

DEFAULT_STAMPS = (
    *("glider", "lwss", "r-pentomino", "acorn", "gosper-gun"),
    *("pulsar", "pentadecathlon", "eater", "copperhead"),
)


class Settings(NamedTuple):
    theme: str = "system"
    colours: Mapping[str, int] = {}
    speed: float = 20
    stamps: tuple[tuple[str, Pattern], ...] = ()  # titles and patterns, from key 1 on
    keys: Keys = DEFAULT_KEYS
    # These were chosen in a window, and yield to `theme` and `stamps`.
    chosen_theme: str | None = None
    chosen_stamps: Mapping[int, tuple[str, Pattern]] = {}  # by key

    def theme_name(self, desktop_is_dark: bool) -> str:
        automatic = self.chosen_theme or ("dark" if desktop_is_dark else "light")
        return automatic if self.theme == "system" else self.theme

    def theme_for(self, desktop_is_dark: bool) -> Theme:
        theme = THEMES[self.theme_name(desktop_is_dark)]
        if (cell := self.colours.get("cell")) is not None:
            theme = theme._replace(sparse=mix(theme.background, cell, 0.55), dense=cell)
        return theme._replace(**self.colours)

    def nine_stamps(self) -> tuple[tuple[str, Pattern], ...]:
        free = list(enumerate(DEFAULT_STAMPS, 1))[len(self.stamps) :]
        others = (self.chosen_stamps.get(key) or library_stamp(name) for key, name in free)
        return *self.stamps, *others


def library_stamp(name: str) -> tuple[str, Pattern]:
    return next(each.title for each in library.entries() if each.name == name), library.load(name)
