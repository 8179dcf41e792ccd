import json
import random
import zipfile
from fractions import Fraction
from pathlib import Path

import pytest

import wlgol
from tests.app.driver import Driver
from tests.compositors import wait_until
from wlgol.desktop import recovery_file
from wlgol.desktop.disk import Disk
from wlgol.desktop.folders import pattern_folder, recovery_folder
from wlgol.desktop.recovery import Recovery, recovery_files, reopen_latest
from wlgol.store import _store


class Window(Driver):
    def __init__(self, pattern=None, **options):
        super().__init__(pattern, recovery=Recovery, **options)
        self.recovery = self.session.recovery

    @staticmethod
    def reopening():
        return Window(reopen_latest()[0])

    def finish_writing(self):
        wait_until(lambda: self.turn() or not self.recovery._writing)


def test_an_edit_is_written_at_once_and_later_ones_after_a_pause():
    user = Window()
    user.drag((0, 0))
    user.drag((5, 5))
    user.finish_writing()
    assert reopen_latest()[0].state.pattern.population == 1
    assert 0 < user.recovery.deadline < 1
    user.wait(user.recovery.deadline)
    user.finish_writing()
    assert reopen_latest()[0].state.pattern.population == 2
    assert user.recovery.deadline is None


@pytest.mark.parametrize("rule", ["Life", "345/2/4:K40*,30", "B03/S23"])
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


def test_nothing_is_written_over_other_work():
    first = Window()
    first.drag((0, 0), (2, 0))
    first.answer("/", "pulsar")
    first.recovery.close()
    twins = Window.reopening(), Window.reopening()
    for length, twin in enumerate(twins):
        twin.drag((20, 20), (20 + length, 20))
        twin.recovery.close()
    recent = [
        item.load().state.pattern.population
        for item in Disk().list_library()
        if item.section == "Recent"
    ]
    assert sorted(recent) == [3, 48, 49, 50]


def test_looking_and_leaving_adds_no_file():
    Window().recovery.close()
    assert not recovery_files()
    Window("glider").recovery.close()
    again = Window.reopening()
    again.press("]")
    again.recovery.close()
    assert len(recovery_files()) == 1
    assert Window.reopening().tab.viewport.cell_size == 10


def newer(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("wlgol.json", json.dumps({"version": recovery_file.VERSION + 1}))


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda path: path.write_bytes(b""), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-40]), "is damaged"),
        (newer, "is from a newer wlgol"),
    ],
)
def test_an_unreadable_file_is_set_aside_and_the_one_before_opens(spoil, reason):
    for name in ("block", "glider"):
        Window(name).recovery.close()
    path = next(path for path in recovery_files() if recovery_file.summarise(path).name == "glider")
    spoil(path)
    spoilt = path.read_bytes()
    opened, (message,) = reopen_latest()
    assert (opened.state.document.name, reason in message) == ("block", True)
    assert Path(message.split("kept as ")[1]).read_bytes() == spoilt


def test_any_damage_is_noticed_or_harmless():
    Window("gosper-gun").recovery.close()
    (path,) = recovery_files()
    whole, generator = path.read_bytes(), random.Random(3)
    for index in range(len(whole)):
        data = bytearray(whole)
        data[index] ^= generator.randrange(1, 256)
        path.write_bytes(data)
        try:
            pattern = recovery_file.decode(path).state.pattern
        except recovery_file.UnreadableError:
            continue
        assert pattern == wlgol.load("gosper-gun")


def test_a_file_of_version_1_opens_whole():
    opened = recovery_file.decode(Path(__file__).parents[1] / "data/recovery-1.wlgol")
    state, start = opened.state, wlgol.loads("bo$2bo$3o!", rule="HighLife")
    edit = start.advance(4) | wlgol.loads("3o!", rule="HighLife").translate(-9, -9)
    assert (state.start.pattern, state.now.edit, state.pattern) == (start, edit, edit.advance(3))
    assert (state.pattern.generation, state.pattern.comments) == (7, ("A comment",))
    assert (state.document.name, state.document.path) == ("a.rle", Path("/patterns/a.rle"))
    assert state.is_edited
    assert opened.view == (Fraction(3, 2), Fraction(-7, 4), 8)


def test_a_folder_that_cannot_be_written_is_reported():
    recovery_folder().parent.mkdir(parents=True)
    recovery_folder().write_text("a file in the way")
    user = Window()
    user.drag((0, 0))
    user.finish_writing()
    assert "not being kept" in user.message
    assert "not being kept" in user.recovery.close()


def test_the_shelves_list_the_users_folder_and_golly_with_reasons():
    (pattern_folder() / "ships").mkdir(parents=True)
    wlgol.save(wlgol.load("lwss"), pattern_folder() / "ships/mine.rle")
    items = {(item.section, item.title): item for item in Disk().list_library()}
    assert items["Yours", "mine.rle"].detail == "ships, B3/S23"
    assert items["Golly", "metapixel-galaxy.mc.gz"].runnable
    loops = items["Golly", "Langtons-Loops.rle"]
    assert (loops.runnable, "rule tables are not supported" in loops.detail) == (False, True)
    user = Driver(library=lambda: list(items.values()))
    user.answer("/", "Langtons-Loops.rle")
    assert not user.cells
    user.press("escape")
    user.answer("/", "yours")
    assert user.pattern == wlgol.load("lwss")


def test_looking_at_a_pattern_again_adds_no_file():
    user = Window()
    for name in ("pulsar", "acorn", "pulsar", "acorn"):
        user.answer("/", name)
        user.press("space")
    user.recovery.close()
    again = Window.reopening()
    again.press("space")
    again.recovery.close()
    assert (len(recovery_files()), Window.reopening().pattern.generation) == (2, 2)


def test_a_document_is_kept_as_it_was_left():
    user = Window()
    user.held_jobs = []
    user.drag((0, 0), (9, 0))
    user.press("ctrl+n")
    user.release_jobs()
    user.recovery.close()
    assert [recovery_file.summarise(path).population for path in recovery_files()] == [0, 10]


def test_work_is_kept_when_the_memory_budget_is_spent():
    user = Window("random:1000x1000:0.5:1")
    _store.set_budget(1 << 16)
    try:
        assert user.recovery.close() is None
    finally:
        _store.set_budget(_store.default_budget())
    assert Window.reopening().pattern == user.pattern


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
