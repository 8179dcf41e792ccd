"""Tooltips, messages and the button bar of a stamp or selection."""

from functools import lru_cache
from typing import Literal, NamedTuple

from wlgol._render import Sprite
from wlgol.trees.geometry import Box
from wlgol.view.chrome.bitmap import Bitmap
from wlgol.view.chrome.part import HitArea, Part, Style, box_of
from wlgol.view.chrome.text import NORMAL, SMALL, measure, wrapped
from wlgol.view.scene import Layer

HEIGHT = 28
LINE = 18
PADDING = 12
GAP = 6  # from the bars and from each other
RADIUS = 6
MOST_LINES = 4
ROOM_FOR_VALUE = 50  # kept free for each button that can show a value

Tone = Literal["plain", "warning", "error"]


class Note(NamedTuple):
    text: str
    aside: str = ""  # in a quieter colour: usually a key
    tone: Tone = "plain"


class BarButton(NamedTuple):
    action: str
    title: str
    key: str
    value: str | None = None  # None unless a click changes a value that the button shows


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
    bitmap = Bitmap(text_width + aside_width + 2 * padding, height, theme.raised)
    colour = {"plain": theme.text, "warning": theme.held, "error": theme.error}[content.tone]
    for index, line in enumerate(lines):
        bitmap.text(padding, style.px(HEIGHT) // 2 + index * style.px(LINE), line, size, colour)
    bitmap.text(text_width + 2 * padding, height // 2, content.aside, style.px(SMALL), theme.muted)
    return bitmap.sprite(style.px(RADIUS))


def button_bar(entries: tuple[BarButton, ...], hovered: object, canvas: Box, style: Style) -> Part:
    """A row of buttons along the bottom of the canvas. Where it is too long, it drops the keys.

    It is placed as if no button had a value, so that a click never moves the button it was on.
    """
    _, top, width, height = canvas
    gap = style.px(GAP)
    spacing = style.px(3)
    room = width - style.px(ROOM_FOR_VALUE) * sum(entry.value is not None for entry in entries)
    for shown in (entries, tuple(entry._replace(key="") for entry in entries)):
        bare = (_bar_button(entry._replace(value=None), False, style) for entry in shown)
        if (bare_width := sum(button.width + spacing for button in bare)) <= room:
            break
    buttons = [_bar_button(entry, entry.action == hovered, style) for entry in shown]
    total = sum(button.width + spacing for button in buttons) - spacing
    x = max(gap, min((width - bare_width) // 2, room - bare_width))
    y = top + height - gap - style.px(HEIGHT)
    layers, hit_areas = [], [HitArea((x, y, total, style.px(HEIGHT)))]
    for entry, button in zip(entries, buttons, strict=True):
        if x + button.width <= width:
            layers.append(Layer(x, y, button))
            hit_areas.append(HitArea(box_of(layers[-1]), entry.action))
        x += button.width + spacing
    return Part(tuple(layers), tuple(hit_areas))


@lru_cache(maxsize=64)
def _bar_button(entry: BarButton, hovered: bool, style: Style) -> Sprite:
    theme, size, padding = style.theme, style.px(SMALL), style.px(8)
    key_width = measure(entry.key, size) + style.px(6) if entry.key else 0
    value = f" {entry.value}" if entry.value else ""
    width = measure(entry.title, size) + measure(value, size) + key_width + 2 * padding
    bitmap = Bitmap(width, style.px(HEIGHT), theme.raised)
    middle = bitmap.height // 2
    end = bitmap.text(padding, middle, entry.title, size, theme.accent if hovered else theme.text)
    end = bitmap.text(end, middle, value, size, theme.held)
    bitmap.text(end + style.px(6), middle, entry.key, size, theme.muted)
    return bitmap.sprite(style.px(RADIUS))
