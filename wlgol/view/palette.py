"""The colour of every kind of dot: each state or shade, under each combination of overlays."""

import colorsys
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from wlgol._render import DENSITIES, MAX_WEIGHT, SHADES, IconSheet, Palette, shade_of
from wlgol.life.dynamics import THEME_CELL, THEME_TRAIL
from wlgol.view.scene import Canvas
from wlgol.view.theme import Theme

CELL_HEIGHT = 0.85  # how far up the ramp of shades the colour of a cell is
SELECTION_TINT = 0.24
TRAIL_STRENGTH = 0.35  # of the blue of dying cells, in History's trails
LEAST_CONTRAST, ENOUGH_CONTRAST = 1.5, 3.0  # of a state that is meant to be faint, and of any other
FAINT_DISTANCE = 160  # the most that a faint state differs from its rule's background, by channel
SPARSEST_STRENGTH = 0.6  # of a state's colour, in a dot that is nearly empty
LEAST_ICON_SIZE = 8  # logical pixels; in a smaller cell an icon is only a smudge
FARTHEST_SHIFT = 5  # from here out, one cell in a dot has the lowest shade


class Cover(NamedTuple):
    """What covers a dot, in the order of the view's planes."""

    preview: bool = False
    selection: bool = False
    trail: bool = False
    ghost: bool = False
    outside: bool = False


class Lines(NamedTuple):
    """Grid lines: their weight in pixels, and how strongly they show, from 0 to 1."""

    weight: int = 0
    strength: float = 0
    tenth_strength: float = 0


def mix(start: int, end: int, share: float) -> int:
    """The colour that is a share of the way from one to another."""
    if share in (0, 1):  # as for most grid lines, of which a palette has thousands
        return end if share else start
    colour = 0
    for shift in (0, 8, 16):
        low, high = start >> shift & 0xFF, end >> shift & 0xFF
        colour |= round(low + (high - low) * share) << shift
    return colour


def lines_for(canvas: Canvas) -> Lines:
    """Lines are one logical pixel, in whole pixels, and fade out as the cells get small."""
    size = canvas.camera.cell_px / canvas.scale
    weight = min(max(1, int(canvas.scale + 0.25)), MAX_WEIGHT)
    if not canvas.grid_lines or size <= 3 or canvas.camera.cell_px < 4:
        return Lines()
    return Lines(weight, min(1, (size - 3) / 5), min(1, (size - 3) / 2))


@lru_cache(maxsize=8)
def state_colours(theme: Theme, states: int, own: tuple[int, ...] | None = None) -> list[int]:
    """A colour for each value that the planes of the states can hold."""
    values = 1 << (states - 1).bit_length()
    if own is not None:
        trail = mix(theme.background, theme.dying_first, TRAIL_STRENGTH)
        themed = {THEME_CELL: theme.cell, THEME_TRAIL: trail}
        adapted = [themed[c] if c < 0 else _adapted(c, own[0], theme.background) for c in own[1:]]
        return [theme.background, *adapted, *[theme.cell] * (values - len(own))]
    ages = (min(1, (state - 2) / max(1, states - 3)) for state in range(2, values))
    fading = [mix(theme.dying_first, theme.dying_last, age) for age in ages]
    return [theme.background, theme.cell, *fading]


def contrast(first: int, second: int) -> float:
    """The WCAG ratio: 1 for equally bright colours, and 21 for black and white."""
    low, high = sorted((_luminance(first), _luminance(second)))
    return (high + 0.05) / (low + 0.05)


def _luminance(colour: int) -> float:
    red, green, blue = (float((channel / 255) ** 2.2) for channel in colour.to_bytes(3))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _is_dark(colour: int) -> bool:
    return contrast(colour, 0xFFFFFF) > contrast(colour, 0)


def _adapted(colour: int, own_background: int, background: int) -> int:
    """The same hue, standing out from our background unless it is faint on the rule's own."""
    # Contrast cannot tell what is faint: pure blue, the colour of many wires, has little on grey.
    pairs = zip(colour.to_bytes(3), own_background.to_bytes(3), strict=True)
    is_faint = all(abs(first - second) <= FAINT_DISTANCE for first, second in pairs)
    wanted = ENOUGH_CONTRAST
    if is_faint:
        wanted = min(max(contrast(colour, own_background), LEAST_CONTRAST), wanted)
    if _is_dark(own_background) != _is_dark(background):
        hue, lightness, saturation = colorsys.rgb_to_hls(*(c / 255 for c in colour.to_bytes(3)))
        channels = colorsys.hls_to_rgb(hue, 1 - lightness, saturation)
        colour = int.from_bytes(round(255 * channel) for channel in channels)
        while wanted < ENOUGH_CONTRAST and contrast(colour, background) > wanted:
            colour = mix(colour, background, 0.1)  # a colour that was faint stays faint
    extreme = 0xFFFFFF if _is_dark(background) else 0
    steps = (mix(colour, extreme, step / 20) for step in range(20))
    return next((each for each in steps if contrast(each, background) >= wanted), extreme)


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


def faded_by_density(theme: Theme, colours: list[int]) -> list[int]:
    """The colours of the states at each density in turn, from the sparsest."""
    step = (1 - SPARSEST_STRENGTH) / (DENSITIES - 1)
    strengths = (1 - step * (DENSITIES - 1 - density) for density in range(DENSITIES))
    return [mix(theme.background, each, strength) for strength in strengths for each in colours]


def icon_backing(theme: Theme, own: tuple[int, ...] | None) -> int | None:
    """Coloured icons were drawn for the rule's own background, and need it in the other theme."""
    background = own[0] if own else 0
    return None if _is_dark(background) == _is_dark(theme.background) else background


def dot_colours(
    theme: Theme, lines: Lines, colour: int, occupied: bool, cover: Cover
) -> tuple[int, int, int]:
    """The body, line and tenth line of a dot whose own colour is given."""
    body, line, tenth = colour, theme.grid, theme.grid_major
    if cover.outside:
        body = line = tenth = theme.outside
    elif cover.trail and not occupied:
        body = theme.trail
    if cover.ghost:
        body = mix(body, theme.ghost, 0.5) if occupied else theme.ghost
    if cover.preview:
        if cover.outside:  # these cells will wrap, or keep the stamp from being placed
            body = mix(body, theme.preview, 0.35)
        else:
            body = theme.overlap if occupied else theme.preview
    if cover.selection:
        body, line, tenth = (mix(c, theme.selection, SELECTION_TINT) for c in (body, line, tenth))
    return body, mix(body, line, lines.strength), mix(body, tenth, lines.tenth_strength)


def is_shaded(canvas: Canvas) -> bool:
    """Whether dots show the density of their cells, rather than a state."""
    return canvas.camera.shift > 0 and canvas.colours is None


def palette_for(canvas: Canvas) -> Palette:
    shift = min(canvas.camera.shift, FARTHEST_SHIFT if is_shaded(canvas) else 1)
    lines, sheet, size = lines_for(canvas), None, canvas.camera.cell_px
    if canvas.icons and size >= LEAST_ICON_SIZE * canvas.scale:
        from wlgol.view.state_icons import icon_sheet  # most rules have no icons

        backing = icon_backing(canvas.theme, canvas.colours)
        sheet = icon_sheet(canvas.icons, size - lines.weight, backing)
    return _palette(canvas.theme, canvas.states, canvas.colours, shift, lines, sheet)


@lru_cache(maxsize=16)
def _palette(
    theme: Theme,
    states: int,
    own: tuple[int, ...] | None,
    shift: int,
    lines: Lines,
    icons: IconSheet | None,
) -> Palette:
    colours = state_colours(theme, states, own)
    if shift:
        colours = faded_by_density(theme, colours) if own else shade_colours(theme, shift)
    # In the order of their bits, of which the first field is the lowest.
    covers = [Cover(*reversed(bits)) for bits in product((False, True), repeat=len(Cover._fields))]
    dots = [
        dot_colours(theme, lines, colour, value > 0, cover)
        for cover in covers
        for value, colour in enumerate(colours)
    ]
    bodies, grid, tenth = zip(*dots, strict=True)
    return Palette(bodies, grid, tenth, lines.weight, icons)
