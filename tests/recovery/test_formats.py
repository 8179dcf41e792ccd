"""Stored files of each version open whole, and those that cannot be read are set aside."""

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
from tests.recovery.windows import Window, full_disk, whole
from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery import format1, recent, writer
from wlgol.desktop.recovery.branch import DeletedError, open_branch
from wlgol.desktop.recovery.folder import VERSION, UnreadableError, recovery_files
from wlgol.desktop.recovery.reopening import reopen_tabs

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
    assert [entry.title for entry in recent.entries()] == ["a.rle, edited"] * 2
    again, old = Window.reopening(), format1.read(path).state
    assert list(map(whole, again.undo_all())) == [whole(user.pattern), whole(old.pattern)]
    again.press("ctrl+r")
    assert again.pattern == old.start.pattern
    recent.entries()[-1].delete()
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
    (undone,) = (entry for entry in recent.entries() if entry.undone)
    assert set(undone.load().state.pattern.cells()) == {(0, 0), (1, 1)}

    assert (third.pattern.generation, third.pattern[0, 0]) == (2**100, 255)
    assert third.player.clock.rate == math.inf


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
    (opened,), _, (message,) = reopen_tabs()
    assert (opened.document.name, reason in message) == ("block", True)
    assert Path(message.split("kept as ")[1]).read_bytes() == spoilt


@pytest.mark.parametrize(("spoil", "reason"), [(halved, "is damaged"), (newer_list, "newer wlgol")])
def test_an_unreadable_list_of_tabs_is_set_aside_and_the_last_work_opens(spoil, reason):
    Window("block").quit()
    spoil(next(recovery_folder().glob("window-*.json")))
    (opened,), _, (message,) = reopen_tabs()
    assert (opened.document.name, reason in message) == ("block", True)
    assert Path(message.split("kept as ")[1]).exists()


def test_a_file_that_was_set_aside_is_never_replaced_by_another():
    for contents in (b"first" * 99, b"second" * 99):
        Window("glider").quit()
        recovery_files()[0].write_bytes(contents)
        (entry,) = recent.entries()
        assert (entry.readable, "is damaged" in entry.detail) == (False, True)
    kept = {path.read_bytes() for path in recovery_folder().glob("*.unreadable")}
    assert kept == {b"first" * 99, b"second" * 99}


def test_a_journal_whose_first_write_failed_is_not_called_damaged(monkeypatch):
    with full_disk(5000), monkeypatch.context() as patch:
        patch.setattr(writer, "prune", lambda messages: None)  # as if it was killed first
        Window("glider").kill()
    assert (len(recovery_files()), recent.entries(), reopen_tabs()) == (1, [], ((), 0, ()))
    Window("block").quit()
    assert len(recovery_files()) == 1


def flipped(whole_file, indexes):
    generator = random.Random(3)
    for index in indexes:
        data = bytearray(whole_file)
        data[index] ^= generator.randrange(1, 256)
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
    (path,), branch = recovery_files(), user.tab.history.branch.id
    data, noticed = path.read_bytes(), 0
    in_use = [index for index, byte in enumerate(data) if byte]
    for damaged in flipped(data, [*range(100), *in_use[::3]]):
        path.write_bytes(damaged)
        try:
            pattern = open_branch(path, branch).state.pattern
        except (UnreadableError, DeletedError):
            noticed += 1
            continue
        assert whole(pattern) == whole(user.pattern)
    assert noticed > 300
