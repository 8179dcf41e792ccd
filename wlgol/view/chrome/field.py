"""Draws one line of editable text."""

from typing import NamedTuple

from wlgol.trees.geometry import Box
from wlgol.view.chrome.bitmap import Bitmap
from wlgol.view.chrome.part import Style
from wlgol.view.chrome.text import NORMAL, SMALL, caret_offset, measure, shortened

HEIGHT = 30
INSET = 9


class FieldText(NamedTuple):
    text: str
    caret: int | None = None  # None unless it is being typed in
    selected: bool = False
    placeholder: str = ""


def draw_frame(bitmap: Bitmap, box: Box, outline: int, style: Style) -> None:
    bitmap.frame(box, style.theme.background, outline, style.px(1), style.px(6))


def draw_text(
    bitmap: Bitmap, box: Box, field: FieldText, style: Style, fixed: bool = False
) -> None:
    """Text that is too long for the box is cut on either side of the caret."""
    theme, size = style.theme, style.px(SMALL if fixed else NORMAL)
    x, middle, room = box[0] + style.px(INSET), box[1] + box[3] // 2, box[2] - 2 * style.px(INSET)
    before = shortened(field.text[: field.caret or 0], size, room - 2 * size, True, fixed)
    room -= measure(before, size, fixed)
    text = before + shortened(field.text[field.caret or 0 :], size, room, False, fixed)
    top, height = middle - style.px(9), style.px(18)
    if field.selected:
        bitmap.fill((x, top, measure(text, size, fixed), height), theme.raised)
    if text:
        bitmap.text(x, middle, text, size, theme.text, fixed)
    else:
        bitmap.text(x + style.px(2), middle, field.placeholder, size, theme.muted)
    if field.caret is not None:
        offset = measure(before, size, True) if fixed else caret_offset(text, len(before), size)
        bitmap.fill((x + offset, top, style.px(1), height), theme.text)
