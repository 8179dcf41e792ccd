"""What the colours must tell a person, in both themes."""

from itertools import pairwise

import pytest

from tests.render.screen import GLIDER, Screen, scene_of
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Grid
from wlgol.view.camera import Camera
from wlgol.view.scene import Overlays
from wlgol.view.theme import THEMES


@pytest.fixture(params=THEMES)
def theme(request):
    return THEMES[request.param]


def picture(*planes, overlays=None, **canvas):
    scene = scene_of(*planes, **canvas)._replace(overlays=overlays or Overlays())
    return Screen(scene).pixels & 0xFFFFFF


def channels(colour):
    return [int(colour) >> shift & 255 for shift in (16, 8, 0)]


def distance(a, b):
    return max(abs(x - y) for x, y in zip(channels(a), channels(b), strict=True))


def contrast(a, b):
    """The ratio of luminances, as WCAG defines it, with a plain gamma."""
    weights = (0.2126, 0.7152, 0.0722)
    low, high = sorted(
        0.05 + sum(w * (c / 255) ** 2.2 for w, c in zip(weights, channels(colour), strict=True))
        for colour in (a, b)
    )
    return high / low


@pytest.mark.parametrize(("scale", "weight"), [(1, 1), (1.5, 1), (2, 2)])
def test_a_cell_owns_its_top_and_left_lines_and_every_tenth_is_stronger(theme, scale, weight):
    size = int(8 * scale)
    pixels = picture(Tree.box(1, 1, 1, 1), theme=theme, scale=scale, camera=Camera(cell_px=size))

    def cell(line, body):
        return [line] * weight + [body] * (size - weight)

    tenth, empty = cell(theme.grid_major, theme.background), cell(theme.grid, theme.background)
    expected = tenth + cell(theme.grid, theme.cell) + 8 * empty + tenth
    assert list(pixels[size + 4, : 11 * size]) == expected
    assert list(pixels[: 11 * size, size + 4]) == expected


def test_lines_fade_out_as_cells_shrink(theme):
    lines = [picture(theme=theme, camera=Camera(cell_px=px))[1, px] for px in (8, 6, 4, 3)]
    assert (lines[0], lines[-1]) == (theme.grid, theme.background)
    assert all(a > b for a, b in pairwise(distance(line, theme.background) for line in lines))


def test_without_lines_cells_touch(theme):
    pixels = picture(Tree.box(0, 0, 2, 2), theme=theme, grid_lines=False)
    assert (pixels[:16, :16] == theme.cell).all()
    assert (pixels[16:] == theme.background).all()


@pytest.mark.parametrize("states", [4, 9, 256])
def test_states_fade_from_the_first_dying_colour_to_the_last(theme, states):
    planes = [
        Tree.from_cells((state, 0) for state in range(states) if state >> bit & 1)
        for bit in range((states - 1).bit_length())
    ]
    row = picture(*planes, theme=theme, states=states, camera=Camera(cell_px=1))[0, :states]
    assert list(row[:3]) == [theme.background, theme.cell, theme.dying_first]
    assert row[-1] == theme.dying_last
    assert len(set(row)) >= min(states, 100)


@pytest.mark.parametrize(("width", "height"), [(10, 7), (10, 0), (0, 7)])
def test_the_outside_of_a_grid_has_its_own_colour(theme, width, height):
    camera = Camera(-160, -120, 1)
    inside = picture(theme=theme, camera=camera, bounds=Grid("T", width, height)) != theme.outside
    assert inside.sum() == (width or 320) * (height or 240)
    assert inside[120 - height // 2, 160 - width // 2]
    assert not inside[119 - height // 2, 159 - width // 2]
    assert distance(theme.outside, theme.background) > 20


@pytest.mark.parametrize("shift", [0, 2, 9])
def test_overlays_are_told_apart_over_live_and_dead_cells(theme, shift):
    cells, both = Tree.box(0, 0, 1, 1), Tree.from_cells([(0, 0), (1 << shift, 0)])

    def live_and_dead(**overlay):
        camera = Camera(0, 0, 1, shift)
        return list(picture(cells, theme=theme, camera=camera, overlays=Overlays(**overlay))[0, :2])

    live, dead = live_and_dead()
    selected_live, selected_dead = live_and_dead(selection=both)
    assert live_and_dead(trail=both) == [live, theme.trail]
    assert live_and_dead(preview=both) == [theme.overlap, theme.preview]
    assert min(distance(theme.overlap, other) for other in (live, dead, theme.preview)) > 60
    assert distance(selected_dead, dead) > 30
    assert distance(selected_live, live) < distance(selected_live, selected_dead)


@pytest.mark.parametrize("shift", [0, 3, 60])
def test_a_selection_of_any_size_tints_exactly_its_box(shift):
    selection = Overlays(selection=Tree.box(70 << shift, -(2**300), 2**400, 2**400))
    pixels = picture(overlays=selection, camera=Camera(0, 0, 1, shift))
    assert (pixels[:, :70] == THEMES["dark"].background).all()
    assert (pixels[:, 70:] != THEMES["dark"].background).all()


@pytest.mark.parametrize("shift", [1, 2, 3, 4, 8, 100, 1024])
def test_a_lone_glider_stays_visible(theme, shift):
    pixels = picture(GLIDER, theme=theme, camera=Camera(-5, -5, 1, shift))
    assert contrast(pixels[5, 5], theme.background) >= 3


@pytest.mark.parametrize("shift", [2, 4, 6])
def test_denser_pixels_stand_out_more(theme, shift):
    side = 1 << shift
    counts = [1, side // 2, 2 * side, side * side]
    cells = [(side * x + i % side, i // side) for x, n in enumerate(counts) for i in range(n)]
    row = picture(Tree.from_cells(cells), theme=theme, camera=Camera(0, 0, 1, shift))[0, :5]
    assert row[4] == theme.background
    assert all(a < b for a, b in pairwise(contrast(dot, theme.background) for dot in row[:4]))
