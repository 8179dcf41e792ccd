"""Tabs and the honest quit, in the real window."""

import shutil
from zipfile import ZipFile

import pytest

import wlgol
from tests.window.screen import Screen


def titles_of_tabs(sway, app, count):
    titles = []
    for _ in range(count):
        app.settle()
        titles.append(app.title())
        sway.input.press("ctrl+tab")
    return titles


def test_each_pattern_gets_a_tab_and_all_come_back(sway):
    app = sway.start_wlgol("glider", "gone.rle", "block", "acorn")
    titles = titles_of_tabs(sway, app, 3)
    assert titles == ["glider – wlgol", "block – wlgol", "acorn – wlgol"]
    sway.input.press("ctrl+q")
    assert (app.wait(), len(app.stderr()), "gone.rle" in app.stderr()[0]) == (1, 1, True)
    assert titles_of_tabs(sway, sway.start_wlgol(), 3) == titles


@pytest.mark.parametrize("name", ["two.rle", "two.zip"])
def test_a_file_of_several_patterns_asks_which(sway, tmp_path, name):
    texts = {f"{each}.rle": wlgol.dumps(wlgol.load(each)) for each in ("block", "glider")}
    (tmp_path / "two.rle").write_text("".join(texts.values()))
    with ZipFile(tmp_path / "two.zip", "w") as archive:
        for member, text in texts.items():
            archive.writestr(member, text)
    app = sway.start_wlgol(tmp_path / name)
    app.settle()
    sway.input.press("down", "enter")
    app.wait_for(lambda: "Untitled" not in app.title())
    sway.input.press("ctrl+c")
    app.settle()
    assert wlgol.loads(sway.paste()) == wlgol.load("glider")
    assert not app.stderr()


def test_a_running_tab_that_is_not_shown_wakes_nothing(sway):
    app = sway.start_wlgol("gosper-gun", "block", "--run")
    app.wait_for_frames(5)
    sway.input.press("ctrl+tab")
    app.settle(1.0)
    frames = app.frames()
    sway.input.press("ctrl+tab")
    app.wait_for_frames(frames + 5)


def test_a_save_into_a_folder_that_has_gone_holds_up_the_first_quit(sway, tmp_path):
    path = tmp_path / "folder/work.rle"
    path.parent.mkdir()
    wlgol.save(wlgol.load("glider"), path)
    screen = Screen(sway, str(path))
    screen.drag((9, 9))
    shutil.rmtree(path.parent)
    screen.input.press("ctrl+s", "ctrl+q")
    screen.app.settle()
    assert screen.shows_error()
    screen.input.press("ctrl+q")
    assert screen.app.wait() == 1
    assert "work.rle was not saved" in screen.app.stderr()[0]


def test_a_paste_straight_after_a_copy_gives_that_copy(sway):
    sway.copy(b"#N Older\n3o!")
    app = sway.start_wlgol("glider")
    app.settle()
    sway.input.press("ctrl+c", "ctrl+shift+o")
    app.wait_for(lambda: app.title() != "glider – wlgol")
    assert app.title() == "• Glider – wlgol"
