"""The row of tabs under the toolbar. Where they do not all fit, it shows those near the current."""

from functools import lru_cache
from typing import NamedTuple

from wlgol._render import Sprite
from wlgol.view.chrome import sprites, toolbar
from wlgol.view.chrome.bitmap import Bitmap
from wlgol.view.chrome.icons import icon
from wlgol.view.chrome.part import ClickTarget, HitArea, Part, Style, TabTarget, box_of
from wlgol.view.chrome.text import SMALL, measure, shortened
from wlgol.view.scene import Layer

HEIGHT = 32
TAB_HEIGHT = 24
MIN_TAB_WIDTH, MAX_TAB_WIDTH = 100, 260
BUTTON_WIDTH = 24
GAP = 3

_ICONS = {"new": "new", "next-tab": "forward", "previous-tab": "backward"}


class TabLabel(NamedTuple):
    name: str
    edited: bool


@lru_cache(maxsize=4)
def tab_strip(
    labels: tuple[TabLabel, ...], current: int, hovered: ClickTarget, width: int, style: Style
) -> Part:
    top, height, button = style.px(toolbar.HEIGHT), style.px(HEIGHT), style.px(BUTTON_WIDTH)
    layers = [Layer(0, top, sprites.bar(width, height, height - style.px(1), style))]
    hit_areas = [HitArea(box_of(layers[0]))]
    x, y = style.px(toolbar.MARGIN), top + (height - style.px(TAB_HEIGHT)) // 2
    room = width - 2 * x - 3 * button
    widths = [min(_width(label.name, style), room) for label in labels]
    first, end = _in_view(widths, current, room)

    def add(sprite: Sprite, target: ClickTarget) -> None:
        nonlocal x
        layers.append(Layer(x, y, sprite))
        hit_areas.append(HitArea((x, top, sprite.width, height), target))
        x += sprite.width + style.px(GAP)

    if first > 0:
        add(_button("previous-tab", hovered == "previous-tab", style), "previous-tab")
    for index in range(first, end):
        hover = hovered if isinstance(hovered, TabTarget) and hovered.number == index else None
        tab_width = widths[index] - style.px(GAP)
        add(_tab(labels[index], index == current, hover, tab_width, style), TabTarget(index))
        hit_areas.append(
            HitArea((x - style.px(GAP) - button, top, button, height), TabTarget(index, True))
        )
    for action in ("next-tab", "new") if end < len(labels) else ("new",):
        add(_button(action, hovered == action, style), action)
    return Part(tuple(layers), tuple(hit_areas))


def _width(name: str, style: Style) -> int:
    """With the gap after it, and room for the mark of an edit, so that an edit moves no tab."""
    needed = measure(f"• {name}", style.px(SMALL)) + style.px(10 + BUTTON_WIDTH + GAP + 2)
    return max(style.px(MIN_TAB_WIDTH), min(needed, style.px(MAX_TAB_WIDTH)))


def _in_view(widths: list[int], current: int, room: int) -> tuple[int, int]:
    """The first and the end of the tabs that fit, taking those nearest the current one first."""
    first, end = current, current + 1
    for index in sorted(range(len(widths)), key=lambda index: abs(index - current)):
        if index in (first - 1, end) and sum(widths[first:end]) + widths[index] <= room:
            first, end = min(first, index), max(end, index + 1)
    return first, end


@lru_cache(maxsize=64)
def _tab(
    label: TabLabel, is_current: bool, hover: TabTarget | None, width: int, style: Style
) -> Sprite:
    theme, size, left = style.theme, style.px(SMALL), style.px(10)
    bitmap = _background(width, is_current, style)
    middle, button = bitmap.height // 2, style.px(BUTTON_WIDTH)
    name = shortened("• " * label.edited + label.name, size, width - left - button)
    bitmap.text(left, middle, name, size, theme.text if is_current or hover else theme.muted)
    colour = theme.accent if hover and hover.closes else theme.muted if is_current else theme.faint
    bitmap.stencil(icon("close", style.px(14)), colour, (width - button // 2, middle))
    return bitmap.sprite()


@lru_cache(maxsize=8)
def _button(action: str, hovered: bool, style: Style) -> Sprite:
    bitmap = _background(style.px(BUTTON_WIDTH), hovered, style)
    centre = bitmap.width // 2, bitmap.height // 2
    bitmap.stencil(icon(_ICONS[action], style.px(16)), style.theme.muted, centre)
    return bitmap.sprite()


def _background(width: int, raised: bool, style: Style) -> Bitmap:
    bitmap = Bitmap(width, style.px(TAB_HEIGHT), style.theme.bar)
    if raised:
        bitmap.fill((0, 0, bitmap.width, bitmap.height), style.theme.raised, style.px(6))
    return bitmap
