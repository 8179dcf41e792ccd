"""The ways in which earlier releases lost work or filled the disk, on a real compositor."""

import signal
from pathlib import Path

import wlgol
from tests.window.screen import Screen


def row(y, length):
    return {(x, y) for x in range(length)}


def lists(sway):
    return Path(sway.env["XDG_STATE_HOME"]).glob("wlgol/recovery/window-*.json")


def folder_size(sway):
    files = Path(sway.env["XDG_STATE_HOME"]).glob("wlgol/recovery/*")
    return sum(file.stat().st_size for file in files)


def test_a_second_window_does_not_overwrite_the_first(sway):
    first = Screen(sway)
    first.drag((0, 0), (9, 0))
    first.app.settle(0.6)
    sway.command("workspace 2")
    second = Screen(sway)
    assert second.cells() == row(0, 10)
    sway.command("workspace 1")
    first.app.settle()
    first.drag((0, 5), (29, 5))
    assert first.cells() == row(0, 10) | row(5, 30)
    first.quit()
    second.quit()
    assert Screen(sway).cells() == row(0, 10) | row(5, 30)


def test_undo_brings_a_drawing_back_after_a_reset_and_a_kill(sway):
    screen = Screen(sway, "block")
    screen.input.press("space")
    screen.drag((0, 9), (9, 9))
    screen.input.press("ctrl+r")
    screen.app.settle(0.6)
    assert screen.app.stop(signal.SIGKILL) == -signal.SIGKILL
    again = Screen(sway)
    again.model, again.at = screen.model, screen.at  # the camera comes back too
    block = set(wlgol.load("block").cells())
    assert again.cells() == block
    again.input.press("ctrl+z")
    assert again.cells() == block | row(9, 10)


def test_a_click_on_a_large_pattern_adds_no_full_copy(sway):
    sizes, populations = [], set()
    for visit in range(4):
        pattern = [] if visit else ["random:1500x1500:0.5:1", "--cell-size", "8"]
        app = sway.start_wlgol(*pattern, "--stats")
        sway.input.click(300 + 16 * visit, 300)
        app.settle()
        assert app.title().startswith("•")
        assert app.stop() == 0
        populations.add(app.stats()[-1]["population"])
        sizes.append(folder_size(sway))
    assert len(populations) > 1
    assert sizes[-1] - sizes[0] < 50_000 < sizes[0] / 5


def test_a_stroke_among_400_new_files_outlives_a_kill(sway, tmp_path):
    paths = [tmp_path / f"{number}.rle" for number in range(400)]
    for path in paths:
        path.write_text("oo$oo!")
    app = sway.start_wlgol(*map(str, paths), "--cell-size", "8")
    sway.input.click(300, 300)
    app.wait_for(lambda: app.title().startswith("•"))
    app.wait_for(lambda: any(b'"unsaved": true' in path.read_bytes() for path in lists(sway)))
    assert app.stop(signal.SIGKILL) == -signal.SIGKILL
    again = sway.start_wlgol("--stats")
    assert (again.title(), again.stop()) == ("• 0.rle – wlgol", 0)
    assert again.stats()[-1]["population"] == 5
