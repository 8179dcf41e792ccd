"""The status bar. Its counters are readouts, so a tick repaints only the digits that changed."""

from bisect import bisect
from functools import lru_cache
from typing import NamedTuple

from wlgol.view.chrome import numbers, sprites
from wlgol.view.chrome.part import HitArea, Part, Style
from wlgol.view.chrome.text import NORMAL, SMALL, measure, shortened
from wlgol.view.scene import Layer, Readout

HEIGHT = 30
MARGIN = 14
FIELD_GAP = 22
WORD_GAP = 7
SWATCH = 10
DIGITS = "0123456789.e"
WIDE_NAME, NARROW_NAME = 240, 110
ROOMY = 600  # a bar that is wider has room for the counters and a wide name
# Whether labels are shortened, and the width of names: each is tried until the fields fit.
DENSITIES = ((False, WIDE_NAME), (True, WIDE_NAME), (True, NARROW_NAME))
# At each limit `numbers.count` gains a group of digits, and at the last an exponent instead.
_ROOM_LIMITS = (10**3, 10**6, 10**9, 10**12, numbers.LONGEST_EXACT)
_ROOMS = (3, 7, 11, 15, 19, 11)  # the characters that a number below each limit needs


class Status(NamedTuple):
    size: tuple[int, int]  # of the window
    name: str
    edited: bool
    generation_room: int  # see `room_for`
    population_room: int
    rule: str
    rate: str  # this and the rest may be empty
    selection: str
    object_name: str  # of what is selected
    state: tuple[str, int] | None  # the name and colour of the state that is drawn
    switches: tuple[tuple[str, str], ...]  # the action and title of each mode that is on
    pointed_state: str  # of the cell under the pointer
    position: str
    zoom: str
    outcome: str = ""  # what the stamp in hand would make


class Counter:
    """Where a number goes. Commas are narrower than digits, so each group is its own readout."""

    def __init__(self, x: int, y: int, style: Style) -> None:
        self._x, self._y = x, y
        self._digits, self._comma = sprites.glyphs(DIGITS, style), sprites.glyphs(",", style)
        self._digit_width = sprites.glyph_width(DIGITS, style)
        self._comma_width = sprites.glyph_width(",", style)

    def readouts(self, number: int) -> tuple[Readout, ...]:
        x, y = self._x, self._y
        if number < 1000:
            return (Readout(x, y, str(number), self._digits),)
        readouts = []
        for group in numbers.count(number).split(","):
            readouts.append(Readout(x, y, group, self._digits))
            x += len(group) * self._digit_width
            readouts.append(Readout(x, y, ",", self._comma))
            x += self._comma_width
        return tuple(readouts[:-1])


class StatusBar(NamedTuple):
    part: Part
    generation: Counter
    population: Counter


class StatusField(NamedTuple):
    fold_order: int  # the highest is the first to go in a narrow window
    words: tuple[tuple[str, bool], ...]  # text, and whether it is strong rather than muted
    action: str | None = None
    counter_room: int = 0
    on_right: bool = False
    swatch: int | None = None  # a colour to show before the words


def room_for(number: int) -> int:
    """The characters to keep free for a number: whole groups, so that the bar seldom moves."""
    return _ROOMS[bisect(_ROOM_LIMITS, number)]


@lru_cache(maxsize=8)
def status_bar(status: Status, style: Style) -> StatusBar:
    width, height = status.size[0], style.px(HEIGHT)
    top = status.size[1] - height
    y = top + (height + style.px(1) - style.px(sprites.LINE_HEIGHT)) // 2
    fields = _fitting_fields(status, style)
    layers = [Layer(0, top, sprites.bar(width, height, 0, style))]
    hit_areas = [HitArea((0, top, width, height))]
    counters = []
    right_width = sum(_width(field, style) for field in fields if field.on_right)
    starts = [style.px(MARGIN), width - right_width + style.px(FIELD_GAP - MARGIN)]
    for field in fields:
        x = starts[field.on_right]
        starts[field.on_right] += _width(field, style)
        if field.action:
            box = x, top, _width(field, style) - style.px(FIELD_GAP), height
            hit_areas.append(HitArea(box, field.action))
        if field.swatch is not None:
            swatch = sprites.solid(style.px(SWATCH), style.px(SWATCH), field.swatch)
            layers.append(Layer(x, top + (height - swatch.height + 1) // 2, swatch))
            x += swatch.width + style.px(WORD_GAP)
        for text, strong in field.words:
            size, colour = (NORMAL, style.theme.text) if strong else (SMALL, style.theme.muted)
            layers.append(Layer(x, y, sprites.label(text, size, colour, style)))
            x += layers[-1].sprite.width + style.px(WORD_GAP)
        if field.counter_room:
            counters.append(Counter(x, y, style))
    return StatusBar(Part(tuple(layers), tuple(hit_areas)), *counters)


def _fitting_fields(status: Status, style: Style) -> list[StatusField]:
    room = status.size[0] - style.px(2 * MARGIN - FIELD_GAP)

    def fit(fields: list[StatusField]) -> bool:
        return sum(_width(field, style) for field in fields) <= room

    for compact, name_width in DENSITIES:
        if fit(fields := _fields(status, style, compact, name_width)):
            break
    while not fit(fields) and any(field.fold_order for field in fields):
        fields.remove(max(fields, key=lambda field: field.fold_order))
    # Folding a field may have left room for whole names.
    kept = {field.fold_order for field in fields}
    wider = [each for each in _fields(status, style, compact, WIDE_NAME) if each.fold_order in kept]
    return wider if fit(wider) else fields


def _fields(status: Status, style: Style, compact: bool, name_width: int) -> list[StatusField]:
    def strong(text: str, width: int = name_width) -> tuple[str, bool]:
        return shortened(text, style.px(NORMAL), style.px(width)), True

    def labelled(order: int, title: str, value: str, action: str | None) -> list[StatusField]:
        words = (strong(value),) if compact else ((title, False), strong(value))
        return [StatusField(order, words, action)] if value else []

    def counter(title: str, action: str, room: int) -> StatusField:
        return StatusField(0, ((title[:3] if compact else title, False),), action, room)

    def aside(order: int, text: str, action: str | None) -> list[StatusField]:
        return [StatusField(order, ((text, False),), action, on_right=True)] if text else []

    # What a stamp will make is worth more than the fields that must be folded to say it whole.
    outcome = strong(status.outcome, WIDE_NAME if status.size[0] > style.px(ROOMY) else name_width)
    state, colour = status.state or ("", None)
    selection = labelled(1, "Selection", status.selection, "fit-selection")
    if selection and status.object_name:
        words = strong(status.object_name), (status.selection, False)
        selection = [selection[0]._replace(words=words)]
    return [
        StatusField(7, (strong(status.name), *[("edited", False)] * status.edited), "info"),
        counter("Generation", "go-to", status.generation_room),
        counter("Population", "graph", status.population_room),
        *labelled(6, "Rule", status.rule, "rule"),
        *(field._replace(swatch=colour) for field in labelled(4, "State", state, "states")),
        *selection,
        *([StatusField(1, (outcome,), "outcomes")] if status.outcome else []),
        *labelled(5, "Rate", status.rate, None),
        *(StatusField(3, (strong(title),), action) for action, title in status.switches),
        *aside(9, status.pointed_state, None),
        *aside(2, status.position, None),
        *aside(8, status.zoom, None),
    ]


def _width(field: StatusField, style: Style) -> int:
    """With the gap that follows it."""
    widths = [measure(text, style.px(NORMAL if strong else SMALL)) for text, strong in field.words]
    if field.swatch is not None:
        widths.append(style.px(SWATCH))
    if field.counter_room:
        commas = field.counter_room // 4
        widths.append(
            (field.counter_room - commas) * sprites.glyph_width(DIGITS, style)
            + commas * sprites.glyph_width(",", style)
        )
    return sum(widths) + (len(widths) - 1) * style.px(WORD_GAP) + style.px(FIELD_GAP)
