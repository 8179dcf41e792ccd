"""The population graph. Its columns are the glyphs of a readout, so only new ones are painted."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from wlgol._render import Glyphs
from wlgol.trees.geometry import Box
from wlgol.view.chrome import numbers, sprites
from wlgol.view.chrome.bitmap import Bitmap
from wlgol.view.chrome.part import Part, Style
from wlgol.view.chrome.text import SMALL, measure
from wlgol.view.scene import Readout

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


def _columns(populations: Iterable[int | None], top_population: int) -> str:
    """The text of the readout. Rounding up keeps any life at all visible."""
    return "".join(
        UNKNOWN if count is None else LEVELS[-(-count * PLOT_HEIGHT // top_population)]
        for count in populations
    )


class PopulationLog:
    """The highest population seen in each span of generations, or None if it was jumped over.

    When it is full, the spans double, so the graph grows instead of scrolling, and a
    frame changes one column of it.
    """

    def __init__(self, generation: int) -> None:
        self.first = self._latest = generation
        self.columns = ""  # the text of the readout
        self._span = 1
        self._top = 1
        self._peaks: list[int | None] = []

    @property
    def axes(self) -> Axes:
        return Axes(self.first, self.first + self._span * COLUMNS, self._top)

    def record(self, generation: int, population: int) -> None:
        axes = self.axes
        while generation >= self.axes.last_generation:
            self._span *= 2
            self._peaks = [
                _highest(self._peaks[at : at + 2]) for at in range(0, len(self._peaks), 2)
            ]
        index = (generation - self.first) // self._span
        if generation < self._latest:
            del self._peaks[index:]
        self._latest = generation
        known = len(self._peaks)
        self._peaks += [None] * (index + 1 - known)
        self._peaks[index] = max(self._peaks[index] or 0, population)
        if population > self._top:
            self._top = _round_above(population)
        kept = min(index, known, len(self.columns)) if self.axes == axes else 0
        self.columns = self.columns[:kept] + _columns(self._peaks[kept:], self._top)


def _highest(peaks: list[int | None]) -> int | None:
    return max((peak for peak in peaks if peak is not None), default=None)


def _round_above(number: int) -> int:
    power: int = 10 ** (len(str(number)) - 1)
    return next(step * power for step in (2, 3, 5, 10) if step * power > number)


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
    x, y = style.px(MARGIN), canvas[1] + style.px(TOP)
    readout = Readout(x + plot[0], y + plot[1], "", _column_glyphs(style))
    return sprites.card_at(x, y, bitmap, (), style), readout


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
