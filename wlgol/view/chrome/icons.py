"""Icons as shapes on a 20×20 grid, since no font can be relied on to have them."""

from collections.abc import Sequence
from functools import lru_cache
from math import cos, radians, sin
from typing import NamedTuple

from PIL import Image, ImageDraw

from wlgol.view.chrome.bitmap import OVERSAMPLING

SIDE = 20
STROKE = 1.6


class IconPath(NamedTuple):
    path: Sequence[float]  # x and y of each point in turn
    filled: bool = False


def _line(*path: float) -> IconPath:
    return IconPath(path)


def _solid(*path: float) -> IconPath:
    return IconPath(path, filled=True)


def _block(left: float, top: float, right: float, bottom: float) -> IconPath:
    return _solid(left, top, right, top, right, bottom, left, bottom)


def _arc(x: float, y: float, radius: float, start: int, end: int) -> IconPath:
    angles = [radians(start + (end - start) * step / 24) for step in range(25)]
    return IconPath([v for a in angles for v in (x + radius * cos(a), y + radius * sin(a))])


def _mirrored(shapes: Sequence[IconPath]) -> list[IconPath]:
    return [
        IconPath([SIDE - v if i % 2 == 0 else v for i, v in enumerate(path)], filled)
        for path, filled in shapes
    ]


def _four_ways(*path: float) -> list[IconPath]:
    upper = [IconPath(path), *_mirrored([IconPath(path)])]
    return upper + [IconPath([SIDE - v for v in shape.path]) for shape in upper]


def _one(x: float) -> IconPath:
    """The digit 1, with its stem at `x`."""
    return _line(x - 2.2, 7.6, x, 5.8, x, 14.2)


_UNDO = [
    _line(7, 4, 3, 8, 7, 12),
    _line(3, 8, 12, 8),
    _arc(12, 12, 4, -90, 90),
    _line(12, 16, 9, 16),
]

ICONS: dict[str, list[IconPath]] = {
    "run": [_solid(4.5, 2, 18, 10, 4.5, 18)],
    "pause": [_block(4, 3, 8, 17), _block(12, 3, 16, 17)],
    "step": [_one(5.5), _solid(9.5, 4.5, 18, 10, 9.5, 15.5)],
    "back": [_solid(10.5, 4.5, 2, 10, 10.5, 15.5), _one(16)],
    "reset": [_arc(10, 10, 6.8, -150, 160), _line(3.4, 2.8, 3.4, 7.2, 7.8, 7.2)],
    "slower": [_block(5, 9, 15, 11)],
    "faster": [_block(5, 9, 15, 11), _block(9, 5, 11, 15)],
    "draw": [_solid(14, 2.5, 17.5, 6, 8, 15.5, 4.5, 12), _solid(3.7, 13.2, 6.8, 16.3, 2, 18)],
    "select": [
        *_four_ways(3, 6.5, 3, 4, 6, 4),
        *(_line(9.2, y, 10.8, y) for y in (4, 16)),
        *(_line(x, 9.6, x, 10.4) for x in (3, 17)),
    ],
    "undo": _UNDO,
    "redo": _mirrored(_UNDO),
    "fit": [  # a lens over a few cells
        _arc(8.6, 8.6, 6.4, 0, 360),
        _line(13.4, 13.4, 17.6, 17.6),
        *(_block(x, y, x + 2.4, y + 2.4) for x, y in ((7.4, 5.2), (9.2, 8.6), (5.6, 8.6))),
    ],
    "grid": [
        *(_block(at, 3, at + 1.2, 17) for at in (6.9, 11.9)),
        *(_block(3, at, 17, at + 1.2) for at in (6.9, 11.9)),
    ],
    "menu": [_line(4, y, 16, y) for y in (5, 10, 15)],
    "new": [_line(4, 10, 16, 10), _line(10, 4, 10, 16)],
    "forward": [_line(8, 5, 13, 10, 8, 15)],
    "backward": [_line(12, 5, 7, 10, 12, 15)],
    "minimise": [_line(6, 14, 14, 14)],
    "maximise": [_line(6, 6, 14, 6, 14, 14, 6, 14, 6, 6)],
    "close": [_line(5.5, 5.5, 14.5, 14.5), _line(14.5, 5.5, 5.5, 14.5)],
}


@lru_cache(maxsize=64)
def icon(name: str, side: int) -> Image.Image:
    """A mask for `Bitmap.stencil`."""
    unit = side * OVERSAMPLING / SIDE
    mask = Image.new("L", (side * OVERSAMPLING,) * 2)
    draw = ImageDraw.Draw(mask)
    reach = STROKE * unit / 2 - 0.5
    for path, filled in ICONS[name]:
        # Pillow puts whole coordinates at the centres of pixels.
        points = [
            (x * unit - 0.5, y * unit - 0.5) for x, y in zip(path[::2], path[1::2], strict=True)
        ]
        if filled:
            draw.polygon(points, fill=255)
            continue
        draw.line(points, fill=255, width=round(STROKE * unit))
        for x, y in points:
            draw.ellipse((x - reach, y - reach, x + reach, y + reach), fill=255)
    return mask.reduce(OVERSAMPLING)
