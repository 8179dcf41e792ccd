"""The editor on ten million cells: from the input event to pixels, against one 60 Hz frame."""

from functools import partial
from itertools import cycle

import pytest

import wlgol
from tests.app.driver import Driver

FRAME_SECONDS = 1 / 60


@pytest.fixture(scope="module")
def soup():
    pattern = wlgol.load("random:6500x6500:0.5:1").advance(4)
    assert pattern.population > 10_000_000
    return pattern


@pytest.fixture
def user(soup):
    user = Driver(soup, size=(1920, 1080), cell_size=8)
    user.frame()
    return user


@pytest.fixture
def measure(benchmark, report_ratio, user):
    def measure(label, action, setup=None, rounds=40, statistic="median", at_most=1):
        def shown():
            action()
            assert user.frame()

        benchmark.pedantic(shown, setup=setup, rounds=rounds)
        seconds = getattr(benchmark.stats.stats, statistic)
        report_ratio(f"10M cells: {label} / one frame", seconds / FRAME_SECONDS, at_most=at_most)

    return measure


def strokes(user):
    rows = cycle(range(-50, 50))

    def stroke():
        y = next(rows)
        user.drag((-100, y), (-30, y + 5), (40, y - 5), (100, y))

    return stroke


def ran(user, generations):
    user.press("enter")
    for _ in range(generations):
        user.wait(0.05001)
    user.press("enter")
    user.frame()


def test_stroke(user, measure):
    measure("a stroke", strokes(user))


def test_undo(user, measure):
    stroke = strokes(user)

    def setup():
        stroke()
        user.frame()

    measure("an undo", lambda: user.press("ctrl+z"), setup)


def test_rewind_one_step(user, measure):
    measure("a step back", lambda: user.press("backspace"), lambda: ran(user, 5), rounds=10)


def test_rewind_held(user, measure):
    """Most of these generations were not kept, so the mean is bounded by steps forward."""
    ran(user, 64)
    back = partial(user.press, "backspace")
    measure("each of 60 steps back", back, rounds=60, statistic="mean", at_most=None)


def test_step_forward(user, measure):
    measure("a step forward", lambda: user.press("space"), at_most=None)
