"""A panel to read, in columns where there is room and scrolling where there is not."""

from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from wlgol.trees.geometry import Box
from wlgol.view.chrome import sprites
from wlgol.view.chrome.bitmap import Bitmap
from wlgol.view.chrome.part import SCROLLBAR, ClickTarget, HitArea, Part, Style
from wlgol.view.chrome.text import NORMAL, SMALL, measure, shortened, wrapped

MARGIN = 8
PADDING = 18
HEADER_HEIGHT = 44
LINE = 20
NARROWEST = 100  # text is never wrapped to less than this width, but cut off
BUTTON_HEIGHT, FOOTER_HEIGHT = 26, 36


class SheetEntry(NamedTuple):
    """A term and its meaning. A term alone is a heading, and a meaning alone a paragraph."""

    term: str = ""
    meaning: str = ""


class Sheet(NamedTuple):
    title: str
    entries: tuple[SheetEntry, ...]
    column_width: int  # logical, as is the next
    term_width: int
    centred: bool  # else in one column, in the top right corner
    fixed_paragraphs: bool = False  # in the fixed-width font
    buttons: tuple[tuple[ClickTarget, str], ...] = ()  # along the bottom


class _Line(NamedTuple):
    term: str
    meaning: str
    indented: bool
    is_heading: bool


_BLANK = _Line("", "", False, False)


class _Layout(NamedTuple):
    columns: list[list[_Line]]
    column_width: int
    shown: int  # lines of each column

    @property
    def hidden(self) -> int:
        return max(map(len, self.columns)) - self.shown


def hidden_lines(content: Sheet, canvas: Box, style: Style) -> int:
    """How far the sheet can scroll."""
    return _layout(content, canvas, style).hidden


@lru_cache(maxsize=4)
def sheet(content: Sheet, first: int, canvas: Box, style: Style) -> Part:
    theme, padding, small = style.theme, style.px(PADDING), style.px(SMALL)
    layout = _layout(content, canvas, style)
    first = min(first, layout.hidden)
    header, body = style.px(HEADER_HEIGHT), layout.shown * style.px(LINE)
    width = len(layout.columns) * (layout.column_width + padding) + padding
    bitmap = sprites.card(width, header + body + style.px(_footer_height(content)), style)
    close_x = width - padding - measure("Esc closes", small)
    title = shortened(content.title, style.px(NORMAL + 2), close_x - 2 * padding)
    bitmap.text(padding, style.px(24), title, style.px(NORMAL + 2), theme.text)
    bitmap.text(close_x, style.px(24), "Esc closes", small, theme.muted)
    for index, column in enumerate(layout.columns):
        x = padding + index * (layout.column_width + padding)
        _column(bitmap, column[first : first + layout.shown], x, content, style)
    hit_areas = [HitArea((close_x, 0, width - close_x, header), "cancel")]
    if layout.hidden:
        y, length = sprites.scroll_thumb(first, layout.shown, layout.shown + layout.hidden, body)
        bitmap.fill((width - style.px(10), header + y, style.px(5), length), theme.faint)
        hit_areas.append(HitArea((width - style.px(14), header, style.px(14), body), SCROLLBAR))
    x, y = padding, header + body + style.px(8)
    for target, text in content.buttons:
        box = x, y, measure(text, small) + padding, style.px(BUTTON_HEIGHT)
        if x + box[2] < width:
            bitmap.fill(box, theme.raised, style.px(6))
            bitmap.text(x + padding // 2, y + box[3] // 2, text, small, theme.text)
            hit_areas.append(HitArea(box, target))
        x += box[2] + style.px(6)

    _, top, canvas_width, canvas_height = canvas
    if content.centred:
        x, y = (canvas_width - width) // 2, top + (canvas_height - bitmap.height) // 2
    else:
        x, y = canvas_width - style.px(MARGIN) - width, top + style.px(MARGIN)
    return sprites.card_at(x, y, bitmap, hit_areas, style)


def _footer_height(content: Sheet) -> int:
    return 12 + FOOTER_HEIGHT * bool(content.buttons)


def _column(bitmap: Bitmap, lines: list[_Line], x: int, content: Sheet, style: Style) -> None:
    theme, size = style.theme, style.px(SMALL)
    for index, line in enumerate(lines):
        middle = style.px(HEADER_HEIGHT + LINE / 2) + index * style.px(LINE)
        bitmap.text(x, middle, line.term, size, theme.accent if line.is_heading else theme.muted)
        left = x + style.px(content.term_width) * line.indented
        fixed = content.fixed_paragraphs and not line.indented
        bitmap.text(left, middle, line.meaning, size, theme.text, fixed)


@lru_cache(maxsize=4)
def _layout(content: Sheet, canvas: Box, style: Style) -> _Layout:
    padding = style.px(PADDING)
    room = canvas[2] - 2 * style.px(MARGIN) - padding
    count = min(room // (style.px(content.column_width) + padding), 3) if content.centred else 0
    # A column that is alone in the middle takes some of the room on either side.
    width = min(style.px(content.column_width * (1.4 if count == 1 else 1)), room - padding)
    sections: list[list[_Line]] = [[]]
    for term, meaning in content.entries:
        if term and not meaning and sections[-1]:
            sections.append([])
        fixed = content.fixed_paragraphs and not term
        indent = style.px(content.term_width) if term else 0
        texts = wrapped(meaning, style.px(SMALL), max(width - indent, style.px(NARROWEST)), fixed)
        if meaning and term and measure(term, style.px(SMALL)) > indent - style.px(4):
            texts = "", *texts  # a long term gets a line of its own
        sections[-1] += [
            _Line("" if index else term, text, bool(term), not meaning)
            for index, text in enumerate(texts)
        ]
    columns = _in_columns(sections, max(count, 1))
    height = canvas[3] - style.px(2 * MARGIN + HEADER_HEIGHT + _footer_height(content))
    fitting = height // style.px(LINE)
    return _Layout(columns, width, max(1, min(fitting, max(map(len, columns)))))


def _in_columns(sections: list[list[_Line]], count: int) -> list[list[_Line]]:
    """Whole sections in order, separated by blank lines, in columns as even as can be."""

    def columns(breaks: tuple[int, ...]) -> list[list[_Line]]:
        return [
            [line for section in sections[start:end] for line in (_BLANK, *section)][1:]
            for start, end in pairwise((0, *breaks, len(sections)))
        ]

    choices = combinations(range(1, len(sections)), min(count, len(sections)) - 1)
    return min(map(columns, choices), key=lambda layout: max(map(len, layout)))
