"""Labels and arrows: how they look, what they cost, and the painter's promises with them."""

import random
import time

import numpy as np
import pytest
from PIL import Image, ImageSequence

import wlgol
from tests.render import naive
from tests.render.screen import Buffer, Screen, mask_of
from wlgol.cli import main
from wlgol.life.pattern import planes_of
from wlgol.view import labels
from wlgol.view.camera import Camera
from wlgol.view.labels import LabelLayers
from wlgol.view.painter import Painter
from wlgol.view.palette import contrast
from wlgol.view.scene import Canvas, Scene
from wlgol.view.theme import DARK, THEMES

SIZE = 320, 240
CANVAS = Canvas((0, 0, *SIZE), Camera(-160, -120), DARK)


@pytest.fixture(autouse=True)
def sprites_that_the_naive_painter_knows(monkeypatch):
    def sprite(width, height, rgba):
        return naive.sprite_of(np.frombuffer(rgba, np.uint8).reshape(height, width, 4))

    monkeypatch.setattr(labels, "Sprite", sprite)


def scripted(script, cells="!"):
    return wlgol.loads(f"#C [[ {script} ]]\nx = 0, y = 0\n{cells}")


def scene_of(pattern, canvas=CANVAS, layers=None):
    laid_out = (layers or LabelLayers()).lay_out(pattern, canvas)
    return Scene(SIZE, canvas, planes_of(pattern), layers=laid_out)


def ink(script, generation=0, cell_px=8):
    """The box of the pixels that differ from the background, from the middle of cell (0, 0)."""
    camera = Camera(cell_px // 2 - 160, cell_px // 2 - 120, cell_px)
    pattern = scripted(script).advance(generation)
    pixels = naive.paint(scene_of(pattern, CANVAS._replace(camera=camera, grid_lines=False)))
    ys, xs = np.nonzero(pixels != 0xFF000000 | DARK.background)
    box = len(xs) and (xs.min() - 160, ys.min() - 120, xs.max() - 159, ys.max() - 119)
    return box, int((pixels & 0xFF).max())


def test_a_text_is_centred_on_its_cell_and_scales_with_the_view():
    assert ink('LABEL 0 0 8 "H"')[0] == pytest.approx((-5, -7, 5, 7), abs=2)
    assert ink('LABEL 2 -1 8 "H"', cell_px=16)[0] == pytest.approx((22, -29, 42, -3), abs=3)
    assert ink('LABELSIZE 36 FIXED LABEL 0 0 8 "H"', cell_px=4)[0] == ink('LABEL 0 0 4 "H"')[0]
    assert ink('LABEL 0 0 8 "H\\nH"')[0] == pytest.approx((-5, -7, 5, 28), abs=2)
    assert ink('LABELANGLE 90 LABEL 0 0 8 "HHHH"')[0] == pytest.approx((-7, -26, 7, 26), abs=4)


def test_an_arrow_joins_the_centres_of_its_cells_with_a_head_at_the_second():
    assert ink("ARROW -10 0 15 0 8")[0] == pytest.approx((-81, -19, 121, 19), abs=1)
    assert ink("ARROWSIZE 6 0 ARROW 0 -10 0 5 8")[0] == pytest.approx((-3, -83, 3, 43), abs=1)


def test_a_line_of_many_tiles_has_no_gap_or_step():
    canvas = CANVAS._replace(grid_lines=False)
    pixels = naive.paint(scene_of(scripted("ARROWSIZE 3 0 ARROW -90 -45 90 45 8"), canvas))
    weights = (pixels & 0xFF).sum(axis=0)
    assert np.ptp(weights) < 60 < weights.min() - 240 * (DARK.background & 0xFF)


def test_labels_fade_far_from_their_zoom_and_at_the_ends_of_their_time():
    by_zoom = [ink('LABELSIZE 40 LABEL 0 0 8 "H"', cell_px=px)[1] for px in (2, 3, 4, 16, 24, 32)]
    timed = 'LABELSIZE 40 LABELT 10 20 2 LABEL 0 0 8 "H"'
    by_time = [ink(timed, generation)[1] for generation in (9, 10, 11, 19, 20, 21)]
    for none, some, full, still_full, less, gone in by_zoom, by_time:
        assert DARK.background & 0xFF == none == gone < min(some, less)
        assert max(some, less) < full == still_full == DARK.text & 0xFF


def test_variables_show_their_values():
    told = wlgol.to_image(scripted('LABEL 0 0 8 "#G #P #R ##G"', "3o!").advance(2))
    assert told == wlgol.to_image(scripted('LABEL 0 0 8 "2 3 B3/S23 ##G"', "3o!"))


@pytest.mark.parametrize("theme", THEMES.values())
@pytest.mark.parametrize("colour", ["", "White", "black", "255 255 0", "#000080", "300 0 0", "Foo"])
def test_any_colour_has_an_outline_that_it_stands_out_from(theme, colour):
    assert contrast(*labels._colours(colour, theme)) >= 2.5


@pytest.mark.parametrize(
    "script",
    [
        f'LABELSIZE {10**29} LABEL 0 0 8 "{"W" * 1900}"',
        'LABELSIZE 900 LABELANGLE 45 LABEL 0 0 8 "' + "Wide\\n" * 300 + '"',
        'LABELZOOMRANGE 0.0001 9999 LABEL 0 0 0.0000001 "a" LABELZOOMRANGE 8 8 LABEL 0 0 8 "b"',
        'LABELZOOMRANGE 9 2 LABELALPHA -1 LABELSIZE -5 LABELT 5 0 -1 LABEL 0 0 8 "a"',
        f"ARROWSIZE {10**29} {10**29} ARROW -{10**29} -{10**29} {10**29} {10**29} 8",
        f"ARROW 0 0 0 0 8 ARROW -{10**9} 1 {10**9} 2 8 ARROWTRACK {10**29} 1 ARROW 0 0 1 1 8",
        " ".join(f'LABELSIZE 300 LABEL 0 0 8 "{n}"' for n in range(2000)),
        "LABELSIZE 4 "
        + " ".join(f'LABEL 0 {n % 30 - 15} 8 "{n} {"text " * 200}"' for n in range(900)),
        " ".join(f"ARROW -900 {n} 900 -{n} 8" for n in range(2000)),
        "POLYLINE " + " ".join(f"{n % 37 - 18} {n % 29 - 14}" for n in range(5000)) + " 8",
    ],
    ids=range(10),
)
def test_huge_and_senseless_labels_are_bounded(script):
    start = time.process_time()
    far, late = Camera(2**1100, 0, 1, 1024), 2**200
    for camera, generation in (CANVAS.camera, 0), (far, 0), (CANVAS.camera, late):
        layers = scene_of(
            scripted(script).advance(generation), CANVAS._replace(camera=camera)
        ).layers
        assert len(layers) <= labels.MOST_LAYERS
        for x, y, sprite in layers:
            assert 0 <= x < x + sprite.width <= SIZE[0]
            assert 0 <= y < y + sprite.height <= SIZE[1]
    assert time.process_time() - start < 20  # each takes under a second


def crowded(generator, count):
    def place():
        return f"{generator.randint(-22, 22)} {generator.randint(-16, 16)}"

    kinds = (
        lambda: f'LABELTRACK FIXED LABELT ALL LABEL {place()} 8 "still"',
        lambda: f'LABELTRACK 1/4 -1/3 LABELT 2 30 4 LABEL {place()} 6 "#G"',
        lambda: f"COLOR ARROW Red ARROWALPHA 0.6 ARROW {place()} {place()} 8",
    )
    script = " ".join(generator.choice(kinds)() for _ in range(count))
    return wlgol.load("random:50x40:0.4:1").with_comments(f"[[ {script} ]]")


@pytest.mark.parametrize("count", [6, 150])
def test_running_panning_and_zooming_equal_the_naive_painter_in_each_of_two_buffers(count):
    generator = random.Random(count)
    pattern, canvas, layers = crowded(generator, count), CANVAS, LabelLayers()
    painter, buffers, before = Painter(), [Buffer(*SIZE), Buffer(*SIZE)], None
    for _ in range(25):
        camera, action = canvas.camera, generator.random()
        if action < 0.2:
            canvas = canvas._replace(camera=camera.panned(*generator.sample(range(-30, 30), 2)))
        elif action < 0.35:
            canvas = canvas._replace(camera=camera.zoomed(generator.choice([-1, 1]), 160, 120))
        pattern, buffer = pattern.advance(1), generator.choice(buffers)
        painter.prepare(scene_of(pattern, canvas, layers))
        damage = painter.paint(buffer.target)
        expected = naive.paint(scene_of(pattern, canvas))
        assert (buffer.pixels == expected).all()
        assert len(damage) <= 16
        assert before is None or mask_of(damage, SIZE)[expected != before].all()
        before = expected


def test_a_tick_under_labels_writes_only_the_cells_that_change():
    script = 'LABELSIZE 40 LABEL 1 0 8 "over" LABEL 2 1 8 "lapping" ARROW -9 -9 9 9 8'
    blinker, layers = scripted(script, "3o!"), LabelLayers()
    screen = Screen(scene_of(blinker, layers=layers))
    assert not screen.painter.prepare(scene_of(blinker, layers=layers))
    assert screen.written_by(scene_of(blinker.advance(1), layers=layers)).sum() == 4 * 64


def rendered(tmp_path, script, *options, name="out.png"):
    (tmp_path / "in.rle").write_text(f"#C [[ {script} ]]\nbo$2bo$3o!")
    assert main(["render", str(tmp_path / "in.rle"), "-o", str(tmp_path / name), *options]) == 0
    return [
        np.array(each.convert("RGB"))
        for each in ImageSequence.Iterator(Image.open(tmp_path / name))
    ]


def is_whole(pixels):
    """Whether some pixels are red, and none of them is at an edge."""
    red = (pixels[..., 0] > 200) & (pixels[..., 1] < 60)
    return 0 < red.sum() == red[2:-2, 2:-2].sum()


@pytest.mark.parametrize("options", [(), ("--size", "400x300"), ("--cell-size", "4")])
@pytest.mark.parametrize("zoom", [2, 4, 8])
def test_a_picture_holds_its_labels_whole(tmp_path, zoom, options):
    script = (
        f'COLOR LABEL Red LABEL -9 -6 {zoom} "a long way to the left" LABEL {10**9} 0 {zoom} "far"'
    )
    assert is_whole(*rendered(tmp_path, script, *options))


@pytest.mark.parametrize("options", [(), ("--follow",)])
def test_an_animation_holds_a_moving_label_whole(tmp_path, options):
    script = 'COLOR LABEL Red LABELTRACK 1/4 1/4 LABEL 9 1 16 "glider"'
    frames = rendered(tmp_path, script, "--frames", "24", *options, name="out.gif")
    assert [is_whole(frame) for frame in frames] == [True] * 24


def test_labels_can_be_left_out(tmp_path):
    plain, script = wlgol.to_image(wlgol.loads("bo$2bo$3o!")), 'LABEL 9 9 4 "a"'
    assert (rendered(tmp_path, script, "--no-labels")[0] == np.array(plain)).all()
    assert wlgol.to_image(scripted(script, "bo$2bo$3o!"), labels=False) == plain
