"""The toolbar. It folds by dropping its least needed buttons, all of which the menu offers."""

from functools import lru_cache
from typing import NamedTuple

from wlgol.life.pattern import Pattern
from wlgol.paint._sprites import Sprite
from wlgol.view.chrome import sprites
from wlgol.view.chrome.icons import ICONS, SIDE, icon
from wlgol.view.chrome.part import Part, Spot, Style
from wlgol.view.chrome.pen import Pen
from wlgol.view.chrome.text import NORMAL, TINY, measure
from wlgol.view.scene import Layer

HEIGHT = 48
MARGIN = 10
BUTTON_HEIGHT = 32
STAMP_SIDE = 36
PICTURE_SIDE = 26
DIVIDER_WIDTH = 13
# Where the toolbar is the title bar, this much of it stays free to drag the window by.
GRIP_WIDTH = 24


class Item(NamedTuple):
    name: str
    width: int = 32
    need: int = 0  # the highest is the first to fold; 0 never does


# Groups are parted by dividers.
LEFT_GROUPS = (
    (Item("run", 48), Item("back", need=1), Item("step"), Item("reset", need=1)),
    (Item("slower", 28), Item("speed", 64), Item("faster", 28)),
    (Item("draw", need=4), Item("select", need=4)),
    (
        *(Item(f"stamp-{key}", 41, need=5 + key) for key in range(1, 10)),
        Item("library", 64, need=2),
    ),
    (Item("undo", need=10), Item("redo", need=10)),
)
RIGHT_GROUP = (
    Item("fit", 36, need=3),
    Item("grid", 36, need=5),
    Item("help", need=5),
    Item("menu"),
)
WINDOW_GROUP = (Item("minimise", 28, need=6), Item("maximise", 28), Item("close", 28))


class Toolbar(NamedTuple):
    width: int
    is_title_bar: bool
    running: bool
    speed: str
    stamps: tuple[Pattern, ...]
    lit: frozenset[str]  # switched on, or in hand
    dimmed: frozenset[str]  # with nothing to do
    hovered: str | int | None


@lru_cache(maxsize=8)
def toolbar(state: Toolbar, style: Style) -> Part:
    height = style.px(HEIGHT)
    layers = [Layer(0, 0, sprites.bar(state.width, height, height - style.px(1), style))]
    spots = []
    for x, item in _layout(state.width, state.is_title_bar, style):
        sprite = _sprite(item, state, style)
        slot = style.px(item.width)
        layers.append(Layer(x + (slot - sprite.width) // 2, (height - sprite.height) // 2, sprite))
        if item.name not in ("divider", "speed"):
            spots.append(Spot((x, style.px(6), slot, style.px(STAMP_SIDE)), item.name))
    return Part(tuple(layers), tuple(spots))


@lru_cache(maxsize=8)
def _layout(width: int, is_title_bar: bool, style: Style) -> list[tuple[int, Item]]:
    right_groups = (RIGHT_GROUP, WINDOW_GROUP) if is_title_bar else (RIGHT_GROUP,)
    room = width - style.px(2 * MARGIN + GRIP_WIDTH * is_title_bar)
    for need in range(max(item.need for group in LEFT_GROUPS for item in group), -1, -1):
        left, right = _needed(LEFT_GROUPS, need), _needed(right_groups, need)
        if _width(left + right, style) <= room:
            break
    placed = []
    right_start = width - style.px(MARGIN) - _width(right, style)
    for x, items in ((style.px(MARGIN), left), (right_start, right)):
        for item in items:
            placed.append((x, item))
            x += style.px(item.width)
    return placed


def _needed(groups: tuple[tuple[Item, ...], ...], need: int) -> list[Item]:
    items: list[Item] = []
    for group in groups:
        if kept := [item for item in group if item.need <= need]:
            items += [Item("divider", DIVIDER_WIDTH), *kept]
    return items[1:]


def _width(items: list[Item], style: Style) -> int:
    return sum(style.px(item.width) for item in items)


def _sprite(item: Item, state: Toolbar, style: Style) -> Sprite:
    theme, name = style.theme, item.name
    hovered, lit = name == state.hovered, name in state.lit
    if name == "divider":
        return sprites.solid(style.px(1), style.px(20), theme.border)
    if name == "speed":
        return _button(state.speed, item.width, theme.text, theme.bar, style)
    if name == "run":
        face = "pause" if state.running else "run"
        return _button(face, item.width - 4, theme.on_accent, theme.accent, style)
    if name.startswith("stamp-"):
        return _stamp(state.stamps[int(name[-1]) - 1], name[-1], lit, hovered, style)
    face = {"library": "Library", "help": "?"}.get(name, name)
    colour = theme.faint if name in state.dimmed else theme.text
    width = item.width if face == "Library" else min(item.width, BUTTON_HEIGHT)
    return _button(face, width, colour, theme.raised if hovered or lit else theme.bar, style)


@lru_cache(maxsize=128)
def _button(face: str, width: int, colour: int, ground: int, style: Style) -> Sprite:
    """A button with the named icon, or else with `face` as its text."""
    pen = Pen(style.px(width), style.px(BUTTON_HEIGHT), style.theme.bar)
    if ground != style.theme.bar:
        pen.fill((0, 0, pen.width, pen.height), ground, style.px(8))
    if face in ICONS:
        pen.stencil(icon(face, style.px(SIDE)), colour, (pen.width // 2, pen.height // 2))
    else:
        pen.centred_text(face, style.px(NORMAL + 3 * (face == "?")), colour)
    return pen.sprite()


@lru_cache(maxsize=64)
def _stamp(pattern: Pattern, key: str, held: bool, hovered: bool, style: Style) -> Sprite:
    theme = style.theme
    pen = Pen(style.px(STAMP_SIDE + 4), style.px(STAMP_SIDE), theme.bar)
    if held or hovered:
        line = theme.held if held else theme.raised
        pen.frame((0, 0, pen.width, pen.height), theme.raised, line, style.px(1), style.px(8))
    _, _, columns, rows = pattern.bbox or (0, 0, 1, 1)
    width = STAMP_SIDE if columns >= 4 * rows else PICTURE_SIDE  # or a gun would be a blur
    mask = sprites.Silhouette(pattern, style.px(width), style.px(PICTURE_SIDE)).mask
    centre = pen.width // 2 - style.px(1), pen.height // 2 - style.px(2)
    pen.stencil(mask, theme.held if held else theme.text, centre)
    key_x = pen.width - style.px(3) - measure(key, style.px(TINY))
    pen.text(key_x, pen.height - style.px(7), key, style.px(TINY), theme.muted)
    return pen.sprite()
