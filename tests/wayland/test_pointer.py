import pytest

from tests.compositors import Sway
from tests.wayland.driver import Probe
from wlgol.events import (
    Button,
    ButtonPressed,
    ButtonReleased,
    KeyPressed,
    Pinched,
    PointerLeft,
    PointerMoved,
    Scrolled,
    WheelTurned,
)
from wlgol.wayland import xcursor


def pretend(probe, device, *events):
    """Feed events to the handlers, for hardware that no headless compositor can imitate."""
    for name, *arguments in events:
        probe.do(f"window._latest_seat().pointer.{device}.dispatcher[{name!r}](None, *{arguments})")


@pytest.mark.parametrize("button", Button)
def test_a_drag(sway, probe, button):
    sway.input.drag((10, 20), (30.5, 40), button=button.name.lower())
    events = probe.take()
    assert list(map(type, events)) == [PointerMoved, ButtonPressed, PointerMoved, ButtonReleased]
    assert events == [(10, 20), (button, False, False), (30.5, 40), (button,)]


def test_shift_goes_with_a_press(sway, probe):
    with sway.input.holding("shift"):
        sway.input.click(5, 5)
    assert probe.next(ButtonPressed).shift


def test_positions_and_distances_are_buffer_pixels():
    with Sway(scale=2) as sway:
        probe = Probe(sway)
        sway.input.move(10, 20)
        sway.input.scroll(3, -4)
        assert probe.take(PointerMoved, Scrolled)[-2:] == [PointerMoved(20, 40), Scrolled(6, -8)]


def test_leaving(sway, probe):
    sway.command("floating enable, resize set 400 300")
    sway.input.move(640, 360)
    probe.take()
    sway.input.move(1, 1)
    assert len(probe.take(PointerLeft)) == 1


def test_a_wheel(sway, probe):
    sway.input.wheel(1)
    sway.input.wheel(-2)
    assert probe.take(WheelTurned, Scrolled) == [WheelTurned(1), WheelTurned(-2)]


def test_a_high_resolution_wheel(mutter):
    probe = Probe(mutter)
    mutter.locate(probe.client)
    mutter.input.fine_wheel(0.25)
    assert probe.next(WheelTurned, Scrolled) == WheelTurned(0.25)


def test_a_pinch_gives_the_growth_of_each_step(probe):
    begin = ("begin", 0, 0, None, 2)
    steps = [("update", 0, 0, 0, scale, 0) for scale in (2.0, 3.0, 0.0, 0.5)]
    pretend(probe, "_pinch", begin, *steps[:3], begin, steps[3])
    assert probe.take(Pinched) == [Pinched(2), Pinched(1.5), Pinched(0.5)]


def test_devices_come_and_go():
    with Sway(devices=False) as sway:
        probe = Probe(sway)
        for _ in range(3):
            sway.plug_in()
            probe.take()
            sway.input.click(7, 9)
            sway.input.button("left", True)
            sway.input.key("a", True)
            assert probe.next(ButtonPressed) == ButtonPressed(Button.LEFT)
            assert probe.next(KeyPressed).chord == "a"
            sway.input.unplug()
            assert len(probe.take(PointerLeft)) == 1  # and it has fallen idle, so the key stopped
        assert probe.client.stderr() == []


def test_the_cursor_follows_its_name(sway, probe):
    def around_pointer():
        probe.take()
        return sway.screenshot().crop((70, 70, 130, 130)).tobytes()

    arrow = around_pointer()
    probe.do("window.set_cursor('crosshair')")
    assert around_pointer() != arrow
    probe.do("window.set_cursor('default')")
    assert around_pointer() == arrow


@pytest.mark.parametrize("name", xcursor._X11_NAMES)
def test_every_cursor_is_in_the_default_theme_at_both_scales(name):
    for size in (24, 48):
        image = xcursor.load(name, size)
        assert image.size == size
        assert any(image.pixels)


def test_themes_inherit_and_broken_files_are_passed_over(tmp_path, monkeypatch):
    real = xcursor.load("text", 24)
    for theme, parent in (("mine", "other"), ("other", "mine, Adwaita")):
        (tmp_path / theme / "cursors").mkdir(parents=True)
        (tmp_path / theme / "index.theme").write_text(f"[Icon Theme]\nInherits = {parent}\n")
        (tmp_path / theme / "cursors/text").write_bytes(b"Xcur" + bytes(5 * len(theme)))
    monkeypatch.setenv("XCURSOR_THEME", "mine")
    monkeypatch.setenv("XCURSOR_PATH", str(tmp_path))
    assert xcursor.load("text", 24) is None
    monkeypatch.setenv("XCURSOR_PATH", f"{tmp_path}:/usr/share/icons")
    assert xcursor.load("text", 24) == real
