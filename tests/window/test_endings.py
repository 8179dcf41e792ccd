"""Every way that the window can end, and what is kept."""

import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import wlgol
from tests.compositors.compositor import ROOT
from tests.window.screen import Screen
from wlgol.desktop.recovery import recent

KILLS = 50


def recovered(sway):
    """The patterns under Recent, oldest first."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", sway.env["XDG_STATE_HOME"])
        return [entry.load().state.pattern for entry in reversed(recent.list_recent())]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), ("Wayland", "wlgol run")),
        (("gone.rle",), ("gone.rle",)),
        (("setup.py",), ("setup.py",)),
    ],
)
def test_what_stops_it_from_starting_is_one_line(arguments, words):
    command = [sys.executable, "-m", "wlgol", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, line[:7]) == (1, "wlgol: ")
    assert all(word in line for word in words)


@pytest.mark.parametrize(
    ("ending", "status"),
    [("ctrl+q", 0), ("close", 0), ("SIGTERM", 0), ("SIGINT", 130), ("crash", 1)],
)
def test_the_work_survives_every_ending(sway, ending, status):
    screen = Screen(sway, "glider")
    screen.drag((9, -9), (11, -9))
    screen.input.press("space")
    screen.app.settle()
    if ending == "ctrl+q":
        screen.input.press(ending)
    elif ending == "close":
        sway.command("kill")
    elif ending == "crash":
        sway.server.process.kill()
    else:
        screen.app.process.send_signal(signal.Signals[ending])
    assert screen.app.wait() == status
    assert len(screen.app.stderr()) == (ending == "crash")
    start = wlgol.load("glider") | wlgol.load("blinker").translate(9, -9)
    assert recovered(sway) == [start.advance(1)]


def test_wlgol_alone_reopens_the_last_work(sway):
    screen = Screen(sway)
    screen.drag((-5, 3), (5, 3))
    screen.quit()
    again = Screen(sway)
    assert again.cells() == {(x, 3) for x in range(-5, 6)}
    assert again.app.title() == "• Untitled – wlgol"


def test_it_answers_during_a_long_job(sway):
    screen = Screen(sway, "random:1500x1500:0.5:1", "--engine", "tiles", "--stats")
    screen.input.press("ctrl+g")
    screen.input.type("1e15")
    screen.input.press("enter")
    time.sleep(0.5)
    before = len(screen.canvas_damage())
    screen.input.press("left")
    screen.app.wait_for(
        lambda: screen.canvas_damage()[before:].count(screen.model.tab.viewport.canvas)
    )
    screen.input.press("escape")
    screen.app.settle()
    screen.input.press("ctrl+g")
    screen.input.type("1e15")
    screen.input.press("enter")
    assert screen.quit()["generation"] == 0


@pytest.mark.timeout(900)
def test_a_kill_at_any_moment_leaves_whole_files_and_loses_under_two_seconds(sway, tmp_path):
    generator, path = random.Random(6), tmp_path / "work.rle"
    # Enough cells that a write takes a while. They lie below the rows that are drawn on.
    ballast = wlgol.load("random:700x700:0.5:1").translate(0, 3000)
    for kill in range(KILLS):
        wlgol.save(ballast | ballast.flip_y().translate(0, -6000), path)
        screen = Screen(sway, str(path), "--cell-size", "8")
        app, drawn = screen.app, []
        # Most kills come early, in the thick of the first writes; some come after two seconds.
        end = time.monotonic() + generator.uniform(*(2.2, 2.8) if kill % 5 == 0 else (0.02, 0.5))
        while time.monotonic() < end:
            screen.input.click(20 + 16 * (len(drawn) % 75), 100 + 16 * (len(drawn) // 75))
            drawn.append(time.monotonic())
            if generator.random() < 0.3:
                screen.input.press("ctrl+s")
            time.sleep(generator.uniform(0, 0.04))
        killed = time.monotonic()
        assert app.stop(signal.SIGKILL) == -signal.SIGKILL

        assert wlgol.load(path).population >= 2 * ballast.population
        kept = max((p.population - 2 * ballast.population for p in recovered(sway)), default=0)
        assert kept >= sum(moment < killed - 2 for moment in drawn)
        for file in Path(sway.env["XDG_STATE_HOME"]).glob("wlgol/recovery/*"):
            file.unlink()
