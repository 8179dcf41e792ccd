"""Drawing on demand, as a compositor sees it."""

import signal
import time

import pytest
from PIL import ImageChops

import wlgol
from tests.compositors import Sway
from tests.window.screen import Screen
from wlgol.view.theme import DARK


def same_pixels(first, second):
    return ImageChops.difference(first, second).getbbox() is None


def assert_idle(app):
    app.settle(0.6)
    before = app.wakeups(), len(app.messages())
    time.sleep(1.5)
    assert (app.wakeups(), len(app.messages())) == before


def test_paused_it_commits_nothing_and_does_not_wake(sway):
    screen = Screen(sway, "gosper-gun", "--stats")
    assert_idle(screen.app)
    screen.drag((0, -9), (9, -9))
    screen.input.press("enter", "p", "h", "/", "escape", "enter", "ctrl+c")
    assert_idle(screen.app)


def test_each_visible_change_gives_a_frame_and_motion_inside_a_cell_none(sway):
    screen = Screen(sway, "glider")
    x, y = screen.at(20, 9)
    changes = {
        "painting": lambda: screen.drag((-9, -9)),
        "a tick": lambda: screen.input.press("space"),
        "taking a stamp": lambda: screen.input.press("2"),
        "rotating it": lambda: screen.input.press("r"),
        "another cell": lambda: screen.input.move(x, y),
        "placing it": lambda: screen.input.click(x, y),
        "grid lines": lambda: screen.input.press("g"),
    }
    for name, change in changes.items():
        before = len(screen.canvas_damage())
        change()
        screen.app.settle()
        assert len(screen.canvas_damage()) > before, name
    screen.app.settle(0.6)
    frames = screen.app.frames()
    screen.input.move(x + 2, y - 2)
    screen.app.settle()
    assert screen.app.frames() == frames


def test_the_preview_goes_when_the_pointer_leaves_the_window(sway):
    screen = Screen(sway, "glider")
    sway.command("floating enable, resize set 600 400")
    screen.input.press("6")
    preview = tuple(DARK.preview.to_bytes(3))
    for position, shown in (((700, 300), True), ((5, 5), False)):
        screen.input.move(*position)
        screen.app.settle()
        assert (preview in {colour for _, colour in sway.screenshot().getcolors(1 << 20)}) == shown


def test_strokes_and_stamps_reach_the_screen(sway):
    screen = Screen(sway)
    screen.drag((-30, -20), (30, -20))
    screen.drag((0, -20), (9, -20), button="right")
    screen.input.press("1")
    screen.drag((11, 11))
    line = {(x, -20) for x in range(-30, 31) if not 0 <= x <= 9}
    assert screen.cells() == line | set(wlgol.load("glider").translate(10, 10).cells())


def test_one_cell_damages_one_cell_and_two_gliders_two_small_boxes(sway, tmp_path):
    glider, path = wlgol.load("glider"), tmp_path / "two.rle"
    wlgol.save(glider | glider.translate(100, 50), path)
    screen = Screen(sway, str(path))
    for action, most, largest in (
        (lambda: screen.input.press("space"), 2, 32),
        (lambda: screen.drag((30, 30)), 1, 8),
    ):
        before = len(screen.canvas_damage())
        action()
        screen.app.settle()
        boxes = screen.canvas_damage()[before:]
        assert len(boxes) == most
        assert all(width <= largest and height <= largest for _, _, width, height in boxes)


def test_no_stale_pixel_hides_in_a_buffer_or_on_the_screen(sway):
    screen = Screen(sway, "gosper-gun", "--tps", "60")
    screen.input.press("enter", "6", "p", "h")
    for step in range(40):
        screen.input.move(100 + 25 * step, 20 + 15 * step)
        screen.input.press(*{9: "g", 15: "]", 21: "?", 26: "?", 30: "g"}.get(step, "r"))
        time.sleep(0.02)
    screen.input.press("enter")
    screen.input.move(*screen.idle_spot)
    screen.app.settle(0.6)
    patched = sway.screenshot()
    sway.hide_windows()
    sway.show_windows()
    screen.app.settle()
    assert same_pixels(patched, sway.screenshot())


def test_scale_two_is_redrawn_whole_and_sharp(sway):
    screen = Screen(sway, "block")
    before = len(screen.canvas_damage())
    sway.command("output HEADLESS-1 scale 2")
    screen.app.wait_for(lambda: screen.app.messages("wl_surface.set_buffer_scale")[-1:])
    screen.input.move(400, 355)
    screen.app.settle()
    assert (0, 0, *sway.size) in screen.canvas_damage()[before:]
    colours = sway.screenshot().crop((0, 100, 1280, 600)).getcolors()
    assert len(colours) == 4  # background, two kinds of line and cells: nothing is blended
    assert (4 * 14 * 14, tuple(DARK.cell.to_bytes(3))) in colours


def test_a_storm_of_resizes_ends_in_the_right_picture(sway):
    screen = Screen(sway, "pulsar")
    before = sway.screenshot()
    sway.command("floating enable")
    for step in range(60):
        sway.command(f"resize set {400 + step * 37 % 800} {300 + step * 53 % 400}")
    screen.app.settle()
    sway.command("floating disable")
    screen.app.settle()
    assert same_pixels(before, sway.screenshot())


@pytest.mark.parametrize("absence", ["hidden", "stopped"])
def test_every_interval_is_a_tick_even_when_nothing_is_drawn(sway, absence):
    screen = Screen(sway, "gosper-gun", "--stats")

    def toggle():
        """The moments between which the app must have seen the key."""
        earliest = time.monotonic()
        frames = screen.app.frames()
        screen.input.press("enter")
        screen.app.wait_for_frames(frames + 1)
        return earliest, time.monotonic()

    started = toggle()
    if absence == "hidden":
        sway.hide_windows()
        time.sleep(0.5)
        frames = screen.app.frames()
        time.sleep(1.5)
        assert screen.app.frames() <= frames + 1
        sway.show_windows()
    else:
        screen.app.process.send_signal(signal.SIGSTOP)
        time.sleep(2)
        screen.app.process.send_signal(signal.SIGCONT)
    time.sleep(0.3)
    earliest = time.monotonic()
    screen.input.press("enter")
    screen.app.settle()
    latest = time.monotonic() - 0.2
    final = screen.quit()
    assert 20 * (earliest - started[1]) - 2 <= final["generation"] <= 20 * (latest - started[0]) + 2
    assert final["population"] == wlgol.load("gosper-gun").advance(final["generation"]).population


@pytest.mark.parametrize("name", ["sway", "weston", "mutter"])
def test_it_animates(request, name):
    app = request.getfixturevalue(name).start_wlgol("gosper-gun", "--run", "--tps", "60", "--stats")
    app.wait_for_frames(40)
    assert app.stop() == 0
    assert app.stats()[-1]["generation"] >= 35
    assert len(app.messages("wl_shm_pool.create_buffer")) <= 6  # three, and one change of size


def test_it_opens_with_room_for_96_by_96_cells():
    with Sway(size=(1920, 1080), config="for_window [app_id=wlgol] floating enable") as sway:
        sway.start_wlgol().settle()
        (window,) = sway.windows()
    assert window["app_id"] == "wlgol"
    assert (window["rect"]["width"] >= 768, window["rect"]["height"]) == (True, 768 + 48 + 30)
