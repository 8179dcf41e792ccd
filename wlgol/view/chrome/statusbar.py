"""The status bar. Its counters are readouts, so a tick repaints only the digits that changed."""

from bisect import bisect
from functools import lru_cache
from typing import NamedTuple

from wlgol.view.chrome import numbers, sprites
from wlgol.view.chrome.part import Part, Spot, Style
from wlgol.view.chrome.text import NORMAL, SMALL, measure, shortened
from wlgol.view.scene import Layer, Readout

HEIGHT = 30
MARGIN = 14
FIELD_GAP = 22
WORD_GAP = 7
DIGITS = "0123456789.e"
NAME_WIDTHS = (240, 110)
# From each of these, `numbers.count` needs another group of digits, or at last an exponent.
_ROOM_LIMITS = (10**3, 10**6, 10**9, 10**12, numbers.LONGEST_EXACT)
_ROOMS = (3, 7, 11, 15, 19, 11)


class Status(NamedTuple):
    size: tuple[int, int]  # of the window
    name: str
    edited: bool
    generation_room: int  # see `room_for`
    population_room: int
    rule: str
    rate: str  # this and the rest may be empty
    selection: str
    state: str
    position: str
    zoom: str


class Counter:
    """Where a number goes. Commas are narrower than digits, so each group is its own readout."""

    def __init__(self, x: int, y: int, style: Style) -> None:
        self._x, self._y = x, y
        self._digits, self._comma = sprites.glyphs(DIGITS, style), sprites.glyphs(",", style)
        self._digit_width = sprites.glyph_width(DIGITS, style)
        self._comma_width = sprites.glyph_width(",", style)

    def readouts(self, number: str) -> tuple[Readout, ...]:
        x, y = self._x, self._y
        if "," not in number:
            return (Readout(x, y, number, self._digits),)
        readouts = []
        for group in number.split(","):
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
    spots = [Spot((0, top, width, height))]
    counters = []
    right_width = sum(_width(field, style) for field in fields if field.on_right)
    starts = [style.px(MARGIN), width - right_width + style.px(FIELD_GAP - MARGIN)]
    for field in fields:
        x = starts[field.on_right]
        starts[field.on_right] += _width(field, style)
        if field.action:
            box = x, top, _width(field, style) - style.px(FIELD_GAP), height
            spots.append(Spot(box, field.action))
        for text, strong in field.words:
            size, colour = (NORMAL, style.theme.text) if strong else (SMALL, style.theme.muted)
            layers.append(Layer(x, y, sprites.label(text, size, colour, style)))
            x += layers[-1].sprite.width + style.px(WORD_GAP)
        if field.counter_room:
            counters.append(Counter(x, y, style))
    return StatusBar(Part(tuple(layers), tuple(spots)), *counters)


def _fitting_fields(status: Status, style: Style) -> list[StatusField]:
    room = status.size[0] - style.px(2 * MARGIN - FIELD_GAP)

    def fit(fields: list[StatusField]) -> bool:
        return sum(_width(field, style) for field in fields) <= room

    roomy = [field for field in _fields(status, style, compact=False) if field.fold_order < 6]
    fields = _fields(status, style, compact=not fit(roomy))
    while not fit(fields) and any(field.fold_order for field in fields):
        fields.remove(max(fields, key=lambda field: field.fold_order))
    return fields


def _fields(status: Status, style: Style, compact: bool) -> list[StatusField]:
    def brief(text: str) -> str:
        return shortened(text, style.px(NORMAL), style.px(NAME_WIDTHS[compact]))

    def labelled(
        fold_order: int, title: str, value: str, action: str | None = None
    ) -> list[StatusField]:
        return (
            [StatusField(fold_order, ((title, False), (brief(value), True)), action)]
            if value
            else []
        )

    def aside(fold_order: int, text: str) -> list[StatusField]:
        return [StatusField(fold_order, ((text, False),), on_right=True)] if text else []

    name = ((brief(status.name), True),) + (("edited", False),) * status.edited
    return [
        StatusField(5, name, "info"),
        StatusField(
            0, (("Gen" if compact else "Generation", False),), "go-to", status.generation_room
        ),
        StatusField(
            0, (("Pop" if compact else "Population", False),), "graph", status.population_room
        ),
        *labelled(4, "Rule", status.rule, "rule"),
        *labelled(3, "State", status.state, "next-state"),
        *labelled(1, "Selection", status.selection),
        *labelled(2, "Rate", status.rate),
        *aside(7, status.position),
        *aside(6, status.zoom),
    ]


def _width(field: StatusField, style: Style) -> int:
    """With the gap that follows it."""
    widths = [measure(text, style.px(NORMAL if strong else SMALL)) for text, strong in field.words]
    if field.counter_room:
        commas = field.counter_room // 4
        widths.append(
            (field.counter_room - commas) * sprites.glyph_width(DIGITS, style)
            + commas * sprites.glyph_width(",", style)
        )
    return sum(widths) + (len(widths) - 1) * style.px(WORD_GAP) + style.px(FIELD_GAP)
