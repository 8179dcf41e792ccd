"""Reads cursor themes. libwayland-cursor would load a second libwayland beside pywayland's."""

import os
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wlgol.events import Cursor

_SEARCH_PATH = "~/.local/share/icons:~/.icons:/usr/share/icons:/usr/share/pixmaps"
_IMAGE_CHUNK = 0xFFFD0002

# Older themes know cursors only by their names in X11.
_X11_NAMES: dict[Cursor, str] = {
    "default": "left_ptr",
    "pointer": "hand2",
    "crosshair": "cross",
    "text": "xterm",
    "move": "fleur",
    "grabbing": "fleur",
    "n-resize": "top_side",
    "s-resize": "bottom_side",
    "e-resize": "right_side",
    "w-resize": "left_side",
    "ne-resize": "top_right_corner",
    "nw-resize": "top_left_corner",
    "se-resize": "bottom_right_corner",
    "sw-resize": "bottom_left_corner",
}


class Image(NamedTuple):
    size: int  # nominal: the sides may differ from it
    width: int
    height: int
    hot_x: int
    hot_y: int
    pixels: bytes  # premultiplied ARGB8888


def preferred_size() -> int:
    size = os.environ.get("XCURSOR_SIZE", "")
    return (int(size) if size.isdecimal() else 0) or 24


def load(name: Cursor, size: int) -> Image | None:
    """The first frame of the user's cursor of that name, in the nearest size that there is."""
    for folder in _theme_folders():
        for file_name in (name, _X11_NAMES[name]):
            try:
                return _parse((folder / "cursors" / file_name).read_bytes(), size)
            except (OSError, ValueError, struct.error):
                continue
    return None


def _theme_folders() -> Iterator[Path]:
    """The user's theme, then those that it inherits from, then the usual defaults."""
    roots = os.environ.get("XCURSOR_PATH", _SEARCH_PATH).split(":")
    waiting = [os.environ.get("XCURSOR_THEME") or "default", "default", "Adwaita"]
    seen = set()
    while waiting:
        theme = waiting.pop(0)
        if theme not in seen:
            seen.add(theme)
            for root in roots:
                folder = Path(os.path.expanduser(root), theme)
                yield folder
                waiting[:0] = _parents(folder / "index.theme")


def _parents(index: Path) -> list[str]:
    try:
        line = re.search(r"^Inherits\s*=(.*)", index.read_text(errors="replace"), re.MULTILINE)
    except OSError:
        return []
    return re.findall(r"[^,;\s]+", line[1]) if line else []


def _parse(data: bytes, size: int) -> Image:
    magic, table, _version, count = struct.unpack_from("<4s3I", data)
    chunks = struct.iter_unpack("<3I", data[table : table + 12 * count])
    images = [(nominal, start) for kind, nominal, start in chunks if kind == _IMAGE_CHUNK]
    nominal, start = min(images, key=lambda image: abs(image[0] - size))
    width, height, hot_x, hot_y = struct.unpack_from("<4I", data, start + 16)
    pixels = data[start + 36 : start + 36 + 4 * width * height]
    if magic != b"Xcur" or not pixels or len(pixels) != 4 * width * height:
        raise ValueError("not a whole Xcursor file")
    return Image(nominal, width, height, hot_x, hot_y, pixels)
