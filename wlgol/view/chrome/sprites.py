"""Small pictures that several bars and panels share."""

from functools import lru_cache

from wlgol.life.pattern import Pattern
from wlgol.paint._sprites import Glyphs, Sprite
from wlgol.view.chrome.part import Style
from wlgol.view.chrome.pen import Pen
from wlgol.view.chrome.text import NORMAL, measure
from wlgol.view.picture import thumbnail

LINE_HEIGHT = 18
CARD_RADIUS = 8


@lru_cache(maxsize=16)
def solid(width: int, height: int, colour: int) -> Sprite:
    return Pen(width, height, colour).sprite()


@lru_cache(maxsize=8)
def bar(width: int, height: int, line_y: int, style: Style) -> Sprite:
    """The ground of a bar, with the line that parts it from the canvas."""
    pen = Pen(width, height, style.theme.bar)
    pen.fill((0, line_y, width, style.px(1)), style.theme.border)
    return pen.sprite()


@lru_cache(maxsize=128)
def label(text: str, size: int, colour: int, style: Style) -> Sprite:
    """One line of text on a bar or card. The size is logical."""
    pen = Pen(measure(text, style.px(size)), style.px(LINE_HEIGHT), style.theme.bar)
    pen.text(0, pen.height // 2, text, style.px(size), colour)
    return pen.sprite()


def glyph_width(characters: str, style: Style) -> int:
    return max(measure(character, style.px(NORMAL)) for character in characters)


@lru_cache(maxsize=16)
def glyphs(characters: str, style: Style) -> Glyphs:
    """Characters for a readout that lines up with a `label`."""
    width, size = glyph_width(characters, style), style.px(NORMAL)
    pen = Pen(width * len(characters), style.px(LINE_HEIGHT), style.theme.bar)
    for index, character in enumerate(characters):
        x = index * width + (width - measure(character, size)) // 2
        pen.text(x, pen.height // 2, character, size, style.theme.text)
    return Glyphs(characters, pen.sprite())


class Silhouette:
    """A mask of a pattern, fitted into a box. It hashes by identity and keeps no cells alive."""

    def __init__(self, pattern: Pattern, width: int, height: int) -> None:
        self.mask = thumbnail(pattern, width, height, 0xFFFFFF).getchannel("A")


def card(width: int, height: int, style: Style) -> Pen:
    """A pen on the ground of a panel. Finish it with `card_sprite`."""
    theme = style.theme
    pen = Pen(width, height, theme.border)
    pen.frame((0, 0, width, height), theme.bar, theme.border, style.px(1), style.px(CARD_RADIUS))
    return pen


def card_sprite(pen: Pen, style: Style) -> Sprite:
    return pen.sprite(style.px(CARD_RADIUS))


def scroll_thumb(first: int, shown: int, total: int, height: int) -> tuple[int, int]:
    """The top and the height of a scroll bar's thumb, in a track of the given height."""
    length = max(height * shown // total, height // 12)
    return (height - length) * first // (total - shown), length
