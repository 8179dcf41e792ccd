import wlgol
from tests.app.driver import Driver
from wlgol.desktop.disk import Disk
from wlgol.desktop.folders import pattern_folder


def test_the_library_lists_the_users_folder_and_golly_with_reasons():
    (pattern_folder() / "ships").mkdir(parents=True)
    wlgol.save(wlgol.load("lwss"), pattern_folder() / "ships/mine.rle")
    (pattern_folder() / "empty.rle").write_text("")
    items = {(item.section, item.title): item for item in Disk().list_library()}
    assert items["Yours", "mine.rle"].detail == "ships, B3/S23, Lightweight spaceship"
    assert items["Golly", "metapixel-galaxy.mc.gz"].runnable
    assert items["Golly", "Langtons-Loops.rle"].runnable
    empty = items["Yours", "empty.rle"]
    assert (empty.runnable, "empty" in empty.detail) == (False, True)
    user = Driver(library=lambda: list(items.values()))
    user.answer("/", "empty.rle")
    assert not user.cells
    user.press("escape")
    user.answer("/", "yours")
    assert user.pattern == wlgol.load("lwss")
