import signal
import time

from tests.compositors import Sway
from tests.wayland.driver import Probe
from wlgol.app.wallpaper import faded
from wlgol.view.theme import DARK, LIGHT


def colours(picture):
    return {r << 16 | g << 8 | b for _, (r, g, b) in picture.getcolors()}


def colours_of(theme):
    return {theme.background, faded(theme).cell}


def shows(sway, app, theme, output=None):
    app.wait_for(lambda: colours(sway.screenshot(output)) == colours_of(theme), "the picture")
    return True


def assert_sleeps_under_a_full_screen_window(sway, app):
    window = Probe(sway)
    window.do("window.set_fullscreen(True)")
    app.settle(0.4)
    before = app.wakeups()
    time.sleep(1)
    assert app.wakeups() == before
    window.client.kill()
    app.wait_for(lambda: app.wakeups() > before + 10, "it to go on")


def test_a_soup_fills_the_screen_and_moves():
    with Sway(devices=False) as sway:
        app = sway.start_wlgol("wallpaper", "--stats")
        assert shows(sway, app, DARK)
        first = sway.screenshot()
        for left, top in ((0, 0), (1080, 0), (0, 520), (1080, 520)):
            assert colours(first.crop((left, top, left + 200, top + 200))) == colours_of(DARK)
        app.wait_for(lambda: sway.screenshot() != first, "it to move")
        assert sway.windows() == []
        assert app.stop() == 0
        assert app.stats()[-1]["final"]
        assert app.stats()[-1]["generation"] > 0


def test_it_takes_no_input(sway):
    app = sway.start_wlgol("wallpaper")
    names = [message.name for message in app.messages()]
    assert "wl_seat.get_pointer" not in names
    assert names[names.index("wl_surface.set_input_region") - 1] == "wl_compositor.create_region"
    assert app.stop(signal.SIGINT) == 130


def test_covered_it_neither_wakes_nor_ticks(sway):
    app = sway.start_wlgol("wallpaper", "--stats", "--tps", "20")
    assert_sleeps_under_a_full_screen_window(sway, app)
    app.stop()
    final = app.stats()[-1]
    assert final["generation"] < final["frames"] + 20  # it was covered for 28 ticks or more


def test_covered_it_sleeps_even_if_no_tick_shows(sway, tmp_path):
    far_apart = tmp_path / "far.rle"
    far_apart.write_text("3o500$500b2o$500b2o500$999b3o!")  # a block in view, and two blinkers
    app = sway.start_wlgol("wallpaper", far_apart, "--cell-size", "8", "--tps", "20")
    assert_sleeps_under_a_full_screen_window(sway, app)


def test_a_still_life_lets_it_sleep(sway):
    app = sway.start_wlgol("wallpaper", "eater")
    app.settle(0.5)
    assert app.frames() == 1


def test_it_follows_a_change_of_scale():
    with Sway(devices=False) as sway:
        app = sway.start_wlgol("wallpaper", "xs4_33", "--cell-size", "20", "--theme", "light")

        def width_of_block():
            left, _, right, _ = sway.screenshot().convert("L").point(lambda v: v < 240).getbbox()
            return right - left

        assert 38 <= width_of_block() <= 40
        sway.command("output HEADLESS-1 scale 2")
        app.wait_for_frames(2)
        app.settle()
        assert 78 <= width_of_block() <= 80
        assert colours(sway.screenshot()) == colours_of(LIGHT)


def test_outputs_come_and_go(sway):
    sway.input.unplug()  # or the inner sway would draw a pointer
    with Sway(inside=sway, devices=False) as inner:
        app = inner.start_wlgol("wallpaper")
        inner.command("create_output")
        inner.command("output WL-1 scale 2")
        assert shows(inner, app, DARK, "WL-1")
        assert shows(inner, app, DARK, "WL-2")
        sway.command('[title="WL-1"] kill')
        app.wait_for(lambda: app.messages("zwlr_layer_surface_v1.destroy"))
        app.wait_for_frames(app.frames() + 3)
        assert shows(inner, app, DARK, "WL-2")
        assert (app.stop(), app.stderr()) == (0, [])


def test_it_follows_the_desktops_colour_scheme():
    with Sway(devices=False) as sway:
        sway.start_portal()
        app = sway.start_wlgol("wallpaper", "eater")
        assert shows(sway, app, LIGHT)
        sway.set_colour_scheme("prefer-dark")
        assert shows(sway, app, DARK)


def test_gnome_gets_an_explanation(mutter):
    app = mutter.start_python("wlgol", "wallpaper")
    assert app.wait() == 1
    (line,) = app.stderr()
    assert line.startswith("wlgol: a wallpaper needs wlr-layer-shell")
