"""The window is honest about what went wrong, and goes on."""

import threading

import pytest

import wlgol
from tests.app import fakes
from tests.app.driver import Driver
from tests.engines.helpers import leave_room
from wlgol.desktop.workers import WorkerThread
from wlgol.store import _store
from wlgol.watch import checkpoint


@pytest.fixture
def user(tmp_path):
    path = tmp_path / "folder/work.rle"
    path.parent.mkdir()
    wlgol.save(wlgol.load("glider"), path)
    user = Driver(path)
    user.path = path
    user.drag((9, 9))
    return user


def remove_folder(user):
    user.path.unlink()
    user.path.parent.rmdir()


def test_quitting_waits_for_a_save_and_asks_nothing(user):
    user.held_jobs = []
    user.press("ctrl+s", "ctrl+q")
    assert user.is_open
    user.release_jobs()
    assert (user.is_open, user.session.close()) == (False, [])
    assert wlgol.load(user.path).population == 6


@pytest.mark.parametrize("slow", [False, True])
def test_after_a_failed_save_it_stays_and_quits_on_a_second_request(user, slow):
    remove_folder(user)
    user.held_jobs = [] if slow else None
    user.press("ctrl+s", "ctrl+q")
    if slow:
        user.release_jobs()
    assert user.is_open
    assert all(words in user.message for words in ("work.rle was not saved", "Quit again"))
    user.press("ctrl+q")
    (failure,) = user.session.close()
    assert (user.is_open, "not saved" in failure) == (False, True)


def test_a_later_save_makes_up_for_a_failed_one(user, tmp_path):
    remove_folder(user)
    user.press("ctrl+s", "ctrl+q")
    user.save_as(tmp_path / "elsewhere.rle")
    user.press("ctrl+q")
    assert (user.is_open, user.session.close()) == (False, [])


def test_failed_recovery_holds_up_the_first_quit_but_not_a_signal():
    class FullDisk(fakes.NoRecovery):
        flush = close = lambda self: "No space"

    user, signalled = Driver(recovery=FullDisk), Driver(recovery=FullDisk)
    signalled.desktop.loop.terminated = True
    user.press("ctrl+q")
    signalled.press("ctrl+q")
    assert (user.is_open, user.message.startswith("No space")) == (True, True)
    assert (signalled.is_open, signalled.session.close()) == (False, ["No space"])


@pytest.mark.parametrize(
    ("stops_in_time", "message", "population"),
    [(True, "Not saved", 5), (False, "Saved work.rle", 6)],
)
def test_not_saved_is_said_only_if_it_is_true(user, stops_in_time, message, population):
    def write(pattern, path):
        if stops_in_time:
            checkpoint()
        path.write_text("6o!")
        return ()

    user.disk.write, user.held_jobs = write, []
    user.press("ctrl+s")
    user.held_jobs[0].report(None)
    user.press("escape")
    assert user.message is None
    user.release_jobs()
    assert (user.message, wlgol.load(user.path).population) == (message, population)


def test_a_bug_in_a_job_is_reported_and_the_window_goes_on():
    bugs = []
    user = Driver("glider", report_bug=bugs.append)
    user.tab.edit(lambda pattern: 1 / 0)
    user.turn()
    assert (list(map(type, bugs)), "bug in wlgol" in user.message) == ([ZeroDivisionError], True)
    user.drag((9, 9))
    assert user.pattern.population == 6


def test_a_worker_thread_outlives_a_task_that_raises(capsys):
    ran, thread = threading.Event(), WorkerThread("test")
    thread.submit(lambda: 1 / 0)
    thread.submit(ran.set)
    thread.close()
    assert ("ZeroDivisionError" in capsys.readouterr().err, ran.is_set()) == (True, True)


def test_a_refusal_does_not_count_for_later_work(user):
    remove_folder(user)
    user.press("ctrl+s", "ctrl+q")
    user.drag((12, 9))
    user.press("ctrl+q")
    assert user.is_open


def test_a_run_that_reaches_the_memory_limit_stops_and_says_so():
    user = Driver(wlgol.load("random:64x64:0.5:1", rule="Seeds"), engine="tiles")
    user.tab.player.clock.set_rate(1e6, 0)
    user.press("enter")
    leave_room(1 << 20)
    try:
        while user.tab.player.running:
            user.wait(0.02)
    finally:
        _store.set_budget(_store.default_budget())
    assert all(words in user.message for words in ("Paused at generation", "--max-memory"))


@pytest.mark.parametrize("behind_an_edit", [False, True])
def test_typed_comments_reach_recovery_when_the_window_ends_unasked(user, behind_an_edit):
    kept = []
    user.session.recovery.close = lambda: kept.append(user.pattern)
    if behind_an_edit:
        user.held_jobs = []
        user.drag((12, 9))
    user.press("ctrl+i")
    user.type("Unfinished")
    user.session.close()
    assert ("Unfinished" in kept[0].comments[0], kept[0].population) == (True, 6 + behind_an_edit)


@pytest.mark.parametrize("ending", ["done", "error", "escape"])
def test_an_edit_reports_how_it_ended(ending):
    user, reports = Driver(wlgol.load("glider", rule="Life:P8,8")), []
    distance, user.held_jobs = 99 if ending == "error" else 1, []
    user.tab.edit(
        lambda old: old.translate(distance, 0), lambda: reports.append("done"), reports.append
    )
    user.press(*["escape"] * (ending == "escape"))
    user.turn()
    user.release_jobs()
    assert reports == ["done" if ending == "done" else user.message]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("none/a.rle", "no such folder"), ("a.docx", "the name must"), ("file/a.rle", "not a dir")],
)
def test_a_failed_save_is_told_in_a_sentence(tmp_path, name, cause):
    (tmp_path / "file").touch()
    user = Driver("glider")
    user.save_as(tmp_path / name)
    assert user.message.startswith(f"Could not write {tmp_path / name}: {cause}")
