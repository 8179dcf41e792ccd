"""What a frame writes, and what it reports as damage."""

import mmap
from itertools import product

import numpy as np
import pytest

import wlgol
from tests.render import naive
from tests.render.screen import GLIDER, NEXT_GLIDER, POISON, Buffer, Screen, mask_of, scene_of
from wlgol.life.pattern import planes_of
from wlgol.trees._tree import Tree
from wlgol.view.camera import Camera
from wlgol.view.painter import Painter, Target
from wlgol.view.scene import Overlays

pytestmark = pytest.mark.usefixtures("simd")


def soup(width, height, seed=1):
    return planes_of(wlgol.load(f"random:{width}x{height}:0.4:{seed}"))[0]


def pixels_of(scene, box):
    left, top, right, bottom = scene.canvas.camera.pixels_of(box)
    return mask_of([(left, top, right - left, bottom - top)], scene.size)


@pytest.mark.parametrize("change", [{"scale": 2}, {"box": (0, 0, 300, 200)}])
def test_a_change_of_size_or_scale_redraws_the_whole_canvas(change):
    scene = scene_of(GLIDER)
    screen = Screen(scene)
    canvas = scene.canvas._replace(**change)
    changed = scene._replace(size=canvas.box[2:], canvas=canvas)
    buffer = screen.buffer if changed.size == scene.size else Buffer(*changed.size)
    buffer.pixels[:] = POISON

    assert screen.painter.prepare(changed)
    assert screen.painter.paint(buffer.target) == [canvas.box]
    assert np.array_equal(buffer.pixels, naive.paint(changed))


@pytest.mark.parametrize("cell_px", [1, 2, 3, 4, 5, 8, 16, 64])
@pytest.mark.parametrize("pixel", [(0, 0), (160, 120), (319, 239), (319, 0)])
def test_one_changed_cell_writes_only_its_own_pixels(cell_px, pixel):
    camera, cells = Camera(-163, -117, cell_px), soup(60, 60)
    screen = Screen(scene_of(cells, camera=camera))
    cell = (*camera.cell_at(*pixel), 1, 1)
    scene = scene_of(cells ^ Tree.box(*cell), camera=camera)
    before = screen.painter.cells_repainted

    assert np.array_equal(screen.written_by(scene), pixels_of(scene, cell))
    assert screen.painter.cells_repainted == before + 1


@pytest.mark.parametrize("cell_px", [1, 8])
def test_cells_between_a_few_changes_in_a_row_are_not_written(cell_px):
    camera = Camera(cell_px=cell_px)
    screen = Screen(scene_of(camera=camera))
    cells = [(x, 3) for x in range(0, 320 // cell_px, 20)]
    written = screen.written_by(scene_of(Tree.from_cells(cells), camera=camera))
    assert written.sum() == len(cells) * cell_px**2


def test_a_dense_row_is_written_no_further_than_its_changed_span():
    screen = Screen(scene_of())
    scene = scene_of(Tree.box(3, 5, 30, 1) - Tree.box(10, 5, 1, 1))
    assert np.array_equal(screen.written_by(scene), pixels_of(scene, (3, 5, 30, 1)))


def test_a_moving_preview_writes_its_old_and_new_cells_alone():
    scene = scene_of(soup(60, 60))
    screen = Screen(scene._replace(overlays=Overlays(preview=GLIDER)))
    moved = scene._replace(overlays=Overlays(preview=GLIDER.translate(9, 4)))
    assert screen.written_by(moved).sum() == 10 * 64
    assert screen.written_by(scene).sum() == 5 * 64


@pytest.mark.parametrize("cell_px", [1, 3, 8])
def test_damage_stays_inside_the_box_of_the_changed_cells(cell_px):
    camera = Camera(-403, -299, cell_px)
    pattern = wlgol.load("random:30x20:0.4:3") | wlgol.load("gosper-gun").translate(-45, -33)
    screen = Screen(scene_of(*planes_of(pattern), size=(800, 600), camera=camera))
    for _ in range(40):
        before, pixels, pattern = pattern, screen.pixels.copy(), pattern.advance()
        scene = scene_of(*planes_of(pattern), size=(800, 600), camera=camera)
        damaged = mask_of(screen.show(scene), scene.size)
        assert damaged[screen.pixels != pixels].all()
        assert pixels_of(scene, (before ^ pattern).bbox)[damaged].all()


@pytest.mark.parametrize("far", [(90, 90), (40, 45), (90, 0), (0, 90)])
def test_two_far_apart_gliders_give_two_small_boxes(far):
    def scene(glider):
        return scene_of(glider | glider.translate(*far), size=(768, 768))

    damage = Screen(scene(GLIDER)).show(scene(NEXT_GLIDER))
    assert sorted(damage) == [(0, 0, 16, 32), (8 * far[0], 8 * far[1], 16, 32)]


def test_scattered_changes_give_at_most_sixteen_boxes():
    cells = Tree.from_cells((x, y) for x in range(0, 240, 24) for y in range(0, 130, 24))
    screen = Screen(scene_of(size=(1920, 1080)))
    before = screen.pixels.copy()
    damage = screen.show(scene_of(cells, size=(1920, 1080)))
    damaged = mask_of(damage, (1920, 1080))
    assert 1 < len(damage) <= 16
    assert damaged[screen.pixels != before].all()
    assert damaged.mean() < 0.1


def test_damage_is_against_the_last_frame_and_repainting_against_the_buffer():
    first, second = Tree.box(0, 0, 1, 1), Tree.box(30, 20, 1, 1)
    screen = Screen(scene_of())
    screen.painter.prepare(scene_of(first))
    screen.painter.paint(Buffer(320, 240).target)

    screen.pixels[:] = POISON
    assert screen.show(scene_of(first | second)) == [(240, 160, 8, 8)]
    assert (screen.pixels != POISON).sum() == 2 * 64


@pytest.mark.parametrize("place", [(40, 0), (-3, 0), (0, 30), (5000, 5000), (2**200, 0)])
def test_changes_out_of_sight_need_no_frame(place):
    screen = Screen(scene_of(GLIDER.translate(*place)))
    assert not screen.painter.prepare(scene_of(NEXT_GLIDER.translate(*place)))


def test_an_equal_scene_needs_no_frame_and_writes_nothing():
    screen = Screen(scene_of(GLIDER))
    assert not screen.painter.prepare(scene_of(GLIDER.translate(0, 0)))
    assert not screen.written_by(scene_of(GLIDER)).any()


@pytest.mark.parametrize(("cell_px", "shift"), [(1, 0), (5, 0), (1, 1), (1, 2), (1, 3), (1, 4)])
def test_dense_frames_in_a_buffer_large_enough_to_bypass_the_cache(cell_px, shift):
    def scene(seed):
        camera = Camera(-151, -100, cell_px, shift)
        return scene_of(soup(400, 60, seed), size=(2403, 1300), camera=camera)

    screen = Screen(scene(1))
    screen.show(scene(2))
    assert np.array_equal(screen.pixels, naive.paint(scene(2)))


@pytest.mark.parametrize("shift", [1, 2])
def test_repeated_blocks_are_right_as_they_change_and_scroll(shift):
    side, kinds = 64 << shift, [soup(20, 20, seed).translate(30, 30) for seed in range(3)]
    screen = Screen(scene_of())
    for turn in range(6):
        cells = Tree()
        for x, y in product(range(-1, 7), range(5)):
            cells |= kinds[(x * y + x + turn // 2) % 3].translate(x * side, y * side)
        scene = scene_of(cells, camera=Camera(70 * ((turn + 1) // 2) - 99, 9, 1, shift))
        screen.show(scene)
        assert np.array_equal(screen.pixels, naive.paint(scene))


def test_the_picture_is_the_same_at_any_distance_from_the_origin():
    far, camera = 10 * 2**1000, Camera(-83, -45)
    near = Screen(scene_of(soup(50, 50), camera=camera))
    away = scene_of(soup(50, 50).translate(far, -far), camera=camera.panned(8 * far, -8 * far))
    assert np.array_equal(Screen(away).pixels, near.pixels)


def test_a_buffer_or_canvas_that_does_not_suit_the_scene_is_refused():
    painter, scene = Painter(), scene_of(GLIDER)
    with pytest.raises(ValueError, match="cannot hold"):
        Target(bytearray(399), 10, 10)
    with pytest.raises(ValueError, match="prepared"):
        painter.paint(Buffer(320, 240).target)
    with pytest.raises(ValueError, match="not inside"):
        painter.prepare(scene._replace(size=(100, 100)))
    with pytest.raises(ValueError, match="planes"):
        painter.prepare(scene_of(GLIDER, states=3))
    painter.prepare(scene)
    with pytest.raises(ValueError, match="prepared"):
        painter.paint(Buffer(320, 200).target)


@pytest.mark.parametrize("box", [(0, 10, 320, 0), (0, 250, 320, -30), (5, 0, 0, 240)])
def test_a_canvas_squeezed_to_nothing_draws_no_cells(box):
    def scene(cells):
        whole = scene_of(cells, camera=Camera(3, 3))
        return whole._replace(canvas=whole.canvas._replace(box=box))

    screen = Screen(scene(GLIDER))
    assert screen.show(scene(NEXT_GLIDER)) == []
    assert (screen.pixels == POISON).all()


def test_the_painter_does_not_keep_a_buffer_open():
    memory, painter = mmap.mmap(-1, 4 * 320 * 240), Painter()
    painter.prepare(scene_of(GLIDER))
    painter.paint(Target(memory, 320, 240))
    memory.close()
    assert painter.prepare(scene_of(NEXT_GLIDER))
