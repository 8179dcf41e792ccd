"""The camera, speed, stop and loop of a LifeViewer script, in the window."""

import random
from fractions import Fraction

import pytest

import wlgol
from tests.app.driver import Driver
from tests.recovery.windows import Window
from wlgol import events
from wlgol.app.tab.tab import Opened
from wlgol.formats.playback import Playback, playback_of

GLIDER = "x = 3, y = 3\nbo$2bo$3o!"


def scripted(script):
    return wlgol.loads(f"#C A glider\n#C [[ {script} ]]\n{GLIDER}")


def generations(user, ticks, seconds=0.1):
    seen = []
    for _ in range(ticks):
        user.wait(seconds)
        seen.append(user.pattern.generation)
    return seen


def running(script):
    user = Driver(scripted(script))
    user.press("enter")
    user.wait(0.001)
    return user


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("Z -4 X 1/2 AUTOSTART THEME 6", Playback((0.5, 0), Fraction(1, 4))),
        ("ZOOM 2 AUTOFIT", Playback(fits=True)),
        ("AUTOFIT OFF STEP 8", Playback(rate=60, step_size=8)),
        ("TRACKLOOP 4 1/4 -1/4", Playback(velocity=(0.25, -0.25), loop=4)),
        ("TRACKBOX 1/2 0 1/2 0", Playback(velocity=(0.5, 0))),
        ("TRACKBOX 1/2 0 0 0", Playback(fits=True)),
        ("T 0 ZOOM 2 T 50 ZOOM 9 GPS 5 LOOP 80", Playback(cell_size=2, loop=80)),
        ("POI ZOOM 2 STOP 5 POI ZOOM 3", Playback(cell_size=2)),
        ("X 1 POI ZOOM 2 POI INITIAL ZOOM 3 POI ZOOM 4", Playback((1, 0), 3)),
        (f'ZOOM 0 GPS 0 STEP -1 LOOP 0 STOP {"9" * 30} TRACK 1 X nan "ZOOM 3"', Playback()),
    ],
)
def test_what_a_script_asks_for(script, expected):
    assert playback_of([f"[[ {script} ]]"]) == expected


def test_a_file_and_a_paste_open_paused_at_the_camera_and_speed(tmp_path):
    pattern = scripted("AUTOSTART ZOOM 20 X 10 Y -5 GPS 5 STEP 4")
    wlgol.save(pattern, tmp_path / "a.rle")
    pasted = Driver()
    pasted.paste(wlgol.dumps(pattern))
    for user in (Driver(tmp_path / "a.rle"), pasted):
        user.send(events.Configured(800, 600))
        assert user.tab.viewport.saved_view == (11.5, -3.5, 20)
        assert generations(user, 1, 1.0) == [0]
        user.press("enter")
        assert generations(user, 1, 1.05) == [20]


def test_options_come_before_the_script():
    opened = Opened.of(scripted("ZOOM 20 X 10 GPS 5 STEP 4"), "test")._replace(speed=10)
    user = Driver(opened, cell_size=Fraction(4))
    assert user.tab.viewport.saved_view == (11.5, 1.5, 4)
    user.press("enter")
    assert generations(user, 1, 1.05) == [10]


def test_tracking_keeps_a_ship_in_place_until_the_user_pans():
    user = running("TRACK 1/4 1/4 GPS 40")
    place = user.at(0, 0)
    assert generations(user, 10)[-1] == 40
    assert user.at(10, 10) == place
    assert user.button("follow")
    user.press("left")
    camera = user.tab.viewport.camera
    generations(user, 3)
    assert (user.tab.viewport.camera, user.button("follow")) == (camera, None)


@pytest.mark.parametrize("speed", ["GPS 10", "GPS 60", "GPS 10 STEP 8", "GPS 1000000"])
def test_a_run_stops_exactly_and_can_go_on(speed):
    user = running(f"STOP 21 {speed}")
    assert user.button("limits")
    assert max(generations(user, 30)) == 21
    assert (user.tab.player.running, user.button("limits")) == (False, None)
    assert "stops here" in user.message
    user.press("enter")
    assert generations(user, 3)[-1] > 21


def test_a_loop_is_one_step_of_undo_and_no_edit():
    user = running("TRACKLOOP 4 1/4 1/4 GPS 10")
    camera = user.tab.viewport.camera
    assert generations(user, 12) == [1, 2, 3, 0] * 3
    assert user.tab.viewport.camera == camera
    history = user.tab.history
    assert (len(history.undoable), history.revision, user.tab.is_edited) == (1, 0, False)
    user.click("limits")
    assert generations(user, 6)[-1] == 6


def test_a_loop_never_goes_back_past_an_edit():
    user = running("LOOP 4 GPS 10")
    generations(user, 2)
    user.drag((10, 10), (11, 10), (11, 11), (10, 11))
    assert generations(user, 6)[-1] == 8
    assert (10, 10) in user.cells
    user.press("ctrl+r", "enter")
    assert max(generations(user, 8)) == 3


def test_a_label_that_is_added_during_a_loop_leaves_it_looping_and_is_recovered():
    user = Window(scripted("LOOP 4 GPS 10"))
    user.press("enter")
    generations(user, 2)
    user.answer("l", "mine")
    assert max(generations(user, 8)) == 3
    user.press("space", "ctrl+r", "space")
    user.answer("l", "ours")
    user.quit()
    again = Window.reopening()
    assert (again.pattern, again.pattern.generation) == (user.pattern, 1)
    assert again.pattern.comments == user.pattern.comments
    assert '"ours"' in again.pattern.comments[-1]
    assert again.tab.is_edited
    again.press("ctrl+z")
    assert (again.pattern.generation, again.pattern.comments[-1][-9:]) == (1, '"mine" ]]')


def test_a_stop_at_the_end_of_a_loop_comes_first():
    user = running("LOOP 4 STOP 4 GPS 10")
    assert generations(user, 6) == [1, 2, 3, 4, 4, 4]
    user.press("enter")
    assert generations(user, 2, 0.101) == [1, 2]


def test_any_numbers_keep_a_run_within_its_loop():
    chance = random.Random(5)
    for _ in range(25):
        gps, step, loop, other = (chance.choice((1, 2, 7, 60, 1000, 10**9)) for _ in range(4))
        zoom = chance.choice((other, -other, f"1/{other}"))
        user = running(f"GPS {gps} STEP {step} LOOP {loop} Z {zoom} X {other} TRACK {other} -1/3")
        user.press(*["+"] * chance.choice((0, 30)))
        assert max(generations(user, 5, 0.3)) < loop
        assert user.pattern == scripted("").advance(user.pattern.generation)
        assert user.tab.player.running
        user.frame()


def test_recovery_keeps_the_users_camera_and_adds_no_cells():
    script = "[[ ZOOM 20 TRACK 1 0 LOOP 9 PASTE o! 9 9 ]]"  # as release 1.1 would have kept it
    user = Window(wlgol.loads(GLIDER).with_comments(script))
    user.press("space", "[", "left")
    user.quit()
    again = Window.reopening()
    assert (again.pattern, again.tab.viewport.camera) == (user.pattern, user.tab.viewport.camera)
    assert again.tab.player.limit == (9, True)


def test_the_information_panel_leaves_the_script_out():
    user = Driver(scripted("ZOOM 20"))
    user.press("i")
    shown = repr(user.app.panels.current.content)
    assert "A glider" in shown
    assert "ZOOM" not in shown


def test_a_loop_adds_nothing_to_recovery():
    user = Window(scripted("LOOP 4 GPS 60"))
    user.press("enter")
    assert max(generations(user, 300, 0.07)) == 3
    user.quit()
    again = Window.reopening()
    assert (again.pattern, len(again.tab.history.undoable)) == (user.pattern, 1)
    assert not again.tab.is_edited
    again.press("enter")
    assert max(generations(again, 20, 0.07)) == 3
    assert not again.tab.is_edited


def test_a_slow_tick_does_not_pass_a_stop():
    user = running("STOP 21 GPS 60")
    user.held_jobs = []
    generations(user, 20)
    user.release_jobs()
    assert generations(user, 5)[-1] == 21
    assert (user.tab.player.running, user.tab.timeline.jobs.current) == (False, None)
