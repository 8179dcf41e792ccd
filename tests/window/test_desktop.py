"""The window among other programs: the clipboard, the portal, and GNOME's lack of title bars."""

import os
import resource

import pytest

import wlgol
from tests.app.driver import Driver
from tests.compositors import Mutter
from tests.window.screen import Screen, rgb
from wlgol.view.theme import DARK, LIGHT

GLIDER = wlgol.load("glider")


@pytest.mark.parametrize(
    ("layout", "a_key", "z_key"), [("us", "a", "z"), ("fr", "q", "w"), ("ru", "a", "z")]
)
def test_copy_and_paste_on_any_layout(sway, layout, a_key, z_key):
    sway.input.set_layout(layout)
    screen = Screen(sway, "glider")
    sway.copy(b"x = 3, y = 1, rule = B3/S23\r\n3o!\r\n")
    screen.input.press("ctrl+v")
    screen.app.settle()
    screen.drag((11, 0))
    screen.drag((11, 9))
    screen.input.press(f"ctrl+{z_key}", f"ctrl+{a_key}")
    assert screen.copied() == GLIDER | wlgol.load("blinker").translate(10, 0)


@pytest.mark.parametrize(
    ("data", "mime_type"), [(b"Just some words.", "text/plain"), (b"\x89PNG", "image/png")]
)
def test_a_bad_paste_gives_a_message_and_changes_nothing(sway, data, mime_type):
    screen = Screen(sway, "glider")
    sway.copy(data, mime_type)
    assert not screen.shows_error()
    screen.input.press("ctrl+v")
    screen.app.wait_for(screen.shows_error)
    assert (screen.cells(), screen.app.title()) == (set(GLIDER.cells()), "glider – wlgol")


def test_a_full_disk_gives_a_message_and_keeps_the_file(sway, tmp_path):
    path = tmp_path / "work.rle"
    wlgol.save(GLIDER, path)
    screen = Screen(sway, str(path), debug=True)
    # A limit on the size of files fails a write part-way, as a full disk does.
    resource.prlimit(screen.app.pid, resource.RLIMIT_FSIZE, (2000, resource.RLIM_INFINITY))
    screen.input.press("ctrl+5", "ctrl+s")
    screen.app.wait_for(screen.shows_error)
    screen.app.settle(0.6)
    assert (wlgol.load(path), os.listdir(tmp_path)) == (GLIDER, ["work.rle"])


def test_without_a_portal_a_prompt_saves_and_opens(sway, tmp_path):
    screen = Screen(sway, "glider")
    for chords in (["ctrl+s"], ["ctrl+w", "ctrl+o"]):
        screen.input.press(*chords)
        screen.app.settle()
        screen.input.type(str(tmp_path / "mine.cells"))
        screen.input.press("enter")
        screen.app.settle(0.6)
        assert screen.app.title() == "mine.cells – wlgol"
    assert screen.cells() == set(wlgol.load(tmp_path / "mine.cells").cells()) == set(GLIDER.cells())


def test_the_real_portal_saves_and_sets_the_theme(sway, tmp_path):
    sway.start_portal()
    screen = Screen(sway, "glider", cwd=tmp_path)
    for scheme, theme in (("prefer-light", LIGHT), ("prefer-dark", DARK)):
        sway.set_colour_scheme(scheme)
        screen.app.wait_for(lambda t=theme: sway.screenshot().getpixel((2, 2)) == rgb(t.bar))
    screen.input.press("ctrl+s")
    _, accept = sway.wait_for_dialog()
    screen.input.click(*accept)
    screen.app.wait_for(lambda: screen.app.title() == "glider.rle – wlgol")
    assert wlgol.load(tmp_path / "glider.rle") == GLIDER


def test_a_mistake_in_the_settings_is_shown_and_the_app_starts(sway):
    folder = sway.folder / "config/wlgol"
    folder.mkdir(parents=True)
    (folder / "settings.toml").write_text("sped = 3\n")
    screen = Screen(sway, "glider")
    assert screen.shows_error(DARK.held)
    assert "sped: no such setting" in screen.app.stderr()[0]


@pytest.fixture
def mutter():
    with Mutter(size=(1920, 1200)) as roomy:  # on a small screen it maximises the window
        yield roomy


def test_our_title_bar_moves_and_closes_the_window_on_mutter(mutter):
    app = mutter.start_wlgol("glider")
    left, top = mutter.locate(app)
    size = tuple(map(int, app.messages("wl_shm_pool.create_buffer")[0].arguments[2:4]))
    model = Driver("glider", size=size, decorated=False)
    grip = left + model.button("fit")[0] - 28, top + 24
    mutter.input.drag(grip, *((grip[0] - step, grip[1] + step) for step in range(5, 45, 5)))
    app.settle()
    moved_left, moved_top = mutter.locate(app)
    assert moved_left < left - 20
    assert moved_top > top + 20
    x, y = model.button("close")
    mutter.input.click(moved_left + x, moved_top + y)
    assert app.wait() == 0
