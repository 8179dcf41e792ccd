"""When work is written, and what happens when it cannot be."""

import shutil
import subprocess
import sys

import pytest

from tests.compositors import wait_until
from tests.recovery.faults import failing_read, full_disk, held
from tests.recovery.windows import Window, recent_patterns, recovery_files
from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery import autosave, database, recent, writer
from wlgol.desktop.recovery.autosave import Recovery
from wlgol.desktop.recovery.reopening import Reopening
from wlgol.events import PointerMoved
from wlgol.store import _store


def populations():
    return [pattern.population for pattern in recent_patterns()]


def finish_writing(user):
    wait_until(lambda: user.turn() or user.recovery._writing is None)


def test_an_edit_is_written_at_once_and_later_ones_after_a_pause():
    user = Window(recovery=Recovery)
    user.drag((0, 0))
    user.drag((5, 5))
    finish_writing(user)
    assert populations() == [1]
    assert 0 < user.recovery.deadline < 1
    user.wait(user.recovery.deadline)
    finish_writing(user)
    assert populations() == [2]
    assert user.recovery.deadline is None
    user.quit()


def test_a_label_is_written_like_any_edit():
    user = Window("glider", recovery=Recovery)
    user.press("space", "space")
    user.answer("l", "nose")
    user.quit()
    (pattern,) = recent_patterns()
    assert (pattern.generation, pattern.comments) == (2, user.pattern.comments)
    assert '"nose"' in pattern.comments[-1]


def test_an_edit_that_is_undone_between_two_writes_is_written():
    user = Window("block")
    user.drag((9, 9))
    user.press("ctrl+z")
    user.wait(2)
    user.kill()
    again = Window.reopening()
    again.press("ctrl+shift+z")
    assert again.pattern.population == 5


def test_a_run_writes_nothing_until_it_pauses():
    user = Window("glider")
    user.press("enter")
    user.wait(1)
    user.wait(1)
    before = {path: path.stat().st_mtime_ns for path in recovery_folder().iterdir()}
    for x in range(5):
        user.move((100 + x, 100))
        user.wait(1)
    assert {path: path.stat().st_mtime_ns for path in recovery_folder().iterdir()} == before
    user.press("enter")
    user.kill()
    assert Window.reopening().pattern.generation == user.pattern.generation > 0


def test_a_folder_that_cannot_be_written_is_reported():
    recovery_folder().parent.mkdir(parents=True)
    recovery_folder().write_text("a file in the way")
    user = Window()
    user.drag((0, 0))
    assert "not being kept" in user.message
    assert "not being kept" in user.recovery.close()


def test_a_failed_write_is_tried_again_with_no_further_input():
    user = Window("block")
    with full_disk():
        user.drag((9, 9))
        user.press("ctrl+z")
        user.drag((9, 9), (10, 9))
        user.press("ctrl+w")
        user.wait(5)
        assert "not being kept" in user.message
    user.wait(user.recovery.deadline - user.now)
    assert (user.message, user.session.deadline) == (
        "Your work is being kept for recovery again",
        None,
    )
    assert populations() == [6, 5]


def test_on_a_full_disk_the_window_stays_until_the_work_is_kept():
    user = Window()
    with full_disk():
        user.drag((0, 0))
        user.press("ctrl+q")
        assert (user.is_open, "not being kept" in user.message) == (True, True)
    user.press("ctrl+q")
    user.quit()
    assert (user.is_open, populations()) == (False, [1])


def test_a_full_disk_is_no_failure_if_nothing_has_changed():
    user = Window("glider")
    with full_disk():
        user.quit()
    again = Window.reopening()
    with full_disk():
        again.quit()
    assert populations() == [5]


def test_a_bug_in_one_write_does_not_stop_the_next(monkeypatch, capsys):
    user = Window(recovery=Recovery)
    with monkeypatch.context() as patch:
        patch.setattr(writer.Writer, "_write_tab", lambda *_: 1 / 0)
        user.drag((0, 0))
        finish_writing(user)
    assert "not being kept" in user.message
    assert "ZeroDivisionError" in capsys.readouterr().err
    user.wait(2)
    finish_writing(user)
    assert populations() == [1]
    user.quit()


def test_work_is_written_again_if_the_folder_is_removed():
    user = Window("block")
    user.drag((9, 9))
    user.wait(2)
    shutil.rmtree(recovery_folder())
    user.quit()
    assert [pattern.population for pattern in Window.reopening().undo_all()] == [5, 4]


def test_a_journal_that_is_damaged_while_it_is_open_is_set_aside_and_written_again():
    user = Window("block")
    (path,) = recovery_files()
    path.write_bytes(b"not a database" * 100)
    user.drag((9, 9))
    user.wait(2)
    assert "is damaged" in user.message
    assert path.with_name(f"{path.name}.unreadable").read_bytes() == b"not a database" * 100
    assert populations() == [5]


@pytest.mark.parametrize("then", [Window.quit, lambda user: user.move((300, 300))])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"not a database" * 100),
        lambda path: path.write_bytes(path.read_bytes().replace(b'"full_size"', b'"fall_size"')),
    ],
)
def test_the_journal_of_an_unchanged_tab_is_written_again_if_it_is_spoilt(spoil, then):
    user = Window("block")
    user.drag((9, 9))
    user.wait(autosave.CHECK_SECONDS)
    spoil(recovery_files()[0])
    user.wait(autosave.CHECK_SECONDS)
    assert user.session.deadline is None, "no timer wakes an idle window to look"
    then(user)
    user.kill()
    assert [pattern.population for pattern in Window.reopening().undo_all()] == [5, 4]


def test_an_edit_is_written_and_listed_before_a_crowd_of_new_tabs(monkeypatch):
    monkeypatch.setattr(writer, "SLICE_SECONDS", -1)
    user = Window("block")
    for seed in range(30):
        user.app.tabs.add(user.disk.open(f"random:9x9:0.5:{seed}"))
    user.app.context.gesture = object()
    user.tab.edit(lambda pattern: pattern.translate(1, 0))
    user.now += 1
    user.session.turn([PointerMoved(0, 0)])  # a single turn, and so a single write
    user.kill()
    again = Reopening()
    assert (again.tabs[again.shown].state.pattern, len(again.tabs)) == (user.pattern, 2)


def test_a_crowd_of_new_tabs_is_written_with_no_further_input(monkeypatch):
    monkeypatch.setattr(writer, "SLICE_SECONDS", 0.01)
    user = Window(*(f"random:9x9:0.5:{seed}" for seed in range(30)))
    user.kill()
    assert (len(Window.reopening().app.tabs.open), user.session.deadline) == (30, None)


@pytest.mark.parametrize("how", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_window_that_is_suspended_in_a_write_holds_up_no_other(how, monkeypatch):
    monkeypatch.setattr(database, "READ_WAIT_SECONDS", 0.001)
    Window("block")
    user = Window.reopening()
    with held(recovery_files()[0], how):
        user.drag((9, 9))
        user.wait(0.5)
        assert "Another window holds block" in user.message
        assert recent.list_recent()[0].load().state.pattern.population == 5
        user.quit()
    assert [pattern.population for pattern in Window.reopening().undo_all()] == [5, 4]


def test_a_journal_that_could_not_be_made_is_not_listed():
    user = Window("block", "glider")
    with held(user.tab.history.storage.path), full_disk(5000):
        user.drag((9, 9))
        user.wait(1)
    user.kill()
    assert (Reopening().messages, sorted(populations())) == ([], [4, 5])


def test_a_read_that_fails_once_is_never_taken_for_damage():
    user = Window("block")
    user.drag((9, 9))
    user.quit()
    with failing_read(0) as reads:
        Reopening()
    failures = 0
    for number in range(1, len(reads) + 1):
        with failing_read(number):
            failures += len(Reopening().messages)
        with failing_read(number):
            recent.list_recent()
        assert not list(recovery_folder().glob("*.unreadable"))
    assert failures > 10
    assert [pattern.population for pattern in Window.reopening().undo_all()] == [5, 4]


def test_a_python_without_sqlite_gives_one_line():
    code = "import sys, wlgol.cli; sys.modules['_sqlite3'] = None; sys.exit(wlgol.cli.main())"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "needs a Python with the sqlite3 module" in line) == (1, True)


def test_work_is_kept_when_the_memory_budget_is_spent():
    user = Window("random:1000x1000:0.5:1", cell_size=8)
    user.drag((0, 0))
    user.press("space")
    _store.set_budget(1 << 16)
    try:
        assert user.recovery.close() is None
    finally:
        _store.set_budget(_store.default_budget())
    assert Window.reopening().pattern == user.pattern
