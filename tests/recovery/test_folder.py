"""The folder stays in proportion, and Recent lists and deletes what is in it."""

import re
import time

import pytest

import wlgol
from tests.recovery.windows import (
    Window,
    folder_size,
    recent_patterns,
    recovery_files,
    titles,
    whole,
)
from wlgol.app.tab.tab import Opened
from wlgol.desktop.disk import Disk
from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery import autosave, index, patterns, recent
from wlgol.desktop.recovery.database import reading
from wlgol.events import Button, ButtonPressed, PointerMoved

SOUP = "random:1000x1000:0.5:1"


def test_looking_and_leaving_adds_no_file():
    Window("glider").recovery.close()
    again = Window.reopening()
    again.press("]")
    again.recovery.close()
    assert len(recovery_files()) == 1
    assert Window.reopening().tab.viewport.cell_size == 10


def test_looking_at_a_pattern_again_adds_no_file():
    for name in ("pulsar", "acorn", "pulsar", "acorn"):
        user = Window(name)
        user.press("space")
        user.recovery.close()
    again = Window.reopening()
    again.press("space")
    again.recovery.close()
    assert (len(recovery_files()), Window.reopening().pattern.generation) == (2, 2)
    assert titles() == ["acorn", "pulsar"]
    assert len(list(recovery_folder().glob("window-*.json"))) <= 2


def test_one_more_cell_in_eight_million_adds_under_100_kb():
    Window("random:4000x4000:0.5:1").quit()
    before = folder_size()
    again = Window.reopening()
    again.tab.edit(lambda pattern: pattern | wlgol.Pattern.from_cells([(5000, 0)]))
    again.turn()
    again.quit()
    assert again.pattern.population > 7_990_000
    assert before > 2_000_000
    assert folder_size() - before < 100_000
    assert recent_patterns() == [again.pattern]


@pytest.mark.parametrize("start", [Window.reopening, lambda: Window(SOUP)])
def test_a_click_in_each_session_adds_no_full_copy(start):
    Window(SOUP).quit()
    copy, shown = folder_size(), []
    for x in range(6):
        user = start()
        user.tab.edit(lambda pattern, x=x: pattern | wlgol.Pattern.from_cells([(2000 + x, 0)]))
        user.turn()
        shown.append(whole(user.pattern))
        user.quit()
    assert folder_size() < 1.2 * copy
    reached = [Window(entry.load()).undo_all() for entry in recent.list_recent()]
    assert set(shown) <= {whole(pattern) for patterns in reached for pattern in patterns}


def test_steps_replace_each_other_on_disk():
    user = Window(SOUP)
    copy = folder_size()
    for _ in range(6):
        user.press("space")
        user.wait(1)
    assert folder_size() < 2 * copy


def test_a_long_drag_of_a_large_selection_keeps_only_where_it_ends():
    user = Window(SOUP, cell_size=8)
    copy, start = folder_size(), user.pattern
    user.press("ctrl+a")
    user.send(PointerMoved(*user.at(0, 0)), ButtonPressed(Button.LEFT, False))
    for x in range(1, 12):
        user.move(user.at(x, 0))
        user.wait(1)
    user.kill()
    assert folder_size() < 2 * copy
    assert Window.reopening().undo_all() == [start.translate(11, 0), start]


def test_an_edit_that_is_undone_before_it_is_written_adds_no_full_copy():
    user = Window(SOUP, cell_size=8)
    before = folder_size()
    user.drag((0, 0))
    user.press("ctrl+z")
    user.drag((1, 1))
    user.quit()
    assert len(recent.list_recent()) == 2
    assert folder_size() - before < 20_000


def test_full_copies_bound_the_rows_that_opening_reads():
    user = Window()
    for x in range(300):
        user.drag((x % 50, x // 50))
    user.quit()
    with reading(recovery_files()[0]) as database:
        headers = [patterns.header_of(database, edit) for edit in patterns.present_edits(database)]
    assert 1 < sum(header.base is None for header in headers) < 10


@pytest.mark.parametrize("cap", ["MOST_UNEDITED", "MOST_BYTES_UNEDITED"])
def test_patterns_that_were_only_looked_at_are_capped_and_edited_work_is_not(cap, monkeypatch):
    still_open, edited = Window("pulsar"), Window("block")
    edited.drag((9, 9))
    edited.press("ctrl+z")
    edited.quit()
    size = recovery_files()[0].stat().st_size
    monkeypatch.setattr(recent, cap, 2 if cap == "MOST_UNEDITED" else 2.5 * size)
    for name in ("glider", "acorn", "beehive", "blinker"):
        Window(name).quit()
    assert titles() == ["blinker", "beehive", "block, edited", "pulsar"]
    assert len(recovery_files()) == 4
    still_open.quit()


def test_soups_and_pastes_are_capped_until_they_are_edited(monkeypatch):
    monkeypatch.setattr(recent, "MOST_UNEDITED", 1)
    user = Window("block")
    for name in "abcd":
        user.app.tabs.add(Opened.unsaved(wlgol.load("glider"), name))
        if name == "a":
            user.drag((9, 9))
        user.press("space", "ctrl+w")
        user.wait(autosave.TIDY_SECONDS)
        user.press("]")
    assert (titles(), len(recovery_files())) == (["d", "a, edited", "block"], 3)


def test_listing_opens_only_the_journals_that_have_changed(monkeypatch):
    monkeypatch.setattr(index, "SETTLED_SECONDS", -1)
    user = Window("glider", "block", "pulsar")
    expected, opened, reading = titles(), [], index.reading
    monkeypatch.setattr(index, "reading", lambda path: opened.append(path) or reading(path))
    assert (titles(), opened) == (expected, [])
    user.drag((9, 9))
    user.wait(1)
    assert (titles()[0], len(opened)) == ("glider, edited", 1)


@pytest.mark.parametrize("spoil", [lambda text: "", lambda text: text.replace("glider", "slider")])
def test_a_damaged_index_is_made_again(spoil, monkeypatch):
    monkeypatch.setattr(index, "SETTLED_SECONDS", -1)
    Window("glider").quit()
    path = recovery_folder() / index.INDEX
    path.write_text(spoil(path.read_text()))
    assert (titles(), "glider" in path.read_text()) == (["glider"], True)


def test_tidying_leaves_a_damaged_file_for_the_library_to_report():
    Window("glider").quit()
    recovery_files()[0].write_bytes(b"not a database" * 100)
    Window("block").quit()
    assert "is damaged" in recent.list_recent()[-1].detail


def test_tidying_spares_an_entry_that_is_edited_after_it_was_listed(monkeypatch):
    user = Window("glider")
    listed = index.summaries()
    user.drag((9, 9))
    user.quit()
    Window("block").quit()
    with monkeypatch.context() as patch:
        patch.setattr(recent, "_surplus", lambda *_: listed)
        recent.tidy()
    assert titles() == ["block", "glider, edited"]


def test_empty_tabs_leave_nothing_behind():
    user = Window("glider")
    for chord in ("ctrl+t", "ctrl+t", "ctrl+w", "ctrl+w"):
        user.press(chord)
        user.wait(2)
    user.quit()
    Window.reopening().quit()
    assert len(recovery_files()) == 1


def test_recent_gives_the_date_and_the_size():
    user = Window("glider")
    user.press("space")
    user.quit()
    (entry,) = recent.list_recent()
    assert re.fullmatch(r"\d\d \w+ \d\d:\d\d, \d+ kB, generation 1, 5 cells", entry.detail)
    assert f", {recovery_files()[0].stat().st_size / 1000:.0f} kB," in entry.detail


def test_deleting_an_entry_frees_its_space_and_spares_the_others():
    users = Window("glider", cell_size=1), Window("glider")
    users[0].press("ctrl+5")
    users[1].drag((9, 9))
    for user in users:
        user.quit()
    before = folder_size()
    small, large = recent.list_recent()
    large.delete()
    assert folder_size() < before / 2
    assert Window(small.load()).undo_all() == [users[1].pattern, wlgol.load("glider")]


def test_deleting_the_last_entry_removes_the_file_and_its_tab():
    user = Window("glider", "block")
    user.drag((9, 9))
    user.wait(2)
    entry = next(entry for entry in recent.list_recent() if entry.edited)
    with pytest.raises(wlgol.WlgolError, match="open in a tab"):
        entry.delete()
    user.quit()
    entry.delete()
    assert len(recovery_files()) == 1
    assert [tab.pattern for tab in Window.reopening().app.tabs.open] == [wlgol.load("block")]


def test_undone_edits_can_be_deleted_by_themselves():
    user = Window("block")
    user.drag((9, 9))
    user.press("ctrl+z")
    user.drag((9, 9), (10, 9))
    user.quit()
    recent.list_recent()[1].delete()
    assert titles() == ["block, edited"]
    assert [pattern.population for pattern in Window.reopening().undo_all()] == [6, 4]


@pytest.mark.parametrize("keys", [("down", "down", "down", "enter"), ("0", ".", "r")])
def test_older_work_is_listed_when_the_user_asks_for_it(monkeypatch, tmp_path, keys):
    monkeypatch.setattr(recent, "FIRST_FILES", 4)
    for number in range(7):
        wlgol.save(wlgol.Pattern.from_cells([(number, 0)]), path := tmp_path / f"{number}.rle")
        user = Window(path)
        user.drag((9, 9))
        user.quit()
        time.sleep(0.01)  # file times are coarse
    user = Window(recent=Disk().list_recent)
    user.press("/")
    assert user.app.panels.current.choices[3].row.detail == "Over 4 patterns"
    user.press(*keys)
    assert "0.rle, edited" in [choice.row.title for choice in user.app.panels.current.choices]
