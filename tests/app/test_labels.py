"""Labels in the window: making and changing them, carrying them with cells, and drawing them."""

import subprocess
import sys
import time

import pytest
from PIL import Image, ImageChops

import wlgol
from tests.app.driver import Driver
from wlgol import events
from wlgol.events import Button
from wlgol.formats.labels import labels_in
from wlgol.trees.geometry import hull
from wlgol.view.labels import extents

GLIDER = "#N Glider\n#C A note\nbo$2bo$3o!"


def shown(user):
    """The text and the cell of each label."""
    pattern = user.pattern
    return sorted(
        (label.text(), *label.box_at(pattern.generation)[:2])
        for label in labels_in(pattern.comments)
    )


def add(user, cell, text):
    user.move(user.at(*cell))
    user.answer("l", text)


def is_drawn_at(user, cell):
    return user.app.tools.labels.at(user.at(*cell)) is not None


@pytest.fixture
def user():
    user = Driver(wlgol.loads(GLIDER))
    add(user, (10, -4), "in")
    return user


def test_adding_editing_moving_and_deleting_are_each_one_step(user):
    user.answer("l", "out")
    user.drag((10, -4), (11, -4), (14, 6))
    user.press("delete")
    assert user.pattern.comments == ("Name: Glider", "A note")
    for expected in [("out", 14, 6)], [("out", 10, -4)], [("in", 10, -4)], []:
        user.press("ctrl+z")
        assert shown(user) == expected
    assert user.pattern == wlgol.loads(GLIDER)
    assert not user.tab.history.can_undo


def test_a_label_shows_while_it_is_typed_and_esc_leaves_none(user):
    user.move(user.at(-20, 9))
    user.press("l", "a")
    assert is_drawn_at(user, (-20, 9))
    user.press("escape")
    assert not is_drawn_at(user, (-20, 9))
    assert len(shown(user)) == 1


def test_new_lines_can_be_typed_or_pasted_and_an_empty_text_deletes(user):
    user.press("l", "shift+enter")
    user.paste('a "b"\r\n#G ]]')
    user.press("enter")
    assert shown(user) == [('in\na "b"\n#G ]]', 10, -4)]
    user.press("l", "backspace", "enter")
    assert shown(user) == []


def test_too_long_a_text_is_refused_and_stays_in_the_prompt(user):
    user.press("l")
    user.paste("x" * 401)
    user.press("enter")
    assert "400 characters" in user.app.panels.current.remark
    assert shown(user) == [("in", 10, -4)]


def test_a_double_click_edits_and_a_right_click_offers_to_delete(user):
    user.drag((10, -4))
    user.drag((10, -4))
    assert user.app.panels.current.field.text == "in"
    user.press("escape")
    user.drag((10, -4), button=Button.RIGHT)
    user.move(user.at(-30, 20))
    user.click(1)
    assert (shown(user), user.pattern.population) == ([], 5)


def test_the_keyboards_cursor_places_a_label():
    user = Driver(wlgol.loads(GLIDER))
    user.press("k", "right", "right")
    user.answer("l", "here")
    assert shown(user) == [("here", *user.app.tools.cursor.cell)]


def test_hidden_labels_let_the_cells_under_them_be_drawn(user):
    user.press("shift+l")
    user.drag((10, -4))
    assert (shown(user), user.pattern[10, -4]) == ([("in", 10, -4)], 1)


def test_an_own_label_can_be_read_at_every_zoom(user):
    sprite = user.scene().layers[0].sprite
    for key in "]" * 15 + "[" * 60:
        user.move(user.at(10, -4))
        user.press(key)
        user.tab.viewport.centre_on(10, -4)
        user.turn(events.PointerLeft())
        assert user.scene().layers[0].sprite is sprite


def test_stepping_back_and_reset_keep_a_label_made_during_a_run(user):
    user.press(*["space"] * 6)
    add(user, (-9, -9), "late")
    for key in "backspace", "ctrl+r":
        user.press(key)
        assert shown(user) == [("in", 10, -4), ("late", -9, -9)]
    assert user.pattern == wlgol.loads(GLIDER)


def test_a_label_dragged_over_its_twin_leaves_it_behind(user):
    add(user, (20, -4), "in")
    user.drag((10, -4), (20, -4), (30, -4))
    assert shown(user) == [("in", 20, -4), ("in", 30, -4)]


@pytest.fixture
def selected(user):
    """With a second label on the glider's nose, and the glider selected with room around it."""
    add(user, (2, 2), "nose")
    user.drag((-4, -4), (6, 6), shift=True)
    return user


def test_labels_in_a_selection_move_turn_and_flip_with_it(selected):
    for keys, nose in (
        (["right"], (3, 2)),
        (["r"], (1, 2)),
        (["y"], (1, 0)),
        (["ctrl+space"], (1, 0)),
    ):
        selected.press(*keys)
        assert shown(selected) == [("in", 10, -4), ("nose", *nose)]
    assert selected.pattern.comments[:2] == ("Name: Glider", "A note")


def test_select_all_takes_the_labels_beside_the_cells_too(user):
    user.press("ctrl+a", "down")
    assert shown(user) == [("in", 10, -3)]


def test_clearing_takes_the_labels_of_the_cleared_part(selected):
    selected.press("shift+delete")
    assert shown(selected) == [("nose", 2, 2)]
    selected.press("ctrl+z", "delete")
    assert shown(selected) == [("in", 10, -4)]


def test_a_cut_label_comes_back_with_its_paste(selected):
    selected.press("up", "ctrl+x")
    assert shown(selected) == [("in", 10, -4)]
    assert 'LABEL 2 2 8 "nose"' in selected.clipboard
    assert "note" not in selected.clipboard
    selected.paste(selected.clipboard)
    selected.move(selected.at(-20, 10))
    assert is_drawn_at(selected, (-19, 11))
    selected.drag((-20, 10))
    assert shown(selected) == [("in", 10, -4), ("nose", -19, 11)]
    selected.press("escape", "ctrl+alt+v")
    selected.paste(selected.clipboard)
    assert shown(selected)[2] == ("nose", 2, 1)


def test_a_label_alone_can_be_cut_and_pasted(user):
    user.drag((5, -9), (15, -2), shift=True)
    user.press("ctrl+x")
    user.paste(user.clipboard)
    user.drag((-20, 10))
    assert shown(user) == [("in", -20, 10)]


def test_a_snapped_stamp_brings_its_label():
    user = Driver(wlgol.loads("bo$2bo$3o!").translate(-15, -15))
    user.paste('#C [[ LABEL 0 0 8 "eater" ]]\n2o$obo$2bo$2b2o!')
    user.move(user.at(3, 1))
    user.press("r", "n")
    user.drag((3, 1))
    ((_, x, y),) = shown(user)
    assert user.pattern[x, y]
    assert user.pattern.advance(200).population == 7


def test_a_selection_takes_its_label_across_a_joined_edge():
    user = Driver(
        wlgol.loads('#CXRLE Pos=3,0\n#C [[ LABEL 4 1 8 "a" ]]\n2o$2o!', rule="Life:T10,10")
    )
    user.press("ctrl+a", "right", "right", "right")
    assert (shown(user), user.pattern.bbox) == ([("a", -3, 1)], (-4, 0, 2, 2))


def test_an_export_has_the_selected_labels_whole_unless_they_are_hidden(user, tmp_path):
    def exported():
        user.press("ctrl+e", "enter")
        user.dialogs[-1].done(tmp_path / "out.png")
        user.turn()
        return Image.open(tmp_path / "out.png").size

    user.press("ctrl+a")
    width, height = exported()
    assert (width > 11 * 8, height > 7 * 8) == (True, True)
    user.press("shift+l")
    assert exported() == (24, 24)


def test_labels_lie_under_the_chrome_and_within_the_canvas():
    script = '[[ LABELSIZE 128 LABEL 0 -33 8 "Large" ARROW -200 -90 200 90 8 ]]'
    plain, labelled = (Driver(wlgol.loads(f"#C {each}\no!")) for each in ("", script))
    left, top, right, bottom = ImageChops.difference(plain.picture(), labelled.picture()).getbbox()
    assert (left, top, right - left, bottom - top) == pytest.approx(
        plain.tab.viewport.canvas, abs=45
    )
    assert top == plain.tab.viewport.canvas[1]


def test_a_tick_keeps_static_labels_and_moves_a_tracking_one(user):
    user.press("enter")
    user.wait(0.06)
    layout = user.app.layout
    user.wait(0.05)
    assert user.app.layout is layout
    user = Driver(wlgol.loads('#C [[ LABELTRACK 1/4 1/4 LABEL 0 -3 8 "a" ]]\nbo$2bo$3o!'))
    x, y, sprite = user.scene().layers[0]
    user.press("enter")
    while user.pattern.generation < 4:
        user.wait(0.05)
    assert user.scene().layers[0] == (x + 8, y + 8, sprite)


def test_ten_thousand_labels_keep_the_window_usable():
    script = [f'[[ LABEL {n % 100} {n // 100 % 3} 8 "label {n}" ]]' for n in range(10_000)]
    start = time.process_time()
    user = Driver(wlgol.loads("3o!").with_comments(script), cell_size=8)
    for key in "right", "]", "space":
        user.press(key)
        user.frame()
    add(user, (-30, -20), "mine")
    assert is_drawn_at(user, (-30, -20))
    assert len(user.scene().layers) < 700
    assert time.process_time() - start < 30  # it takes about 2 s, and minutes if it is quadratic


def test_a_pattern_without_a_script_loads_nothing_for_labels():
    code = (
        "import sys, wlgol; from tests.app.driver import Driver; user = Driver('glider');"
        "user.press('space', 'right'); user.frame(); wlgol.to_image(user.pattern.rotate());"
        "print([name for name in sys.modules if name.endswith(('formats.labels', 'view.labels'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def cropped_labels(user):
    canvas = user.tab.canvas()
    whole = 0, 0, *canvas.box[2:]
    (box,) = extents([user.pattern], canvas, 0)
    return hull([whole, box]) != whole


@pytest.mark.parametrize("place", ["60 0", "-3 -40", "0 3"])
def test_opening_and_fitting_show_labels_whole(place):
    script = f'LABELSIZE 16 FIXED LABELZOOMRANGE -2048 2048 LABEL {place} 8 "{"wide " * 10}"'
    user = Driver(wlgol.loads(f"#C [[ {script} ]]\n{GLIDER}"), size=(640, 480))
    for key in "escape", "f":
        user.press(key)
        view = user.tab.viewport.cells_in_view
        assert not cropped_labels(user)
        assert hull([view, user.pattern.bbox]) == view
    user.press("shift+l", "f")
    assert user.tab.viewport.cell_size == 32


@pytest.mark.parametrize(
    "script",
    [
        f'LABELSIZE 16 FIXED LABELZOOMRANGE -2048 2048 LABEL 0 0 8 "{"wide " * 40}"',
        'LABEL 250 0 16 "faded by then"',
    ],
)
def test_a_label_that_cannot_be_fitted_leaves_the_view_alone(script):
    user = Driver(wlgol.loads(f"#C [[ {script} ]]\n{GLIDER}"), size=(640, 480))
    assert user.tab.viewport.cell_size == 8


@pytest.mark.parametrize("zoom", [2, 8, 32])
def test_opening_and_fitting_choose_a_zoom_at_which_a_posts_label_shows(zoom):
    user = Driver(wlgol.loads(f'#C [[ LABEL 1 -2 {zoom} "glider" ]]\n{GLIDER}'))
    assert is_drawn_at(user, (1, -2))
    user.press("f")
    assert is_drawn_at(user, (1, -2))


@pytest.mark.parametrize("y", [60, 150, 200, 420])
def test_the_prompt_does_not_cover_the_label(y):
    user = Driver(size=(640, 480))
    user.move((400, y))
    user.press("l")
    assert user.app.pointer.under.area is None
