"""Stored files of each version open whole, and those that cannot be read are set aside."""

import errno
import json
import math
import random
import shutil
import sqlite3
import zipfile
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest

import wlgol
from tests.recovery.faults import full_disk
from tests.recovery.windows import Window, recovery_files, titles, whole
from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery import format1, recent
from wlgol.desktop.recovery.folder import VERSION, DeletedError, UnreadableError
from wlgol.desktop.recovery.loading import open_entry
from wlgol.desktop.recovery.reopening import Reopening

DATA = Path(__file__).parents[1] / "data"
VERSION_1 = DATA / "recovery-1.wlgol"


def install(path):
    recovery_folder().mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(path, recovery_folder()))


def test_a_file_of_version_1_opens_whole():
    opened = format1.read(VERSION_1)
    state, start = opened.state, wlgol.loads("bo$2bo$3o!", rule="HighLife")
    edit = start.advance(4) | wlgol.loads("3o!", rule="HighLife").translate(-9, -9)
    assert (state.start.pattern, state.now.edit, state.pattern) == (start, edit, edit.advance(3))
    assert (state.pattern.generation, state.pattern.comments) == (7, ("A comment",))
    assert (opened.document.name, opened.document.path) == ("a.rle", Path("/patterns/a.rle"))
    assert opened.document.is_edited(state)
    assert opened.view == (Fraction(3, 2), Fraction(-7, 4), 8)


def test_a_file_of_version_1_is_left_as_it_is_and_its_work_goes_on_in_a_journal():
    path = install(VERSION_1)
    before = path.stat().st_mtime_ns
    user = Window.reopening()
    user.drag((9, 9))
    user.quit()
    assert (path.read_bytes(), path.stat().st_mtime_ns) == (VERSION_1.read_bytes(), before)
    assert [entry.title for entry in recent.list_recent()] == ["a.rle, edited"] * 2
    again, old = Window.reopening(), format1.read(path).state
    assert list(map(whole, again.undo_all())) == [whole(user.pattern), whole(old.pattern)]
    again.press("ctrl+r")
    assert again.pattern == old.start.pattern
    recent.list_recent()[-1].delete()
    assert not path.exists()


def test_the_files_of_version_2_open_whole():
    for path in (DATA / "recovery-2").iterdir():
        install(path)
    user = Window.reopening()
    first, second, third = user.app.tabs.open
    assert user.tab is second

    start = wlgol.load("random:400x400:0.5:1", rule="HighLife").with_comments(["A comment"])
    edit = start.advance(4) | wlgol.Pattern.from_cells([(300, 0)], "HighLife")
    document, rate = first.document, first.player.clock.rate
    assert whole(first.pattern) == whole(edit.advance(3))
    assert (document.name, document.path) == ("a.rle", Path("/patterns/a.rle"))
    assert (first.is_edited, first.state.selection.box, rate) == (True, (1, 2, 3, 4), 30)
    assert first.viewport.saved_view == (Fraction(3, 2), Fraction(-7, 4), 8)
    user.app.tabs.switch_to(first)
    assert list(map(whole, user.undo_all()[1:])) == list(
        map(whole, [edit, start.advance(4), start])
    )
    assert not first.is_edited

    drift = wlgol.Rule.from_file(DATA / "Drift.rule")
    assert second.pattern == wlgol.Pattern.from_cells([(0, 0), (2, 2)], drift)
    assert second.pattern.advance(1)[3, 2] == 2
    user.app.tabs.switch_to(second)
    user.press("ctrl+shift+z")
    assert set(user.pattern.cells()) == {(0, 0), (2, 2), (3, 3)}
    (undone,) = (entry for entry in recent.list_recent() if "undone" in entry.title)
    assert set(undone.load().state.pattern.cells()) == {(0, 0), (1, 1)}

    assert (third.pattern.generation, third.pattern[0, 0]) == (2**100, 255)
    assert third.player.clock.rate == math.inf


def install_runs():
    """Release 1.1 stored these edits as runs of the rule, and dropped the closed gun's cache."""
    for path in (DATA / "recovery-2-runs").iterdir():
        install(path)
    soup, edits = wlgol.load("random:240x240:0.5:1").with_rule("345/2/4"), []
    for x in (200, 210, 220):
        soup = soup.advance(1) | wlgol.Pattern.from_cells([(x, 0)], soup.rule)
        edits.append(soup)
    return edits


def names(user):
    return [tab.document.name for tab in user.app.tabs.open]


def test_edits_that_were_stored_as_runs_open_whole_but_only_after_the_first_frame():
    edits = install_runs()
    user = Window.reopening(held_jobs=[])
    assert (names(user), user.scene() is not None) == (["gosper-gun", "Soup"], True)
    user.release_jobs()
    assert names(user) == ["gosper-gun", "random:240x240:0.5:1", "Soup"]
    assert whole(user.pattern) == whole(edits[-1].advance(1))
    assert list(map(whole, user.undo_all()[1:6:2])) == list(map(whole, edits[::-1]))


@pytest.mark.parametrize("cancels", [False, True])
def test_a_late_tab_outlives_a_window_that_ends_first_unless_it_is_cancelled(cancels):
    install_runs()
    user = Window.reopening(held_jobs=[])
    user.press(*["escape"] * cancels)
    user.quit()
    assert len(names(Window.reopening())) == 3 - cancels
    assert "random:240x240:0.5:1, edited" in titles()


def test_a_late_tab_does_not_take_the_place_of_one_that_is_being_drawn_in():
    install_runs()
    user = Window.reopening(held_jobs=[])
    late, user.held_jobs = user.held_jobs, None
    user.drag((0, 0))
    user.held_jobs = late
    user.release_jobs()
    assert (len(names(user)), user.tab.document.name) == (3, "gosper-gun")


def test_a_run_whose_cache_was_dropped_opens_exactly_or_at_its_last_edit():
    install_runs()
    entries = {entry.title: entry for entry in recent.list_recent()}
    run, edit = (entries[f"gosper-gun, {kind}"] for kind in ("edited", "last edit"))
    assert (run.detail.endswith("generation 200,000, 33,387 cells"), run.light) == (True, False)
    drawn = edit.load().state.pattern
    assert (drawn.generation, drawn.population) == (0, 39)
    user = Window(run.load())
    assert whole(user.pattern) == whole(drawn.advance(200_000))
    assert "gosper-gun, last edit" not in titles(), "what has been computed is stored"


def test_a_soup_that_was_listed_as_edited_by_an_earlier_release_stays_so():
    install_runs()
    user = Window.reopening()
    user.press("ctrl+tab", "space")
    user.quit()
    assert titles()[0] == "Soup, edited"


def test_a_file_of_version_1_that_cannot_be_read_just_now_is_left_alone(monkeypatch):
    def fail(path):
        raise OSError(errno.EIO, "Input/output error")

    path = install(VERSION_1)
    monkeypatch.setattr(Path, "read_bytes", fail)
    (entry,) = recent.list_recent()
    assert (entry.detail, path.exists()) == ("Input/output error", True)


def newer_journal(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA user_version = {VERSION + 1}")


def newer_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("wlgol.json", json.dumps({"version": VERSION + 1}))


def newer_list(path):
    path.write_text(json.dumps({"version": VERSION + 1}))


def emptied(path):
    path.write_bytes(b"")


def halved(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize(
    ("suffix", "spoil", "reason"),
    [
        *[
            (suffix, spoil, "is damaged")
            for suffix in (".sqlite", ".wlgol")
            for spoil in (emptied, halved)
        ],
        (".sqlite", newer_journal, "is from a newer wlgol"),
        (".wlgol", newer_zip, "is from a newer wlgol"),
    ],
)
def test_an_unreadable_file_is_set_aside_and_the_one_before_opens(suffix, spoil, reason):
    Window("block").quit()
    if suffix == ".sqlite":
        Window("glider").quit()
    else:
        next(recovery_folder().glob("window-*.json")).unlink()
        install(VERSION_1)
    path = recovery_files()[0]
    spoil(path)
    spoilt = path.read_bytes()
    reopening = Reopening()
    (opened,), (message,) = reopening.tabs, reopening.messages
    assert (opened.document.name, reason in message) == ("block", True)
    assert Path(message.split("kept as ")[1]).read_bytes() == spoilt


@pytest.mark.parametrize(("spoil", "reason"), [(halved, "is damaged"), (newer_list, "newer wlgol")])
def test_an_unreadable_list_of_tabs_is_set_aside_and_the_last_work_opens(spoil, reason):
    Window("block").quit()
    spoil(next(recovery_folder().glob("window-*.json")))
    reopening = Reopening()
    (opened,), (message,) = reopening.tabs, reopening.messages
    assert (opened.document.name, reason in message) == ("block", True)
    assert Path(message.split("kept as ")[1]).exists()


def test_a_file_that_was_set_aside_is_never_replaced_by_another():
    for contents in (b"first" * 99, b"second" * 99):
        Window("glider").quit()
        recovery_files()[0].write_bytes(contents)
        (entry,) = recent.list_recent()
        assert (entry.runnable, "is damaged" in entry.detail) == (False, True)
    kept = {path.read_bytes() for path in recovery_folder().glob("*.unreadable")}
    assert kept == {b"first" * 99, b"second" * 99}


def test_a_journal_whose_first_write_failed_is_not_called_damaged():
    with full_disk(5000):
        Window("glider").kill()
    assert (len(recovery_files()), titles(), Reopening().messages) == (1, [], [])
    Window("glider").quit()
    assert (len(recovery_files()), titles()) == (1, ["glider"])


def flipped(whole_file, offsets):
    generator = random.Random(3)
    for offset in offsets:
        data = bytearray(whole_file)
        data[offset] ^= generator.randrange(1, 256)
        yield data


def test_any_damage_to_version_1_is_noticed_or_harmless():
    path, expected = install(VERSION_1), format1.read(VERSION_1).state.pattern
    data = path.read_bytes()
    for damaged in flipped(data, range(len(data))):
        path.write_bytes(damaged)
        try:
            pattern = format1.read(path).state.pattern
        except UnreadableError:
            continue
        assert pattern == expected


def test_any_damage_to_a_journal_is_noticed_or_harmless():
    user = Window("gosper-gun")
    user.drag((9, 19))
    user.press("space")
    user.quit()
    (path,), branch = recovery_files(), user.tab.history.storage.id
    data, noticed = path.read_bytes(), 0
    in_use = [offset for offset, byte in enumerate(data) if byte]
    for damaged in flipped(data, [*range(100), *in_use[::3]]):
        path.write_bytes(damaged)
        try:
            pattern = open_entry(path, branch).state.pattern
        except (UnreadableError, DeletedError):
            noticed += 1
            continue
        assert whole(pattern) == whole(user.pattern)
    assert noticed > 300
