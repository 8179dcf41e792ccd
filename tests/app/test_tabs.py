import pytest

import wlgol
from tests.app.driver import Driver
from wlgol import events
from wlgol.app.context import Copy, Request
from wlgol.events import Button
from wlgol.view.chrome.part import TabTarget
from wlgol.view.chrome.window import MINIMUM_SIZE

GLIDER = wlgol.load("glider")


def names(user):
    return [tab.document.name for tab in user.app.tabs.open]


def test_the_strip_appears_with_the_second_tab_and_goes_with_it():
    user = Driver("glider")
    first = user.scene()
    assert not user.button(TabTarget(0))
    user.press("ctrl+t")
    assert user.button(TabTarget(0))[1] < user.tab.viewport.canvas[1]
    user.press("ctrl+w")
    assert user.scene() == first


def test_each_tab_has_its_own_rule_camera_speed_selection_and_undo():
    def facts():
        tab = user.tab
        return tab.pattern, tab.viewport.camera, tab.player.clock.rate, user.selection

    user = Driver("glider", "block")
    user.drag((9, 9))
    before = facts()
    user.press("ctrl+tab", "ctrl+z")
    assert user.message == "Nothing to undo"
    user.answer("ctrl+l", "HighLife")
    user.press("+", "]", "ctrl+a")
    assert all(mine != other for mine, other in zip(facts(), before, strict=True))
    user.press("ctrl+pageup")
    assert facts() == before
    user.press("ctrl+z")
    assert user.pattern == GLIDER


def test_the_stamp_in_hand_goes_from_tab_to_tab():
    user = Driver("glider", "block")
    user.press("ctrl+c")
    user.paste(user.clipboard)
    user.click(TabTarget(1))
    user.drag((20, 20))
    assert (user.app.title, user.pattern.population) == ("• block – wlgol", 9)


def test_a_paste_waits_for_a_slow_copy_in_another_tab():
    user = Driver("glider", "block")
    user.held_jobs = []
    user.drag((9, 9))
    user.press("ctrl+c", "ctrl+tab", "ctrl+v")
    user.release_jobs()
    assert user.effects == [Copy(user.clipboard), Request.PASTE]


def test_opening_takes_the_place_of_a_blank_tab_and_of_no_other():
    user = Driver()
    user.answer("/", "acorn")
    user.press("ctrl+a", "delete")
    user.paste("3o!")
    assert names(user) == ["acorn", "Pasted"]


def test_the_clipboard_opens_in_a_new_tab_with_its_rule():
    user = Driver("glider")
    user.press("ctrl+shift+o")
    user.paste("x = 3, y = 1, rule = B36/S23\n3o!")
    assert (user.effects, names(user)) == ([Request.PASTE], ["glider", "Pasted"])
    assert user.pattern.rule == "B36/S23"
    user.paste("3o!")
    assert (len(names(user)), user.app.tools.stamps.held.title) == (2, "The paste")


def test_pasted_tabs_can_be_told_apart():
    user = Driver()
    for text in ("3o!", "3o!", "#N Toad\nb3o$3o!"):
        user.press("ctrl+shift+o")
        user.paste(text)
    assert names(user) == ["Pasted", "Pasted 2", "Toad"]


def test_a_hidden_tab_computes_nothing_and_runs_on_when_shown():
    user = Driver("glider", "block")
    user.press("enter")
    user.wait(0.11)
    user.press("ctrl+tab")
    assert user.session.deadline is None
    user.wait(100)
    user.press("ctrl+shift+tab")
    user.wait(0.06)
    assert user.pattern.generation == 3


def test_a_closed_tab_reopens_with_its_undo_and_with_edits_that_were_waiting():
    user = Driver("glider")
    user.held_jobs = []
    user.drag((9, 9))
    user.press("ctrl+w")
    user.release_jobs()
    assert (names(user), user.cells) == (["Untitled"], set())
    user.press("ctrl+shift+t")
    assert user.pattern.population == 6
    user.press("ctrl+z", "ctrl+shift+t")
    assert (user.pattern, "No tab" in user.message) == (GLIDER, True)


def test_the_pointer_closes_and_adds_tabs():
    user = Driver("glider", "block", "acorn", "lwss")
    user.click(TabTarget(1, closes=True))
    user.drag_pixels(user.button(TabTarget(0)), button=Button.MIDDLE)
    user.click("new")
    assert names(user) == ["acorn", "Untitled", "lwss"]


def test_a_stroke_does_not_go_on_in_the_next_tab():
    user = Driver("glider", "block")
    user.send(events.PointerMoved(*user.at(9, 9)), events.ButtonPressed(Button.LEFT))
    user.press("ctrl+tab")
    user.move(user.at(20, 9))
    assert user.pattern.population == 4
    assert not any(tab.player.drawing for tab in user.app.tabs.open)


@pytest.mark.parametrize("current", [0, 9, 19])
def test_the_current_tab_is_in_the_strip_however_many_there_are(current):
    user = Driver(*[GLIDER] * 20, size=MINIMUM_SIZE, current=current)
    assert user.button(TabTarget(current))
    assert all(area.box[0] + area.box[2] <= MINIMUM_SIZE[0] for area in user.app.layout.hit_areas)
