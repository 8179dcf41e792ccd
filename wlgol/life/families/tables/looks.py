"""The colours, names and icons of a table's states, from @COLORS, @NAMES and @ICONS."""

import re
from colorsys import hls_to_rgb
from functools import cache

from wlgol.life.dynamics import THEME_CELL, Icon, Icons, Picture, Shape
from wlgol.life.families.tables.sections import Section

_EMPTY, _RED, _YELLOW = 0x303030, (255, 0, 0), (255, 255, 0)  # Golly's defaults
_COLOUR_LINE = re.compile(r"(?:[0-9]{1,9}\b[\s,]*){4,6}")
_NAME_LINE = re.compile(r"^[^\S\n]*([0-9]{1,3})[^\S\n]+(\S.*)", re.MULTILINE)
_MAX_NAME = 100
_NAMED_SETS = {"circles": "circle", "diamonds": "diamond", "hexagons": "hexagon"}
_TRIANGLES = Shape("triangle"), Shape("triangle", turns=2), Shape("two triangles")
_MAX_SIDE = 128
_CLEAR = bytes(4)


def default_colours(states: int) -> tuple[int, ...]:
    return _EMPTY, *_gradient(states, _RED, _YELLOW)


@cache
def distinct_colours(states: int) -> tuple[int, ...]:
    """For a table that gives none. Its states have no order, so each hue is far from the last."""
    hues = ((0.58 + 0.382 * step) % 1 for step in range(states - 2))  # by the golden angle
    others = (hls_to_rgb(hue, (0.6, 0.45, 0.78)[at // 5 % 3], 0.7) for at, hue in enumerate(hues))
    return 0, THEME_CELL, *(_packed(tuple(round(255 * c) for c in each)) for each in others)


def read_colours(section: Section, defaults: tuple[int, ...]) -> tuple[int, ...]:
    """Like Golly, this ignores each line that it cannot use."""
    gradient: tuple[int, ...] = ()
    single: dict[int, tuple[int, ...]] = {}
    for _, text in section.lines():
        match = _COLOUR_LINE.match(text)
        numbers = tuple(map(int, re.findall(r"[0-9]+", match[0]))) if match else ()
        if len(numbers) == 6:  # it covers every state but 0
            gradient, single = numbers, {0: single[0]} if 0 in single else {}
        elif numbers and numbers[0] < len(defaults):
            single[numbers[0]] = numbers[1:4]
    if gradient:
        defaults = defaults[0], *_gradient(len(defaults), gradient[:3], gradient[3:])
    return tuple(_packed(single[s]) if s in single else each for s, each in enumerate(defaults))


def read_names(section: Section) -> dict[int, str]:
    return {
        int(match[1]): "".join(c if c.isprintable() else " " for c in match[2][:_MAX_NAME]).strip()
        for match in _NAME_LINE.finditer(section.body)
    }


def read_icons(text: str, states: int) -> Icons | None:
    """Icons only decorate, so this ignores a picture that it cannot use."""
    pictures = [*filter(None, map(_read_xpm, re.split(r"(?m)^\s*XPM\b", text)[1:]))]
    sizes: list[list[Icon]] = [list(each) for each in pictures]
    if not sizes and (named := re.search(r"(?m)^\s*([a-z]+)\s*$", text)):
        if named[1] in _NAMED_SETS:
            sizes = [[Shape(_NAMED_SETS[named[1]])]]
        elif named[1] == "triangles" and states == 4:
            sizes = [list(_TRIANGLES)]
    # As in Golly, the last icon serves for any states that have none.
    filled = (tuple((icons + icons[-1:] * states)[: states - 1]) for icons in sizes)
    return Icons(*filled) if sizes else None


def _read_xpm(text: str) -> list[Picture] | None:
    """The quoted lines are a header, the colours, and then the rows of each square in turn."""
    header, *lines = re.findall(r'(?m)^\s*"(.*)"', text) or [""]
    numbers = re.match(r"\s*(\d{1,3})\s+(\d{1,5})\s+(\d{1,4})\s+([12])\b", header, re.ASCII)
    if numbers is None:
        return None
    side, height, colour_count, width = map(int, numbers.groups())
    rows = lines[colour_count : colour_count + height]
    if not 0 < side <= min(_MAX_SIDE, len(rows)) or any(len(row) != side * width for row in rows):
        return None
    colours = {line[:width]: _colour(line[width:]) for line in lines[:colour_count]}
    # Grey icons are stencils for the colour of their state. In any icon, black is transparent.
    is_stencil = all(len(set(colour)) == 1 for colour in colours.values())
    pixels = {
        key: b"\xff\xff\xff" + colour[:1] if is_stencil else colour + b"\xff"
        for key, colour in colours.items()
        if any(colour)
    }
    pictures = []
    for top in range(0, min(len(rows) // side, 255) * side, side):
        keys = "".join(rows[top : top + side])
        rgba = (pixels.get(keys[at : at + width], _CLEAR) for at in range(0, len(keys), width))
        pictures.append(Picture(side, b"".join(rgba), is_stencil))
    return pictures


def _colour(text: str) -> bytes:
    """Red, green and blue, from `c #RRGGBB` or `c #RRRRGGGGBBBB`; black for anything else."""
    digits = re.search(r"\bc\s+#([0-9a-fA-F]{12}|[0-9a-fA-F]{6})\b", text)
    return bytes.fromhex(digits[1])[:: len(digits[1]) // 6] if digits else bytes(3)


def _gradient(states: int, first: tuple[int, ...], last: tuple[int, ...]) -> list[int]:
    """For state 1 and up."""
    steps = max(states - 2, 1)
    return [
        _packed(tuple(a + (b - a) * step // steps for a, b in zip(first, last, strict=True)))
        for step in range(states - 1)
    ]


def _packed(channels: tuple[int, ...]) -> int:
    return int.from_bytes(bytes(min(channel, 255) for channel in channels))
