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

    def theme_name(self, desktop_is_dark: bool) -> str:
        automatic = "dark" if desktop_is_dark else "light"
        return automatic if self.theme == "system" else self.theme

    def theme_for(self, desktop_is_dark: bool) -> Theme:
        theme = THEMES[self.theme_name(desktop_is_dark)]
        if (cell := self.colours.get("cell")) is not None:
            theme = theme._replace(sparse=mix(theme.background, cell, 0.55), dense=cell)
        return theme._replace(**self.colours)

    def nine_stamps(self) -> tuple[tuple[str, Pattern], ...]:
        return (*self.stamps, *map(library_stamp, DEFAULT_STAMPS[len(self.stamps) :]))


def library_stamp(name: str) -> tuple[str, Pattern]:
    return next(each.title for each in library.entries() if each.name == name), library.load(name)
