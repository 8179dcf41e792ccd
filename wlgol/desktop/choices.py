"""Keeps what the user chose in a window, the theme and the stamp keys, for the next window.

The file is JSON: {"version": 1, "theme": "light", "stamp-3": [its title, its cells as RLE]}.
It is apart from the settings, which only the user writes and which win over it.
"""

import json
from collections.abc import Collection
from typing import Any

from wlgol.app.settings import Settings
from wlgol.desktop.folders import choices_file
from wlgol.errors import WlgolError
from wlgol.formats.atomic import write_atomically
from wlgol.formats.reading import parse
from wlgol.formats.text import printable
from wlgol.view.theme import THEMES

VERSION = 1


def with_choices(settings: Settings, given: Collection[str]) -> tuple[Settings, tuple[str, ...]]:
    """The settings with the kept choices, and a line for each that could not be read.

    `given` has the keys that the user's own settings hold.
    """
    try:
        stored = _read()
    except (OSError, WlgolError) as error:
        return settings, (str(error),)
    stamps, mistakes = {}, []
    for key in range(1, 10):
        match stored.get(f"stamp-{key}"):
            case str(title), str(text):
                try:
                    stamps[key] = printable(title), parse(text.encode(), f"stamp {key}").pattern
                except (WlgolError, ValueError) as error:
                    mistakes.append(f"{choices_file()}: {error}")
    theme = next((name for name in THEMES if name == stored.get("theme")), None)
    theme = None if "theme" in given else theme
    return settings._replace(chosen_theme=theme, chosen_stamps=stamps), tuple(mistakes)


def keep(name: str, value: object) -> None:
    """Change one choice, and leave those that other windows have made."""
    stored = _read() | {"version": VERSION, name: value}
    choices_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(choices_file(), json.dumps(stored, indent=1).encode())


def _read() -> dict[str, Any]:
    """A damaged file counts as empty, so that the next choice replaces it."""
    try:
        stored = json.loads(choices_file().read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError, RecursionError):
        return {}
    if not isinstance(stored, dict):
        return {}
    if stored.get("version", VERSION) != VERSION:
        raise WlgolError(f"{choices_file()}: a later wlgol wrote it, so it is left alone")
    return stored
