from itertools import pairwise

import pytest

import wlgol
from tests.app.driver import Driver, normalised
from wlgol import events
from wlgol.events import Button

GLIDER = wlgol.load("glider")


def test_a_fast_stroke_has_no_gaps_and_is_one_step():
    user = Driver()
    user.drag((-20, -9), (17, 4), (18, 25))
    assert {(-20, -9), (17, 4), (18, 25)} <= user.cells
    path = sorted(user.cells)
    assert all(abs(a[0] - b[0]) <= 1 and abs(a[1] - b[1]) <= 1 for a, b in pairwise(path))
    user.press("ctrl+z")
    assert not user.cells


def test_a_stroke_erases_if_it_begins_on_a_live_cell_or_uses_the_right_button():
    user = Driver()
    user.drag((0, 0), (9, 0))
    user.drag((0, 0), (2, 0))
    user.drag((12, 0), (8, 0), button=Button.RIGHT)
    assert user.cells == {(x, 0) for x in range(3, 8)}


def test_a_stroke_during_a_run_is_one_step():
    user = Driver("block")
    user.press("enter")
    user.wait(0.11)
    user.send(events.PointerMoved(*user.at(9, 9)), events.ButtonPressed(Button.LEFT))
    for x in range(10, 15):
        user.wait(0.05)
        user.move(user.at(x, 9))
    user.send(events.ButtonReleased(Button.LEFT))
    user.press("ctrl+z")
    assert (user.pattern.generation, user.pattern.population) == (2, 4)


def test_editing_is_exact_far_from_the_origin():
    far = 2**100
    user = Driver(GLIDER.translate(far, -far))
    user.drag((far + 7, -far + 1), (far + 9, -far + 1))
    assert user.cells - set(GLIDER.translate(far, -far).cells()) == {
        (far + x, -far + 1) for x in (7, 8, 9)
    }


def test_edits_stay_inside_a_bounded_grid():
    user = Driver(wlgol.Pattern("Life:T10,10"))
    user.drag((-20, 0), (20, 0))
    assert user.cells == {(x, 0) for x in range(-5, 5)}
    user.press("ctrl+5")
    assert user.pattern.crop(-5, -5, 10, 10) == user.pattern
    assert user.pattern.population > 20


@pytest.mark.parametrize("key", range(1, 10))
def test_a_stamp_lands_where_its_preview_was(key):
    user = Driver()
    user.press(str(key))
    user.move(user.at(3, -4))
    preview = set(user.scene().overlays.preview.cells())
    user.drag((3, -4))
    assert user.cells == preview
    assert normalised(user.pattern) == normalised(user.app.tools.stamps.on_keys[key - 1][1])


@pytest.mark.parametrize(
    ("chord", "expected"),
    [
        ("r", wlgol.Pattern.rotate),
        ("x", wlgol.Pattern.flip_x),
        ("y", wlgol.Pattern.flip_y),
        ("ctrl+space", lambda pattern: pattern.advance(1)),
    ],
)
@pytest.mark.parametrize("subject", ["stamp", "selection"])
def test_turning(subject, chord, expected):
    lwss = wlgol.load("lwss")
    user = Driver(lwss if subject == "selection" else None)
    user.press("ctrl+a" if subject == "selection" else "2", chord)
    if subject == "stamp":
        user.drag((0, 0))
    assert normalised(user.pattern) == normalised(expected(lwss))
    assert user.pattern.generation == 0


@pytest.mark.parametrize("name", ["lwss", "acorn", "gosper-gun"])
def test_four_turns_bring_a_selection_back(name):
    user = Driver(name)
    user.press("ctrl+a", *"rrrr")
    assert user.pattern == wlgol.load(name)


@pytest.mark.parametrize(
    ("presses", "expected"),
    [(0, {-1, 0, 1}), (1, {0, 1}), (2, {-1, 1})],
    ids=["add", "toggle", "replace"],
)
def test_paste_modes(presses, expected):
    user = Driver()
    user.drag((-1, 0), (0, 0))
    user.paste("obo!")
    user.press(*"m" * presses)
    user.drag((0, 0))
    assert user.cells == {(x, 0) for x in expected}


def test_a_moved_selection_does_not_harm_what_it_passes_over():
    blocks = wlgol.loads("2o4b2o$2o4b2o!")
    user = Driver(blocks)
    user.drag((-1, -1), (2, 2), shift=True)
    assert user.selection == (-1, -1, 4, 4)
    user.drag((0, 0), (6, 0), (7, 1), (12, 0))
    user.press("down", "down", "left")
    assert user.pattern == blocks.crop(6, 0, 2, 2) | blocks.crop(0, 0, 2, 2).translate(11, 2)
    assert user.selection == (10, 1, 4, 4)


def test_a_selection_stops_at_a_dead_edge():
    user = Driver(wlgol.load("glider", rule="Life:P8,8"))
    user.press("ctrl+a", *["right"] * 9, *["up"] * 9)
    assert (user.pattern.population, user.pattern.bbox) == (5, (1, -4, 3, 3))


def test_a_selection_of_any_size_is_a_tree_operation():
    far = 2**90
    start = GLIDER | GLIDER.translate(far, far)
    user = Driver(start)
    user.press("ctrl+a", "x")
    assert user.selection == (0, 0, far + 3, far + 3)
    assert user.pattern == start.flip_x()
    user.press("ctrl+5")
    assert "limit" in user.message or "memory" in user.message
    user.press("delete")
    assert not user.cells


def test_a_click_beside_a_selection_drops_it_and_draws_nothing():
    user = Driver(GLIDER)
    user.press("ctrl+a")
    user.drag((9, 9))
    assert (user.selection, user.pattern) == (None, GLIDER)


def test_random_fill_keeps_to_the_selection():
    user = Driver()
    user.press("f4")
    user.drag((-7, -3), (13, 16))
    user.press("ctrl+5")
    assert user.pattern.bbox == (-7, -3, 21, 20)
    assert 140 < user.pattern.population < 280


def test_slow_edits_apply_in_order():
    user = Driver(GLIDER)
    user.held_jobs = []
    user.press("ctrl+a")
    user.release_jobs()
    user.held_jobs = []
    user.press("right", "x", "down", "ctrl+z")
    user.release_jobs()
    assert user.pattern == GLIDER.translate(1, 0).flip_x()


def test_a_stamp_turns_while_a_jump_goes_on():
    user = Driver(GLIDER)
    user.held_jobs = []
    user.answer("ctrl+g", 400)
    (jump,), user.held_jobs = user.held_jobs, None
    user.press("2", "r")
    user.move(user.at(0, 0))
    assert user.scene().overlays.preview.bbox[2:] == wlgol.load("lwss").rotate().bbox[2:]
    assert not jump.must_stop


def test_a_stamp_lands_with_the_turns_asked_for_before_the_click_and_no_others():
    user = Driver()
    user.held_jobs = []
    user.press("2", "r", "x")
    user.drag((0, 0))
    user.press("y")
    user.release_jobs()
    assert normalised(user.pattern) == normalised(wlgol.load("lwss").rotate().flip_x())


def test_a_slow_turn_does_not_pass_to_the_next_stamp():
    user = Driver()
    user.held_jobs = []
    user.press("2", "r", "r", "1", "x")
    user.release_jobs()
    user.drag((0, 0))
    assert normalised(user.pattern) == normalised(GLIDER.flip_x())


def test_s_picks_the_state_to_draw():
    user = Driver(wlgol.Pattern("345/2/4"))
    for x in range(4):
        user.drag((x, 0))
        user.press("s")
    assert [user.pattern[x, 0] for x in range(4)] == [1, 2, 3, 1]


@pytest.mark.parametrize(
    ("typed", "rule"), [("b36s23", "B36/S23"), ("star w", "345/2/4"), ("life:t30", "B3/S23:T30,30")]
)
def test_setting_the_rule(typed, rule):
    user = Driver(GLIDER)
    user.answer("ctrl+l", typed)
    assert (user.pattern.rule, user.pattern.population) == (rule, 5)
    user.press("ctrl+z")
    assert user.pattern == GLIDER


def test_a_bad_rule_is_explained_as_it_is_typed():
    user = Driver(GLIDER)
    user.answer("ctrl+l", "B456/S12XL")
    assert user.app.panels.current.is_error
    assert "triangular" in user.app.panels.current.remark
    assert user.pattern == GLIDER


def test_cells_that_a_new_rule_drops_are_reported():
    user = Driver(wlgol.loads("x = 4, y = 1, rule = WireWorld\nAB2C!"))
    user.answer("ctrl+l", "life")
    assert "no state for 3 cells" in user.message


def test_an_edit_that_waits_behind_a_step_survives_the_next_edit():
    user = Driver()
    user.held_jobs = []
    user.drag((0, 0))
    user.press("space")
    user.drag((5, 5))
    first, user.held_jobs = user.held_jobs[0], []
    first.finish(first.task.work())
    user.drag((9, 9))
    user.release_jobs()
    assert user.cells == {(0, 0), (5, 5), (9, 9)}


def test_shortcuts_typed_into_a_prompt_leave_the_cells_alone():
    user = Driver(GLIDER)
    user.press("ctrl+a", "right", "ctrl+l", "ctrl+x", "ctrl+z", "ctrl+5", "ctrl+n")
    assert user.pattern == GLIDER.translate(1, 0)


def test_the_pointer_does_not_override_a_typed_rule():
    user = Driver(GLIDER)
    user.press("ctrl+l")
    user.type("B3/S2")
    user.move(user.button(1))
    user.press("enter")
    assert user.pattern.rule == "B3/S2"


def test_the_drawing_state_belongs_to_one_tab_and_one_rule():
    user = Driver(wlgol.Pattern("WireWorld"))
    pencil = user.app.tools.pencil
    user.press("s", "ctrl+t")
    assert pencil.state == 1
    user.press("ctrl+tab")
    user.answer("ctrl+l", "Brian's Brain")
    assert pencil.state == 1
    user.press("ctrl+z")
    assert pencil.state == 2


def test_a_lifted_selection_is_tinted_without_the_other_cells_in_its_box():
    user = Driver(wlgol.load("gosper-gun") | wlgol.load("block").translate(40, 20))
    user.drag((39, 19), (42, 22), shift=True)
    user.drag((40, 20), (1, 6))
    tinted = user.scene().overlays.selection
    assert (tinted.population, tinted.contains(0, 5), tinted.contains(1, 6)) == (14, False, True)


def test_the_status_bar_and_the_graph_do_not_count_the_trail():
    user = Driver("glider")
    user.press("alt+h", "p", *["space"] * 8)
    plain = Driver("glider")
    plain.press("p", *["space"] * 8)
    assert user.pattern.population > 5
    assert [each.text for each in user.scene().readouts] == [
        each.text for each in plain.scene().readouts
    ]
