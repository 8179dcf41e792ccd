"""Frames at 1080p and 4K: a frame should cost what moves, and never much more than a memset."""

import time
from functools import cache
from itertools import cycle
from math import ceil, sqrt
from random import Random

import pytest

import wlgol
from benchmarks.frames import Stage, generations
from benchmarks.ratios import Ratio
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import advance_with
from wlgol.view.camera import Camera

FULL_HD, ULTRA_HD = (1920, 1080), (3840, 2160)
VIEWS = ["near", "fitted"]
STILL_LIFES = ["2o$2o!", "b2o$o2bo$b2o!", "b2o$o2bo$bobo$2bo!", "2o$obo$bo!", "bo$obo$bo!"]
PITCH = 10  # cells from one still life to the next
FLIGHT = 120  # generations that the gliders have room for
GLIDERS = [(-100, -50), (-10, 10), (60, -40)]
ZOOMS = {
    "8px": (8, 0),
    "4px": (4, 0),
    "2px": (2, 0),
    "1px": (1, 0),
    "half": (1, 1),
    "quarter": (1, 2),
}
ZOOM_STEPS = ["4px-8px", "8px-4px", "4px-2px", "2px-1px", "half-1px", "1px-half", "half-quarter"]

# A frame this long is often interrupted on a busy machine, so count only the time that it ran.
large_frames = pytest.mark.benchmark(group="3840x2160", timer=time.thread_time, min_rounds=30)

RATIOS = [
    *(
        Ratio(
            f"22,000 still lifes, {view}: clear-and-redraw / frame",
            f"test_still_lifes[{view}-redraw]",
            f"test_still_lifes[{view}-incremental]",
            at_least=20,
        )
        for view in VIEWS
    ),
    *(
        Ratio(
            f"Tick and frame, {view}: 220,000 / 22,000 still lifes",
            f"test_tick_and_frame[{view}-220000]",
            f"test_tick_and_frame[{view}-22000]",
            at_most=1.5,
        )
        for view in VIEWS
    ),
    Ratio("4K at 1 px, young soup: frame / memset", "test_soup", "test_memset", at_most=2.5),
    Ratio(
        "4K at 4 px, ash: clear-and-redraw / frame",
        "test_ash[redraw]",
        "test_ash[incremental]",
        at_least=10,
    ),
    *(
        Ratio(
            f"4K soup, {move} {zoom} / memset", f"test_{move}[{zoom}]", "test_memset", at_most=2.5
        )
        for move, zooms in (("pan", ZOOMS), ("zoom", ZOOM_STEPS))
        for zoom in zooms
    ),
    Ratio(
        "8K soup, zoom 1px-half, all of it new / memset",
        "test_zoom_out_to_a_full_screen_of_shades",
        "test_memset",
        at_most=2.5,
    ),
]


@cache
def field(count):
    """That many still lifes, of random kinds, and three gliders in clear lanes among them."""
    random, kinds = Random(count), [list(wlgol.loads(rle).cells()) for rle in STILL_LIFES]
    columns = ceil(sqrt(count * 16 / 9))
    places = (
        ((place % columns - columns // 2) * PITCH, (place // columns - columns * 9 // 32) * PITCH)
        for place in range(count + 200)
    )
    clear = [place for place in places if not any(_in_lane(place, start) for start in GLIDERS)]
    cells = [(x + i, y + j) for x, y in clear[:count] for i, j in random.choice(kinds)]
    cells += [(x + i, y + j) for x, y in GLIDERS for i, j in wlgol.loads("bo$2bo$3o!").cells()]
    return wlgol.Pattern.from_cells(cells)


def _in_lane(place, start):
    x, y = place[0] - start[0], place[1] - start[1]
    return abs(x - y) <= PITCH and -PITCH <= x <= FLIGHT // 4 + PITCH


def field_stage(pattern, view):
    near = Camera().centred((0, 0, 1, 1), *FULL_HD)
    return Stage(FULL_HD, near if view == "near" else Camera.fitted(pattern.bbox, *FULL_HD, 8))


def ultra_hd_stage(cell_px, shift=0):
    return Stage(ULTRA_HD, Camera(0, 0, cell_px, shift).centred((0, 0, 1, 1), *ULTRA_HD))


@pytest.fixture(scope="module")
def young_soup():
    return generations(wlgol.load("random:3840x2160:0.5:1").advance(10, engine="tiles"), 12)


@pytest.mark.benchmark(group="1920x1080, still lifes and 3 gliders")
@pytest.mark.parametrize("method", ["incremental", "redraw"])
@pytest.mark.parametrize("view", VIEWS)
def test_still_lifes(benchmark, view, method):
    series = generations(field(22_000), FLIGHT)
    assert series[-1].population == series[0].population
    benchmark(getattr(field_stage(series[0], view), method)(series))


@pytest.mark.benchmark(group="1920x1080, still lifes and 3 gliders", min_rounds=30 * FLIGHT)
@pytest.mark.parametrize("count", [22_000, 220_000])
@pytest.mark.parametrize("view", VIEWS)
def test_tick_and_frame(benchmark, view, count):
    runner, pattern = Runner(), field(count)
    stage = field_stage(pattern, view)

    def tick_and_frame():
        nonlocal pattern
        pattern = advance_with(runner, pattern if pattern.generation < FLIGHT else field(count), 1)
        stage.draw(pattern)

    for _ in range(FLIGHT):  # the still lifes fall asleep
        tick_and_frame()
    benchmark(tick_and_frame)
    assert pattern.population == field(count).population


@large_frames
def test_memset(benchmark):
    stage = ultra_hd_stage(1)
    memset = stage.baseline().memset
    memset()  # the first touch of the pages is no part of it
    benchmark(memset)
    assert stage.pixels[-1] != 0


@large_frames
def test_soup(benchmark, young_soup):
    assert benchmark(ultra_hd_stage(1).incremental(young_soup))


@large_frames
@pytest.mark.parametrize("method", ["incremental", "redraw"])
def test_ash(benchmark, method):
    ash = wlgol.load("random:960x540:0.5:1").advance(10_000, engine="tiles")
    assert benchmark(getattr(ultra_hd_stage(4), method)(generations(ash, 60)))


def show_from(stage, camera, pattern):
    stage.canvas = stage.canvas._replace(camera=camera)
    return stage.draw(pattern)


@large_frames
@pytest.mark.parametrize("zoom", ZOOMS)
def test_pan(benchmark, young_soup, zoom):
    stage = ultra_hd_stage(*ZOOMS[zoom])
    there_and_back = [*range(-8, 8), *range(8, -8, -1)]
    cameras = cycle([stage.canvas.camera.panned(37 * i, 11 * i) for i in there_and_back])
    stage.draw(young_soup[0])
    damage = benchmark(lambda: show_from(stage, next(cameras), young_soup[0]))
    assert damage == [(0, 0, *ULTRA_HD)]


def time_zoom(benchmark, pattern, step):
    stage = ultra_hd_stage(1)
    start, end = (ultra_hd_stage(*ZOOMS[zoom]).canvas.camera for zoom in step.split("-"))

    def go_back():
        show_from(stage, start, pattern)

    return benchmark.pedantic(lambda: show_from(stage, end, pattern), setup=go_back, rounds=30)


@large_frames
@pytest.mark.parametrize("step", ZOOM_STEPS)
def test_zoom(benchmark, young_soup, step):
    assert time_zoom(benchmark, young_soup[0], step) == [(0, 0, *ULTRA_HD)]


@large_frames
def test_zoom_out_to_a_full_screen_of_shades(benchmark):
    """The hard case: 33 million cells, in which no leaf repeats, are shaded in one step."""
    soup = wlgol.load("random:7680x4320:0.5:1")
    assert time_zoom(benchmark, soup, "1px-half") == [(0, 0, *ULTRA_HD)]
