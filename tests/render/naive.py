"""A painter that shares no code with the compiled one: every pixel, from sets of cells."""

from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np

from wlgol._render import Glyphs, Sprite
from wlgol.view import palette
from wlgol.view.state_icons import LARGEST_SIDE, icon_image

# The least share of live cells for each shade from 2 up: 1/128, 3/256, 1/64 ... 1/2, 3/4.
SHADE_STEPS = [Fraction(step, 2**octave) for octave in range(8, 1, -1) for step in (2, 3)]
LEAF_SHIFT = 4

_pictures = {}  # the RGBA of each sprite, or of each character of a sheet


def sprite_of(rgba):
    sprite = Sprite(rgba.shape[1], rgba.shape[0], rgba.tobytes())
    _pictures[sprite] = rgba
    return sprite


def glyphs_of(characters, rgba):
    glyphs = Glyphs(characters, sprite_of(rgba))
    _pictures[glyphs] = dict(zip(characters, np.hsplit(rgba, len(characters)), strict=True))
    return glyphs


@cache
def cells_of(tree):
    return frozenset(() if tree is None else tree.cells())


def dots_of(cells, shift):
    return Counter((x >> shift, y >> shift) for x, y in cells)


def values_of(planes, shift):
    """The state of each cell, or the shade of each dot."""
    values = Counter()
    if shift == 0:
        for bit, plane in enumerate(planes):
            values.update(dict.fromkeys(cells_of(plane), 1 << bit))
        return values
    boost = {1: 1, 2: 1, 3: 1, 4: 2, 5: 4}.get(shift, 8)
    sets = [cells_of(plane) for plane in planes]
    for cells in [frozenset().union(*sets)] if shift < LEAF_SHIFT else sets:
        for dot, count in dots_of(cells, shift).items():
            shade = 1 + sum(count * boost >= step * 4**shift for step in SHADE_STEPS)
            values[dot] = max(values[dot], shade)
    return values


def states_of(planes, shift):
    """The lowest odd state in each dot, or else the lowest. Exact for dots up to a leaf wide."""
    states = {}
    for (x, y), state in values_of(planes, 0).items():
        states.setdefault((x >> shift, y >> shift), []).append(state)
    return {dot: min(found, key=lambda s: (s % 2 == 0, s)) for dot, found in states.items()}


def beyond(dots, start, length, shift):
    first, last = start >> shift, (start + length - 1) >> shift
    return np.array([length > 0 and not first <= dot <= last for dot in dots])


def paint_canvas(canvas, planes, overlays):
    _, _, width, height = canvas.box
    x, y, size, shift = canvas.camera
    columns = range(x // size, (x + width - 1) // size + 1)
    rows = range(y // size, (y + height - 1) // size + 1)

    def array_of(values):
        array = np.zeros((len(rows), len(columns)), int)
        for (column, row), value in values.items():
            if column in columns and row in rows:
                array[row - rows.start, column - columns.start] = value
        return array

    kinds = array_of((states_of if canvas.colours else values_of)(planes, shift))
    for bit, overlay in enumerate(overlays):
        kinds |= (array_of(dots_of(cells_of(overlay), shift)) > 0) << (8 + bit)
    if grid := canvas.bounds:
        outside = beyond(columns, grid.left, grid.width, shift)
        kinds |= (outside | beyond(rows, grid.top, grid.height, shift)[:, None]) << 12

    densities = array_of(values_of(planes, shift)) if shift and canvas.colours else 0 * kinds
    kinds |= np.maximum(densities - 8, 0) // 2 << 13

    theme, lines = canvas.theme, palette.lines_for(canvas)
    own = (
        palette.shade_colours(theme, shift)
        if shift and not canvas.colours
        else palette.state_colours(theme, canvas.states, canvas.colours)
    )
    faded = palette.faded_by_density(theme, own) if shift and canvas.colours else own
    colours = np.zeros((1 << 15, 3), np.uint32)
    for kind in {*np.unique(kinds), *np.unique(kinds & ~255)}:
        marks = palette.Cover(*(bool(kind >> bit & 1) for bit in range(8, 13)))
        colour = faded[(kind >> 13) * len(own) + (kind & 255)]
        colours[kind] = palette.dot_colours(theme, lines, colour, kind & 255 > 0, marks)

    def along(start, length):
        """For each pixel: its dot, and 0 in a body, 1 in a line or 2 in a tenth line."""
        places = [divmod(pixel, size) for pixel in range(start, start + length)]
        parts = [(within < lines.weight) * (1 + (dot % 10 == 0)) for dot, within in places]
        return np.array([dot - start // size for dot, _ in places]), np.array(parts)

    (column, part_x), (row, part_y) = along(x, width), along(y, height)
    pixels = colours[kinds[row[:, None], column], np.maximum(part_y[:, None], part_x)]
    if canvas.icons and size >= 8 * canvas.scale:
        for (j, i), kind in np.ndenumerate(kinds):
            if 0 < kind & 255 < canvas.states:
                body = icon_body(canvas, size - lines.weight, kind, colours[:, 0])
                left, top = columns[i] * size - x, rows[j] * size - y
                draw(pixels, left + lines.weight, top + lines.weight, body)
    return pixels


def icon_body(canvas, size, kind, bodies):
    """The opaque RGBA of a cell that has an icon, without its grid lines."""
    side = min(size, LARGEST_SIDE)
    icon = canvas.icons.for_side(side)[(kind & 255) - 1]
    rgba = np.array(icon_image(icon, side, palette.icon_backing(canvas.theme, canvas.colours)))
    places = np.arange(size) * side // size
    rgba = rgba[places[:, None], places].astype(np.uint32)
    colour, ground = (np.array(list(int(bodies[k]).to_bytes(3))) for k in (kind, kind & ~255))
    tint, alpha = 255 if icon.is_stencil else 128 if kind > 255 else 0, rgba[..., 3:]
    ink = (colour * tint + rgba[..., :3] * (255 - tint) + 127) // 255
    return np.dstack([(ink * alpha + ground * (255 - alpha) + 127) // 255, 0 * alpha + 255])


def draw(pixels, x, y, rgba):
    left, top = max(x, 0), max(y, 0)
    under = pixels[top : max(y + rgba.shape[0], 0), left : max(x + rgba.shape[1], 0)]
    over = rgba[top - y :, left - x :][: under.shape[0], : under.shape[1]].astype(np.uint32)
    alpha = over[..., 3]
    under[:] = sum(
        (over[..., channel] * alpha + (under >> shift & 255) * (255 - alpha) + 127) // 255 << shift
        for channel, shift in enumerate((16, 8, 0))
    )


def paint(scene):
    """The whole buffer, as rows of 0xFFRRGGBB."""
    pixels = np.zeros(scene.size[::-1], np.uint32)
    left, top, width, height = scene.canvas.box
    pixels[top : top + height, left : left + width] = paint_canvas(
        scene.canvas, scene.planes, scene.overlays
    )
    for x, y, sprite in scene.layers:
        draw(pixels, x, y, _pictures[sprite])
    for x, y, text, glyphs in scene.readouts:
        sheet = _pictures[glyphs]
        for place, character in enumerate(text):
            glyph = sheet.get(character, next(iter(sheet.values())))
            draw(pixels, x + place * glyph.shape[1], y, glyph)
    return pixels | 0xFF000000
