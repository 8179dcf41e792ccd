"""Looking through the library, soups and files leaves few tabs, and moves nothing by itself."""

import pytest

import wlgol
from tests.app.driver import Driver
from tests.app.test_panels import item, titles
from wlgol import events


def names(user):
    return [tab.document.name for tab in user.app.tabs.open]


@pytest.mark.parametrize("search", ["", "glider"])
def test_no_row_moves_while_the_library_loads(search):
    recent = item("glider, edited", on_top=True)._replace(section="Recent")
    user = Driver(recent=lambda: [recent], library=lambda: [item("glider.rle")])
    user.held_jobs = []
    user.press("/")
    user.type(search)
    seen = [titles(user)]
    while user.held_jobs:
        job = user.held_jobs.pop(0)
        job.finish(job.task.work())
        user.move((5, 300))
        seen.append(titles(user))
    assert all(rows == seen[-1][: len(rows)] for rows in seen)
    assert len(set(map(len, seen))) == 3


def test_the_library_remembers_its_row():
    user = Driver(library=lambda: [item(f"{number}.rle") for number in range(40)])
    user.press("/")
    user.type(".rle")
    user.press(*["down"] * 30, "enter", "/", "down", "enter")
    assert names(user) == ["31.rle"]


def test_a_preview_gives_way_to_the_next_until_it_is_edited():
    user = Driver("block")
    user.answer("/", "pulsar")
    user.press("space")
    user.answer("/", "acorn")
    assert names(user) == ["block", "acorn"]
    user.drag((20, 9))
    user.answer("/", "copperhead")
    user.press("ctrl+shift+t")
    assert names(user) == ["block", "acorn", "copperhead", "pulsar"]


def test_the_library_shows_a_tab_that_is_open_already():
    user = Driver("acorn", "block")
    user.press("space", "ctrl+tab")
    user.answer("/", "acorn")
    assert (names(user), user.pattern.generation) == (["acorn", "block"], 1)


def test_soups_share_a_tab_until_one_is_saved_and_the_prompt_remembers(tmp_path):
    user = Driver("block")
    user.press("ctrl+shift+n")
    user.type("20x20")
    user.press("down", "enter")
    first = user.pattern
    user.press("ctrl+shift+n", "enter")
    assert (names(user), user.pattern != first) == (["block", "Soup"], True)
    assert user.pattern.find(user.pattern.rotate(2))
    assert max(user.pattern.bbox[2:]) <= 20
    user.save_as(tmp_path / "good.rle")
    user.press("ctrl+shift+n", "enter")
    assert names(user) == ["block", "good.rle", "Soup"]


def test_a_file_of_several_patterns_asks_which(tmp_path):
    path = tmp_path / "many.rle"
    path.write_text("#N Bar\nx = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n#N Dot\nx = 1, y = 1\no!\n")
    user = Driver()
    user.send(events.FileDropped(str(path)))
    assert titles(user) == ["Bar", "Pattern 2", "Dot"]
    user.press("down", "enter")
    assert (user.pattern, user.app.panels.current) == (wlgol.load("block"), None)


def test_files_that_are_dropped_together_all_open(tmp_path):
    for name in "ac":
        (tmp_path / name).write_text("3o!")
    user = Driver()
    user.turn(*(events.FileDropped(str(tmp_path / name)) for name in "abc"))
    assert names(user) == ["a", "c"]
