from pathlib import Path
from zipfile import ZipFile

import pytest

import wlgol
from tests.app.driver import Driver
from wlgol import events

GLIDER_RLE = "#C a note\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"


@pytest.fixture
def glider_file(tmp_path):
    path = tmp_path / "glider.rle"
    path.write_text(GLIDER_RLE)
    return path


def suggestions(user):
    return [dialog.suggested for dialog in user.dialogs if dialog.save]


def test_copy_gives_plain_rle_with_the_rule():
    user = Driver(wlgol.load("glider", rule="HighLife").advance(40))
    user.drag((10, 10), (12, 12), shift=True)
    user.press("ctrl+c")
    assert user.clipboard == "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n"


def test_cut_copies_and_clears_in_one_step():
    user = Driver("glider")
    user.press("ctrl+a", "ctrl+x")
    assert (user.cells, wlgol.loads(user.clipboard)) == (set(), wlgol.load("glider"))
    user.press("ctrl+z")
    assert user.pattern == wlgol.load("glider")


def test_a_cut_too_large_to_copy_loses_nothing():
    user = Driver(Path(__file__).parents[1] / "data/cases/huge.mc.gz")
    before = user.pattern
    user.press("ctrl+a", "ctrl+x")
    assert (user.pattern, user.effects) == (before, [])
    assert user.app.context.message.tone == "error"


def test_a_paste_on_an_empty_universe_opens_with_its_rule():
    user = Driver()
    user.paste("#C hello\nx = 2, y = 2, rule = /2/3\n2A$2B!")
    assert (user.pattern.rule, user.pattern[0, 1]) == ("/2/3", 2)
    assert (user.pattern.comments, user.tab.is_edited) == (("hello",), True)


def test_a_paste_with_no_rule_takes_the_one_in_use():
    user = Driver(wlgol.Pattern("/2/3"))
    user.paste("2A$2B!")
    assert (user.pattern.rule, user.pattern[0, 1], user.message) == ("/2/3", 2, None)


def test_a_paste_in_another_rule_says_so():
    user = Driver("block")
    user.paste("x = 3, y = 1, rule = B36/S23\n3o!")
    assert user.message == "The paste is in B36/S23, but the rule here is B3/S23"
    assert user.app.tools.stamps.held is not None


@pytest.mark.parametrize("data", [b"Dear all, see below.", b"\x89PNG\r\n\x1a\n\0\0", b"", b"!"])
def test_a_bad_paste_changes_nothing(data):
    user = Driver("glider")
    before = user.tab.state
    user.paste(data)
    assert user.app.context.message.tone == "error"
    assert (user.tab.state, user.app.tools.stamps.held) == (before, None)


def test_a_bad_paste_is_explained_in_words():
    user = Driver()
    user.paste("Dear all, see below.")
    assert user.message.startswith("Could not paste: this text is not a pattern")


def test_a_dropped_file_opens_beside_the_work(glider_file):
    user = Driver("block")
    user.send(events.FileDropped(str(glider_file)))
    assert user.app.title == "glider.rle – wlgol"
    user.press("ctrl+w")
    assert (user.app.title, user.pattern.population) == ("block – wlgol", 4)


def test_saving_keeps_comments_and_clears_the_mark_in_the_title(glider_file):
    user = Driver(glider_file)
    user.drag((8, 8))
    assert (user.app.title, glider_file.read_text()) == ("• glider.rle – wlgol", GLIDER_RLE)
    user.press("ctrl+s")
    saved = wlgol.load(glider_file)
    assert (saved, saved.comments) == (user.pattern, ("a note",))
    assert user.app.title == "glider.rle – wlgol"
    user.press("ctrl+z")
    assert user.app.title == "• glider.rle – wlgol"


@pytest.mark.parametrize(
    ("name", "text", "change", "suggestion"),
    [
        ("a.rle", GLIDER_RLE, lambda user: user.press("space"), "a-1.rle"),
        (
            "a.rle",
            "x = 3, y = 1, rule = Life:P3,1\n9o!",
            lambda user: None,
            "a-edited.rle",
        ),
        ("a.cells", "OOO\n", lambda user: user.answer("ctrl+l", "Life:P9"), "a-edited.rle"),
        (
            "a.mcl",
            "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L 3A\n",
            lambda user: None,
            "a-edited.rle",
        ),
    ],
    ids=["another generation", "dropped cells", "a rule it cannot hold", "a format not written"],
)
def test_save_asks_for_a_new_name_rather_than_lose_something(
    tmp_path, name, text, change, suggestion
):
    path = tmp_path / name
    path.write_text(text)
    user = Driver(path)
    change(user)
    user.press("ctrl+s")
    assert path.read_text() == text
    assert suggestions(user) == [tmp_path / suggestion]


def test_the_path_prompt_asks_before_it_replaces_a_file(glider_file):
    user = Driver("block")
    user.press("ctrl+shift+s")
    user.dialogs[0].unavailable()
    user.type(str(glider_file.with_suffix("")))
    user.press("enter")
    assert glider_file.read_text() == GLIDER_RLE
    assert "exists" in user.app.panels.current.remark
    user.press("enter")
    assert wlgol.load(glider_file).population == 4


@pytest.mark.parametrize(
    "target", ["missing/a.rle", "a.png", ".", "a\0.rle", "a" * 300, "/proc/read-only.rle"]
)
def test_a_save_that_fails_says_why_and_changes_nothing(tmp_path, target):
    user = Driver()
    user.drag((0, 0))
    user.save_as(tmp_path / target)
    assert user.app.context.message.tone == "error"
    assert user.app.title == "• Untitled – wlgol"
    assert not list(tmp_path.iterdir())


def test_a_broken_file_is_named_and_changes_nothing(tmp_path):
    path = tmp_path / "broken.rle"
    path.write_text("x = 3, y = 1, rule = NoSuchTable\n3A!")
    user = Driver("glider")
    user.send(events.FileDropped(str(path)))
    assert user.message.startswith("Could not open broken.rle, at line 1: no rule is named")
    assert user.pattern == wlgol.load("glider")


def test_cutting_everything_and_pasting_it_stays_in_the_document(glider_file):
    user = Driver(glider_file)
    user.press("ctrl+a", "ctrl+x")
    user.paste(user.clipboard)
    user.drag((20, 20))
    assert (user.app.title, user.pattern.population) == ("• glider.rle – wlgol", 5)


def test_save_does_not_overwrite_what_something_else_wrote(glider_file):
    user = Driver(glider_file)
    user.press("ctrl+s", "ctrl+s")
    glider_file.write_text("3o!")
    user.press("ctrl+s")
    assert glider_file.read_text() == "3o!"
    assert suggestions(user) == [glider_file.with_name("glider-edited.rle")]


def test_a_name_with_a_version_gains_an_extension(tmp_path):
    user = Driver("glider")
    user.save_as(tmp_path / "gun v1.2")
    assert user.app.title == "gun v1.2.rle – wlgol"


def test_a_zip_of_several_asks_which_and_the_tab_takes_that_name(tmp_path):
    path = tmp_path / "parts.zip"
    with ZipFile(path, "w") as archive:
        archive.writestr("dot.rle", "o!")
        archive.writestr("still/block.rle", "2o$2o!")
    user = Driver()
    user.send(events.FileDropped(str(path)))
    user.type("block")
    user.press("enter", "ctrl+s")
    assert (user.pattern.population, user.app.title) == (4, "block.rle – wlgol")
    assert [path.name for path in suggestions(user)] == ["block.rle"]


def test_an_export_drops_both_endings_of_a_gzipped_file(tmp_path):
    wlgol.save(wlgol.load("glider"), tmp_path / "ship.mc.gz")
    user = Driver(tmp_path / "ship.mc.gz")
    user.answer("ctrl+e", "png")
    assert suggestions(user) == [tmp_path / "ship.png"]


DRIFT = (Path(__file__).parents[1] / "data/Drift.rule").read_text()
STEADY_DRIFT = DRIFT.replace("s,1,2", "s,1,1")  # state 1 stays as it is


@pytest.mark.parametrize(
    "data",
    [
        b"#O Ren\xe9\nx = 3, y = 1, rule = B3/S23\n3o!\n",
        b"Here is my find, which I like:\n\nx = 3, y = 1, rule = B3/S23\n3o!\n",
        f"x = 1, y = 1, rule = Drift\nA!\n{DRIFT}\n{DRIFT.replace('Drift', 'Other')}".encode(),
    ],
    ids=["Latin-1", "prose", "a second rule"],
)
def test_save_asks_for_a_new_name_if_the_file_was_not_read_whole(tmp_path, data):
    (path := tmp_path / "a.rle").write_bytes(data)
    user = Driver(path)
    user.drag((9, 9))
    user.press("ctrl+s")
    assert (path.read_bytes(), suggestions(user)) == (data, [tmp_path / "a-edited.rle"])


def test_save_as_refuses_a_format_that_would_lose_states(glider_file):
    (path := glider_file.with_suffix(".cells")).write_text("OO\n")
    user = Driver(wlgol.loads("x = 3, y = 1, rule = WireWorld\nABC!"))
    user.save_as(path)
    assert (path.read_text(), ".rle" in user.message) == ("OO\n", True)


@pytest.mark.parametrize("typed", ["", "Drift"])
def test_setting_a_rule_again_runs_its_edited_table(tmp_path, typed):
    (tmp_path / "Drift.rule").write_text(DRIFT)
    (tmp_path / "a.rle").write_text("x = 1, y = 1, rule = Drift\nA!")
    user = Driver(tmp_path / "a.rle")
    assert user.pattern.advance(1).to_numpy().tolist() == [[2]]
    (tmp_path / "Drift.rule").write_text(STEADY_DRIFT)
    user.answer("ctrl+l", typed)
    user.press("space")
    assert user.pattern.to_numpy().tolist() == [[1]]


def test_an_inline_table_that_differs_from_the_file_beside_it_is_reported(tmp_path):
    (tmp_path / "Drift.rule").write_text(STEADY_DRIFT)
    (tmp_path / "a.rle").write_text(f"x = 1, y = 1, rule = Drift\nA!\n{DRIFT}")
    user = Driver()
    user.send(events.FileDropped(str(tmp_path / "a.rle")))
    assert "differs from the rule file" in user.message
    user.answer("ctrl+l", "")
    assert user.pattern.advance(1).to_numpy().tolist() == [[1]]


def test_saving_names_the_file_once_when_it_says_what_was_left_out(tmp_path):
    user = Driver(wlgol.loads("3o!").translate(4, 5))
    user.save_as(tmp_path / "row.cells")
    assert user.message == "Saved row.cells, but .cells cannot hold the position (4, 5)"
