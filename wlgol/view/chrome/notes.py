"""Tooltips, messages and the strip of buttons for what is in hand. All keep close to a bar."""

from functools import lru_cache
from typing import Literal, NamedTuple

from wlgol.life.dynamics import Box
from wlgol.paint._sprites import Sprite
from wlgol.view.chrome.part import Part, Spot, Style, box_of
from wlgol.view.chrome.pen import Pen
from wlgol.view.chrome.text import NORMAL, SMALL, measure, wrapped
from wlgol.view.scene import Layer

HEIGHT = 28
LINE = 18
PADDING = 12
GAP = 6  # from the bars and from each other
RADIUS = 6
MOST_LINES = 4

Tone = Literal["plain", "warning", "error"]


class Note(NamedTuple):
    text: str
    aside: str = ""  # in a quieter colour: usually a key
    tone: Tone = "plain"


class Choice(NamedTuple):
    action: str
    title: str
    key: str


def note(content: Note, canvas: Box, centre_x: int, at_top: bool, style: Style) -> Part:
    """A note against the top or bottom edge of the canvas, as near `centre_x` as it fits."""
    _, top, width, height = canvas
    gap = style.px(GAP)
    sprite = _note_sprite(content, width - 2 * gap, style)
    x = max(gap, min(centre_x - sprite.width // 2, width - gap - sprite.width))
    y = top + gap if at_top else top + height - gap - sprite.height
    return Part((Layer(x, y, sprite),))


@lru_cache(maxsize=32)
def _note_sprite(content: Note, widest: int, style: Style) -> Sprite:
    theme, size, padding = style.theme, style.px(NORMAL), style.px(PADDING)
    aside_width = measure(content.aside, style.px(SMALL)) + padding if content.aside else 0
    lines = wrapped(content.text, size, widest - 2 * padding - aside_width)[:MOST_LINES]
    text_width = max(measure(line, size) for line in lines)
    height = style.px(HEIGHT) + (len(lines) - 1) * style.px(LINE)
    pen = Pen(text_width + aside_width + 2 * padding, height, theme.raised)
    colour = {"plain": theme.text, "warning": theme.held, "error": theme.error}[content.tone]
    for index, line in enumerate(lines):
        pen.text(padding, style.px(HEIGHT) // 2 + index * style.px(LINE), line, size, colour)
    pen.text(text_width + 2 * padding, height // 2, content.aside, style.px(SMALL), theme.muted)
    return pen.sprite(style.px(RADIUS))


def strip(choices: tuple[Choice, ...], hovered: object, canvas: Box, style: Style) -> Part:
    """A row of buttons along the bottom of the canvas. Where it is too long, it drops the keys."""
    _, top, width, height = canvas
    gap = style.px(GAP)
    spacing = style.px(3)
    for shown in (choices, tuple(choice._replace(key="") for choice in choices)):
        buttons = [_strip_button(choice, choice.action == hovered, style) for choice in shown]
        total = sum(button.width + spacing for button in buttons) - spacing
        if total <= width - 2 * gap:
            break
    x, y = max(gap, (width - total) // 2), top + height - gap - style.px(HEIGHT)
    layers, spots = [], [Spot((x, y, total, style.px(HEIGHT)))]
    for choice, button in zip(choices, buttons, strict=True):
        if x + button.width <= width:
            layers.append(Layer(x, y, button))
            spots.append(Spot(box_of(layers[-1]), choice.action))
        x += button.width + spacing
    return Part(tuple(layers), tuple(spots))


@lru_cache(maxsize=64)
def _strip_button(choice: Choice, hovered: bool, style: Style) -> Sprite:
    theme, size, padding = style.theme, style.px(SMALL), style.px(8)
    key_width = measure(choice.key, size) + style.px(6) if choice.key else 0
    width = measure(choice.title, size) + key_width + 2 * padding
    pen = Pen(width, style.px(HEIGHT), theme.raised)
    middle = pen.height // 2
    end = pen.text(padding, middle, choice.title, size, theme.accent if hovered else theme.text)
    pen.text(end + style.px(6), middle, choice.key, size, theme.muted)
    return pen.sprite(style.px(RADIUS))
