import signal
import subprocess
import sys
import time

import pytest

from tests.compositors import Sway
from tests.compositors.compositor import ROOT
from tests.wayland.driver import Probe
from wlgol.events import ButtonPressed, CloseRequested, Configured, TransferFailed
from wlgol.wayland.buffers import MAX_BUFFERS

BLUE = (0x33, 0x66, 0x99)


@pytest.fixture(params=["sway", "weston", "mutter"])
def compositor(request):
    return request.getfixturevalue(request.param)


def latest_shape(probe):
    return probe.take(Configured)[-1]


def attach_only_released_buffers(client):
    """Check that in the log, and return how many buffers it used."""
    held, used = set(), set()
    for message in client.messages("wl_surface.attach", "wl_buffer.release", "wl_buffer.destroy"):
        if message.name == "wl_surface.attach":
            buffer = int(message.arguments[0].replace("@", "#").partition("#")[2])
            assert buffer not in held
            held.add(buffer)
            used.add(buffer)
        elif message.is_request:
            assert message.object_id not in held
        else:
            held.discard(message.object_id)
    return len(used)


def test_it_animates_without_touching_a_held_buffer(compositor):
    probe = Probe(compositor, env={"XCURSOR_PATH": ""})
    probe.take()
    before = probe.client.frames()
    probe.do("painting.frames_left = 30")
    probe.client.wait_for_frames(before + 30)
    assert attach_only_released_buffers(probe.client) <= MAX_BUFFERS + 1  # one of a first size
    assert probe.client.stderr() == []


def test_no_frame_is_queued_behind_another(probe):
    probe.do("painting.frames_left = 10")
    probe.take()
    messages = probe.client.messages("wl_surface.frame", "wl_callback.done")
    order = "".join("F" if message.is_request else "d" for message in messages)
    assert order.count("F") > 10
    assert "FF" not in order


def test_idle_it_never_wakes(probe):
    before = probe.client.wakeups()
    time.sleep(1.2)
    assert probe.client.wakeups() == before


def test_a_hidden_window_is_not_ready_until_it_shows_again(sway, probe):
    sway.hide_windows()
    probe.take()
    before = probe.client.frames()
    probe.do("painting.frames_left = 10")
    probe.take()
    assert probe.client.frames() <= before + 2
    sway.show_windows()
    probe.client.wait_for_frames(before + 10)


def test_the_first_size_fits_the_screen(weston, mutter):
    assert Probe(weston).next(Configured) == Configured(800, 648, decorated=False)
    assert Probe(mutter).next(Configured) == Configured(800, 720, decorated=False)


def test_sway_tiles_and_decorates_it(sway):
    assert latest_shape(Probe(sway)) == Configured(1280, 720, decorated=True)
    assert sway.windows()[0]["app_id"] == "wlgol"
    assert sway.screenshot().getpixel((0, 0)) == BLUE


def test_the_first_frame_has_the_scale_of_the_screen():
    with Sway(scale=2) as sway:
        assert {shape.scale for shape in Probe(sway).take(Configured)} == {2}


def test_a_change_of_scale(sway, probe):
    sway.command("output HEADLESS-1 scale 2")
    assert latest_shape(probe) == Configured(1280, 720, scale=2)
    assert sway.screenshot().getpixel((1279, 719)) == BLUE


def test_a_fractional_scale_is_exact_where_offered_and_else_rounded_up(sway, probe):
    offered = probe.client.messages("wp_fractional_scale_manager_v1.get_fractional_scale")
    sway.command("output HEADLESS-1 resolution 1200x720 scale 1.5")
    sway.command("floating enable")
    probe.take()
    sway.command("resize set 401 301")
    expected = Configured(602, 452, scale=1.5) if offered else Configured(802, 602, scale=2)
    assert latest_shape(probe) == expected


def test_moving_between_outputs(sway, probe):
    sway.command("create_output")
    sway.command("output HEADLESS-2 resolution 800x600 scale 2")
    sway.command("move container to output HEADLESS-2")
    assert latest_shape(probe) == Configured(800, 600, scale=2)
    sway.command("[app_id=wlgol] move container to output HEADLESS-1")
    assert latest_shape(probe) == Configured(1280, 720, scale=1)


def test_its_output_is_unplugged(sway):
    with Sway(inside=sway, devices=False) as inner:
        inner.command("create_output")
        inner.command("output WL-2 scale 2; focus output WL-2")
        probe = Probe(inner)
        assert latest_shape(probe).scale == 2
        sway.command('[title="WL-2"] kill')
        probe.client.wait_for(lambda: probe.client.messages("wl_output.release"))
        inner.command("[app_id=wlgol] focus")
        assert latest_shape(probe).scale == 1
        assert probe.client.stderr() == []


def test_a_storm_of_resizes_leaks_nothing(sway):
    probe = Probe(sway, env={"XCURSOR_PATH": ""})
    sway.command("floating enable")
    probe.take()
    descriptors = probe.client.descriptors()
    for step in range(60):
        sway.command(f"resize set {400 + 37 * step % 500} {300 + 23 * step % 300}")
    probe.take()  # sway lets a floating window's late frame override a newer size
    sway.command("resize set 501 303")
    assert latest_shape(probe)[:2] == (501, 303)
    assert probe.client.descriptors() <= descriptors + 1
    assert attach_only_released_buffers(probe.client) > 1


def test_it_returns_to_its_size_after_full_screen_and_maximising(compositor):
    probe = Probe(compositor)
    first = latest_shape(probe)
    probe.do("window.set_fullscreen(True)")
    assert probe.next(Configured) == first._replace(width=1280, height=720, fullscreen=True)
    probe.take()
    probe.do("window.set_fullscreen(False)")
    assert probe.next(Configured) == first
    if not first.decorated:
        probe.take()
        probe.do("window.set_maximised(True)")
        assert probe.next(Configured).maximised
        probe.take()
        probe.do("window.set_maximised(False)")
        assert probe.next(Configured) == first


def test_moving_and_resizing_on_mutter(mutter):
    probe = Probe(mutter)

    def drag(request, start, end):
        mutter.input.move(*start)
        mutter.input.button("left", True)
        probe.next(ButtonPressed)
        probe.do(request)
        probe.take()
        mutter.input.move(*end)
        time.sleep(0.2)
        mutter.input.button("left", False)

    left, top = mutter.locate(probe.client)
    drag("window.begin_resize('se')", (left + 790, top + 600), (left + 690, top + 400))
    assert latest_shape(probe)[:2] == (700, 520)
    drag("window.begin_move()", (left + 300, top + 100), (left + 400, top + 200))
    assert mutter.locate(probe.client) == (left + 100, top + 100)
    picture = mutter.screenshot()
    assert picture.getpixel((left + 100, top + 100)) == BLUE
    assert picture.getpixel((left + 98, top + 98)) != BLUE


def test_requests_that_need_a_seat_are_harmless_without_one(weston):
    probe = Probe(weston)
    probe.do("window.begin_move(); window.begin_resize('n'); window.show_menu()")
    probe.do("window.set_cursor('text'); window.paste()")
    assert probe.next(TransferFailed).reason == "This desktop has no clipboard"


def test_any_title_is_safe(sway, probe):
    probe.do(r"window.set_title('é\udcff' + '𝄞' * 5000)")
    probe.take()
    assert sway.windows()[0]["name"].startswith("é?𝄞𝄞")


def test_requests_to_close(sway, probe):
    sway.command("kill")
    probe.next(CloseRequested)
    for number in (signal.SIGTERM, signal.SIGHUP):
        probe.client.process.send_signal(number)
        probe.next(CloseRequested)


def test_ctrl_c_interrupts_a_busy_window(probe):
    probe.do("painting.frames_left = 10_000")
    probe.client.wait_for_frames(10)
    assert probe.client.stop(signal.SIGINT) == 130
    assert probe.client.stderr() == []


def test_an_error_in_a_handler_is_not_swallowed(sway, probe):
    probe.do("connection.listen(window._toplevel, close=lambda: 1 / 0)")
    probe.take()
    sway.command("kill")
    assert probe.client.wait() == 1
    assert probe.client.stderr()[-1].startswith("ZeroDivisionError")


def test_a_compositor_that_dies(compositor):
    probe = Probe(compositor)
    probe.do("painting.frames_left = 10_000")
    compositor.server.kill()
    assert probe.client.wait() == 1
    assert probe.client.stderr() == ["the connection to the compositor was lost"]


@pytest.mark.parametrize("has_runtime_folder", [True, False])
def test_no_compositor(monkeypatch, has_runtime_folder):
    if not has_runtime_folder:
        monkeypatch.delenv("XDG_RUNTIME_DIR")
    command = [sys.executable, "-m", "tests.wayland.probe"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert "Wayland" in line
    assert "wlgol run" in line


@pytest.mark.parametrize("variable", ["XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID"])
def test_the_launchers_token_is_used_and_not_passed_on(sway, variable):
    probe = Probe(sway, env={variable: "token-1"})
    (request,) = probe.client.messages("xdg_activation_v1.activate")
    assert request.arguments[0] == '"token-1"'
    probe.do(f"say(os.environ.get({variable!r}, 'gone'))")
    assert probe.next(str) == "gone"
