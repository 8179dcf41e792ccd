"""Exact editing, the context menu, and the toolbar that follows the rule."""

import pytest

import wlgol
from tests.app.driver import Driver
from tests.app.test_panels import titles
from wlgol import events
from wlgol.app.panels.information import UNFOLD
from wlgol.app.tab import player
from wlgol.app.tab.tab import Opened
from wlgol.events import Button
from wlgol.view.chrome.part import StateTarget, TabTarget
from wlgol.view.chrome.text import SMALL, measure

GLIDER, BLOCK = wlgol.load("glider"), wlgol.load("block")


def selecting(pattern, start=(0, 0), end=(9, 9)):
    user = Driver(pattern, cell_size=8)
    user.tab.viewport.centre_on(0, 0)
    user.drag(start, end, shift=True)
    return user


def status(user):
    return user.app.composer._status(user.app.layout.hover)


@pytest.mark.parametrize(
    ("cell", "box"),
    [((14, 3), (0, 0, 15, 10)), ((-2, -3), (-2, -3, 12, 13)), ((7, 1), (0, 1, 8, 9))],
)
def test_shift_click_resizes_the_selection(cell, box):
    user = selecting(GLIDER)
    user.drag(cell, shift=True)
    assert (user.selection, user.pattern) == (box, GLIDER)


@pytest.mark.parametrize(
    ("grab", "cursor", "box"),
    [((80, 40), "e-resize", (0, 0, 13, 10)), ((0, 0), "nw-resize", (3, -2, 7, 12))],
)
def test_dragging_an_edge_resizes_the_selection(grab, cursor, box):
    user = selecting(GLIDER)
    x, y = (middle - 4 + along for middle, along in zip(user.at(0, 0), grab, strict=True))
    user.move((x, y))
    assert user.app.pointer.cursor == cursor
    user.drag_pixels((x, y), (x + 25, y - 17))
    assert (user.selection, user.pattern) == (box, GLIDER)


def test_a_selection_moves_by_numbers_by_eight_and_by_a_drag_that_says_how_far():
    user = selecting(GLIDER)
    user.answer("ctrl+m", "1e6, -3")
    assert user.pattern == GLIDER.translate(10**6, -3)
    user.press("ctrl+z", "shift+down")
    assert user.pattern == GLIDER.translate(0, 8)
    user.drag((4, 12), (9, 9), (7, 14))
    assert (user.pattern, user.message) == (GLIDER.translate(3, 10), "Moved by 3, 2")
    user.press("escape", "ctrl+m")
    assert (user.app.panels.current, "select something" in user.message) == (None, True)


@pytest.mark.parametrize("rule", ["Life", "B2o/S2m34H"])
def test_turning_anticlockwise_takes_back_a_turn(rule):
    user = selecting(start := GLIDER.with_rule(rule), (0, 0), (5, 2))
    user.press("shift+r")
    assert user.pattern.find(start.rotate(-1))
    user.press("r")
    assert user.pattern == start
    user.press("ctrl+z", "ctrl+z", "ctrl+y", "ctrl+y")
    assert user.pattern == start


@pytest.mark.parametrize("rule", ["Life", "B3/S23:T60,60"])
def test_a_paste_in_place_goes_where_it_was_cut_from(rule):
    start = (GLIDER.translate(12, -7) | BLOCK).with_rule(rule)
    user = selecting(start, (10, -9), (20, -2))
    user.press("ctrl+x", "ctrl+alt+v")
    user.paste(user.clipboard)
    assert (user.pattern, user.selection) == (start, (12, -7, 3, 3))
    assert user.app.tools.stamps.held is None
    user.press("ctrl+alt+v")
    user.paste("#CXRLE Pos=-9,5\nx = 1, y = 1\no!")
    assert user.cells - set(start.cells()) == {(-9, 5)}


@pytest.mark.parametrize("keys", [(), ("r",)])
def test_a_replacing_paste_clears_the_box_that_its_rle_declares(keys):
    user = Driver(wlgol.loads("20o$" * 9 + "!"))
    user.paste("x = 7, y = 7, rule = B3/S23\n3$3bo!")
    user.press("m", "m", *keys)
    user.drag((10, 4))
    assert (user.pattern.population, user.pattern[10, 4]) == (132, 1)


@pytest.mark.parametrize("rule", ["Life", "LifeHistory"])
def test_copies_are_found_in_any_orientation_and_phase(rule):
    other = GLIDER.advance(1).flip_x().translate(900, 40)
    touched = (GLIDER | wlgol.loads("3$o!")).translate(20, 0)
    user = selecting((GLIDER | other | touched | BLOCK.translate(-9, 0)).with_rule(rule))
    user.press("ctrl+f")
    assert titles(user) == ["0, 0", "900, 41"]
    assert all(user.scene().overlays.selection.contains(*cell) for cell in other.cells())
    user.press("enter", "enter")
    assert 0 < user.at(900, 41)[0] < 700
    user.press("shift+enter")
    assert (user.selection, user.app.panels.current) == (other.bbox, None)


def test_finding_needs_selected_cells():
    for user in Driver(GLIDER), selecting(GLIDER, (5, 5)):
        user.press("ctrl+f", "enter")
        assert (user.app.panels.current.is_error, titles(user)) == (True, [])


def test_a_duplicate_has_the_same_state_and_view_and_no_file(tmp_path):
    user = selecting(GLIDER)
    user.press("space", "]")
    user.save_as(tmp_path / "a.rle")
    first, view = user.tab, user.tab.viewport.saved_view
    user.press("ctrl+d")
    assert (user.tab.state, user.tab.viewport.saved_view) == (first.state, view)
    assert (user.app.title, user.tab.document.path) == ("• a.rle copy – wlgol", None)
    user.press("ctrl+r")
    assert (user.pattern, first.pattern) == (GLIDER, GLIDER.advance(1))


@pytest.mark.parametrize("is_slow", [False, True])
def test_a_run_by_a_fixed_step_shows_only_whole_steps(is_slow, monkeypatch):
    user, shown = Driver("gosper-gun"), []
    if is_slow:  # with trails, a slice then ends after every generation
        monkeypatch.setattr(player, "SLICE_SECONDS", 0)
        user.press("h")
    user.answer("ctrl+shift+g", 30)
    user.press("space", "space", "backspace")
    assert user.pattern.generation == 30
    user.press("enter")
    for _ in range(6):
        user.wait(0.051)
        shown.append(user.pattern.generation)
    assert shown == list(range(60, 240, 30))
    user.answer("ctrl+shift+g", 0)
    assert (user.app.panels.current.is_error, user.tab.player.step_size) == (True, 30)


def test_the_state_under_the_pointer_is_read_and_picked():
    user = Driver(wlgol.loads("x = 3, y = 1, rule = WireWorld\nABC!"))
    user.move(user.at(2, 0))
    assert (status(user).pointed_state, status(user).position) == ("wire (3)", "2, 0")
    user.send(events.ButtonPressed(Button.LEFT, alt=True), events.ButtonReleased(Button.LEFT))
    user.drag((5, 5))
    assert (user.pattern[5, 5], user.pattern.population) == (3, 4)


def test_undo_brings_a_selection_back_before_it_takes_back_an_edit():
    user = selecting(GLIDER)
    user.press("right", "escape", "ctrl+z")
    assert (user.selection, user.pattern) == ((1, 0, 10, 10), GLIDER.translate(1, 0))
    user.drag((20, 20), (22, 22), (25, 25), shift=True)
    user.press("ctrl+z")
    assert user.selection == (1, 0, 10, 10)
    user.press("ctrl+z")
    assert (user.selection, user.pattern) == ((0, 0, 10, 10), GLIDER)


def test_a_named_selection_still_shows_its_size():
    user = selecting(GLIDER)
    named = len(user.app.layout.status.part.layers)
    assert (status(user).object_name, status(user).selection) == ("glider", "10 × 10")
    user.press("escape")
    assert named == len(user.app.layout.status.part.layers) + 2


def test_a_right_click_in_the_selection_offers_the_rarer_actions():
    user = selecting(GLIDER)
    assert user.button("shrink") is None
    user.drag((1, 0), button=Button.RIGHT)
    user.click(titles(user).index("Shrink the selection to fit"))
    assert (user.selection, user.pattern, user.app.panels.current) == (GLIDER.bbox, GLIDER, None)
    user.click("more")
    user.press("escape")
    assert (user.selection, user.app.panels.current) == (GLIDER.bbox, None)
    user.click("more")
    user.press("delete")
    assert (user.cells, user.app.panels.current) == (set(), None)


def test_the_toolbar_shows_the_stamps_or_the_states_of_the_rule():
    user, targets = Driver(GLIDER), ("stamp-1", StateTarget(3), "states")
    for rule, shown in {
        "LifeHistory": ["stamp-1"],
        "Seeds": [],
        "WireWorld": [StateTarget(3)],
    }.items():
        user.answer("ctrl+l", rule)
        assert [each for each in targets if user.button(each)][:1] == shown
    user.click(StateTarget(3))
    assert user.app.tools.pencil.state == 3
    user.answer("ctrl+l", "JvN29")
    user.answer("shift+s", 25)
    assert (user.button(StateTarget(3)), bool(user.button(StateTarget(28)))) == (None, True)


def test_identify_folds_its_long_codes_away():
    user = Driver("pulsar")
    user.press("i")
    folded = dict(user.app.panels.current.content.entries)
    user.click(UNFOLD)
    unfolded = dict(user.app.panels.current.content.entries)
    assert ("apgcode" in folded, unfolded["apgcode"][:4]) == (False, "xp3_")


def test_many_tabs_scroll_rather_than_shorten_their_names():
    user = Driver(*(Opened.of(BLOCK, f"Soup with a name {n}") for n in range(20)), current=9)
    shown = [area for area in user.app.pointer.hit_areas if isinstance(area.target, TabTarget)]
    tabs = {area.target.number: area.box[2] for area in shown if not area.target.closes}
    assert (9 in tabs, len(tabs) > 4) == (True, True)
    assert min(tabs.values()) > measure("Soup with a name 9", SMALL) + 34
