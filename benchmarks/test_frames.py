"""A frame of 96 by 96 cells at 8 px: against clear-and-redraw, and stage by stage."""

import time
from functools import cache
from itertools import count, cycle
from statistics import median

import pytest

import wlgol
from benchmarks.frames import Stage, generations
from benchmarks.ratios import Ratio
from tests.app.driver import Driver
from wlgol._render import Glyphs, Sprite
from wlgol.life.dynamics import Icons, Shape
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import advance_with
from wlgol.view.camera import Camera
from wlgol.view.labels import LabelLayers
from wlgol.view.scene import Layer, Readout

SIDE = 96 * 8
GENERATIONS = 240  # the glider stays in sight, and the soup stays young
TARGETS = {"glider": 50, "gun": 30, "soup": 5}
RATIOS = [
    Ratio(
        f"96x96 {scene}: clear-and-redraw / frame",
        f"test_frame[{scene}-redraw]",
        f"test_frame[{scene}-incremental]",
        at_least=target,
    )
    for scene, target in TARGETS.items()
]
RATIOS += [
    Ratio(
        f"96x96 {scene}, frames 50 ms apart: clear-and-redraw / frame",
        f"test_paced_frame[{scene}-redraw]",
        f"test_paced_frame[{scene}-incremental]",
    )
    for scene in TARGETS
]
RATIOS += [
    Ratio(
        "96x96 gun, frames 50 ms apart: with icons / plain",
        "test_paced_frame_with_icons",
        "test_paced_frame[gun-incremental]",
        at_most=2,
    )
]


@cache
def series_of(scene):
    start = {
        "glider": lambda: wlgol.loads("bo$2bo$3o!").translate(-32, -32),
        "gun": lambda: wlgol.load("gosper-gun").translate(-24, -36).advance(300),
        "soup": lambda: wlgol.load("random:96x96:0.5:1"),
    }
    return generations(start[scene](), GENERATIONS)


@pytest.fixture
def stage():
    return Stage((SIDE, SIDE), Camera(-SIDE // 2, -SIDE // 2, cell_px=8))


@pytest.mark.benchmark(group="frame, 96x96 cells at 8 px")
@pytest.mark.parametrize("method", ["incremental", "redraw"])
@pytest.mark.parametrize("scene", TARGETS)
def test_frame(benchmark, stage, scene, method):
    damage = benchmark(getattr(stage, method)(series_of(scene)))
    assert damage


@pytest.mark.benchmark(group="frame, 96x96 cells at 8 px, 50 ms apart as in the window")
@pytest.mark.parametrize("method", ["incremental", "redraw"])
@pytest.mark.parametrize("scene", TARGETS)
def test_paced_frame(benchmark, stage, scene, method):
    """The caches go cold during the sleep, which makes a frame many times dearer."""
    frame = getattr(stage, method)(series_of(scene))
    damage = benchmark.pedantic(frame, setup=lambda: time.sleep(0.05), rounds=60, warmup_rounds=2)
    assert damage


@pytest.mark.benchmark(group="frame, 96x96 cells at 8 px, 50 ms apart as in the window")
def test_paced_frame_with_icons(benchmark, stage):
    stage.canvas = stage.canvas._replace(icons=Icons((Shape("circle"),)))
    test_paced_frame(benchmark, stage, "gun", "incremental")


def labelled_gun():
    """200 labels, spread evenly over the canvas, the gun and its gliders."""
    places = ((x, y) for x in range(-43, 48, 9)[:10] for y in range(-40, 40, 4))
    script = [f'[[ LABELSIZE 12 LABEL {x} {y} 8 "part {n}" ]]' for n, (x, y) in enumerate(places)]
    return series_of("gun")[0].with_comments(script)


def paced_ratio(benchmark, frame, plain_frame):
    """The two take turns, since the machine's speed drifts by more than they differ."""
    plain_times = []

    def setup():
        time.sleep(0.05)
        start = time.perf_counter()
        plain_frame()
        plain_times.append(time.perf_counter() - start)
        time.sleep(0.05)

    assert benchmark.pedantic(frame, setup=setup, rounds=120, warmup_rounds=2)
    return benchmark.stats.stats.median / median(plain_times)


@pytest.mark.benchmark(group="frame, 96x96 cells at 8 px, 50 ms apart as in the window")
def test_paced_frame_with_labels(benchmark, report_ratio, stage):
    plain, series = Stage(stage.size, stage.canvas.camera), series_of("gun")
    stage.layers = LabelLayers().lay_out(labelled_gun(), stage.canvas)
    assert len(stage.layers) == 200
    ratio = paced_ratio(benchmark, stage.incremental(series), plain.incremental(series))
    report_ratio("96x96 gun, frames 50 ms apart: with 200 labels / plain", ratio, at_most=1.2)


@pytest.mark.benchmark(group="tick of the app, from the clock to pixels, 50 ms apart")
def test_paced_tick_with_labels(benchmark, report_ratio):
    def running(pattern):
        user = Driver(pattern, size=(SIDE, SIDE + 78), cell_size=8)
        user.tab.viewport.centre_on(0, 0)
        user.press("enter")
        user.frame()
        return user, lambda: (user.wait(0.05001), user.frame())[1]

    (user, tick), (plain, plain_tick) = running(labelled_gun()), running(series_of("gun")[0])
    assert len(user.scene().layers) == len(plain.scene().layers) + 200
    ratio = paced_ratio(benchmark, tick, plain_tick)
    report_ratio("96x96 gun, the app's whole tick: with 200 labels / plain", ratio, at_most=1.2)


@pytest.mark.benchmark(group="stages of a frame")
@pytest.mark.parametrize("scene", TARGETS)
def test_tick(benchmark, scene):
    runner, first = Runner(), series_of(scene)[0]
    pattern = first

    def tick():
        nonlocal pattern
        young = pattern.generation < first.generation + GENERATIONS
        pattern = advance_with(runner, pattern if young else first, 1)

    benchmark(tick)
    assert pattern.generation > first.generation


@pytest.mark.benchmark(group="stages of a frame")
@pytest.mark.parametrize("name", ["sample", "diff", "damage", "fill"])
@pytest.mark.parametrize("scene", TARGETS)
def test_stage(benchmark, stage, scene, name):
    """Times one stage of each frame; the others run in between."""
    painter, scenes = stage.painter, cycle([stage.scene(each) for each in series_of(scene)])
    stages = {
        "sample": lambda: painter.sample(next(scenes)),
        "diff": painter.diff,
        "damage": painter.find_damage,
        "fill": lambda: painter.paint(stage.target),
    }
    steps, place = list(stages.values()), list(stages).index(name)

    def run(some):
        for step in some:
            step()

    run(steps)
    benchmark.pedantic(
        stages[name],
        setup=lambda: run(steps[:place]),
        teardown=lambda: run(steps[place + 1 :]),
        rounds=10 * GENERATIONS,
    )
    assert painter.cells_repainted > 96 * 96


@pytest.mark.benchmark(group="stages of a frame")
def test_readouts(benchmark, stage):
    """The generation and the population change, among the two bars and 30 buttons."""

    def plain(width, height):
        return Sprite(width, height, b"\xff" * (4 * width * height))

    digits, still = Glyphs(" ,0123456789", plain(12 * 8, 16)), series_of("gun")[0]
    stage.canvas = stage.canvas._replace(box=(0, 48, SIDE, SIDE - 78))
    stage.layers = (Layer(0, 0, plain(SIDE, 48)), Layer(0, SIDE - 30, plain(SIDE, 30)))
    stage.layers += tuple(Layer(25 * place, 8, plain(24, 32)) for place in range(30))
    ticks = count()

    def show_numbers():
        tick = next(ticks)
        stage.readouts = (
            Readout(280, SIDE - 23, f"{tick:,}", digits),
            Readout(420, SIDE - 23, f"{36 + tick % 30:,}", digits),
        )
        return stage.draw(still)

    show_numbers()
    damage = benchmark(show_numbers)
    assert all(height == 16 for *_, height in damage)
