"""What comes back after a quit or a kill."""

import shutil
from pathlib import Path

import pytest

import wlgol
from tests.recovery.windows import Window, recent_patterns, recovery_files, whole
from wlgol.desktop.recovery import recent, storing
from wlgol.events import Button, ButtonPressed
from wlgol.life.pattern import replace
from wlgol.life.rule import dynamics_of

endings = pytest.mark.parametrize("end", [Window.quit, Window.kill])


def draw_row(user, y, length):
    user.drag((0, y), (length - 1, y))
    user.wait(2)


@pytest.mark.parametrize(
    "rule", ["Life", "345/2/4:K40*,30", "B03/S23", "/2/256", "LifeSuper", "JvN29"]
)
def test_the_pattern_its_start_and_the_camera_come_back(rule):
    user = Window(wlgol.loads("#C kept\nb2o$2o$bo!", rule=rule))
    user.press("space", "space", "space")
    user.drag((7, 7), (9, 7))
    user.press("space", "space", "]", "left")
    assert user.recovery.close() is None
    again = Window.reopening()
    assert (again.pattern, again.pattern.generation) == (user.pattern, 5)
    assert (again.pattern.comments, again.app.title) == (("kept",), user.app.title)
    assert again.tab.viewport.camera == user.tab.viewport.camera
    assert not again.tab.player.running
    for chord in ("backspace", "backspace", "ctrl+r"):
        user.press(chord)
        again.press(chord)
        assert again.pattern == user.pattern


@endings
def test_undo_and_redo_come_back(end):
    user, shown = Window("r-pentomino"), []
    for step in range(130):
        shown.append(whole(user.pattern))
        if step % 3:
            user.drag((step % 40 - 20, 20 + step // 40))
        else:
            user.press("ctrl+r" if step % 30 == 15 else "space")
    shown.append(whole(user.pattern))
    user.press(*["ctrl+z"] * 10)
    user.wait(2)
    end(user)
    again = Window.reopening()
    assert whole(again.pattern) == shown[-11]
    again.press(*["ctrl+shift+z"] * 10)
    assert list(map(whole, again.undo_all())) == shown[::-1]


@endings
def test_edits_of_the_comments_the_rule_or_the_generation_alone_come_back(end):
    user = Window("random:300x300:0.5:1")
    shown = [whole(user.pattern)]
    for change in (
        lambda pattern: replace(pattern, comments=["名前", "\udcff"]),
        lambda pattern: pattern.with_rule("/2/256"),
        lambda pattern: replace(pattern.advance(200), generation=2**1000),
        lambda pattern: replace(pattern, generation=0),
        lambda pattern: pattern.with_rule("HighLife"),
    ):
        user.app.context.gesture = object()
        user.tab.edit(change)
        user.wait(2)
        shown.append(whole(user.pattern))
    assert all(shown[3][0]), "all eight planes are in use"
    end(user)
    assert list(map(whole, Window.reopening().undo_all())) == shown[::-1]


@endings
def test_a_rule_table_comes_back_although_its_file_has_gone(end, tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[1] / "data/Drift.rule", tmp_path))
    user = Window(wlgol.Pattern.from_cells([(0, 0)], wlgol.Rule.from_file(path)))
    path.unlink()
    for x in range(3):
        user.drag((x, 5))
    user.press("space")
    user.wait(2)
    end(user)
    again = Window.reopening()
    assert dynamics_of(again.pattern.rule).colours == dynamics_of(user.pattern.rule).colours
    for window in (user, again):
        window.press("space")
    assert list(map(whole, again.undo_all())) == list(map(whole, user.undo_all()))
    assert recovery_files()[0].read_bytes().count(b"@TABLE") == 1


@endings
def test_every_tab_comes_back_as_it_was(end):
    def tabs(window):
        return window.app.tabs.open.index(window.tab), [
            (
                whole(tab.pattern),
                tab.document.name,
                tab.viewport.saved_view,
                tab.player.clock.rate,
                tab.state.selection,
            )
            for tab in window.app.tabs.open
        ]

    user = Window("glider", "pulsar", "glider", "acorn")
    user.press("space", "]", "ctrl+tab", "ctrl+w", "left", *["="] * 30, "ctrl+a", "ctrl+t")
    user.press("ctrl+tab", "-")
    draw_row(user, 9, 4)
    assert len({rate for *_, rate, _ in tabs(user)[1]}) == 3
    end(user)
    assert tabs(Window.reopening()) == tabs(user)


@pytest.mark.parametrize("second_does", [[], ["ctrl+n"], ["space"], ["ctrl+z"], ["]"]])
def test_a_second_window_cannot_overwrite_the_first(second_does):
    first = Window()
    draw_row(first, 0, 10)
    second = Window.reopening()
    assert second.pattern.population == 10
    second.press(*second_does)
    second.wait(2)
    draw_row(first, 5, 30)
    first.quit()
    second.quit()
    again = Window.reopening()
    assert 40 in [tab.pattern.population for tab in again.app.tabs.open]
    if second_does in ([], ["]"]):
        assert [tab.pattern.population for tab in again.app.tabs.open] == [40]


def test_nothing_is_written_over_other_work():
    first = Window()
    first.drag((0, 0), (2, 0))
    first.answer("/", "pulsar")
    first.recovery.close()
    twins = Window.reopening(), Window.reopening()
    for length, twin in enumerate(twins):
        twin.drag((20, 20), (20 + length, 20))
        twin.recovery.close()
    # The pulsar as it was opened is one undo back from either twin.
    assert sorted(pattern.population for pattern in recent_patterns()) == [3, 49, 50]
    assert Window.reopening().undo_all()[-1].population == 48


@pytest.mark.parametrize("chord", ["ctrl+r", "backspace"])
def test_a_drawing_outlives_a_reset_or_a_rewind(chord):
    user = Window("glider")
    user.press("space")
    user.drag((9, 9), (12, 9))
    drawing = user.pattern
    user.press(chord)
    user.quit()
    again = Window.reopening()
    assert again.pattern == wlgol.load("glider")
    again.press("ctrl+z")
    assert again.pattern == drawing


def test_edits_that_were_undone_and_drawn_over_are_under_recent():
    user, undone = Window("block"), []
    for length in (2, 3):
        user.drag((9, 9), (8 + length, 9))
        undone.append(user.pattern)
        user.press("ctrl+z")
    user.drag((-9, -9))
    user.quit()
    current, other = recent.list_recent()
    assert (current.title, other.title) == ("block, edited", "block, undone edits")
    assert Window(other.load()).undo_all() == undone[::-1]


def test_edits_older_than_the_stored_undo_are_under_recent(monkeypatch):
    monkeypatch.setattr(storing, "MOST_STORED_STEPS", 3)
    user = Window()
    for x in range(8):
        user.drag((x, 0))
    user.quit()
    reached = [Window(entry.load()).undo_all() for entry in recent.list_recent()]
    populations = [[pattern.population for pattern in patterns] for patterns in reached]
    assert populations == [[8, 7, 6, 5], [4, 3, 2, 1, 0]]


def test_a_long_stroke_is_one_step_and_leaves_nothing_undone():
    user = Window()
    user.drag((0, 0))
    user.move(user.at(0, 5))
    user.send(ButtonPressed(Button.LEFT, False))
    for x in range(1, 5):
        user.move(user.at(x, 5))
        user.wait(1)
    user.kill()
    assert len(recent.list_recent()) == 1
    assert [pattern.population for pattern in Window.reopening().undo_all()] == [6, 1, 0]


def test_the_tabs_of_windows_that_ended_together_come_back_once():
    windows = Window("block", "beehive"), Window(), Window("acorn"), Window("glider")
    draw_row(windows[1], 0, 7)
    windows[3].press("]")
    windows[3].wait(2)
    for window in windows:
        window.kill()
    again = Window.reopening()
    names = [tab.document.name for tab in again.app.tabs.open]
    assert (names, again.pattern.population) == (["glider", "Untitled", "block", "beehive"], 5)
    again.press("ctrl+w", "ctrl+w", "ctrl+w")
    again.quit()
    assert [tab.document.name for tab in Window.reopening().app.tabs.open] == ["beehive"]


def test_an_empty_window_does_not_take_the_place_of_the_last_work():
    Window().quit()
    assert not recovery_files()
    Window("glider").quit()
    Window().quit()
    assert Window.reopening().pattern == wlgol.load("glider")


def test_a_document_is_kept_as_it_was_left():
    user = Window()
    user.held_jobs = []
    user.drag((0, 0), (9, 0))
    user.press("ctrl+w")
    user.wait(2)
    user.release_jobs()
    user.recovery.close()
    assert [pattern.population for pattern in recent_patterns()] == [10]
    assert not Window.reopening().pattern


def test_a_run_stays_under_recent_when_its_file_is_opened_again():
    user = Window("gosper-gun")
    user.answer("ctrl+g", 20_000)
    user.quit()
    for _ in range(2):
        Window("gosper-gun").quit()
    assert [pattern.generation for pattern in recent_patterns()] == [0, 20_000]


@endings
def test_the_generation_of_each_entry_opens_without_running(end, monkeypatch):
    user = Window("gosper-gun", "gosper-gun")
    user.drag((40, -20), (42, -20))
    user.answer("ctrl+g", 200_000)
    shown = [whole(user.pattern)]
    user.press("ctrl+w")
    user.wait(2)
    user.press("space")
    user.wait(2)
    end(user)
    monkeypatch.setattr(wlgol.Pattern, "advance", None)
    assert list(map(whole, recent_patterns())) == [whole(user.pattern), *shown]


def test_no_edit_is_stored_as_a_run(monkeypatch):
    user, edits = Window("random:400x400:0.5:1", cell_size=8), []
    for x in range(3):
        user.press("space")
        user.drag((x, 0))
        edits.append(whole(user.pattern))
    user.quit()
    monkeypatch.setattr(wlgol.Pattern, "advance", None)
    steps = Window.reopening().tab.history.undoable[2::2]
    assert [whole(step.stored().pattern) for step in steps] == edits[:2]
    assert whole(Window.reopening().pattern) == edits[2]


def reopened_after_a_run():
    """Its steps are the gun, generation 30,000, the gun again and generation 1."""
    user = Window("gosper-gun")
    user.answer("ctrl+g", 30_000)
    user.press("ctrl+r", "space")
    user.quit()
    again = Window.reopening()
    again.press("ctrl+z")
    return again


def test_undo_computes_a_step_again_exactly():
    user = reopened_after_a_run()
    user.press("ctrl+z")
    assert whole(user.pattern) == whole(wlgol.load("gosper-gun").advance(30_000))


def test_a_second_undo_skips_a_step_that_is_still_being_computed():
    user = reopened_after_a_run()
    user.held_jobs = []
    user.press("ctrl+z", "ctrl+z")
    assert [job.must_stop for job in user.held_jobs] == [True, False]
    user.release_jobs()
    assert (user.pattern.generation, user.tab.history.undoable) == (0, [])
    user.press("ctrl+shift+z")
    assert user.pattern.generation == 30_000


@pytest.mark.parametrize("chords", [["escape"], ["ctrl+q"], ["ctrl+t", "ctrl+q"]])
def test_an_undo_that_is_slow_can_be_cancelled_and_does_not_hold_up_quitting(chords):
    user = reopened_after_a_run()
    user.held_jobs, tab = [], user.tab
    user.press("ctrl+z", *chords[:-1])
    job = user.held_jobs[0]
    job.report(0.5)
    user.press(chords[-1])
    assert (job.must_stop, tab.pattern.generation, user.is_open) == (True, 0, "escape" in chords)


def test_a_file_that_changed_since_it_was_recovered_is_not_overwritten(tmp_path):
    path = tmp_path / "a.rle"
    wlgol.save(wlgol.load("glider"), path)
    Window(path).recovery.close()
    wlgol.save(wlgol.load("pulsar"), path)
    again = Window.reopening()
    again.press("ctrl+s")
    assert (wlgol.load(path), "changed by something else" in again.message) == (
        wlgol.load("pulsar"),
        True,
    )


def test_what_was_saved_is_remembered(tmp_path):
    user = Window("glider")
    user.drag((9, 9))
    user.save_as(tmp_path / "mine.rle")
    user.drag((11, 11))
    user.quit()
    again = Window.reopening()
    assert again.app.title == "• mine.rle – wlgol"
    again.press("ctrl+z")
    assert again.app.title == "mine.rle – wlgol"
    again.press("ctrl+shift+z", "ctrl+s")
    assert wlgol.load(tmp_path / "mine.rle").population == 7


@endings
def test_a_stroke_that_a_second_finger_took_back_stays_gone(end):
    user, glider = Window("glider"), wlgol.load("glider")
    user.press("space", "ctrl+z")
    user.touch([user.at(9, 9)], [user.at(15, 9)])
    user.wait(2)  # so that the stroke is written
    user.touch([user.at(15, 9), user.at(0, 0)], [])
    user.wait(2)
    end(user)
    again = Window.reopening()
    assert again.undo_all() == [glider]
    again.press("ctrl+y")
    assert again.pattern == glider.advance(1)
