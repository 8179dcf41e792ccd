"""A panel with a line to type in and a list to choose from: the library, the menu, the prompts."""

from functools import lru_cache
from typing import NamedTuple

from wlgol._render import Sprite
from wlgol.life.dynamics import Icon
from wlgol.trees.geometry import Box
from wlgol.view.chrome import sprites
from wlgol.view.chrome.bitmap import Bitmap
from wlgol.view.chrome.icons import icon
from wlgol.view.chrome.part import SCROLLBAR, HitArea, Part, Style, box_of
from wlgol.view.chrome.sprites import FieldText
from wlgol.view.chrome.text import NORMAL, SMALL, measure, shortened, wrapped
from wlgol.view.scene import Layer

WIDTH, LEAST_WIDTH, MENU_WIDTH = 440, 300, 320
INSET = 6  # of rows, from the edge of their card
MARGIN = 8
PADDING = 12
HEADER_HEIGHT = 72
LINE = 17
ROW_HEIGHT = 28
PICTURE_ROW_HEIGHT = 50
PICTURE_SIDE = 40
SILHOUETTE_SIDE = 36
BUTTON_WIDTH = 58

# The hit areas of the highlighted row's buttons, and of the title inside a folder.
ALTERNATIVE, DELETE, BACK = -2, -3, -4


class Row(NamedTuple):
    title: str
    aside: str = ""
    detail: str = ""  # a second line, in a list with pictures
    picture: sprites.Silhouette | None = None
    enabled: bool = True
    deletable: bool = False
    is_folder: bool = False
    swatch: int | None = None  # a colour to show before the title
    icon: Icon | None = None  # of a state, in place of a plain swatch


class Heading(NamedTuple):
    title: str
    hint: str
    can_go_back: bool
    text: FieldText
    remark: str  # under the field: a hint, or what is wrong
    is_error: bool


class Listing(NamedTuple):
    rows: tuple[Row, ...]  # only those in view
    first: int
    total: int
    highlighted: int | None
    with_pictures: bool


def capacity(canvas: Box, with_pictures: bool, style: Style) -> int:
    """How many rows fit under a heading with a remark of two lines."""
    room = canvas[3] - style.px(2 * MARGIN + HEADER_HEIGHT + 2 * LINE + PADDING)
    return max(1, room // style.px(PICTURE_ROW_HEIGHT if with_pictures else ROW_HEIGHT))


def covered_width(canvas: Box, leaves_half: bool, style: Style) -> int:
    """How much of the canvas it takes, with its margins."""
    margins = 2 * style.px(MARGIN)
    room = max(canvas[2] // 2, style.px(LEAST_WIDTH) + margins) if leaves_half else canvas[2]
    return min(style.px(WIDTH) + margins, room, canvas[2])


def picker(
    heading: Heading, listing: Listing, canvas: Box, leaves_half: bool, style: Style
) -> Part:
    _, canvas_top, canvas_width, _ = canvas
    margin, inset = style.px(MARGIN), style.px(INSET)
    width = covered_width(canvas, leaves_half, style) - 2 * margin
    left, top = canvas_width - margin - width, canvas_top + margin
    header = _header(heading, width - 2 * style.px(PADDING), bool(listing.rows), style)
    rows_top = top + inset + header.height
    card = Layer(left, top, _background(width, header.height + _height(listing, style), style))
    layers = card, Layer(left + style.px(PADDING), top + inset, header)
    hit_areas = [HitArea(box_of(card))]
    if heading.can_go_back:
        hit_areas.append(HitArea((left, top, width // 2, style.px(34)), BACK))
    if "Esc" in heading.hint:  # a finger has no Esc
        reach = style.px(PADDING) + measure("Esc closes", style.px(SMALL))
        hit_areas.append(HitArea((left + width - reach, top, reach, style.px(34)), "cancel"))
    rows = _rows(listing, left, rows_top, width, style)
    return Part((*layers, *rows.layers), (*hit_areas, *rows.hit_areas))


def menu_capacity(canvas: Box, style: Style) -> int:
    return max(1, (canvas[3] - 2 * style.px(INSET)) // style.px(ROW_HEIGHT))


def menu(listing: Listing, point: tuple[float, float], canvas: Box, style: Style) -> Part:
    """Rows alone, below a point of the window, or above it where there is no room below."""
    width, height = min(style.px(MENU_WIDTH), canvas[2]), _height(listing, style)
    left, top = min(round(point[0]), canvas[2] - width), round(point[1])
    if top + height > canvas[1] + canvas[3]:
        top -= height
    card = Layer(left, top := max(top, canvas[1]), _background(width, height, style))
    rows = _rows(listing, left, top + style.px(INSET), width, style)
    return Part((card, *rows.layers), (HitArea(box_of(card)), *rows.hit_areas))


def _row_height(listing: Listing, style: Style) -> int:
    return style.px(PICTURE_ROW_HEIGHT if listing.with_pictures else ROW_HEIGHT)


def _height(listing: Listing, style: Style) -> int:
    return len(listing.rows) * _row_height(listing, style) + 2 * style.px(INSET)


def _rows(listing: Listing, left: int, rows_top: int, width: int, style: Style) -> Part:
    """The rows and their scrollbar, on a card of the given left edge and width."""
    inset, row_height = style.px(INSET), _row_height(listing, style)
    row_width = width - 2 * inset - style.px(8) * (listing.total > len(listing.rows))
    rows_height = len(listing.rows) * row_height
    layers, hit_areas = [], []
    for index, row in enumerate(listing.rows, listing.first):
        lit = index == listing.highlighted
        y = rows_top + (index - listing.first) * row_height
        draw = _picture_row if listing.with_pictures else _plain_row
        layers.append(Layer(left + inset, y, draw(row, lit, row_width, style)))
        hit_areas.append(HitArea(box_of(layers[-1]), index))
        if lit and listing.with_pictures:
            step = style.px(BUTTON_WIDTH + 6)
            for place, (target, _) in enumerate(_buttons(row), 1):
                box = left + inset + row_width - place * step, y, step, row_height
                hit_areas.append(HitArea(box, target))
    if listing.total > len(listing.rows):
        y, length = sprites.scroll_thumb(
            listing.first, len(listing.rows), listing.total, rows_height
        )
        thumb = sprites.solid(style.px(5), length, style.theme.faint)
        layers.append(Layer(left + width - style.px(10), rows_top + y, thumb))
        track = left + width - style.px(14), rows_top, style.px(14), rows_height
        hit_areas.append(HitArea(track, SCROLLBAR))
    return Part(tuple(layers), tuple(hit_areas))


@lru_cache(maxsize=4)
def _background(width: int, height: int, style: Style) -> Sprite:
    return sprites.card_sprite(sprites.card(width, height, style), style)


@lru_cache(maxsize=8)
def _header(heading: Heading, width: int, over_rows: bool, style: Style) -> Sprite:
    theme, size, small = style.theme, style.px(NORMAL), style.px(SMALL)
    remark = wrapped(heading.remark, small, width)[:5] if heading.remark else ()
    if remark and over_rows:  # always two lines, so that the rows stay where they are
        remark = remark[0], shortened(" ".join(remark[1:]), small, width)
    bitmap = Bitmap(width, style.px(HEADER_HEIGHT - 4) + len(remark) * style.px(LINE), theme.bar)
    middle, left = style.px(14), style.px(18) * heading.can_go_back
    if heading.can_go_back:
        bitmap.stencil(icon("backward", style.px(16)), theme.accent, (style.px(7), middle))
    title = shortened(heading.title, size, width - left, keep_end=True)
    end = bitmap.text(left, middle, title, size, theme.text)
    if (hint_x := width - measure(heading.hint, small)) > end + style.px(PADDING):
        bitmap.text(hint_x, middle, heading.hint, small, theme.muted)
    box = 0, style.px(30), width, style.px(sprites.FIELD_HEIGHT)
    sprites.field_frame(bitmap, box, theme.error if heading.is_error else theme.accent, style)
    sprites.field_text(bitmap, box, heading.text, style)
    colour = theme.error if heading.is_error else theme.muted
    for index, line in enumerate(remark):
        bitmap.text(0, style.px(HEADER_HEIGHT + 1) + index * style.px(LINE), line, small, colour)
    return bitmap.sprite()


def _row_bitmap(width: int, height: int, lit: bool, style: Style) -> Bitmap:
    bitmap = Bitmap(width, style.px(height), style.theme.bar)
    if lit:
        bitmap.fill((0, 0, bitmap.width, bitmap.height), style.theme.raised, style.px(6))
    return bitmap


def _title_line(bitmap: Bitmap, row: Row, left: int, right: int, middle: int, style: Style) -> None:
    theme, size, small = style.theme, style.px(NORMAL), style.px(SMALL)
    if row.is_folder:
        bitmap.stencil(
            icon("forward", style.px(16)), theme.muted, (right - style.px(6), bitmap.height // 2)
        )
    aside = shortened(row.aside, small, (right - left) // 2)
    aside_x = right - measure(aside, small)
    bitmap.text(aside_x, middle, aside, small, theme.muted if row.enabled else theme.faint)
    title = shortened(row.title, size, aside_x - left - style.px(8))
    bitmap.text(left, middle, title, size, theme.text if row.enabled else theme.faint)


def _buttons(row: Row) -> list[tuple[int, str]]:
    """The buttons of a highlighted row, from right to left."""
    buttons = [(ALTERNATIVE, "Stamp")] if row.enabled and not row.is_folder else []
    return [*buttons, (DELETE, "Delete")] if row.deletable else buttons


@lru_cache(maxsize=96)
def _plain_row(row: Row, lit: bool, width: int, style: Style) -> Sprite:
    bitmap = _row_bitmap(width, ROW_HEIGHT, lit, style)
    left = style.px(8)
    if row.swatch is not None:
        side = style.px(18 if row.icon else 14)
        bitmap.swatch((left, (bitmap.height - side) // 2), side, row.swatch, row.icon)
        left += side + style.px(8)
    _title_line(bitmap, row, left, width - style.px(8), bitmap.height // 2, style)
    return bitmap.sprite()


@lru_cache(maxsize=96)
def _picture_row(row: Row, lit: bool, width: int, style: Style) -> Sprite:
    theme, small, side = style.theme, style.px(SMALL), style.px(PICTURE_SIDE)
    bitmap = _row_bitmap(width, PICTURE_ROW_HEIGHT, lit, style)
    inset = (bitmap.height - side) // 2
    bitmap.fill((inset, inset, side, side), theme.background, style.px(5))
    if row.picture is not None:
        bitmap.stencil(row.picture.mask, theme.cell, (inset + side // 2,) * 2)
    left, right = side + inset + style.px(10), width - style.px(8)
    for target, title in _buttons(row) if lit else ():
        button, colour = style.px(BUTTON_WIDTH), theme.error if target == DELETE else theme.held
        box = right - button, style.px(12), button, bitmap.height - 2 * style.px(12)
        bitmap.frame(box, theme.bar, colour, style.px(1), style.px(6))
        x = right - (button + measure(title, small)) // 2
        bitmap.text(x, bitmap.height // 2, title, small, colour)
        right -= button + style.px(6)
    _title_line(bitmap, row, left, right, style.px(16), style)
    detail = shortened(row.detail, small, right - left)
    bitmap.text(left, style.px(34), detail, small, theme.muted if row.enabled else theme.faint)
    return bitmap.sprite()
