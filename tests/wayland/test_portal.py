import time
from pathlib import PosixPath

import pytest

from tests.wayland.driver import Probe

ANSWERS = (PosixPath, type(None), str)
CHOOSE = "portal.choose_file({}, 'Choose', {}, say, lambda: say('unavailable'))"


def choose(probe, save=False, suggested=None):
    path = f"__import__('pathlib').Path({str(suggested)!r})" if suggested else None
    probe.do(CHOOSE.format(save, path))


def open_dialog(sway, probe, **options):
    probe.client.wait_for(lambda: len(sway.windows()) == 1, "the last dialog to close")
    choose(probe, **options)
    return sway.wait_for_dialog()


def test_the_colour_scheme_now_and_on_each_change(sway):
    sway.start_portal()
    probe = Probe(sway)
    probe.do("portal.watch_colour_scheme(say)")
    assert probe.next(bool, type(None)) is False
    for scheme, dark in (("prefer-dark", True), ("prefer-light", False)):
        sway.set_colour_scheme(scheme)
        assert probe.next(bool, type(None)) is dark
    probe.take()
    before = probe.client.wakeups()
    time.sleep(1.2)
    assert probe.client.wakeups() == before


def test_save_then_open_then_cancel(sway, tmp_path):
    sway.start_portal()
    probe = Probe(sway)
    target = tmp_path / "my é gun.rle"

    cancel, accept = open_dialog(sway, probe, save=True, suggested=target)
    sway.input.click(*accept)
    assert probe.next(*ANSWERS) == target

    plain = sway.folder / "0.rle"  # first in the dialog's home folder
    plain.write_text("3o!")
    open_dialog(sway, probe)
    for home_then_first_row in ((60, accept[1] + 85), (400, accept[1] + 109)):
        sway.input.click(*home_then_first_row)
        time.sleep(0.7)
    sway.input.click(*accept)
    assert probe.next(*ANSWERS) == plain

    open_dialog(sway, probe)
    sway.input.click(*cancel)
    assert probe.next(*ANSWERS) is None
    probe.take()
    assert probe.client.threads() == 1


def test_a_portal_that_dies_with_its_dialog_open(sway):
    portal = sway.start_portal()
    probe = Probe(sway)
    open_dialog(sway, probe)
    portal.kill()
    assert probe.next(*ANSWERS) == "unavailable"


def test_a_backend_that_fails_counts_as_no_portal(sway):
    sway.start_portal()
    probe = Probe(sway)
    sway.portal_backend.kill()
    for save in (False, True):
        choose(probe, save)
        assert probe.next(*ANSWERS) == "unavailable"


def test_the_dialog_shows_over_a_full_screen_window_and_closing_it_cancels(sway):
    sway.start_portal()
    probe = Probe(sway)
    sway.command("fullscreen enable")
    choose(probe)
    (dialog,) = probe.client.wait_for(sway.dialogs, "a dialog")
    assert dialog["type"] == "floating_con"
    probe.client.wait_for(lambda: sway.screenshot().getpixel((640, 300)) != (0x33, 0x66, 0x99))
    sway.command(f"[con_id={dialog['id']}] focus")
    probe.take()
    sway.command("kill")
    assert probe.next(*ANSWERS) is None


@pytest.mark.parametrize("bus", ["none", "without a portal", "gone", "malformed"])
def test_no_portal(sway, bus):
    addresses = {"gone": f"unix:path={sway.folder}/gone", "malformed": "nonsense"}
    env = {"DBUS_SESSION_BUS_ADDRESS": addresses[bus]} if bus in addresses else {}
    probe = Probe(sway, env=sway.bus_env if bus == "without a portal" else env)
    probe.do("portal.watch_colour_scheme(say)")
    assert probe.next(bool, *ANSWERS) is None
    choose(probe)
    assert probe.next(bool, *ANSWERS) == "unavailable"
    assert probe.client.stderr() == []
