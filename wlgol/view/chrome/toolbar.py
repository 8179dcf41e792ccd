"""The toolbar. It folds by dropping its least needed buttons, all of which the menu offers."""

from functools import lru_cache
from typing import NamedTuple

from wlgol._render import Sprite
from wlgol.life.dynamics import Icon, Icons
from wlgol.life.pattern import Pattern
from wlgol.view.chrome import sprites
from wlgol.view.chrome.bitmap import Bitmap
from wlgol.view.chrome.icons import ICONS, SIDE, icon
from wlgol.view.chrome.part import ClickTarget, HitArea, Part, StateTarget, Style
from wlgol.view.chrome.text import NORMAL, TINY, measure
from wlgol.view.palette import state_colours
from wlgol.view.scene import Layer

HEIGHT = 48
MARGIN = 10
BUTTON_HEIGHT = 32
STAMP_SIDE = 36
STAMP_WIDTH, WIDE_STAMP_WIDTH = 40, 76  # the wide one gives the Gosper gun two pixels a cell
PICTURE_SIDE = 26
SWATCH_SIDE = 16
MOST_STATES = 8  # shown at a time, the drawn one among them; a button lists them all
DIVIDER_WIDTH = 13
# Where the toolbar is the title bar, this much of it stays free to drag the window by.
GRIP_WIDTH = 24


class Control(NamedTuple):
    name: str
    width: int = 32
    fold_order: int = 0  # the highest is the first to fold; 0 never does


# Groups are separated by dividers.
LEFT_GROUPS = (
    (
        Control("run", 48),
        Control("back", fold_order=1),
        Control("step"),
        Control("reset", fold_order=1),
    ),
    (Control("slower", 28), Control("speed", 64), Control("faster", 28)),
    (Control("draw", fold_order=4), Control("select", fold_order=4)),
)
LIBRARY = Control("library", 64, fold_order=2)  # it follows the stamps or the states
UNDO_GROUP = (Control("undo", fold_order=5), Control("redo", fold_order=10))
RIGHT_GROUP = (
    Control("fit", 36, fold_order=3),
    Control("grid", 36, fold_order=8),
    Control("help", fold_order=6),
    Control("menu"),
)
WINDOW_GROUP = (
    Control("minimise", 28, fold_order=7),
    Control("maximise", 28, fold_order=6),  # a double click on the bar does the same
    Control("close", 28),
)


class States(NamedTuple):
    total: int
    drawn: int
    colours: tuple[int, ...] | None
    icons: Icons | None


class Toolbar(NamedTuple):
    width: int
    is_title_bar: bool
    running: bool
    speed: str
    stamps: tuple[Pattern | None, ...]  # by key; None is not shown
    states: States | None
    lit: frozenset[str]  # switched on, or in hand
    dimmed: frozenset[str]  # with nothing to do
    hovered: ClickTarget


@lru_cache(maxsize=8)
def toolbar(state: Toolbar, style: Style) -> Part:
    height = style.px(HEIGHT)
    layers = [Layer(0, 0, sprites.bar(state.width, height, height - style.px(1), style))]
    hit_areas = []
    for x, control in _layout(_tray(state), state.width, state.is_title_bar, style):
        sprite = _sprite(control, state, style)
        slot = style.px(control.width)
        layers.append(Layer(x + (slot - sprite.width) // 2, (height - sprite.height) // 2, sprite))
        if control.name not in ("divider", "speed"):
            box = x, style.px(6), slot, style.px(STAMP_SIDE)
            hit_areas.append(HitArea(box, _target(control)))
    return Part(tuple(layers), tuple(hit_areas))


def _tray(state: Toolbar) -> tuple[Control, ...]:
    if state.states is None:
        shown = ((key, each) for key, each in enumerate(state.stamps, 1) if each is not None)
        return tuple(Control(f"stamp-{key}", _stamp_width(each), 5 + key) for key, each in shown)
    total, drawn = state.states[:2]
    shown_states = range(drawn - (drawn - 1) % MOST_STATES, total)[:MOST_STATES]
    swatches = (
        Control(f"state-{n}", STAMP_WIDTH, order) for order, n in enumerate(shown_states, 6)
    )
    more = [Control("states", fold_order=5)] if total - 1 > MOST_STATES else []
    return *swatches, *more


def _target(control: Control) -> ClickTarget:
    kind, _, number = control.name.partition("-")
    return StateTarget(int(number)) if kind == "state" else control.name


def _stamp_width(pattern: Pattern) -> int:
    _, _, columns, rows = pattern.bbox or (0, 0, 1, 1)
    return WIDE_STAMP_WIDTH if columns >= max(2 * rows, PICTURE_SIDE) else STAMP_WIDTH


@lru_cache(maxsize=8)
def _layout(
    tray: tuple[Control, ...], width: int, is_title_bar: bool, style: Style
) -> list[tuple[int, Control]]:
    left_groups = *LEFT_GROUPS, (*tray, LIBRARY), UNDO_GROUP
    right_groups = (RIGHT_GROUP, WINDOW_GROUP) if is_title_bar else (RIGHT_GROUP,)
    room = width - style.px(2 * MARGIN + GRIP_WIDTH * is_title_bar)
    for fold_order in range(
        max(control.fold_order for group in left_groups for control in group), -1, -1
    ):
        left, right = _unfolded(left_groups, fold_order), _unfolded(right_groups, fold_order)
        if _width(left + right, style) <= room:
            break
    placed = []
    right_start = width - style.px(MARGIN) - _width(right, style)
    for x, controls in ((style.px(MARGIN), left), (right_start, right)):
        for control in controls:
            placed.append((x, control))
            x += style.px(control.width)
    return placed


def _unfolded(groups: tuple[tuple[Control, ...], ...], fold_order: int) -> list[Control]:
    controls: list[Control] = []
    for group in groups:
        if kept := [control for control in group if control.fold_order <= fold_order]:
            controls += [Control("divider", DIVIDER_WIDTH), *kept]
    return controls[1:]


def _width(controls: list[Control], style: Style) -> int:
    return sum(style.px(control.width) for control in controls)


def _sprite(control: Control, state: Toolbar, style: Style) -> Sprite:
    theme, name = style.theme, control.name
    hovered, lit = (target := _target(control)) == state.hovered, name in state.lit
    if name == "divider":
        return sprites.solid(style.px(1), style.px(20), theme.border)
    if name == "speed":
        return _button(state.speed, control.width, theme.text, theme.bar, style)
    if name == "run":
        face = "pause" if state.running else "run"
        return _button(face, control.width - 4, theme.on_accent, theme.accent, style)
    if name.startswith("stamp-") and (stamp := state.stamps[int(name[-1]) - 1]) is not None:
        return _stamp(stamp, name[-1], lit, hovered, style)
    if isinstance(target, StateTarget) and (states := state.states) is not None:
        number = target.state
        swatch = state_colours(theme, states.total, states.colours)[number]
        icons = dict(enumerate(states.icons.for_side(SWATCH_SIDE), 1)) if states.icons else {}
        return _state(swatch, icons.get(number), number == states.drawn, hovered, style)
    face = {"library": "Library", "help": "?", "states": "…"}.get(name, name)
    colour = theme.faint if name in state.dimmed else theme.text
    width = control.width if face == "Library" else min(control.width, BUTTON_HEIGHT)
    return _button(face, width, colour, theme.raised if hovered or lit else theme.bar, style)


@lru_cache(maxsize=128)
def _button(face: str, width: int, colour: int, background: int, style: Style) -> Sprite:
    """A button with the named icon, or else with `face` as its text."""
    bitmap = Bitmap(style.px(width), style.px(BUTTON_HEIGHT), style.theme.bar)
    if background != style.theme.bar:
        bitmap.fill((0, 0, bitmap.width, bitmap.height), background, style.px(8))
    if face in ICONS:
        bitmap.stencil(icon(face, style.px(SIDE)), colour, (bitmap.width // 2, bitmap.height // 2))
    else:
        bitmap.centred_text(face, style.px(NORMAL + 3 * (face == "?")), colour)
    return bitmap.sprite()


@lru_cache(maxsize=64)
def _stamp(pattern: Pattern, key: str, held: bool, hovered: bool, style: Style) -> Sprite:
    theme, width = style.theme, _stamp_width(pattern)
    bitmap = _slot(width, theme.held if held else None, hovered, style)
    picture_width = width - 4 if width == WIDE_STAMP_WIDTH else PICTURE_SIDE
    mask = sprites.Silhouette(pattern, style.px(picture_width), style.px(PICTURE_SIDE)).mask
    centre = bitmap.width // 2 - style.px(1), bitmap.height // 2 - style.px(2)
    bitmap.stencil(mask, theme.held if held else theme.text, centre)
    key_x = bitmap.width - style.px(3) - measure(key, style.px(TINY))
    bitmap.text(key_x, bitmap.height - style.px(7), key, style.px(TINY), theme.muted)
    return bitmap.sprite()


@lru_cache(maxsize=64)
def _state(colour: int, picture: Icon | None, drawn: bool, hovered: bool, style: Style) -> Sprite:
    bitmap = _slot(STAMP_WIDTH, style.theme.accent if drawn else None, hovered, style)
    side = style.px(SWATCH_SIDE)
    bitmap.swatch(((bitmap.width - side) // 2, (bitmap.height - side) // 2), side, colour, picture)
    return bitmap.sprite()


def _slot(width: int, outline: int | None, hovered: bool, style: Style) -> Bitmap:
    bitmap, raised = (
        Bitmap(style.px(width), style.px(STAMP_SIDE), style.theme.bar),
        style.theme.raised,
    )
    if outline is not None or hovered:
        box, line = (0, 0, bitmap.width, bitmap.height), raised if outline is None else outline
        bitmap.frame(box, raised, line, style.px(1), style.px(8))
    return bitmap
