"""Small pictures that several bars and panels share."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from wlgol._render import Glyphs, Sprite
from wlgol.life.pattern import Pattern
from wlgol.trees.geometry import Box, widened
from wlgol.view.chrome.bitmap import Bitmap
from wlgol.view.chrome.part import HitArea, Part, Style, box_of
from wlgol.view.chrome.text import NORMAL, SMALL, caret_offset, measure, shortened
from wlgol.view.picture import thumbnail
from wlgol.view.scene import Layer

LINE_HEIGHT = 18
CARD_RADIUS = 8
CURSOR_HOLE, CURSOR_REACH = 9, 11
FIELD_HEIGHT, FIELD_INSET = 30, 9


@lru_cache(maxsize=16)
def solid(width: int, height: int, colour: int) -> Sprite:
    return Bitmap(width, height, colour).sprite()


@lru_cache(maxsize=8)
def bar(width: int, height: int, line_y: int, style: Style) -> Sprite:
    """The background of a bar, with the line that separates it from the canvas."""
    bitmap = Bitmap(width, height, style.theme.bar)
    bitmap.fill((0, line_y, width, style.px(1)), style.theme.border)
    return bitmap.sprite()


@lru_cache(maxsize=128)
def label(text: str, size: int, colour: int, style: Style) -> Sprite:
    """One line of text on a bar or card. The size is logical."""
    bitmap = Bitmap(measure(text, style.px(size)), style.px(LINE_HEIGHT), style.theme.bar)
    bitmap.text(0, bitmap.height // 2, text, style.px(size), colour)
    return bitmap.sprite()


def glyph_width(characters: str, style: Style) -> int:
    return max(measure(character, style.px(NORMAL)) for character in characters)


@lru_cache(maxsize=16)
def glyphs(characters: str, style: Style) -> Glyphs:
    """Characters for a readout that lines up with a `label`."""
    width, size = glyph_width(characters, style), style.px(NORMAL)
    bitmap = Bitmap(width * len(characters), style.px(LINE_HEIGHT), style.theme.bar)
    for index, character in enumerate(characters):
        x = index * width + (width - measure(character, size)) // 2
        bitmap.text(x, bitmap.height // 2, character, size, style.theme.text)
    return Glyphs(characters, bitmap.sprite())


def cursor(x: int, y: int, side: int, style: Style) -> Part:
    """The keyboard's cursor, round the cell whose corner is at (x, y)."""
    # The ring leaves the neighbours of a tiny cell in view, and stays centred on it.
    sprite = _cursor_sprite(side + max(0, style.px(CURSOR_HOLE) - side) // 2 * 2, style)
    reach = (sprite.width - side) // 2
    return Part((Layer(x - reach, y - reach, sprite),))


@lru_cache(maxsize=4)
def _cursor_sprite(side: int, style: Style) -> Sprite:
    """A ring with four arms, which show at any zoom. A rim sets it off from live cells."""
    rim, weight, reach = style.px(1), style.px(2), style.px(CURSOR_REACH)
    width, arm = side + 2 * reach, weight + (side - weight) % 2
    middle, ring = (width - arm) // 2, side + 2 * weight
    boxes = (
        (reach - weight, reach - weight, ring, ring),
        (rim, middle, width - 2 * rim, arm),
        (middle, rim, arm, width - 2 * rim),
    )
    bitmap = Bitmap(width, width, None)
    for colour, grown in (style.theme.background, rim), (style.theme.text, 0):
        for box in boxes:
            bitmap.fill(widened(box, grown), colour)
    bitmap.fill((reach, reach, side, side), None)
    return bitmap.sprite()


class Silhouette:
    """A mask of a pattern, fitted into a box. It hashes by identity and keeps no cells alive."""

    def __init__(self, pattern: Pattern, width: int, height: int) -> None:
        self.mask = thumbnail(pattern, width, height, 0xFFFFFF).getchannel("A")


def card(width: int, height: int, style: Style) -> Bitmap:
    """The background of a panel. Finish it with `card_sprite`."""
    theme = style.theme
    bitmap = Bitmap(width, height, theme.border)
    bitmap.frame((0, 0, width, height), theme.bar, theme.border, style.px(1), style.px(CARD_RADIUS))
    return bitmap


def card_sprite(bitmap: Bitmap, style: Style) -> Sprite:
    return bitmap.sprite(style.px(CARD_RADIUS))


def card_at(x: int, y: int, bitmap: Bitmap, areas: Iterable[HitArea], style: Style) -> Part:
    """A finished card in its place. The boxes of `areas` are measured from its corner."""
    layer = Layer(x, y, card_sprite(bitmap, style))
    placed = (HitArea((x + box[0], y + box[1], *box[2:]), target) for box, target in areas)
    return Part((layer,), (HitArea(box_of(layer)), *placed))


def scroll_thumb(first: int, shown: int, total: int, height: int) -> tuple[int, int]:
    """The top and the height of a scroll bar's thumb, in a track of the given height."""
    length = max(height * shown // total, height // 12)
    return (height - length) * first // (total - shown), length


class FieldText(NamedTuple):
    """One line of editable text."""

    text: str
    caret: int | None = None  # None unless it is being typed in
    selected: bool = False
    placeholder: str = ""


def field_frame(bitmap: Bitmap, box: Box, outline: int, style: Style) -> None:
    bitmap.frame(box, style.theme.background, outline, style.px(1), style.px(6))


def field_text(
    bitmap: Bitmap, box: Box, field: FieldText, style: Style, fixed: bool = False
) -> None:
    """Text that is too long for the box is cut on either side of the caret."""
    theme, size = style.theme, style.px(SMALL if fixed else NORMAL)
    x, middle, room = (
        box[0] + style.px(FIELD_INSET),
        box[1] + box[3] // 2,
        box[2] - 2 * style.px(FIELD_INSET),
    )
    before = shortened(field.text[: field.caret or 0], size, room - 2 * size, True, fixed)
    room -= measure(before, size, fixed)
    text = before + shortened(field.text[field.caret or 0 :], size, room, False, fixed)
    top, height = middle - style.px(9), style.px(18)
    if field.selected:
        bitmap.fill((x, top, measure(text, size, fixed), height), theme.raised)
    if text:
        bitmap.text(x, middle, text, size, theme.text, fixed)
    else:
        bitmap.text(x + style.px(2), middle, field.placeholder, size, theme.muted)
    if field.caret is not None:
        offset = measure(before, size, True) if fixed else caret_offset(text, len(before), size)
        bitmap.fill((x + offset, top, style.px(1), height), theme.text)
