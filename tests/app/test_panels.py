import pytest
from PIL import Image, ImageSequence

import wlgol
from tests.app.driver import Driver
from wlgol.app.actions import ACTIONS, ARROWS, FAR_ARROWS, TITLE_BAR
from wlgol.app.panels.information import COPY_APGCODE
from wlgol.app.panels.rules import PRESETS
from wlgol.app.storage import LibraryItem
from wlgol.app.tab.tab import Opened
from wlgol.view.chrome.part import SCROLLBAR
from wlgol.view.chrome.picker import BACK

GLIDER, BLOCK = wlgol.load("glider"), wlgol.load("block")


def titles(user):
    return [choice.row.title for choice in user.app.panels.current.choices]


def item(title, **fields):
    return LibraryItem(title, "Yours", "", lambda: Opened.of(BLOCK, title), **fields)


@pytest.mark.parametrize("chord", ["i", "?", "/", "f10", "c", "ctrl+i"])
def test_a_click_outside_a_panel_closes_it_and_draws_nothing(chord):
    user = Driver(GLIDER)
    user.press(chord)
    user.drag_pixels((3, 300))
    assert (user.app.panels.current, user.pattern) == (None, GLIDER)


def test_the_menu_is_short_and_its_groups_hold_every_action():
    user = Driver()
    user.press("f10")
    top, found = titles(user), set()
    for index in range(3, len(top)):
        user.click(index)
        found |= {choice.choose.args[0] for choice in user.app.panels.current.choices}
        user.click(BACK)
    assert (len(top) <= 12, titles(user)) == (True, top)
    assert "script:tile" in found
    assert set(ACTIONS) - found == {
        "menu",
        "cancel",
        *(each.name for each in ARROWS + FAR_ARROWS + TITLE_BAR),
    }


def test_the_library_has_folders_and_remembers_its_place_and_search():
    user = Driver(library=lambda: [item("mine.rle", subfolder=("ships",))])
    user.press("/", "pagedown", "pagedown", "enter", "right", "escape", "/")
    assert titles(user) == ["mine.rle"]
    user.press("left", "backspace")
    assert (titles(user)[0], titles(user)[-1]) == ("Spaceships", "Yours")
    user.type("gosper")
    user.press("escape", "/")
    assert (user.app.panels.current.field.text, titles(user)[0]) == ("gosper", "Gosper glider gun")


def test_the_library_finds_authors_and_comments_with_the_best_match_first():
    items = [item("a.rle", notes="made of a zorp"), item("big-zorp.rle"), item("zorpoid.rle")]
    user = Driver(library=lambda: [*items, item("b.rle", name="Zorp")])
    user.press("/")
    user.type("zorp")
    assert titles(user) == ["b.rle", "big-zorp.rle", "zorpoid.rle", "a.rle"]


def test_while_the_library_loads_it_says_so_and_keeps_an_enter():
    user = Driver(library=lambda: [item("mine.rle")])
    user.held_jobs = []
    user.answer("/", "mine.rle")
    assert "Loading" in user.app.panels.current.remark
    user.release_jobs()
    assert (user.app.title, user.app.panels.current) == ("mine.rle – wlgol", None)


def test_the_scrollbar_drags():
    user = Driver(library=lambda: [item(f"{number}.rle") for number in range(500)])
    user.press("/")
    user.type(".rle")
    x, y = user.button(SCROLLBAR)
    user.drag_pixels((x, y - 50), (x - 500, y))
    assert 240 < user.app.panels.current.first < 250
    user.drag_pixels((x, y), (x, 2000))
    assert (user.button(499) is not None, user.cells) == (True, set())


@pytest.mark.parametrize("typed", ["highl", "HighLife", "wirew", "bosco"])
def test_a_rule_chosen_by_name_keeps_the_torus(typed):
    user = Driver(GLIDER.with_rule("Life:T60,50"))
    user.answer("ctrl+l", typed)
    name, _, grid = str(user.pattern.rule).partition(":")
    assert (name != "B3/S23", grid, user.app.panels.current) == (True, "T60,50", None)
    user.answer("ctrl+l", "B3/S23")
    assert user.pattern.rule == "B3/S23"


def test_every_preset_is_a_rule_in_its_usual_spelling():
    assert all(wlgol.Rule(rule) == rule for rule in PRESETS.values())


def test_enter_waits_for_a_rule_to_be_looked_up():
    user = Driver(GLIDER)
    user.held_jobs = []
    user.answer("ctrl+l", "star w")
    user.release_jobs()
    assert (user.pattern.rule, user.app.panels.current) == ("345/2/4", None)


def test_the_path_prompt_completes(tmp_path):
    (tmp_path / "ships").mkdir()
    for name in ("gli", "glider.rle", "gliding.rle"):
        (tmp_path / "ships" / name).write_text("3o!")
    user = Driver()
    user.press("ctrl+o")
    user.dialogs[0].unavailable()
    user.paste(f"{tmp_path}/sh")
    user.press("tab", "tab")
    assert user.app.panels.current.field.text == f"{tmp_path}/ships/gli"
    user.press("down", "down", "enter")
    assert user.app.title == "glider.rle – wlgol"


def test_information_follows_the_selection_and_copies_the_apgcode():
    user = Driver(GLIDER | BLOCK.translate(-9, 0))
    user.press("i")
    assert dict(user.app.panels.current.content.entries)["Kind"] == "ash"
    user.drag((-1, -1), (4, 4), shift=True)
    facts = dict(user.app.panels.current.content.entries)
    assert (facts["Object"], facts["Mod"], facts["Heat"]) == ("glider", "2", "4")
    assert facts["Population"] == "5"
    user.click(COPY_APGCODE)
    assert user.clipboard == "xq4_153"


def test_the_census_lists_objects_and_shows_where_they_are():
    blocks = BLOCK | BLOCK.translate(500, 0)
    user = Driver(blocks | GLIDER.translate(20, 20), cell_size=8)
    user.press("c")
    assert [choice.row[:2] for choice in user.app.panels.current.choices] == [
        ("block", "× 2"),
        ("glider", "× 1"),
    ]
    shown = user.scene().overlays.selection
    assert (shown.population, any(shown.contains(*cell) for cell in blocks.cells())) == (24, False)
    assert shown.bbox == (-1, -1, 504, 4)
    user.press("enter", "enter")
    assert 0 < user.at(500, 0)[0] < user.button(0)[0] - 220
    user.press("down", "shift+enter")
    assert (user.app.tools.stamps.held.title, user.scene().overlays.selection) == ("glider", None)


@pytest.mark.parametrize("chord", ["c", "i"])
def test_a_panel_does_not_cover_what_it_describes(chord):
    user = Driver("pulsar", size=(640, 480))
    user.press(chord)
    for corner in ((0, 0), (12, 12)):
        user.move(user.at(*corner))
        assert user.app.pointer.hover.cell == corner


def is_uncovered(user, box):
    left, top, width, height = box
    for corner in (left, top), (left + width - 1, top + height - 1):
        user.move(user.at(*corner))
        if user.app.pointer.hover.cell != corner or user.at(*corner)[0] < 0:
            return False
    return True


@pytest.mark.parametrize("scale", [1, 2])
def test_the_census_leaves_half_a_small_window_and_fits_the_pattern_there(scale):
    user = Driver(BLOCK | BLOCK.translate(70, 0), size=(640 * scale, 480 * scale), scale=scale)
    user.press("c")
    assert (is_uncovered(user, user.pattern.bbox), user.tab.viewport.cell_size) == (True, 4)


def test_a_visit_zooms_in_until_the_object_can_be_made_out():
    user = Driver(BLOCK | BLOCK.translate(5000, 0), size=(640, 480))
    user.press("c", "enter", "enter")
    assert (is_uncovered(user, (5000, 0, 2, 2)), user.tab.viewport.cell_size) == (True, 8)


def test_a_visit_zooms_out_until_the_object_is_whole():
    user = Driver("pulsar", size=(640, 480), cell_size=64)
    user.press("c", "enter")
    assert is_uncovered(user, user.pattern.bbox)


def test_the_census_says_why_it_cannot_be_taken():
    user = Driver(GLIDER.with_rule("Life:T20"))
    user.press("c")
    assert "bounded grid" in user.app.panels.current.remark


def test_the_name_author_and_comments_are_edited_as_one_step():
    user = Driver(wlgol.loads("#N Old\n#C one\nbo$2bo$3o!"))
    user.press("space", "ctrl+i")
    user.type("滑翔机")
    user.press("tab")
    user.type("Me")
    user.press("tab", "enter")
    user.paste("a\tb\r\nc\r\n")
    user.press("home", "backspace", "escape")
    comments = ("Name: 滑翔机", "Author: Me", "one", "a       bc")
    assert (user.pattern.comments, user.app.title) == (comments, "• 滑翔机 – wlgol")
    user.press("ctrl+r", "ctrl+c")
    assert wlgol.loads(user.clipboard).comments == comments
    user.press("ctrl+a", "ctrl+c", "escape")
    assert wlgol.loads(user.clipboard).comments == comments
    user.drag((-1, -1), (1, 4), shift=True)
    user.press("ctrl+c")
    assert wlgol.loads(user.clipboard).comments == ()
    user.press("ctrl+z", "ctrl+z")
    assert user.pattern.comments == ("Name: Old", "one")


def test_looking_at_the_comments_is_no_edit():
    user = Driver(wlgol.loads("#C one\n#N Late\no!"))
    user.press("ctrl+i", "down", "escape")
    assert not user.tab.history.undoable


@pytest.mark.parametrize("typed", ["100x80 20%", "100 × 80, 0.2", "100X80 20"])
def test_a_new_soup_has_the_chosen_size_density_and_symmetry(typed):
    user = Driver(GLIDER.with_rule("HighLife"))
    user.press("ctrl+shift+n")
    user.type(typed)
    user.click([choice.row.aside for choice in user.app.panels.current.choices].index("D4_+4"))
    soup = user.pattern
    assert (soup.bbox[2:], soup.rule, len(user.app.tabs.open)) == ((100, 80), "B36/S23", 2)
    assert soup == soup.flip_x() == soup.flip_y()
    assert 1200 < soup.population < 2000


@pytest.mark.parametrize("typed", ["64 200%", "big", "0x9"])
def test_a_bad_soup_is_explained(typed):
    user = Driver(GLIDER)
    user.answer("ctrl+shift+n", typed)
    assert (user.app.panels.current.is_error, user.pattern) == (True, GLIDER)


def test_export_gives_the_view_as_a_png_and_the_selection_as_a_looping_gif(tmp_path):
    user = Driver(wlgol.load("pulsar") | GLIDER.translate(30, 20))
    left, top, width, height = user.tab.viewport.canvas
    shown = user.picture().crop((left, top, left + width, top + height))
    user.answer("ctrl+e", "png")
    user.dialogs[-1].done(tmp_path / "view")
    user.drag((-2, -2), (14, 14), shift=True)
    user.answer("ctrl+e", "gif")
    user.dialogs[-1].done(tmp_path / user.dialogs[-1].suggested.name)
    user.turn()
    with Image.open(tmp_path / "view.png") as view, Image.open(tmp_path / "test.gif") as gif:
        assert view.convert("RGB").tobytes() == shown.tobytes()
        assert (gif.size, gif.n_frames) == ((17 * 8, 17 * 8), 3)
    assert (user.message, user.tab.document.path) == ("Exported test.gif", None)


def test_the_help_says_what_life_is_and_what_to_try():
    user = Driver()
    user.press("?")
    headings = [term for term, meaning in user.app.panels.current.content.entries if not meaning]
    assert headings[:2] == ["Conway's Game of Life", "Try this first"]


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("gosper-gun", "gun, puffer or rake"),
        ("xs34_0g89fgj3z8llljge3zx1", "still life of 34 cells"),
    ],
)
def test_the_census_describes_an_object_that_has_no_name(source, title):
    user = Driver(source)
    user.press("c")
    assert [choice.row.title for choice in user.app.panels.current.choices] == [title]


def test_a_copy_says_when_it_leaves_the_name_behind():
    user = Driver(wlgol.loads("#N Mine\nbo$2bo$3o!"))
    user.drag((-5, -5), (9, 9), shift=True)
    user.press("ctrl+c")
    assert user.message == "Copied the selection as RLE, without the name and comments"
    user.press("ctrl+a", "ctrl+c")
    assert user.message == "Copied the selection as RLE"


def test_saving_or_leaving_the_tab_keeps_what_is_being_typed(tmp_path):
    path = tmp_path / "dot.rle"
    path.write_text("o!")
    user = Driver(path, "glider")
    for name, chord in (("Saved", "ctrl+s"), ("Left", "ctrl+tab")):
        user.press("ctrl+i")
        user.type(name)
        user.press(chord)
    assert path.read_text().startswith("#N Saved\n")
    assert (user.pattern, user.app.tabs.open[0].pattern.comments) == (GLIDER, ("Name: Left",))


@pytest.mark.parametrize("keys", [(), ("ctrl+a",)])
def test_a_gif_of_a_spaceship_is_cropped_follows_it_and_loops(tmp_path, keys):
    user = Driver("copperhead")
    user.press(*keys)
    user.answer("ctrl+e", "gif")
    user.dialogs[-1].done(tmp_path / "ship.gif")
    user.turn()
    colour = tuple(user.app.context.theme.cell.to_bytes(3))
    with Image.open(tmp_path / "ship.gif") as gif:
        frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]
    shown = [next(n for n, each in frame.getcolors() if each == colour) for frame in frames]
    assert shown == [7 * 7 * user.pattern.advance(n).population for n in range(10)]
    assert max(frames[0].size) <= 20 * 8


@pytest.mark.parametrize("chord", ["i", "c"])
def test_a_panel_puts_the_camera_back_unless_the_user_has_moved_it(chord):
    user = Driver(BLOCK | BLOCK.translate(60, 0))
    viewport, before = user.tab.viewport, user.tab.viewport.camera
    user.press(chord)
    assert viewport.camera != before
    user.press("escape")
    assert viewport.camera == before
    user.press(chord)
    viewport.pan(5, 5)
    panned = viewport.camera
    user.press("escape")
    assert viewport.camera == panned


def test_keys_after_enter_in_the_rule_prompt_wait_for_the_rule():
    user = Driver(GLIDER)
    user.held_jobs = []
    user.answer("ctrl+l", "WireWorld")
    user.press("s", "s", "space")
    user.release_jobs()
    assert (user.pattern.rule, user.pattern.generation) == ("WireWorld", 1)
    assert (user.app.tools.pencil.state, user.app.panels.current) == (3, None)


def test_identify_leaves_a_gun_in_sight_in_a_small_window():
    user = Driver(wlgol.load("gosper-gun"), size=(640, 480))
    before, (x, y, width, _) = user.tab.viewport.camera, user.pattern.bbox
    user.press("i")
    for cell in (x, y), (x + width - 1, y):
        user.move(user.at(*cell))
        assert user.app.pointer.under.cell == cell
    user.press("escape")
    assert user.tab.viewport.camera == before


def test_the_form_shows_comments_that_arrive_after_it_has_opened():
    user = Driver(wlgol.load("block").with_comments(["old"]))
    user.press("ctrl+i")
    user.tab.set_comments(("new",))
    user.move(user.at(0, 0))
    user.type("Name")
    user.press("enter")
    assert user.pattern.comments == ("Name: Name", "new")
