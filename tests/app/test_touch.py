"""Fingers, as made-up events. `tests/window/test_hands.py` has them from a compositor."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wlgol
from tests.app.driver import Driver
from wlgol import events
from wlgol.app.context import Request
from wlgol.events import Button

GLIDER = wlgol.load("glider")


def work(user):
    history = user.tab.history
    steps = list(history.undoable), list(history.redoable)
    return user.pattern, user.selection, steps, history.can_undo, history.is_edited, user.app.title


def test_one_finger_draws_selects_and_drags():
    user = Driver()
    user.swipe(user.at(0, 0), user.at(1, 0), user.at(3, 0))
    user.swipe(user.at(0, 0))
    assert user.cells == {(1, 0), (2, 0), (3, 0)}
    user.swipe(user.button("select"))
    user.swipe(user.at(0, -2), user.at(4, 2))
    user.swipe(user.at(2, 0), user.at(2, 7))
    assert (user.cells, user.selection) == ({(1, 7), (2, 7), (3, 7)}, (0, 5, 5, 5))
    assert len(user.tab.history.undoable) == 3


def test_a_stamp_is_placed_where_the_finger_lifts():
    finger, mouse = Driver(), Driver()
    finger.swipe(finger.button("stamp-1"))
    finger.touch([finger.at(0, 0)], [finger.at(9, 4)])
    assert (finger.cells, bool(finger.scene().overlays.preview)) == (set(), True)
    finger.touch([])
    finger.swipe(finger.at(0, 0), finger.button("run"))  # and off the canvas, it is not
    mouse.press("1")
    mouse.drag((9, 4))
    assert (finger.pattern, finger.tab.player.running) == (mouse.pattern, False)


def test_a_tooltip_lasts_as_long_as_the_finger():
    user = Driver(GLIDER)
    before = user.scene().layers
    user.touch([user.button("undo")])
    assert len(user.scene().layers) > len(before)
    user.touch([user.at(0, 0)], [])
    assert (user.scene().layers, user.pattern) == (before, GLIDER)


def test_a_list_follows_the_finger_and_a_tap_chooses():
    user = Driver(GLIDER, size=(640, 480))
    user.press("ctrl+l")
    panel, (x, y), fourth = user.app.panels.current, user.button(5), user.button(2)
    user.swipe((x, y), (x, y - 20), fourth)
    assert (user.app.panels.current, panel.first, user.button(5)) == (panel, 3, fourth)
    user.swipe(fourth)
    assert user.app.panels.current is None
    assert user.pattern.rule != GLIDER.rule


def test_a_tap_does_not_press_the_button_that_a_highlight_would_bring():
    user = Driver()
    user.press("/")
    user.type("gun")
    left, top, width, height = next(a.box for a in user.app.pointer.hit_areas if a.target == 1)
    user.swipe((left + width - 30, top + height // 2))
    assert (bool(user.pattern), user.app.tools.stamps.held) == (True, None)


def test_two_fingers_keep_the_cells_under_them():
    user = Driver(GLIDER)
    (x, y), viewport = user.at(5, 5), user.tab.viewport
    user.touch([(x - 50, y)], [(x - 50, y), (x + 50, y)], [(x - 80, y + 40), (x + 20, y + 40)])
    assert (viewport.cell_size, user.at(5, 5)) == (8, (x - 30, y + 40))
    user.touch(*([(x - 30 - n, y + 40), (x - 30 + n, y + 40)] for n in range(50, 155, 7)))
    user.touch([(x - 183, y + 40), (x + 123, y + 40)])
    assert (viewport.cell_size, viewport.cell_at(x - 30, y + 40)) == (24, (5, 5))
    camera = viewport.camera
    user.touch([None, (x + 123, y + 40)], [None, (x + 133, y + 40)], [])
    assert (viewport.camera, user.pattern) == (camera.panned(-10, 0), GLIDER)


@pytest.mark.parametrize("is_slow", [False, True])
@pytest.mark.parametrize("ending", ["two", "three", "cancel"])
@pytest.mark.parametrize("keys", ["", "f4", "1", "ctrl+a", "ctrl+a f4"])
@pytest.mark.parametrize("start", [(0, 0), (9, 9)])
def test_a_gesture_that_grows_or_is_cancelled_leaves_nothing(start, keys, ending, is_slow):
    user = Driver(GLIDER)
    user.press("space", "ctrl+z", *keys.split())
    before, first, other = work(user), user.at(20, 3), (100, 200)
    user.held_jobs = [] if is_slow else None
    user.touch([user.at(*start)], [user.at(15, 0)], [first])
    if ending == "cancel":
        user.send(events.TouchCancelled())
    else:
        more = [other, (300, 300)][: 1 + (ending == "three")]
        user.touch([first, other], [first, *more], [(500, 400), *more], [None, *more])
        user.touch([None, other], [None, (150, 250)], [])
    if is_slow:
        user.release_jobs()
    assert work(user) == before
    user.press("ctrl+y")
    assert user.pattern == GLIDER.advance(1)


def test_a_pinch_leaves_a_run_running_and_as_one_step():
    user = Driver(GLIDER)
    user.press("enter")
    user.wait(0.2)
    user.touch([user.at(9, 0)], [user.at(12, 0)])
    user.wait(0.1)
    user.touch([user.at(12, 0), (90, 90)], [])
    user.wait(0.5)
    assert user.pattern == GLIDER.advance(user.pattern.generation)
    assert (user.tab.player.running, len(user.tab.history.undoable)) == (True, 1)


def test_the_mouse_does_not_disturb_a_finger():
    user = Driver()
    user.touch([user.at(0, 0)], [user.at(2, 0)])
    user.send(events.PointerMoved(9, 300), events.ButtonReleased(Button.LEFT), events.PointerLeft())
    user.touch([user.at(3, 0)], [])
    assert user.cells == {(x, 0) for x in range(4)}


def test_sliding_on_the_title_bar_moves_the_window():
    user = Driver(decorated=False)
    x = user.button("fit")[0] - 28
    user.touch([(x, 24)], [(x + 30, 40)])
    assert user.effects == [Request.MOVE]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 2), st.none() | st.tuples(*[st.integers(90, 400)] * 2))))
def test_nothing_is_left_by_any_gesture_that_has_had_two_fingers(changes):
    user = Driver(GLIDER)
    before, fingers = work(user), [(200, 200), (200, 200), None]
    user.touch([(150, 150)], fingers[:1], fingers)
    for finger, point in changes:
        fingers[finger] = point
        if not any(fingers):
            break
        user.touch(fingers)
    user.touch([])
    assert work(user) == before


@pytest.mark.parametrize("chord", ["f10", "ctrl+g", "ctrl+i", "?"])
def test_a_tap_on_the_words_about_esc_closes_a_panel(chord):
    user = Driver(GLIDER, size=(400, 300))
    user.press(chord)
    user.swipe(user.button("cancel"))
    assert user.app.panels.current is None


@pytest.mark.parametrize("decorated", [True, False])
def test_a_small_window_keeps_the_buttons_that_a_finger_needs(decorated):
    user = Driver(size=(640, 480), decorated=decorated)
    assert all(map(user.button, ("undo", "select", "menu", "library")))


def test_a_finger_drags_a_label_and_a_second_puts_it_back():
    user = Driver(GLIDER)
    user.move(user.at(9, 9))
    user.answer("l", "Input")
    user.swipe(user.at(9, 9), user.at(9, 15))
    comments = user.pattern.comments
    assert "LABEL 9 15 " in " ".join(comments)
    user.touch([user.at(9, 15)], [user.at(20, 15)], [user.at(20, 15), user.at(0, 0)], [])
    assert (user.pattern.comments, len(user.tab.history.undoable)) == (comments, 2)
    user.wait(1)
    user.swipe(user.at(8, 15))
    user.swipe(user.at(9, 15))
    assert user.app.panels.current.field.text == "Input"
