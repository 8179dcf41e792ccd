"""Labels and arrows as layers of a scene, at the sizes and with the fading that LifeViewer gives.

Each has an outline, so that it can be read over cells. A text is one sprite. An arrow is cut into
tiles, so its cost follows its length on the canvas and not the area that it spans.
"""

import re
from cmath import rect
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product, starmap
from math import ceil, cos, floor, log, pi, radians, sin, sqrt
from typing import NamedTuple

from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter

from wlgol._render import Sprite
from wlgol.formats.comments import credits_of
from wlgol.formats.labels import WIDEST_ZOOM, Label, Number, Settings, labels_in
from wlgol.formats.viewer_script import cell_size_at
from wlgol.life.pattern import Pattern, live_cells
from wlgol.trees.geometry import Box, hull, widened
from wlgol.view.chrome import text
from wlgol.view.palette import contrast
from wlgol.view.scene import Canvas, Layer
from wlgol.view.theme import DARK, LIGHT, Theme

# What one canvas may show. The labels that come last in the script are kept.
MOST_LAYERS = 600
MOST_PIXELS = 8_000_000
MOST_CHARACTERS = 30_000
# A larger text is drawn smaller, and a longer one is cut short.
LARGEST_TEXT_PX, MOST_TEXT_PIXELS, LONGEST_TEXT = 400, 2_000_000, 1000
SMALLEST_TEXT_PX = 3
WIDEST_LINE_PX = 64

_OPACITIES = 16  # a fade has so many steps, since each needs a new sprite
_LEAST_CONTRAST = 2.5  # with the background; a colour with less gets an outline of the opposite
_TILE, _OVERSAMPLING = 128, 3
_NEAR = 2048  # pixels beyond the canvas within which a picture grows to hold a label
_FAR = 4096  # pixels beyond the canvas at which a line is cut
_IMMENSE = 10**14  # pixels; lines from further away are left out, since floats cannot place them
_BARB = 0.15 * pi  # the angle between an arrow's shaft and each side of its head

_Segment = tuple[complex, complex]  # its ends, as x + yj


class _Ink(NamedTuple):
    colour: int
    outline: int
    opacity: int  # out of _OPACITIES


class _Text(NamedTuple):
    lines: tuple[str, ...]
    size: int
    alignment: int  # in halves of the spare width: 0 for left, 1 for centre and 2 for right
    angle: float  # clockwise, in degrees

    @property
    def margin(self) -> int:
        return self.size // 3 + 2

    @property
    def upright_size(self) -> tuple[int, int]:
        width = max(text.measure(line, self.size) for line in self.lines)
        height = self.size * (6 * len(self.lines) - 1) // 5
        return width + 2 * self.margin, height + 2 * self.margin

    @property
    def box(self) -> Box:
        """Relative to the label's point, which is the middle of its first line."""
        width, height = self.upright_size
        across, down = cos(radians(self.angle)), sin(radians(self.angle))
        drop = height / 2 - self.margin - self.size / 2  # from the point to the text's middle
        span_x = round(abs(width * across) + abs(height * down))
        span_y = round(abs(width * down) + abs(height * across))
        return round(-drop * down - span_x / 2), round(drop * across - span_y / 2), span_x, span_y

    def masks(self) -> tuple[Image.Image, Image.Image]:
        width, height = self.upright_size
        mask = Image.new("L", (width, height))
        for row, line in enumerate(self.lines):
            spare = width - 2 * self.margin - text.measure(line, self.size)
            baseline = self.margin + round(self.size * (0.86 + 1.2 * row))
            text.draw(
                mask, (self.margin + spare * self.alignment // 2, baseline), line, self.size, 255
            )
        if self.angle:
            turned = mask.rotate(-self.angle, Image.Resampling.BICUBIC, expand=True)
            mask = Image.new("L", self.box[2:])
            mask.paste(
                turned, ((mask.width - turned.width) // 2, (mask.height - turned.height) // 2)
            )
        spread = mask.filter(ImageFilter.BoxBlur(1 + self.size / 16))
        return mask, spread.point([min(8 * value, 255) for value in range(256)])


class _Lines(NamedTuple):
    """The part of some lines that lies in one tile."""

    segments: tuple[tuple[int, int, int, int], ...]  # in oversampled pixels of the tile
    width: float
    size: tuple[int, int]

    def masks(self) -> tuple[Image.Image, Image.Image]:
        return self._mask(self.width), self._mask(_outlined(self.width))

    def _mask(self, width: float) -> Image.Image:
        mask = Image.new("L", (self.size[0] * _OVERSAMPLING, self.size[1] * _OVERSAMPLING))
        pen, radius = ImageDraw.Draw(mask), width * _OVERSAMPLING / 2
        for segment in self.segments:
            pen.line(segment, 255, round(2 * radius))
            for x, y in segment[:2], segment[2:]:
                pen.ellipse((x - radius, y - radius, x + radius - 1, y + radius - 1), 255)
        return mask.reduce(_OVERSAMPLING)


class _Piece(NamedTuple):
    box: Box  # on the canvas, and perhaps beyond its edges
    shape: _Text | _Lines
    ink: _Ink
    label: Label


class _Look(NamedTuple):
    """What a label's settings come to at one zoom and generation."""

    size: float  # of the text or the line, in pixels
    ink: _Ink
    drift: tuple[int, int]  # in pixels
    angle: float


class LabelLayers:
    """Lays out the labels of one canvas after another. It keeps only the last one's pictures."""

    def __init__(self) -> None:
        self._pieces: list[_Piece] = []
        self._images: dict[tuple[_Text | _Lines, _Ink], Image.Image] = {}
        self._sprites: dict[tuple[_Text | _Lines, _Ink, Box], Sprite] = {}

    def lay_out(
        self, pattern: Pattern, canvas: Canvas, labels: Sequence[Label] | None = None
    ) -> tuple[Layer, ...]:
        """The layers for the pattern's labels, or for others that are given in their place."""
        labels = labels_in(pattern.comments) if labels is None else labels
        old_images, old_sprites, layers = self._images, self._sprites, []
        self._pieces, self._images, self._sprites = _pieces(labels, pattern, canvas), {}, {}
        left, top, width, height = canvas.box
        for (x, y, _, _), shape, ink, _ in self._pieces:
            image = self._images.get((shape, ink)) or old_images.get((shape, ink))
            image = self._images[shape, ink] = image or _painted(shape, ink)
            # Each tick blends the sprite over changed cells, so its empty margins are cut off too.
            x0, y0, x1, y1 = image.getbbox() or (0, 0, 0, 0)
            crop = max(-x, x0), max(-y, y0), min(x1, width - x), min(y1, height - y)
            if crop[0] >= crop[2] or crop[1] >= crop[3]:
                continue
            sprite = self._sprites.get(key := (shape, ink, crop)) or old_sprites.get(key)
            if sprite is None:
                part = image.crop(crop)
                sprite = Sprite(*part.size, part.tobytes())
            self._sprites[key] = sprite
            layers.append(Layer(left + x + crop[0], top + y + crop[1], sprite))
        return tuple(layers)

    def text_at(self, x: float, y: float) -> Label | None:
        """The topmost text at a pixel of the canvas that was last laid out."""
        for (left, top, width, height), shape, _, label in reversed(self._pieces):
            if isinstance(shape, _Text) and 0 <= x - left < width and 0 <= y - top < height:
                return label
        return None


def vary(labels: Sequence[Label]) -> bool:
    """Whether any of them depends on the generation."""
    names = {name for settings in {label.settings for label in labels} for name, _ in settings}
    templates = " ".join(label.template for label in labels).replace("##", "")
    return bool(names & {"T", "TRACK"} or re.search("#[GHIJP]", templates))


def extents(frames: Sequence[Pattern], canvas: Canvas, margin: int) -> Iterator[Box]:
    """Boxes of the canvas's pixels round the labels that are on it or near it, in any frame."""
    width, height = (side + 2 * _NEAR for side in canvas.box[2:])
    around = canvas._replace(box=(0, 0, width, height), camera=canvas.camera.panned(-_NEAR, -_NEAR))
    for frame in frames if vary(labels_in(frames[0].comments)) else frames[:1]:
        if boxes := [piece.box for piece in _pieces(labels_in(frame.comments), frame, around)]:
            x, y, width, height = hull(boxes)
            yield widened((x - _NEAR, y - _NEAR, width, height), margin)


def best_cell_size(pattern: Pattern, usual: int) -> int:
    """The zoom nearest to the usual one at which no label is faded, as far as they agree."""
    ranges = [_zoom_range(label) for label in labels_in(pattern.comments)]
    ranges = [(low, high) for low, high in ranges if high < WIDEST_ZOOM]
    least = max((low**0.75 * high**0.25 for low, high in ranges), default=usual)
    most = min((low**0.25 * high**0.75 for low, high in ranges), default=usual)
    return max(round(min(max(usual, least), most)), 1)


def _pieces(labels: Sequence[Label], pattern: Pattern, canvas: Canvas) -> list[_Piece]:
    """What shows on the canvas, from the bottom up. Texts lie over arrows."""
    camera, (width, height) = canvas.camera, canvas.box[2:]
    zoom = max(float(camera.cell_size / Fraction(canvas.scale)), 1e-300)
    looks: dict[tuple[str, Number, Settings], _Look | None] = {}
    pieces: list[_Piece] = []
    pixels, characters, variables = 0, 0, dict[str, object]()

    def pixel(along: Number) -> int:
        return floor((2 * along + 1) * camera.cell_px) >> (camera.shift + 1)

    bottom_first = sorted(labels, key=lambda label: label.command == "LABEL")
    for label in reversed(bottom_first):
        if (key := (label.command, label.zoom, label.settings)) not in looks:
            looks[key] = _look(label, zoom, pattern.generation, canvas)
        if (look := looks[key]) is None:
            continue
        left, top = camera.x - look.drift[0], camera.y - look.drift[1]
        points = [(pixel(x) - left, pixel(y) - top) for x, y in label.points]
        shapes: Iterator[tuple[Box, _Text | _Lines]]
        if label.command == "LABEL":
            if "#" in (said := label.template):
                said = label.text(variables := variables or _variables(pattern))
            said = said[:LONGEST_TEXT]
            if not _may_show(said, *points[0], look, width, height):
                continue
            if (characters := characters + len(said)) > MOST_CHARACTERS:
                break
            shapes = _text(label, said, *points[0], look)
        else:
            shapes = _tiles(label, points, look.size, width, height)
        for box, shape in shapes:
            if -box[2] < box[0] < width and -box[3] < box[1] < height:
                pixels += box[2] * box[3]
                if len(pieces) == MOST_LAYERS or pixels > MOST_PIXELS:
                    return pieces[::-1]
                pieces.append(_Piece(box, shape, look.ink, label))
    return pieces[::-1]


def _variables(pattern: Pattern) -> dict[str, object]:
    name, author, _ = credits_of(pattern.comments)
    variables: dict[str, object] = dict.fromkeys("GHIJ", pattern.generation)
    population, rule = live_cells(pattern).population, pattern.rule.name
    return variables | {"P": population, "N": name[:100], "O": author[:100], "R": rule, "A": rule}


def _zoom(number: Number) -> float:
    return float(cell_size_at(number))


def _zoom_range(label: Label) -> tuple[float, float]:
    if (given := label.numbers("ZOOMRANGE", 2)) and all(given):
        return _zoom(given[0]), _zoom(given[1])
    return _zoom(label.zoom) / 4, _zoom(label.zoom) * 4


def _look(label: Label, zoom: float, generation: int, canvas: Canvas) -> _Look | None:
    """None if the label is hidden."""
    opacity = min(label.number("ALPHA"), 1)
    # It fades over a quarter of its range at each end, unless that end is as far as can be written.
    low, high = _zoom_range(label)
    quarter = max(log(high / low) / 4, 1e-9)
    if low > 1 / WIDEST_ZOOM:
        opacity *= max(min((log(zoom) - log(low)) / quarter, 1), 0)
    if high < WIDEST_ZOOM:
        opacity *= max(min((log(high) - log(zoom)) / quarter, 1), 0)
    if times := label.numbers("T", 3):
        first, last, fade = times
        steps = min(generation - first, last - generation) + 1
        opacity *= float(max(min(steps, max(fade, 1)), 0) / max(fade, 1))
    size = label.number("SIZE") * canvas.scale
    if "FIXED" not in label.setting("SIZE"):
        size *= zoom / _zoom(label.zoom)
    if label.command != "LABEL":
        size = max(min(size, WIDEST_LINE_PX), canvas.scale)
    elif (size := min(size, LARGEST_TEXT_PX)) < SMALLEST_TEXT_PX:
        return None
    if opacity * _OPACITIES <= 0.5:
        return None
    colours = _colours(dict(label.settings).get("COLOR", ""), canvas.theme)
    dx, dy = (floor(along * canvas.camera.cell_size) for along in label.drift(generation))
    return _Look(
        size, _Ink(*colours, round(opacity * _OPACITIES)), (dx, dy), label.number("ANGLE") % 360
    )


@lru_cache(maxsize=64)
def _colours(setting: str, theme: Theme) -> tuple[int, int]:
    """The colour that a setting names or else the theme's, and that of the outline."""
    colour, words = theme.text, setting.split()
    with suppress(ValueError):
        rgb = ImageColor.getrgb(f"rgb({','.join(words)})" if len(words) == 3 else setting)
        colour = int.from_bytes(bytes(rgb[:3]))
    if contrast(colour, theme.background) >= _LEAST_CONTRAST:
        return colour, theme.background
    return colour, max(DARK.background, LIGHT.background, key=lambda each: contrast(colour, each))


def _may_show(said: str, x: int, y: int, look: _Look, width: int, height: int) -> bool:
    """A generous guess, since measuring a text is slow."""
    across, down = look.size * (len(said) + 2), look.size * (1.2 * said.count("\n") + 2)
    if look.angle:
        across = down = across + down
    return -across < x < width + across and -down < y < height + down and bool(said.strip())


def _text(label: Label, said: str, x: int, y: int, look: _Look) -> Iterator[tuple[Box, _Text]]:
    alignment = {"LEFT": 0, "RIGHT": 2}.get(label.setting("ALIGN"), 1)
    shape = _Text(tuple(said.split("\n")), round(look.size), alignment, look.angle)
    left, top, width, height = shape.box
    if width * height > MOST_TEXT_PIXELS:
        shape = shape._replace(size=ceil(look.size * sqrt(MOST_TEXT_PIXELS / (width * height))))
        left, top, width, height = shape.box
    yield (x + left, y + top, width, height), shape


def _segments(label: Label, points: Sequence[tuple[int, int]]) -> list[_Segment]:
    segments = [*pairwise(starmap(complex, points[:MOST_LAYERS]))]
    tail, tip = segments[0][0], segments[-1][1]
    if label.command == "POLYFILL":  # only its edge is drawn
        segments.append((tip, tail))
    elif label.command == "ARROW":
        _, share = label.numbers("SIZE", 2) or (0, 0.2)
        barb = (tail - tip) * max(min(float(share), 1), 0)
        segments += [(tip, tip + barb * rect(1, angle)) for angle in (_BARB, -_BARB)]
    return segments


def _tiles(
    label: Label, points: Sequence[tuple[int, int]], thickness: float, width: int, height: int
) -> Iterator[tuple[Box, _Lines]]:
    if any(abs(x) + abs(y) > _IMMENSE for x, y in points):
        return
    reach = ceil(_outlined(thickness) / 2) + 1
    seen = (each for each in _segments(label, points) if _cut(each, (0, 0, width, height), reach))
    if not (segments := [cut for each in seen if (cut := _cut(each, (0, 0, width, height), _FAR))]):
        return
    ends = [(round(end.real), round(end.imag)) for segment in segments for end in segment]
    left, top, across, down = hull([(x - reach, y - reach, 2 * reach, 2 * reach) for x, y in ends])
    # The tiles start from the lines' own corner, so that a pan finds the same ones again.
    columns = range(max(left, left % _TILE - _TILE), min(left + across, width), _TILE)
    rows = range(max(top, top % _TILE - _TILE), min(top + down, height), _TILE)
    for x, y in product(columns, rows):
        box = x, y, min(_TILE, left + across - x), min(_TILE, top + down - y)
        if crossing := [each for each in segments if _cut(each, box, reach)]:
            parts = tuple(_oversampled(a, x, y) + _oversampled(b, x, y) for a, b in crossing)
            yield box, _Lines(parts, thickness, box[2:])


def _oversampled(point: complex, x: int, y: int) -> tuple[int, int]:
    return round((point.real - x) * _OVERSAMPLING), round((point.imag - y) * _OVERSAMPLING)


def _cut(segment: _Segment, box: Box, margin: int) -> _Segment | None:
    """The part of a segment that is within a margin of a box."""
    (start, end), (left, top, width, height) = segment, box
    first, last, step = 0.0, 1.0, end - start
    for at, change, side in (
        (start.real - left, step.real, width),
        (start.imag - top, step.imag, height),
    ):
        if change:
            enters, leaves = sorted(((-margin - at) / change, (side + margin - at) / change))
            first, last = max(first, enters), min(last, leaves)
        elif not -margin <= at <= side + margin:
            return None
    return (start + step * first, start + step * last) if first <= last else None


def _outlined(thickness: float) -> float:
    return 1.25 * thickness + 2


def _painted(shape: _Text | _Lines, ink: _Ink) -> Image.Image:
    mask, outline = shape.masks()
    image = Image.new("RGBA", mask.size, f"#{ink.outline:06x}")
    image.paste(f"#{ink.colour:06x}", mask=mask)
    faded = [value * ink.opacity // _OPACITIES for value in range(256)]
    image.putalpha(ImageChops.lighter(mask, outline).point(faded))
    return image
