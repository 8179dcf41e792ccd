"""What gives a new frame, and what does not."""

import pytest

import wlgol
from tests.app.driver import Driver
from wlgol import events
from wlgol.view.chrome import bitmap


def on_canvas(user, damage):
    _, top, _, height = user.tab.viewport.canvas
    return [box for box in damage if box[1] < top + height and box[1] + box[3] > top]


@pytest.fixture
def user():
    user = Driver("glider")
    user.press("1")
    user.move(user.at(9, 9))
    user.frame()
    return user


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda user: (user.press("enter"), user.wait(0.06)), id="a tick"),
        pytest.param(lambda user: user.drag((9, 9)), id="placing"),
        pytest.param(lambda user: user.move(user.at(10, 9)), id="another cell"),
        pytest.param(lambda user: user.send(events.PointerLeft()), id="leaving"),
        pytest.param(lambda user: user.press("2"), id="taking"),
        pytest.param(lambda user: user.press("r"), id="rotating"),
        pytest.param(lambda user: user.press("g"), id="grid lines"),
    ],
)
def test_a_change_gives_one_frame(user, change):
    change(user)
    assert on_canvas(user, user.frame())
    assert not user.frame()


def test_painting_one_cell_damages_that_cell_alone():
    user = Driver("glider")
    user.frame()
    user.drag((9, 9))
    x, y = user.at(9, 9)
    ((left, top, width, height),) = on_canvas(user, user.frame())
    assert x - 4 <= left < left + width <= x + 4
    assert y - 4 <= top < top + height <= y + 4


def test_time_and_motion_inside_a_cell_give_no_frame(user):
    x, y = user.at(9, 9)
    user.move((x + 3, y - 3))
    user.wait(100)
    assert not user.frame()


@pytest.mark.parametrize("window", [(900, 500, 1), (1120, 600, 2), (1120, 600, 1.25)])
def test_a_new_size_or_scale_redraws_the_whole_canvas(user, window):
    user.send(events.Configured(*window))
    _, top, width, height = user.tab.viewport.canvas
    assert any(
        x == 0 and y <= top and w == width and y + h >= top + height for x, y, w, h in user.frame()
    )


def test_a_tick_of_a_still_life_repaints_one_digit():
    user = Driver("block")
    user.press("enter")
    user.wait(0.06)
    user.frame()
    user.wait(0.05)
    ((_, y, width, height),) = user.frame()
    assert (width <= 10, height <= 18, y > 570) == (True, True, True)


def test_the_graph_and_trails_repaint_little():
    user = Driver("glider")
    user.press("p", "h", "enter")
    for _ in range(3):
        user.wait(0.0501)
        damage = user.frame()
    assert 0 < sum(width * height for _, _, width, height in damage) < 2500


def test_chrome_is_drawn_once_for_each_input_theme_and_scale(monkeypatch):
    drawn = []
    finish = bitmap.Bitmap.sprite
    monkeypatch.setattr(bitmap.Bitmap, "sprite", lambda *given: drawn.append(1) or finish(*given))
    user = Driver(wlgol.load("pulsar"), size=(1133, 611), scale=1.125)

    def tour():
        for target in ("run", "stamp-3", "grid"):
            user.move(user.button(target))
        user.press("?", "escape", "/", "down", "up", "escape", "1", "escape", "f10", "escape")
        user.app.follow_desktop_theme(dark=False)
        user.press("g", "g")
        user.app.follow_desktop_theme(dark=True)
        user.send(events.PointerLeft())

    user.press("enter")
    user.wait(1.01)
    tour()
    assert len(drawn) > 50
    drawn.clear()
    tour()
    for _ in range(100):
        user.wait(0.05)
        user.frame()
    assert not drawn
