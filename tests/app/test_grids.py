"""On every lattice and grid, the window gives the library's cells and loses none."""

import random

import pytest

import wlgol
from tests.app.driver import Driver, normalised
from wlgol.app.actions import DIRECTIONS

GLIDER = wlgol.load("glider")
TRIANGLES = "#CXRLE Pos=1,0\nx = 3, y = 2, rule = R1,C0,S2-3,B3,NL\n2o$b2o!"
JOINED = ["T9,8", "T9+2,8", "T0,8", "K9*,8", "K9,8*", "C9,8", "S9"]


@pytest.mark.parametrize("grid", ["P16,6", "T16,6"])
def test_a_turn_that_would_lose_cells_is_refused(grid):
    start = wlgol.loads(f"x = 12, y = 2, rule = B3/S23:{grid}\n12o$o!")
    user = Driver(start)
    user.press("ctrl+a", "r")
    assert (user.pattern, user.tab.history.undoable) == (start, [])
    assert "would not fit" in user.message


@pytest.mark.parametrize("chord", DIRECTIONS)
@pytest.mark.parametrize("grid", JOINED)
def test_a_selection_crosses_joined_edges_as_translate_does(grid, chord):
    start = wlgol.loads("x = 3, y = 3, rule = WireWorld\n.A$2.B$3C!").translate(-1, -1)
    start = start.with_rule(f"WireWorld:{grid}")
    user, (dx, dy) = Driver(start), DIRECTIONS[chord]
    user.press("ctrl+a")
    for distance in range(1, 7):
        user.press(chord)
        assert user.pattern == start.translate(distance * dx, distance * dy)
        assert all(user.scene().overlays.selection.contains(*cell) for cell in user.cells)
    user.press(*[chord] * 20, "delete")
    assert not user.pattern


def test_a_selection_that_has_crossed_an_edge_is_still_selected_after_a_step():
    user = Driver(wlgol.load("block", rule="Life:T8,8"))
    user.press("ctrl+a", *["right"] * 6, "space", "delete")
    assert (user.pattern.generation, user.cells) == (1, set())


@pytest.mark.parametrize("grid", JOINED)
def test_a_stamp_wraps_and_lands_where_its_preview_was(grid):
    user = Driver(wlgol.Pattern(f"Life:{grid}"))
    user.press("1")
    user.move(user.at(0, -4))
    preview = set(user.scene().overlays.preview.cells())
    user.drag((0, -4))
    assert user.pattern == GLIDER.translate(-1, -5).with_rule(f"Life:{grid}")
    assert user.cells <= preview


def test_a_stamp_across_a_dead_edge_is_refused_and_its_ghost_is_silent():
    user = Driver(wlgol.Pattern("Life:P8,8"))
    user.press("1", "a", "r")
    user.move(user.at(0, -4))
    assert user.message is None
    user.drag((0, -4))
    assert (user.cells, "would not fit" in user.message) == (set(), True)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "rule", ["Life", "B2/S34H", "R1,C0,S2-3,B3,NL", "/2/3", "LifeHistory", "JvN29", "B03/S23"]
)
def test_turns_give_the_cells_that_the_library_gives(rule, seed):
    generator, states = random.Random(seed), wlgol.Rule(rule).states
    rows = [[generator.randrange(states) for _ in range(7)] for _ in range(4)]
    expected = wlgol.Pattern.from_numpy(rows, rule)
    user = Driver(expected)
    user.press("ctrl+a")
    for chord in generator.choices("rxy", k=4):
        user.press(chord)
        expected = {"r": expected.rotate, "x": expected.flip_x, "y": expected.flip_y}[chord]()
        assert normalised(user.pattern) == normalised(expected)
        assert normalised(user.pattern.advance(2)) == normalised(expected.advance(2))


def test_a_new_torus_centres_a_pattern_that_it_would_hold():
    start = wlgol.load("gosper-gun").translate(500, 500)
    user = Driver(start)
    user.answer("ctrl+l", "life:t40,20")
    assert user.pattern.bbox == (-18, -4, 36, 9)
    assert user.app.tools.offscreen.direction.value is None
    user.press("ctrl+z")
    assert user.pattern == start


def test_a_grid_that_is_too_small_is_refused():
    user = Driver("gosper-gun")
    user.answer("ctrl+l", "life:p10")
    assert (user.pattern, "would not fit" in user.message) == (wlgol.load("gosper-gun"), True)


def test_a_preset_that_cannot_have_the_current_grid_says_so():
    user = Driver(GLIDER.with_rule("Life:K30*,20"))
    user.answer("ctrl+l", "bosco")
    assert "torus or a plane" in user.app.panels.current.remark


def test_a_copy_keeps_the_parity_of_triangles_in_a_new_tab_and_as_a_stamp():
    user = Driver(wlgol.loads(TRIANGLES))
    user.press("ctrl+c", "ctrl+t")
    user.paste(user.clipboard)
    user.paste(user.clipboard)
    user.drag((10, 0))
    user.drag((21, 0))
    assert (user.pattern.advance(1), user.pattern.population) == (user.pattern, 12)


def test_a_stamp_of_arrows_can_be_turned_in_a_tab_of_hexagons():
    user = Driver(wlgol.loads("o!", rule="B2/S34H"))
    user.paste("x = 2, y = 1, rule = JvN29\nIJ!")
    user.press("r")
    assert user.app.tools.stamps.held.clip.cells.bbox[2:] == (2, 2)
