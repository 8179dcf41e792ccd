"""Building with parts that snap, in the real window, whose searches run on other threads."""

import pytest

import wlgol
from tests.app.driver import Driver
from tests.app.test_snapping import GUN_REFLECTOR_EATER, LOOP, POND
from tests.compositors import Sway
from tests.window.screen import Screen
from tests.window.test_drawing import assert_idle


def build(sway, actions):
    screen = Screen(sway, None, "--cell-size", "4")
    screen.at = Driver(size=sway.size, cell_size=4).at
    for action in actions:
        if isinstance(action, str):
            screen.input.press(action)
        elif isinstance(action, list):
            screen.input.type(*action)
        else:
            screen.input.move(*screen.at(*action[:2]))
            if action[2:] != ("hover",):
                screen.drag(action)
        screen.app.settle(0.1)
    return screen


@pytest.mark.parametrize(("actions", "period"), [(GUN_REFLECTOR_EATER, 30), (LOOP, 584), (POND, 1)])
def test_it_is_built_and_the_window_then_sleeps(actions, period):
    with Sway(size=(1120, 800)) as sway:
        screen = build(sway, actions)
        assert_idle(screen.app)
        found = wlgol.identify(screen.copied())
        assert (found.period, found.name == "pond") == (period, actions is POND)
