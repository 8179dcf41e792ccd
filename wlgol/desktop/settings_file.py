"""Reads the optional settings file, key by key, so that one mistake spoils nothing else."""

import os
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from wlgol.app.actions import ACTIONS, DEFAULT_KEYS, SCRIPT, Keys
from wlgol.app.settings import Settings, library_stamp
from wlgol.app.tab.player import SPEEDS
from wlgol.desktop.choices import with_choices
from wlgol.desktop.folders import settings_file
from wlgol.errors import WlgolError
from wlgol.formats import library
from wlgol.formats.reading import read
from wlgol.formats.text import printable
from wlgol.life.pattern import Pattern
from wlgol.view.theme import THEMES, Theme

_MODIFIERS = ("ctrl", "alt", "shift")
_OTHER_NAMES = {"esc": "escape", "return": "enter", "del": "delete"}
_KEY = (
    r"[!-~]|f[1-9]|f1[0-2]|enter|space|backspace|tab|escape|delete|insert|paste"
    r"|left|right|up|down|home|end|pageup|pagedown"
)


def read_settings() -> tuple[Settings, tuple[str, ...]]:
    """The settings with the choices kept from earlier windows, and a line for each mistake."""
    path, table = settings_file(), {}
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        import tomllib

        settings, mistakes = parse_settings(table := tomllib.loads(text))
    except FileNotFoundError:
        settings, mistakes = Settings(), []
    except OSError as error:
        settings, mistakes = Settings(), [error.strerror or str(error)]
    except ValueError as error:  # TOML's own errors name the line
        settings, mistakes = Settings(), [str(error)]
    except RecursionError:
        settings, mistakes = Settings(), ["its lists or tables are nested too deeply to read"]
    settings, unread = with_choices(settings, table)
    return settings, (*(f"{path}: {mistake}" for mistake in mistakes), *unread)


def parse_settings(table: Mapping[str, Any]) -> tuple[Settings, list[str]]:
    """The settings that are right, and a line that names each key that is not."""
    mistakes: list[str] = []

    def checked(
        prefix: str, values: object, parsers: Mapping[str, Callable[[Any], Any]]
    ) -> dict[str, Any]:
        if not isinstance(values, dict):
            raise ValueError("expected a table")
        parsed = {}
        for key, value in values.items():
            try:
                if key not in parsers:
                    raise ValueError(_unknown(key, parsers))
                parsed[key] = parsers[key](value)
            except (ValueError, OSError, WlgolError) as error:
                mistakes.append(printable(f"{prefix}{key}: {error}"))
        return parsed

    def keys(values: object) -> Keys:
        # A script need not exist yet. If it is missing when its key is pressed, the window says so.
        named = values if isinstance(values, dict) else ()
        scripts = [name for name in named if name.startswith(SCRIPT) and name.isprintable()]
        owners: dict[str, str] = {}
        claims = {name: partial(_claimed_chords, name, owners) for name in (*ACTIONS, *scripts)}
        return _rebound(checked("keys.", values, claims))

    parsers: dict[str, Callable[[Any], Any]] = {
        "theme": _theme,
        "speed": _speed,
        "stamps": _stamps,
        "colours": partial(checked, "colours.", parsers=dict.fromkeys(Theme._fields, _colour)),
        "keys": keys,
    }
    return Settings(**checked("", table, parsers)), mistakes


def _unknown(key: str, known: Mapping[str, object]) -> str:
    import difflib

    close = difflib.get_close_matches(key, known, n=1)
    return "no such setting" + (f"; did you mean {close[0]}?" if close else "")


def _theme(value: object) -> str:
    if not isinstance(value, str) or value.lower() not in ("system", *THEMES):
        raise ValueError('expected "system", "dark" or "light"')
    return value.lower()


def _speed(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError("expected a number")
    if not SPEEDS[0] <= value < 1e300:
        raise ValueError(f"expected generations a second, from {SPEEDS[0]} up")
    return value


def _colour(value: object) -> int:
    if not isinstance(value, str) or not re.fullmatch("#[0-9a-fA-F]{6}", value):
        raise ValueError('expected a colour such as "#7ee2b8"')
    return int(value[1:], 16)


def _stamps(value: object) -> tuple[tuple[str, Pattern], ...]:
    if not isinstance(value, list) or len(value) > 9 or not all(type(v) is str for v in value):
        raise ValueError("expected a list of up to nine library names, apgcodes or paths")
    return tuple(map(_stamp, value))


def _stamp(source: str) -> tuple[str, Pattern]:
    # A library name wins here: a stamp should not depend on the folder that wlgol starts in.
    if source in library.names():
        return library_stamp(source)
    if source == "-":
        raise ValueError("standard input cannot be a stamp")
    return printable(os.path.basename(source)), read(os.path.expanduser(source)).pattern


def _claimed_chords(action: str, owners: dict[str, str], value: object) -> tuple[str, ...]:
    chords = tuple(map(_chord, value if isinstance(value, list) else [value]))
    for chord in chords:
        if chord in owners:
            raise ValueError(f"{chord} is already given to {owners[chord]}")
    owners.update(dict.fromkeys(chords, action))
    return chords


def _chord(value: object) -> str:
    text = re.sub(
        "[a-z]+$", lambda key: _OTHER_NAMES.get(key[0], key[0]), "".join(str(value).lower().split())
    )
    found = re.fullmatch(f"((?:(?:{'|'.join(_MODIFIERS)})\\+)*)({_KEY})", text)
    if not isinstance(value, str) or found is None:
        raise ValueError(f'{value!r} is not a key such as "g", "f5" or "ctrl+shift+z"')
    modifiers, key = found.groups()
    if "shift" in modifiers and len(key) == 1 and not key.isalpha():
        raise ValueError(f'{value!r}: name the mark that Shift types instead, such as "?"')
    return "".join(f"{name}+" for name in _MODIFIERS if name in modifiers) + key


def _rebound(chosen: Keys) -> Keys:
    """The default keys with the user's changes. A key that they took leaves its old action."""
    taken = {chord for chords in chosen.values() for chord in chords}
    return {
        name: tuple(chord for chord in chords if chord not in taken)
        for name, chords in DEFAULT_KEYS.items()
    } | dict(chosen)
