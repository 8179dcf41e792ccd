"""Marks, phases, lanes, the ghost and the other tools for lining things up."""

from math import dist

import numpy
import pytest

import wlgol
from tests.app.driver import Driver, normalised
from wlgol import events
from wlgol.events import Button
from wlgol.life.rule import dynamics_of
from wlgol.view.palette import state_colours
from wlgol.view.theme import THEMES

GLIDER, BLOCK = wlgol.load("glider"), wlgol.load("block")
MARKED = "x = 6, y = 1, rule = LifeHistory\nABCDEF!"
HEXAGONAL_SHIP = "x = 4, y = 4, rule = B2/S2H\n2o2$2obo$bobo!"


def row(user, left=0):
    return [user.pattern[x, 0] for x in range(left, left + 6)]


def preview(user):
    return set(user.scene().overlays.preview.cells())


def test_marks_are_kept_through_opening_copying_pasting_and_saving(tmp_path):
    path = tmp_path / "marked.rle"
    path.write_text(MARKED)
    user = Driver(path)
    assert user.scene().canvas.colours == dynamics_of(user.pattern.rule).colours
    user.press("ctrl+a", "ctrl+c", "escape")
    user.paste(user.clipboard)
    user.drag((13, 0))
    user.press("ctrl+s")
    assert row(user) == row(user, 10) == [1, 2, 3, 4, 5, 6]
    assert wlgol.load(path, keep_marks=True) == user.pattern


def test_turning_marks_off_keeps_every_live_cell_and_the_torus():
    user = Driver(wlgol.loads(MARKED, rule="LifeHistory:T40,40"))
    alive = {cell for cell in user.cells if user.pattern[cell] % 2}
    user.press("alt+h")
    assert (user.pattern.rule, user.cells, len(alive)) == ("B3/S23:T40,40", alive, 3)
    user.press("alt+h")
    assert (user.pattern.rule, user.cells) == ("LifeHistory:T40,40", alive)


def test_a_rule_with_no_history_form_says_so():
    user = Driver(GLIDER.with_rule("/2/3"))
    user.press("alt+h")
    assert (user.pattern.rule, "no History form" in user.message) == ("/2/3", True)


def test_pasting_between_a_rule_and_its_history_form():
    user = Driver(BLOCK.translate(0, 9))
    user.paste(MARKED)
    user.drag((3, 0))
    assert (row(user), user.pattern.rule) == ([1, 0, 1, 0, 1, 0], "B3/S23")
    user.press("alt+h")
    user.drag((2, 0))  # its dead marks now lie on live cells, which win
    assert row(user, -1) == [1, 1, 3, 1, 5, 1]
    user.paste("x = 3, y = 1, rule = B3/S23\n3o!")
    assert user.message is None


def test_marking_and_clearing_marks():
    user = Driver(GLIDER | BLOCK.translate(10, 0))
    user.drag((-1, -1), (4, 4), shift=True)
    user.press("alt+m")
    assert {(user.pattern[cell], cell[0] < 5) for cell in user.cells} == {(3, True), (1, False)}
    user.press("escape", *["space"] * 4, "alt+c")
    assert user.pattern == (GLIDER.advance(4) | BLOCK.translate(10, 0)).with_rule("LifeHistory")


def test_the_state_picker_has_names_and_a_click_replaces_another_state():
    user = Driver(wlgol.Pattern("WireWorld"))
    name = dynamics_of(user.pattern.rule).state_name(3)
    user.answer("shift+s", name)
    user.drag((0, 0), (5, 0))
    user.answer("shift+s", "1")
    user.drag((1, 0))
    assert row(user) == [3, 1, 3, 3, 3, 3]


@pytest.mark.parametrize(("chord", "presses"), [("r", 6), ("x", 2), ("y", 2)])
def test_a_hexagonal_pattern_evolves_alike_after_turns_and_flips(chord, presses):
    start = wlgol.load("random:9x6:0.4:1", rule="B2/S34H")
    user = Driver(start)
    user.press("ctrl+a")
    for _ in range(presses):
        user.press(chord)
        assert user.pattern.populations(12) == start.populations(12)
    assert (user.pattern, start.advance(12).population > 0) == (start, True)


def random_circuit(rule):
    """It has no special arrows and a border of junctions, so it builds and destroys nothing."""
    states = [*range(9, 17), *range(9, 17), *range(25, wlgol.Rule(rule).states)]
    cells = numpy.random.default_rng(1).choice(states, (30, 40))
    return wlgol.Pattern.from_numpy(numpy.pad(cells, 1, constant_values=25), rule)


@pytest.mark.parametrize("chord", "rxy")
@pytest.mark.parametrize("rule", ["JvN29", "Nobili32", "Hutton32"])
def test_a_von_neumann_circuit_works_alike_after_a_turn_or_flip(rule, chord):
    circuit = random_circuit(rule)
    first, later = Driver(circuit), Driver(circuit.advance(6))
    for user in first, later:
        user.press("ctrl+a", chord)
    assert first.pattern.advance(6) == later.pattern != first.pattern


def test_every_kind_of_arrow_turns_with_a_stamp():
    user = Driver(wlgol.Pattern("JvN29"))
    user.press("1")  # so that the paste does not open as a pattern
    user.drag((20, 20))
    user.paste("x = 6, y = 1, rule = JvN29\nIMQUApA!")
    user.press("x")
    user.drag((2, 0))
    assert row(user) == [25, 1, 23, 19, 15, 11]


def test_a_flip_that_the_rule_does_not_allow_is_made_with_a_warning():
    loop = wlgol.loads("x = 2, y = 2, rule = Langtons-Loops\nAB$C!")
    user = Driver(loop)
    user.press("ctrl+a", "r")
    assert user.message is None
    user.press("x")
    assert (user.pattern, "symmetry" in user.message) == (loop.rotate().flip_x(), True)


def test_a_stamp_steps_both_ways_through_its_phases_and_stays_in_place():
    user = Driver()
    user.press("1")
    user.move(user.at(1, 1))
    phases = [set(GLIDER.advance(count).cells()) for count in range(4)]
    for count in range(1, 10):
        user.press("ctrl+space")
        assert preview(user) == phases[count % 4]
    user.press("ctrl+shift+space", "ctrl+shift+space")
    assert (preview(user), user.app.tools.stamps.held.clip[-3::2]) == (phases[3], (3, 4))


def test_a_selection_goes_back_in_time_if_it_repeats():
    user = Driver(GLIDER)
    user.press("ctrl+a", *["ctrl+shift+space"] * 5)
    assert user.pattern.advance(5) == GLIDER
    user = Driver("r-pentomino")
    user.press("ctrl+a", "ctrl+space", "r", "ctrl+shift+space", "ctrl+shift+space")
    assert normalised(user.pattern) == normalised(wlgol.load("r-pentomino").rotate())
    assert "No earlier phase" in user.message


def test_an_unmarked_stamp_gains_no_trail_from_a_change_of_phase():
    user = Driver(wlgol.Pattern("LifeHistory"))
    user.press("1", "ctrl+space")
    user.drag((0, 0))
    assert user.pattern.population == 5


def test_arrows_nudge_a_stamp():
    user = Driver()
    user.press("1", "right", "right", "up")
    user.drag((1, 1))
    assert user.pattern == GLIDER.translate(2, -1)


def test_a_spaceship_in_hand_shows_its_lane():
    user = Driver()
    user.press("1", "r")
    user.drag((0, 0))
    lane = user.scene().overlays.trail
    assert all(
        lane.contains(*cell) for n in (1, 7, 4001) for cell in user.pattern.advance(n).cells()
    )
    assert lane.crop(-200, 100, 400, 1).population <= 6
    user.press("escape")
    assert user.scene().overlays.trail is None


def test_the_ghost_shows_what_the_stamp_will_do_and_follows_the_pointer():
    user = Driver(BLOCK.translate(12, 12))
    user.press("1", "a", "pagedown")
    for x in (1, 4):
        user.move(user.at(x, 1))
        later = (user.pattern | GLIDER.translate(x - 1, 0)).advance(64)
        assert set(user.scene().overlays.ghost.cells()) == set(later.cells())
    user.held_jobs = []
    user.press("a")
    assert (user.scene().overlays.ghost, user.held_jobs) == (None, [])


def test_the_ghost_follows_a_run():
    user = Driver(GLIDER)
    user.press("a", "enter")
    user.wait(0.06)
    user.wait(0.05)
    assert set(user.scene().overlays.ghost.cells()) == set(GLIDER.advance(130).cells())


def test_a_selection_shrinks_goes_onto_a_key_and_clears_its_outside():
    user = Driver(GLIDER | BLOCK.translate(10, 0))
    user.drag((7, -3), (15, 5), shift=True)
    user.press("shift+a", "alt+3", "shift+delete")
    assert (user.selection, user.pattern) == ((10, 0, 2, 2), BLOCK.translate(10, 0))
    user.press("ctrl+t", "3")
    user.drag((1, 1))
    assert user.pattern == BLOCK


def test_a_drag_at_the_edge_scrolls_and_sets_no_timer_otherwise():
    user = Driver(GLIDER)
    user.send(events.PointerMoved(500, 300), events.ButtonPressed(Button.LEFT, shift=True))
    user.move((900, 300))
    assert user.session.deadline is None
    user.move((1119, 300))
    width = user.selection[2]
    for _ in range(40):
        user.wait(user.session.deadline - user.now)
    user.send(events.ButtonReleased(Button.LEFT))
    assert (user.selection[2] - width, user.session.deadline) == (40 * 9 // 8, None)


def test_a_double_click_selects_an_object_alone_and_names_it():
    pulsar, dot = wlgol.load("pulsar"), BLOCK.translate(30, 0)
    user = Driver(pulsar | dot)
    cell = next(pulsar.cells())
    user.drag(cell, shift=True)
    user.drag(cell, shift=True)
    assert (user.selection, user.app.tools.overlays.selected.value.name) == (pulsar.bbox, "pulsar")
    user.press("delete")
    assert (user.pattern, user.app.tools.overlays.selected.value) == (dot, None)


def test_any_generation_can_become_the_start():
    user = Driver(GLIDER)
    user.press("space", "space", "ctrl+0", "space", "ctrl+r")
    assert (user.pattern.generation, user.pattern) == (0, GLIDER.advance(2))
    user.press("ctrl+z", "ctrl+z", "ctrl+z")
    assert user.pattern.generation == 2


def test_a_selected_spaceship_shows_its_lane_beside_that_of_the_stamp():
    user = Driver(GLIDER | BLOCK.translate(-20, 0))
    user.drag((-1, -1), (4, 4), shift=True)
    far = next(GLIDER.advance(400).cells())
    assert user.scene().overlays.trail.contains(*far)
    for stamp in "61":  # without a lane of its own, and with one
        user.press(stamp)
        user.move(user.at(31, 1))
        assert user.scene().overlays.trail.contains(*far)
    assert user.scene().overlays.trail.contains(far[0] + 30, far[1])
    user.press("escape", "escape")
    assert user.scene().overlays.trail is None


@pytest.mark.parametrize("width", [640, 760, 900, 1120])
@pytest.mark.parametrize("chord", ["1", "ctrl+a"])
def test_a_click_on_the_phase_leaves_the_bar_in_place(chord, width):
    user = Driver(GLIDER, size=(width, 480))
    user.press(chord)
    place = user.button("flip-y")
    user.click("phase")
    assert (user.button("flip-y"), bool(user.button("more"))) == (place, True)


def test_a_hexagonal_spaceship_flies_six_ways():
    ship = wlgol.loads(HEXAGONAL_SHIP)
    user, ways = Driver(ship), set()
    user.press("ctrl+a")
    for _ in range(6):
        user.press("r")
        ways.add(wlgol.identify(user.pattern).displacement)
    assert (len(ways), (0, 0) in ways, None in ways) == (6, False, False)


@pytest.mark.parametrize("theme", THEMES.values())
def test_the_ghost_does_not_look_like_a_history_state(theme):
    history = dynamics_of(wlgol.Rule("LifeHistory"))
    for colour in state_colours(theme, history.states, history.colours):
        assert dist(colour.to_bytes(3), theme.ghost.to_bytes(3)) > 50
