"""to_image, thumbnails, and the render command."""

import io
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image, ImageSequence

import wlgol
from wlgol.cli import main
from wlgol.formats import library
from wlgol.view import picture
from wlgol.view.theme import DARK, LIGHT


def colours(image):
    return np.asarray(image.convert("RGB"), np.uint32) @ [1 << 16, 1 << 8, 1]


@pytest.fixture
def render(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda arguments: main(["render", *arguments.split()])


def frames_of(name):
    with Image.open(name) as image:
        assert image.info["loop"] == 0
        return [(colours(each), each.info["duration"]) for each in ImageSequence.Iterator(image)]


@pytest.mark.parametrize(("name", "theme"), [("dark", DARK), ("light", LIGHT)])
def test_a_picture_shows_the_cells_within_a_margin(name, theme):
    gun = wlgol.load("gosper-gun").translate(2**100, -77)
    image = wlgol.to_image(gun, cell_size=10, theme=name)
    assert (image.mode, image.size) == ("RGB", (400, 130))
    expected = np.where(np.pad(gun.to_numpy(), 2), theme.cell, theme.background)
    assert np.array_equal(colours(image)[5::10, 5::10], expected)


@pytest.mark.parametrize("span", [3, 500, 5000, 2**200])
@pytest.mark.parametrize("size", [None, (200, 90), (7, 7)])
def test_a_whole_pattern_fits_whatever_its_size(span, size):
    image = wlgol.to_image(wlgol.Pattern.from_cells([(-1, -1), (span, span)]), size=size)
    assert image.size == size if size else max(image.size) < 1300
    rows, columns = np.nonzero(colours(image) >> 8 & 255 > 100)
    assert min(np.ptp(rows), np.ptp(columns)) >= min(image.size) // 3


def test_size_and_cell_size_together_crop_about_the_middle():
    soup = wlgol.load("random:100x100:0.5:1")
    pixels = colours(wlgol.to_image(soup, size=(40, 20), cell_size=1))
    assert np.array_equal(pixels == DARK.cell, soup.to_numpy((-20, -10, 40, 20)))


@pytest.mark.parametrize("cell_size", [Fraction(1, 8), 0.125])
def test_several_cells_to_a_pixel(cell_size):
    assert wlgol.to_image(wlgol.load("random:800x160"), cell_size=cell_size).size == (116, 36)


def test_an_empty_pattern_and_a_small_grid_are_shown_whole():
    assert DARK.cell not in colours(wlgol.to_image(wlgol.Pattern()))
    pixels = colours(wlgol.to_image(wlgol.load("glider", rule="B3/S23:T20,10"), cell_size=8))
    assert (pixels != DARK.outside).sum() == 160 * 80


@pytest.mark.parametrize(
    "options", [{"size": (16385, 1)}, {"cell_size": 6000}, {"cell_size": float("inf")}]
)
def test_the_size_limit_is_named(options):
    with pytest.raises(wlgol.LimitError, match="16,384"):
        wlgol.to_image(wlgol.load("glider"), **options)


def test_the_margin_gives_way_at_the_limit():
    line = wlgol.Pattern.from_cells([(0, 0), (16383, 0)])
    pixels = colours(wlgol.to_image(line, cell_size=1))
    assert list(np.nonzero(pixels == DARK.cell)[1]) == [0, 16383]


@pytest.mark.parametrize(
    "options", [{"size": (0, 5)}, {"cell_size": 0}, {"cell_size": float("nan")}, {"theme": "blue"}]
)
def test_bad_arguments_are_value_errors(options):
    with pytest.raises(ValueError, match=r"pixel|above zero|theme"):
        wlgol.to_image(wlgol.load("glider"), **options)


def test_a_small_thumbnail_has_whole_pixel_cells():
    glider = wlgol.load("glider")
    rgba = np.asarray(picture.thumbnail(glider, 30, 24, 0x102030))
    assert (rgba[..., :3] == (0x10, 0x20, 0x30)).all()
    expected = np.pad(np.kron(glider.to_numpy(), np.full((4, 4), 255)), [(6, 6), (9, 9)])
    assert np.array_equal(rgba[..., 3], expected)


def test_every_library_pattern_has_a_thumbnail_that_uses_the_room():
    for name in library.names():
        alpha = picture.thumbnail(library.load(name), 32, 32, 0xFFFFFF).getchannel("A")
        left, top, right, bottom = alpha.getbbox()
        assert max(right - left, bottom - top) >= 10, name
        assert alpha.getextrema() == (0, 255), name


def test_a_png_is_the_picture_of_that_generation(render):
    assert render("acorn -g 1e2 -o a.PNG --cell-size 3 --size 200x100 --theme light") == 0
    later = wlgol.load("acorn").advance(100)
    expected = wlgol.to_image(later, cell_size=3, size=(200, 100), theme="light")
    with Image.open("a.PNG", formats=["PNG"]) as image:
        assert np.array_equal(colours(image), colours(expected))


@pytest.mark.parametrize("rule", ["B3/S23:T40,30", "345/2/25:T40,30"])
def test_every_frame_of_a_gif_is_exact(render, rule):
    assert (
        render(f"random:12x12:0.4:2 --rule {rule} -o a.gif -g 3 --frames 12 --step 2 --cell-size 5")
        == 0
    )
    soup, frames = wlgol.load("random:12x12:0.4:2", rule=rule), frames_of("a.gif")
    assert len(frames) == 12
    for number, (pixels, duration) in enumerate(frames):
        expected = wlgol.to_image(soup.advance(3 + 2 * number), cell_size=5)
        assert np.array_equal(pixels, colours(expected))
        assert duration == 50


def test_the_frame_holds_the_whole_animation(render):
    render("glider -o a.gif --frames 20 --step 40 --cell-size 2")
    assert [(pixels == DARK.cell).sum() for pixels, _ in frames_of("a.gif")] == [5 * 4] * 20


@pytest.mark.parametrize(
    ("arguments", "count"),
    [
        ("pulsar", 3),
        ("pentadecathlon --step 5", 3),
        ("block", 1),
        ("block --frames 4", 4),
        ("glider", 120),
    ],
)
def test_a_gif_is_one_period_unless_frames_are_given(render, arguments, count):
    render(f"{arguments} -o a.gif --cell-size 2")
    assert len(frames_of("a.gif")) == count


@pytest.mark.parametrize(("fps", "milliseconds"), [(30, 1000), (0.5, 60_000), (60, 600)])
def test_the_rate_is_exact_on_average_up_to_what_gif_can_play(render, capsys, fps, milliseconds):
    render(f"pulsar -o a.gif --frames 30 --fps {fps} --cell-size 2")
    assert sum(duration for _, duration in frames_of("a.gif")) == milliseconds
    assert ("at most 50" in capsys.readouterr().err) == (fps > 50)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("-o a.jpg", 1, ".png or .gif"),
        ("-o -", 1, ".png or .gif"),
        ("-o nowhere/a.png", 1, "nowhere"),
        ("-o a.png --size 16385x10", 1, "16,384"),
        ("-o a.png --cell-size 9000", 1, "16,384"),
        ("-o a.gif --frames 2 --step 2^40 --cell-size 1", 1, "16,384"),
        ("-o a.gif --frames 999999999", 1, "frames"),
        ("-o a.png --frames 5", 2, ".gif"),
        ("-o a.png --size 0x5", 2, "800x600"),
        ("-o a.gif --step 0", 2, "at least one"),
        ("-o a.gif --fps 0", 2, "--fps"),
    ],
)
def test_a_failure_is_one_line_and_leaves_old_files_whole(
    render, tmp_path, capsys, arguments, status, cause
):
    old = {tmp_path / "a.png": b"old", tmp_path / "a.gif": b"old"}
    for path, data in old.items():
        path.write_bytes(data)
    assert render(f"glider {arguments}") == status
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == old


def test_a_box_is_shown_with_no_margin():
    glider = wlgol.load("glider")
    image = wlgol.to_image(glider, cell_size=1, box=(1, 1, 5, 2))
    lit = np.asarray(image)[..., 1] > 128
    assert lit.tolist() == glider.to_numpy((1, 1, 5, 2)).astype(bool).tolist()
    with pytest.raises(ValueError, match="at least one cell"):
        wlgol.to_image(glider, box=(0, 0, 0, 3))


def test_render_takes_a_box_and_follows_a_spaceship_round_one_period(tmp_path):
    path = str(tmp_path / "ship.gif")
    assert main(["render", "lwss", "-o", path, "--box", "-3,-4,20,10", "--cell-size", "2"]) == 0
    assert Image.open(path).size == (40, 20)
    assert main(["render", "lwss", "-o", path, "--follow"]) == 0
    with Image.open(path) as loop:
        assert loop.n_frames == 4
    assert (
        main(["render", "lwss", "-o", path, "--follow", "--frames", "41", "--cell-size", "1"]) == 0
    )
    with Image.open(path) as flight:
        first = flight.convert("RGB").tobytes()
        flight.seek(40)
        assert (flight.convert("RGB").tobytes(), flight.width < 14) == (first, True)


def in_notebook(pattern):
    return Image.open(io.BytesIO(pattern._repr_png_()))


@pytest.mark.parametrize("name", ["glider", "brain-ship", "wireworld-clock", "hex-ship"])
def test_a_notebook_shows_the_light_picture(name):
    pattern = wlgol.load(name).translate(-17, 2**70)
    assert in_notebook(pattern).tobytes() == wlgol.to_image(pattern, theme="light").tobytes()


@pytest.mark.parametrize("rule", ["Life", "WireWorld"])
@pytest.mark.parametrize("distance", [600, 5000, 2**200])
def test_a_notebooks_picture_fits_any_size_and_loses_no_cell(rule, distance):
    image = in_notebook(wlgol.Pattern.from_cells([(0, 0), (distance, distance)], rule))
    assert 256 < image.width <= 528
    assert sum(count for count, _ in sorted(image.getcolors())[:-1]) == 2
