"""Small pictures that several bars and panels share."""

from functools import lru_cache

from wlgol._render import Glyphs, Sprite
from wlgol.life.pattern import Pattern
from wlgol.view.chrome.bitmap import Bitmap
from wlgol.view.chrome.part import Style
from wlgol.view.chrome.text import NORMAL, measure
from wlgol.view.picture import thumbnail

LINE_HEIGHT = 18
CARD_RADIUS = 8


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


def scroll_thumb(first: int, shown: int, total: int, height: int) -> tuple[int, int]:
    """The top and the height of a scroll bar's thumb, in a track of the given height."""
    length = max(height * shown // total, height // 12)
    return (height - length) * first // (total - shown), length
