"""The panel in which a pattern's name, author and comments are edited."""

from functools import lru_cache
from typing import NamedTuple

from wlgol.trees.geometry import Box
from wlgol.view.chrome import sprites
from wlgol.view.chrome.part import HitArea, Part, Style
from wlgol.view.chrome.sprites import FieldText
from wlgol.view.chrome.text import NORMAL, SMALL, measure

WIDTH, MARGIN, PADDING = 600, 8, 12
HEADER_HEIGHT, LABEL_WIDTH, ROW_HEIGHT, LINE = 38, 60, 38, 18
MOST_LINES = 12
COMMENTS = 2  # the number of the first line of comments; the name and the author come before
HINT = "Esc keeps the changes and closes"


class Caret(NamedTuple):
    line: int
    column: int
    selected: bool


class Form(NamedTuple):
    name: str
    author: str
    comments: tuple[str, ...]  # only those in view
    first: int  # the number of the first of them
    caret: Caret


def capacity(canvas: Box, style: Style) -> int:
    room = canvas[3] - style.px(2 * MARGIN + HEADER_HEIGHT + 2 * ROW_HEIGHT + 2 * PADDING)
    return max(1, min(room // style.px(LINE), MOST_LINES))


@lru_cache(maxsize=2)
def form(content: Form, canvas: Box, style: Style) -> Part:
    """The target of each line's hit area is its number."""
    theme, px, caret = style.theme, style.px, content.caret
    width, padding = min(px(WIDTH), canvas[2] - 2 * px(MARGIN)), px(PADDING)
    lines, top = capacity(canvas, style), px(HEADER_HEIGHT + 2 * ROW_HEIGHT)
    notes = padding, top, width - 2 * padding, lines * px(LINE) + padding
    bitmap = sprites.card(width, top + notes[3] + padding, style)
    bitmap.text(padding, px(20), "Name and comments", px(NORMAL), theme.text)
    bitmap.text(width - padding - measure(HINT, px(SMALL)), px(20), HINT, px(SMALL), theme.muted)
    boxes: dict[int, Box] = {}

    def draw_line(number: int, text: str, box: Box) -> None:
        shown = FieldText(text, *caret[1:]) if number == caret.line else FieldText(text)
        if number == COMMENTS and len(content.comments) == 1:
            shown = shown._replace(placeholder="Comments")
        sprites.field_text(bitmap, box, shown, style, fixed=number >= COMMENTS)
        boxes[number] = box

    for number, (label, text) in enumerate((("Name", content.name), ("Author", content.author))):
        left, y = padding + px(LABEL_WIDTH), px(HEADER_HEIGHT + number * ROW_HEIGHT)
        box = left, y, width - left - padding, px(sprites.FIELD_HEIGHT)
        bitmap.text(padding, y + box[3] // 2, label, px(SMALL), theme.muted)
        sprites.field_frame(
            bitmap, box, theme.accent if number == caret.line else theme.border, style
        )
        draw_line(number, text, box)
    sprites.field_frame(
        bitmap, notes, theme.accent if caret.line >= COMMENTS else theme.border, style
    )
    boxes[content.first + len(content.comments)] = notes  # a click below the text goes to its end
    for index, text in enumerate(content.comments):
        y = top + padding // 2 + index * px(LINE)
        draw_line(content.first + index, text, (notes[0], y, notes[2], px(LINE)))
    close = HitArea((width // 2, 0, width // 2, px(HEADER_HEIGHT)), "cancel")
    x, y = canvas[2] - px(MARGIN) - width, canvas[1] + px(MARGIN)
    return sprites.card_at(x, y, bitmap, [*map(HitArea, boxes.values(), boxes), close], style)
