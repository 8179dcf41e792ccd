"""The colour of every kind of dot: each state or shade, under each combination of overlays."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from wlgol.paint._inks import MAX_WEIGHT, Palette
from wlgol.paint._sample import shade_of
from wlgol.paint._view import SHADES
from wlgol.view.scene import Canvas
from wlgol.view.theme import Theme

CELL_HEIGHT = 0.85  # how far up the ramp of shades the colour of a cell is
SELECTION_TINT = 0.24
FARTHEST_SHIFT = 5  # from here out, one cell in a dot has the lowest shade


class Marks(NamedTuple):
    """What covers a dot, in the order of the view's planes."""

    preview: bool = False
    selection: bool = False
    trail: bool = False
    outside: bool = False


class Lines(NamedTuple):
    """Grid lines: their weight in pixels, and how strongly they show, from 0 to 1."""

    weight: int = 0
    strength: float = 0
    tenth_strength: float = 0


def mix(start: int, end: int, share: float) -> int:
    """The colour that is a share of the way from one to another."""
    colour = 0
    for shift in (0, 8, 16):
        low, high = start >> shift & 0xFF, end >> shift & 0xFF
        colour |= round(low + (high - low) * share) << shift
    return colour


def lines_for(canvas: Canvas) -> Lines:
    """Lines are one logical pixel, in whole pixels, and fade out before they crowd the cells."""
    size = canvas.camera.cell_px / canvas.scale
    weight = min(max(1, int(canvas.scale + 0.25)), MAX_WEIGHT)
    if not canvas.grid_lines or size <= 3 or canvas.camera.cell_px < 4:
        return Lines()
    return Lines(weight, min(1, (size - 3) / 5), min(1, (size - 3) / 2))


def state_colours(theme: Theme, states: int) -> list[int]:
    """A colour for each value that the planes of the states can hold."""
    dying = range(2, 1 << (states - 1).bit_length())
    ages = (min(1, (state - 2) / max(1, states - 3)) for state in dying)
    fading = [mix(theme.dying_first, theme.dying_last, age) for age in ages]
    return [theme.background, theme.cell, *fading]


def shade_colours(theme: Theme, shift: int) -> list[int]:
    """A ramp from one cell in a dot, which must stay visible, up to the densest shade.

    It passes through the colour of a cell. Small dots keep to that part, so that zooming out
    changes the colours by degrees.
    """
    shift = min(shift, FARTHEST_SHIFT)
    lowest, reach = shade_of(0.25**shift, shift), min(1, (shift + 1) / 4)
    colours = [theme.background]
    for shade in range(1, SHADES + 1):
        height = max(0, shade - lowest) / (SHADES - lowest)
        if height < CELL_HEIGHT:
            colours.append(mix(theme.cell, theme.sparse, reach * (1 - height / CELL_HEIGHT)))
        else:
            above = (height - CELL_HEIGHT) / (1 - CELL_HEIGHT)
            colours.append(mix(theme.cell, theme.dense, reach * above))
    return colours


def dot_colours(
    theme: Theme, lines: Lines, colour: int, occupied: bool, marks: Marks
) -> tuple[int, int, int]:
    """The body, line and tenth line of a dot whose own colour is given."""
    body, line, tenth = colour, theme.grid, theme.grid_major
    if marks.outside:
        body = line = tenth = theme.outside
    elif marks.trail and not occupied:
        body = theme.trail
    if marks.preview:
        if marks.outside:  # a stamp would lose these cells
            body = mix(body, theme.preview, 0.35)
        else:
            body = theme.overlap if occupied else theme.preview
    if marks.selection:
        body, line, tenth = (mix(c, theme.selection, SELECTION_TINT) for c in (body, line, tenth))
    return body, mix(body, line, lines.strength), mix(body, tenth, lines.tenth_strength)


def palette_for(canvas: Canvas) -> Palette:
    shift = min(canvas.camera.shift, FARTHEST_SHIFT)
    return _palette(canvas.theme, canvas.states, shift, lines_for(canvas))


@lru_cache(maxsize=16)
def _palette(theme: Theme, states: int, shift: int, lines: Lines) -> Palette:
    own = shade_colours(theme, shift) if shift else state_colours(theme, states)
    dots = [
        dot_colours(theme, lines, colour, value > 0, marks)
        for marks in _every_marking()
        for value, colour in enumerate(own)
    ]
    bodies, grid, tenth = zip(*dots, strict=True)
    return Palette(bodies, grid, tenth, lines.weight)


def _every_marking() -> Iterator[Marks]:
    """In the order of their bits, of which the first field is the lowest."""
    return (Marks(*reversed(bits)) for bits in product((False, True), repeat=len(Marks._fields)))
