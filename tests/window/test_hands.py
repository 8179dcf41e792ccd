"""The window without a mouse: a keyboard alone on sway, and a touch screen on mutter."""

import wlgol
from tests.app.driver import Driver
from tests.compositors import Mutter, Sway
from tests.wayland.driver import Probe
from wlgol.events import TouchCancelled, Touched


def test_a_seat_with_only_a_keyboard():
    with Sway(devices=False) as sway:
        sway.plug_in(pointer=False)
        app, model = sway.start_wlgol(), Driver(size=sway.size)
        chords = "k", "enter", "shift+right", "down", "escape", "1", "ctrl+left", "enter"
        sway.input.press(*chords, "ctrl+c")
        model.press(*chords)
        assert wlgol.loads(app.wait_for(sway.paste)).canonical() == model.pattern.canonical()
        assert (model.pattern.population, app.messages("wl_seat.get_pointer")) == (6, [])


def test_fingers_and_the_screen_come_and_go(mutter):
    probe = Probe(mutter)
    left, top = mutter.locate(probe.client)
    for _ in range(2):
        screen = mutter.plug_in_touch_screen()
        probe.take()
        screen.land(0, left + 500, top + 300)
        screen.land(1, left + 600, top + 300)
        screen.slide(1, left + 610, top + 320)
        screen.lift(0)
        assert [list(event.fingers.values()) for event in probe.take(Touched)] == [
            [(500, 300)],
            [(500, 300), (600, 300)],
            [(500, 300), (610, 320)],
            [(610, 320)],
        ]
        screen.unplug()
        assert len(probe.take(TouchCancelled)) == 1
    assert probe.client.stderr() == []


def test_touch_is_in_buffer_pixels_and_a_cancel_forgets_the_fingers():
    """No test can give sway a touch screen, so the handlers are called directly."""
    with Sway(scale=2) as sway:
        probe = Probe(sway)
        probe.do("from unittest.mock import Mock; from wlgol.wayland.seat import Touch")
        probe.do("seat = window._latest_seat(); real, seat.proxy = seat.proxy, Mock()")
        probe.do("seat.proxy.get_touch = lambda: Mock(interface=WlTouch, dispatcher={})")
        probe.do("from pywayland.protocol.wayland import WlTouch")
        probe.do("on = Touch(seat, window)._proxy.dispatcher")
        down = "down", 1, 0, None, 7, 10.0, 20.5
        for name, *arguments in (
            down,
            ("cancel",),
            ("motion", 0, 7, 1, 1),
            ("frame",),
            ("up", 2, 0, 7),
        ):
            probe.do(f"on[{name!r}](None, *{arguments})")
        assert probe.take(Touched, TouchCancelled) == [Touched({7: (20, 41)}), TouchCancelled()]


def test_drawing_pinching_copying_and_moving_the_window_by_touch():
    with Mutter(size=(1920, 1200)) as mutter:
        screen = mutter.plug_in_touch_screen()
        app = mutter.start_wlgol()
        left, top = mutter.locate(app)
        size = tuple(map(int, app.messages("wl_shm_pool.create_buffer")[0].arguments[2:4]))
        model = Driver(size=size, decorated=False)

        def swipe(*points):
            screen.swipe(*((left + x, top + y) for x, y in points))
            model.swipe(*points)
            app.settle(0.1)

        swipe(model.at(0, 0), model.at(2, 0), model.at(4, 0))
        screen.land(0, left + 300, top + 300)
        screen.slide(0, left + 330, top + 300)
        screen.land(1, left + 430, top + 300)
        screen.slide(1, left + 440, top + 300)
        screen.slide(1, left + 430, top + 300)
        screen.lift(0)
        screen.lift(1)
        swipe(model.button("select"))
        swipe((200, 200), (900, 700))
        swipe(model.button("copy"))
        pasted = mutter.run("wl-paste", "--no-newline")
        assert wlgol.loads(pasted).canonical() == wlgol.loads("5o!").canonical()
        x = model.button("fit")[0] - 28
        swipe(*((x - step, 24 + step) for step in range(0, 80, 10)))
        moved_left, moved_top = mutter.locate(app)
        assert (moved_left < left - 20, moved_top > top + 20) == (True, True)
        left, top = moved_left, moved_top
        screen.swipe((left + model.button("close")[0], top + model.button("close")[1]))
        assert app.wait() == 0
