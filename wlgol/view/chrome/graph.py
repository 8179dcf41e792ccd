"""The population graph. Its columns are the glyphs of a readout, so only new ones are painted."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from wlgol._render import Glyphs
from wlgol.trees.geometry import Box
from wlgol.view.chrome import numbers, sprites
from wlgol.view.chrome.bitmap import Bitmap
from wlgol.view.chrome.part import Part, Spot, Style, box_of
from wlgol.view.chrome.text import SMALL, measure
from wlgol.view.scene import Layer, Readout

COLUMNS = 128
COLUMN_WIDTH = 2
PLOT_HEIGHT = 72
PADDING = 12
HEADER_HEIGHT = 30
FOOTER_HEIGHT = 26
MARGIN = 8
TOP = 40  # clear of tooltips

# One character for each height of a column.
LEVELS = "".join(chr(ord("!") + level) for level in range(PLOT_HEIGHT + 1))
UNKNOWN = " "  # a column that was jumped over, drawn in another shade


class Axes(NamedTuple):
    first_generation: int
    last_generation: int
    top_population: int


def columns(populations: Iterable[int | None], top_population: int) -> str:
    """The text of the readout. Rounding up keeps any life at all visible."""
    return "".join(
        UNKNOWN if count is None else LEVELS[-(-count * PLOT_HEIGHT // top_population)]
        for count in populations
    )


@lru_cache(maxsize=4)
def graph(axes: Axes, canvas: Box, style: Style) -> tuple[Part, Readout]:
    """The panel, and a readout with no columns yet."""
    theme, size, padding = style.theme, style.px(SMALL), style.px(PADDING)
    plot = padding, style.px(HEADER_HEIGHT), COLUMNS * style.px(COLUMN_WIDTH), style.px(PLOT_HEIGHT)
    bitmap = sprites.card(plot[2] + 2 * padding, plot[1] + plot[3] + style.px(FOOTER_HEIGHT), style)
    bitmap.fill(plot, theme.background)
    top_row, bottom_row = style.px(16), bitmap.height - style.px(13)
    bitmap.text(padding, top_row, "Population", size, theme.text)
    bitmap.text(padding, bottom_row, numbers.count(axes.first_generation), size, theme.muted)
    for row, text in (
        (top_row, f"0 to {numbers.count(axes.top_population)}"),
        (bottom_row, numbers.count(axes.last_generation)),
    ):
        bitmap.text(bitmap.width - padding - measure(text, size), row, text, size, theme.muted)
    layer = Layer(style.px(MARGIN), canvas[1] + style.px(TOP), sprites.card_sprite(bitmap, style))
    readout = Readout(layer.x + plot[0], layer.y + plot[1], "", _column_glyphs(style))
    return Part((layer,), (Spot(box_of(layer)),)), readout


@lru_cache(maxsize=4)
def _column_glyphs(style: Style) -> Glyphs:
    width, height = style.px(COLUMN_WIDTH), style.px(PLOT_HEIGHT)
    bitmap = Bitmap(width * (len(LEVELS) + 1), height, style.theme.background)
    bitmap.fill((width * len(LEVELS), 0, width, height), style.theme.bar)
    for level in range(1, len(LEVELS)):
        top = height - style.px(level)
        bitmap.fill((level * width, top, width, height - top), style.theme.trail)
        bitmap.fill((level * width, top, width, min(width, height - top)), style.theme.cell)
    return Glyphs(LEVELS + UNKNOWN, bitmap.sprite())
